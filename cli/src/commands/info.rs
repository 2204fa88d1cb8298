//! `keel info`.

use super::run::{census, load_world};
use crate::arguments::{Arguments, flag, positive};
use crate::formats::{is_stored_world, read_bytes};
use crate::geometry::{area, corners};
use crate::model::{self, Frame, Source};
use crate::output::{Column, Format, Report, Value};
use crate::solid::{Note, Part, Solid, Tangles};
use anyhow::Result;
use clap::{ArgMatches, Command};
use keel::Cavities;
use std::collections::HashSet;
use std::path::PathBuf;

/// A table lists so many parts unless asked for all, those with faults first.
const LISTED_PARTS: usize = 20;

pub fn command() -> Command {
    Command::new("info")
        .about("Gives a mesh's size, parts, volume, mass and faults")
        .args(model::arguments())
        .mut_arg("MESH", |mesh| mesh.value_name("FILE").help("A mesh, a cooked shape or a saved world"))
        .arg(positive("density", "KG/M3", "Of the solid, for its mass and inertia").default_value("1000"))
        .arg(flag("parts", "List every part; in CSV, in place of the totals"))
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let (mut report, path) = (Report::new(arguments), arguments.value::<PathBuf>("MESH"));
    let bytes = read_bytes(&path)?;
    if is_stored_world(&bytes) {
        report.add(census(&load_world(&path, &bytes, 1)?));
        return report.print();
    }
    let source = Source::parse(bytes, arguments, &mut report)?;
    let (bounds, model) = (source.bounds(), source.recentred()?);
    let solid = Solid::of(&model, Cavities::Hollow)?;
    let (enclosure, cooked) = (&solid.enclosure, model.shape.mesh_report().unwrap_or_default());
    let parts = Part::all_of(&solid);
    let noted = |note: Note| parts.iter().filter(move |part| part.notes.contains(&note));
    let copies: usize = noted(Note::Duplicate).map(|part| part.triangles).sum();
    let sheet_area = enclosure.sheets.iter().flatten().map(|&triangle| area(corners(&enclosure.vertices, triangle)));
    let skin_area = solid.surface[..solid.modelled].iter().copied().map(area);
    report.add([
        ("size", model.frame.lengths(bounds.size()), "m"),
        ("min", model.frame.lengths(bounds.min), "m"),
        ("max", model.frame.lengths(bounds.max), "m"),
        ("triangles", Value::count(model.triangles.len()), ""),
        ("parts", Value::count(parts.len() - noted(Note::Duplicate).count()), ""),
        ("flat_sheets", Value::count(enclosure.sheets.len()), ""),
        ("area", solid.frame.figure(skin_area.chain(sheet_area).sum()), "m2"),
    ]);
    add_mass(&solid, arguments.value("density"), &mut report);

    let holes: HashSet<_> = solid.open_edges.iter().map(|edge| edge.hole).collect();
    report.add([
        ("holes", Value::count(holes.len()), ""),
        ("open_edges", Value::Count(cooked.open_edges.into()), ""),
        ("non_manifold_edges", Value::Count(cooked.non_manifold_edges.into()), ""),
        ("flipped_triangles", Value::count(parts.iter().map(|part| part.flipped_triangles).sum()), ""),
        ("duplicated_triangles", Value::count(enclosure.repeated_triangles + copies), ""),
        ("degenerate_triangles", Value::Count((cooked.degenerate_triangles + cooked.slivers).into()), ""),
        ("inside_out_parts", Value::count(noted(Note::InsideOut).count()), ""),
        ("overlapping_parts", Value::count(noted(Note::Overlapping).count()), ""),
        ("cavities", Value::count(noted(Note::Cavity).count()), ""),
    ]);
    report.is_mainly_list = arguments.get_flag("parts");
    list_parts(&parts, &solid.frame, &mut report);
    report.print()?;
    source.check_whole(arguments)
}

fn add_mass(solid @ Solid { frame, .. }: &Solid, density: f64, report: &mut Report) {
    let moments = solid.moments();
    let [diagonal, products] = moments.inertia(density);
    report.assume(format!("Mass is that of a solid of {density} kg/m3. Inertia is about its centre."));
    report.add([
        ("volume", frame.figure(moments.volume), "m3"),
        ("mass", frame.figure(moments.volume * density), "kg"),
        ("center", frame.point(moments.center()), "m"),
        ("inertia", frame.figures(diagonal, diagonal.length()), "kg m2 (xx, yy, zz)"),
        ("inertia_products", frame.figures(products, diagonal.length()), "kg m2 (yz, xz, xy)"),
    ]);
    if solid.is_empty() {
        report.warn("the mesh is flat, and encloses nothing");
    }
    if let Some(edge) = solid.open_edges.first() {
        let place = frame.point(edge.ends[0]).spelled();
        report.warn(format!("the mesh is open, as at ({place}); its volume and mass are with a lid on each hole"));
    } else if let Some((volume, place)) = Tangles::of(solid).within(|_| -1.0, moments.volume) {
        let place = frame.point(place).spelled();
        report.warn(format!("a part passes through itself, as at ({place}), so the volume may be {volume:.1e} m3 out"));
    }
}

fn list_parts(parts: &[Part], frame: &Frame, report: &mut Report) {
    let mut listed: Vec<_> = parts.iter().enumerate().collect();
    if report.format == Format::Table && !report.is_mainly_list && listed.len() > LISTED_PARTS {
        report.assume(format!("{LISTED_PARTS} parts are listed, those with notes first; --parts lists all."));
        listed.sort_by_key(|(_, part)| part.notes.is_empty());
        listed.truncate(LISTED_PARTS);
    }
    let row = |(number, part): (usize, &Part)| {
        let words: Vec<_> = part.notes.iter().map(Note::word).collect();
        let notes = if words.is_empty() { Value::Missing } else { Value::Text(words.join(" ")) };
        vec![
            Value::count(number),
            Value::count(part.triangles),
            frame.figure(part.volume),
            frame.point(part.center),
            notes,
        ]
    };
    let [part, triangles, volume, notes] = ["part", "triangles", "volume", "notes"].map(Column::Scalar);
    let columns = [part, triangles, volume, Column::Vector("center"), notes];
    report.add_list("part_list", &columns, listed.into_iter().map(row).collect());
}
