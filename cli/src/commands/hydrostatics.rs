//! `keel hydrostatics`.

use crate::arguments::{Arguments, between, choice, file, flag, number, option, point, positive};
use crate::floating::{Afloat, Attitude, CenterPlane, Hull, Load, Surface, mirror, righting_curve_svg};
use crate::geometry::unit;
use crate::model::{self, Source};
use crate::output::{Column, OutputFile, Report, Value, progress};
use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, ArgMatches, Command, value_parser};
use keel::Position;

const BOWS: [(&str, (usize, f64)); 6] =
    [("x", (0, 1.0)), ("y", (1, 1.0)), ("z", (2, 1.0)), ("-x", (0, -1.0)), ("-y", (1, -1.0)), ("-z", (2, -1.0))];
/// In metres. A longer one was more likely drawn in another unit.
const LONGEST_HULL: f64 = 1000.0;

pub fn command() -> Command {
    Command::new("hydrostatics")
        .about("Gives what a hull displaces at a level, or how it floats, and its righting curve")
        .args(model::arguments())
        .args([
            between("level", "M", [-1e9, 1e9], "Hold the hull upright, with the water at this height"),
            positive("density", "KG/M3", "Float it as a solid of this density"),
            positive("mass", "KG", "Float it with this mass"),
            point("center", "Its centre of gravity [default: that of the solid]").alias("centre"),
            number("heel", "DEGREES", "Release it at this heel").conflicts_with("level"),
            positive("water-density", "KG/M3", "Sea water has 1025").default_value("1000"),
            choice("bow", &BOWS, "Where the bow points [default: along its length]").allow_hyphen_values(true),
            flag("mirror", "The mesh is half of a hull: add the other half"),
            option("mirror-plane", "AXIS=M", "The same, across this plane").value_parser(value_parser!(CenterPlane)),
            flag("close-holes", "Take each hole to have a watertight lid"),
            flag("gz", "Give the righting curve, with the hull free to trim"),
            between("gz-step", "DEGREES", [0.1, 90.0], "Between its points").default_value("5").requires("gz"),
            file("svg", "Plot the righting curve").alias("plot").short('o').requires("gz"),
        ])
        .group(ArgGroup::new("condition").args(["level", "density", "mass"]).required(true))
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let mut report = Report::new(arguments);
    let mut source = Source::read(arguments, &mut report)?;
    let plot = arguments.optional("svg").map(|path| OutputFile::new(path, &source.path)).transpose()?;
    let name = source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let hull = hull_of(&mut source, arguments, &mut report)?;
    let (load, afloat) = float(&hull, source.up, arguments, &mut report)?;
    hull.check_watertight(&afloat, &mut report).with_context(|| source.path.display().to_string())?;
    add_figures(&hull, &load, &afloat, arguments.value("water-density"), &mut report);
    if arguments.get_flag("gz") {
        let curve = add_curve(&hull, &load, arguments.value("gz-step"), &mut report)?;
        if let Some(plot) = plot {
            let mass = hull.frame.figure(load.volume * arguments.value::<f64>("water-density")).spelled();
            let caption =
                format!("{mass} kg at ({}) m, free to trim", hull.frame.point(load.center_of_gravity).spelled());
            plot.write(righting_curve_svg(&format!("Righting curve of {name}"), &caption, &curve).as_bytes())?;
        }
    }
    report.print()
}

fn hull_of(source: &mut Source, arguments: &ArgMatches, report: &mut Report) -> Result<Hull> {
    let plane = match arguments.optional("mirror-plane") {
        None if arguments.get_flag("mirror") => Some(CenterPlane::of(source)?),
        plane => plane,
    };
    if let Some(plane) = plane {
        mirror(source, plane).with_context(|| source.path.display().to_string())?;
        report.assume(format!("It is mirrored across {plane}."));
    }
    let hull = Hull::new(&source.recentred()?, source.up, arguments.get_flag("close-holes"));
    let mut hull = hull.with_context(|| source.path.display().to_string())?;
    if hull.frame.size > LONGEST_HULL {
        report.warn(format!("the hull is {:.0} m long; is --units right?", hull.frame.size));
    }
    if let Some((axis, sign)) = arguments.optional::<(usize, f64)>("bow") {
        ensure!(axis != source.up, "--bow cannot point along the axis that is up");
        hull.upright = Attitude::upright(unit(axis) * sign, source.up);
    }
    let [bow, side] = [hull.upright.fore, hull.upright.starboard].map(|axis| Value::direction(axis).spelled());
    report.assume(format!("Positive trim lowers the bow, toward ({bow}), and positive heel the side toward ({side})."));
    Ok(hull)
}

