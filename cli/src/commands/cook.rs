//! `keel cook`.

use crate::arguments::{Arguments, between, choice, count, file, flag};
use crate::geometry::{Triangle, area, corners};
use crate::model::{self, Model, Source};
use crate::output::{OutputFile, Report, Value, progress};
use crate::scene::distance_from;
use crate::solid::{Ruler, Solid};
use anyhow::{Context, Result, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use keel::{Cavities, DecompositionDef, MeshDef, Pose, Position, Shape};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Mesh,
    Hull,
    Decomposition,
    Field,
}

const KINDS: [(&str, Kind); 4] =
    [("mesh", Kind::Mesh), ("hull", Kind::Hull), ("decomposition", Kind::Decomposition), ("field", Kind::Field)];
/// The kinds that take each option.
const OPTIONS: [(&str, &[Kind]); 7] = [
    ("two-sided", &[Kind::Mesh]),
    ("max-triangles", &[Kind::Mesh]),
    ("max-vertices", &[Kind::Hull, Kind::Decomposition]),
    ("max-parts", &[Kind::Decomposition]),
    ("tolerance", &[Kind::Decomposition]),
    ("cell-size", &[Kind::Field]),
    ("thickness", &[Kind::Field]),
];
/// In metres.
const LENGTHS: [f64; 2] = [1e-5, 1e6];
/// The error is measured at this many points spread over each surface, and at up to as many of its corners.
const SAMPLES: usize = 20_000;

pub fn command() -> Command {
    Command::new("cook").about("Stores a mesh as a shape, and measures its error").args(model::arguments()).args([
        file("output", "Where to write what keel_shape_create_from_bytes reads").short('o').required(true),
        choice("kind", &KINDS, "What to make").default_value("mesh"),
        flag("two-sided", "Mesh: the backs of triangles collide too"),
        count("max-triangles", [4, Shape::MAX_TRIANGLES as i64], "Mesh: simplify it to so many"),
        count("max-vertices", [4, 255], "Hull or decomposition: of each hull [default: 255, or 32 for parts]"),
        count("max-parts", [1, 256], "Decomposition: the most hulls [default: 32]"),
        between("tolerance", "M", LENGTHS, "Decomposition: how far a hull may stand out [default: 2% of the size]"),
        between("cell-size", "M", LENGTHS, "Field: the side of a cell [default: 1/64 of the size]"),
        between("thickness", "M", LENGTHS, "Field: make a wall around the triangles, for a sheet with no inside"),
    ])
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let (kind, mut report) = (arguments.value("kind"), Report::new(arguments));
    for (name, kinds) in OPTIONS {
        let words: Vec<_> = KINDS.iter().filter(|(_, kind)| kinds.contains(kind)).map(|(word, _)| *word).collect();
        let is_given = arguments.value_source(name) == Some(ValueSource::CommandLine);
        ensure!(kinds.contains(&kind) || !is_given, "--{name} needs --kind {}", words.join(" or "));
    }
    let source = Source::read(arguments, &mut report)?;
    let output = OutputFile::new(arguments.value("output"), &source.path)?;
    // A prop keeps its pivot.
    let model = if source.suits_floats() { source.placed_about(Position::ORIGIN)? } else { source.recentred()? };
    let frame = model.frame;
    if frame.origin != Position::ORIGIN {
        let origin = frame.point(Position::ORIGIN).spelled();
        report.warn(format!("the mesh is too far from its origin for floats; put the shape's body at ({origin})"));
    }
    let shape = progress::during("cooking", || cook(&model, kind, arguments));
    let shape = shape.with_context(|| format!("cannot cook {}", source.path.display()))?;
    let bytes = shape.to_bytes()?;

    let solid = (kind != Kind::Mesh).then(|| Solid::of(&model, Cavities::Hollow)).transpose()?;
    if solid.as_ref().is_some_and(|solid| !solid.open_edges.is_empty())
        && kind != Kind::Hull
        && !arguments.contains_id("thickness")
    {
        report.warn("the mesh is open, so the shape fills what a lid on each hole would close");
    }
    let stored = Shape::from_bytes(&bytes)?;
    let [excess, shortfall] = progress::during("measuring", || errors(&stored, model, solid.as_ref()))?;
    output.write(&bytes)?;
    report.add([
        ("bytes", Value::count(bytes.len()), ""),
        ("hash", Value::Text(format!("{:032x}", stored.content_hash())), ""),
        ("origin", frame.point(Position::ORIGIN), "m"),
        ("parts", Value::count(stored.children().len().max(1)), ""),
        ("triangles", Value::count(stored.tessellate().1.len()), ""),
        ("volume", if stored.volume() > 0.0 { frame.figure(stored.volume().into()) } else { Value::Missing }, "m3"),
        ("error", frame.length(excess.max(shortfall)), "m"),
        ("stands_out", frame.length(excess), "m"),
        ("falls_short", frame.length(shortfall), "m"),
    ]);
    report.print()
}