/// At the level that was given, or at rest.
fn float<'a>(hull: &'a Hull, up: usize, arguments: &ArgMatches, report: &mut Report) -> Result<(Load<'a>, Afloat)> {
    let (water, center): (f64, Option<Position>) = (arguments.value("water-density"), arguments.optional("center"));
    let density = arguments.optional::<f64>("density");
    let gravity = if center.is_some() { "as given" } else { "that of a uniform solid" };
    report.assume(format!("The water has {water} kg/m3. The centre of gravity is {gravity}."));
    if hull.is_open() && (center.is_none() || density.is_some()) {
        report.assume("The mesh is open, so that solid is what a lid on each hole would close.");
    }
    let center_of_gravity = center.map_or(Ok(hull.material.center()), |center| hull.frame.local(center))?;
    let load_of = |volume| Load { solid: &hull.solid, size: hull.frame.size, volume, center_of_gravity };

    if let Some(level) = arguments.optional::<f64>("level") {
        // It is rounded as the vertices were, so that a deck at this level is just awash.
        let level = f64::from((level - hull.frame.origin[up]) as f32);
        // Deeper water changes nothing, but would take the digits of the sums.
        let near = Surface { attitude: hull.upright, level: level.min(2.0 * hull.frame.size) };
        let afloat = Afloat { surface: Surface { level, ..near }, ..Afloat::at(&hull.solid, near) };
        if afloat.immersion.waterplane_area == 0.0 {
            let side = if afloat.immersion.volume > 0.0 { "does not cut the hull" } else { "is below the hull" };
            report.warn(format!("the water {side}; --level is in metres, so check it, --units and --up"));
        }
        return Ok((load_of(afloat.immersion.volume), afloat));
    }
    let mass = density.map_or_else(|| arguments.value("mass"), |density| density * hull.material.volume);
    let most = water * hull.solid.moments().volume;
    let [given, limit] = [mass, most].map(|mass| hull.frame.figure(mass).spelled());
    ensure!(mass < most, "it sinks: it weighs {given} kg, and displaces {limit} kg when wholly under water");
    let (load, heel) = (load_of(mass / water), arguments.optional("heel").unwrap_or(0f64));
    let afloat = progress::during("settling", || load.rest(hull.upright.tilted(heel.to_radians(), 0.0)))?;
    Ok((load, afloat))
}

fn add_figures(hull: &Hull, load: &Load, afloat: &Afloat, water: f64, report: &mut Report) {
    let (Afloat { surface, immersion }, frame) = (afloat, &hull.frame);
    let [heel, trim] = hull.upright.angles_to(surface.attitude.up);
    let [gm_transverse, _, gm_longitudinal] = load.metacentric_heights(afloat);
    let [bm_transverse, _, bm_longitudinal] = immersion.second_moments.map(|moment| moment / immersion.volume);
    report.add([
        ("volume", frame.figure(immersion.volume), "m3"),
        ("displacement", frame.figure(immersion.volume * water), "kg"),
        ("draft", frame.length(surface.draft(&hull.solid).max(0.0)), "m"),
        ("heel", Value::degrees(heel), "degrees"),
        ("trim", Value::degrees(trim), "degrees"),
        ("center_of_buoyancy", frame.point(immersion.center), "m"),
        ("center_of_gravity", frame.point(load.center_of_gravity), "m"),
        ("center_of_flotation", frame.point(immersion.flotation), "m"),
        ("waterplane_area", frame.figure(immersion.waterplane_area), "m2"),
        ("wetted_area", frame.figure(immersion.wetted_area), "m2"),
        ("bm_transverse", frame.length(bm_transverse), "m"),
        ("bm_longitudinal", frame.length(bm_longitudinal), "m"),
        ("gm_transverse", frame.length(gm_transverse), "m"),
        ("gm_longitudinal", frame.length(gm_longitudinal), "m"),
    ]);
}

/// Gives the heel in degrees and the arm at each point.
fn add_curve(hull: &Hull, load: &Load, step: f64, report: &mut Report) -> Result<Vec<[f64; 2]>> {
    let curve = hull.righting_curve(load, step.to_radians())?;
    let last = curve.points.last().map_or(0.0, |point| point.heel);
    if curve.floods {
        report.warn(format!("the curve ends at {:.1} degrees, where an opening goes under water", last.to_degrees()));
    }
    report.add([(
        "flooding_angle",
        if curve.floods { Value::decimals(last.to_degrees(), 2) } else { Value::Missing },
        "degrees",
    )]);
    let rows = curve.points.iter().map(|point| {
        let [arm, draft] = [point.arm, point.draft].map(|length| hull.frame.length(length));
        vec![Value::degrees(point.heel), arm, Value::degrees(point.trim), draft]
    });
    report.add_list("gz", &["heel", "gz", "trim", "draft"].map(Column::Scalar), rows.collect());
    report.is_mainly_list = true;
    // Half a turn must be 180 degrees exactly, to end on the plot's last line.
    Ok(curve
        .points
        .iter()
        .map(|point| [(point.heel.to_degrees() * 1e4).round() / 1e4, hull.frame.rounded(point.arm)])
        .collect())
}