fn cook(model: &Model, kind: Kind, arguments: &ArgMatches) -> keel::Result<Shape> {
    let length = |name| arguments.optional::<f64>(name).map(|length| length as f32);
    let max_vertices = arguments.optional("max-vertices");
    match kind {
        Kind::Mesh => {
            let mut def = MeshDef::new(&model.vertices, &model.triangles);
            def.two_sided = arguments.get_flag("two-sided");
            let mesh = if def.two_sided { Shape::mesh_with(&def)? } else { model.shape.clone() };
            arguments.optional("max-triangles").map_or(Ok(mesh.clone()), |most| mesh.simplified(most))
        }
        Kind::Hull => model.shape.to_hull(max_vertices.unwrap_or(Shape::MAX_HULL_VERTICES)),
        Kind::Decomposition => {
            let mut def = DecompositionDef::default();
            def.max_parts = arguments.optional("max-parts").unwrap_or(def.max_parts);
            def.max_vertices = max_vertices.unwrap_or(def.max_vertices);
            def.tolerance = length("tolerance");
            model.shape.decomposed(&def)
        }
        Kind::Field => match length("thickness") {
            Some(thickness) => model.shape.shell_field(length("cell-size"), thickness),
            None => model.shape.distance_field(length("cell-size")),
        },
    }
}

/// How far the shape's surface is from the mesh at most, and the mesh's from the shape. With a `solid`, each counts
/// only where it is outside the other, since faces within make no difference to what collides.
fn errors(shape: &Shape, model: Model, solid: Option<&Solid>) -> Result<[f64; 2]> {
    let (vertices, triangles) = shape.tessellate();
    let (cooked, modelled) = (samples(&vertices, &triangles), samples(&model.vertices, &model.triangles));
    let is_solid = solid.is_some_and(|solid| !solid.is_empty());
    let (ruler, mut room, mut errors) = (Ruler::new(model, solid)?, Vec::new(), [0f32; 2]);
    for point in cooked {
        let distance = ruler.nearest(point, &mut room)?.distance;
        errors[0] = errors[0].max(if is_solid { distance } else { distance.abs() });
    }
    for point in modelled {
        let hit = shape.query(&Pose::IDENTITY, &distance_from(point))?;
        errors[1] = errors[1].max(hit.context("the shape has no surface")?.distance);
    }
    Ok(errors.map(f64::from))
}

fn samples(vertices: &[keel::Vec3], triangles: &[[u32; 3]]) -> Vec<Position> {
    // Multiples of these, modulo one, cover a square evenly: the inverse powers of the plastic number.
    const STEPS: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];
    let triangles = triangles.iter().map(|&triangle| corners(vertices, triangle));
    let area_each = triangles.clone().map(area).sum::<f64>() / SAMPLES as f64;
    let within = |[a, b, c]: Triangle, number: usize| {
        let [u, v] = STEPS.map(|step| (number as f64 * step).fract());
        a.lerp(b.lerp(c, v), u.sqrt())
    };
    let (mut points, mut covered) = (Vec::new(), 0.0);
    for triangle in triangles {
        covered += area(triangle);
        points.extend((points.len()..(covered / area_each) as usize).map(|number| within(triangle, number)));
    }
    points.extend(vertices.iter().step_by(vertices.len().div_ceil(SAMPLES).max(1)).map(|vertex| vertex.to_f64()));
    points
}
