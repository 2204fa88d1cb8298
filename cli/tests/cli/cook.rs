use crate::meshes::Mesh;
use crate::program::{Folder, assert_figures, number, vector};
use keel::{Pose, Position, Query, Shape, ShapeKind, Vec3};
use serde_json::Value;

/// Its arms are 2 m long and 1 m thick, so its hull stands 0.5 m out from them.
fn corner() -> Folder {
    let outline = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
    Folder::with("corner.obj", Mesh::prism(&outline, 1.0).obj())
}

fn cooked(folder: &Folder, arguments: &str) -> (Shape, Value) {
    let report = folder.json(&format!("cook {arguments} -o out.keel"));
    let bytes = folder.read("out.keel");
    assert_eq!(report["bytes"], bytes.len());
    (Shape::from_bytes(&bytes).unwrap(), report)
}

#[test]
fn each_kind_loads_in_the_files_frame_with_the_error_that_it_has() {
    let folder = corner();
    for (arguments, kind, volume, [least, most]) in [
        ("", ShapeKind::Mesh, 3.0, [0.0, 1e-6]),
        ("--kind hull", ShapeKind::Hull, 3.5, [0.49, 0.500_001]),
        ("--kind decomposition", ShapeKind::Compound, 3.0, [0.0, 0.04]),
        ("--kind field --cell-size 0.05", ShapeKind::Field, 3.0, [0.005, 0.05]),
    ] {
        let (shape, report) = cooked(&folder, &format!("corner.obj {arguments}"));
        assert!(shape.kind() == kind && (shape.volume() / volume - 1.0).abs() < 0.03, "{report}");
        assert!((least..=most).contains(&number(&report["error"])), "{report}");
        let hit = shape.query(&Pose::IDENTITY, &Query::ray(Position::new(0.5, 5.0, 0.5), -Vec3::Y)).unwrap();
        assert!((hit.unwrap().distance - 3.0).abs() < 1e-3);
        assert!((number(&folder.json("info out.keel")["volume"]) / f64::from(volume) - 1.0).abs() < 0.03);
    }
}

#[test]
fn options_reach_the_cooker() {
    let folder = corner();
    let (few, report) = cooked(&folder, "corner.obj --kind hull --max-vertices 4");
    assert!(few.tessellate().0.len() == 4 && number(&report["falls_short"]) > 0.5);
    assert_eq!(cooked(&folder, "corner.obj --kind decomposition --max-parts 1").0.children().len(), 1);
    folder.write("sheet.obj", Mesh::sheet(10, |u, v| [u, 0.0, v]).obj());
    let wall = cooked(&folder, "sheet.obj --kind field --thickness 0.2").1;
    assert!((number(&wall["stands_out"]) - 0.1).abs() < 0.005, "{wall}");
    let (simple, report) = cooked(&folder, "sheet.obj --max-triangles 50 --two-sided");
    assert!(simple.mesh_report().unwrap().triangles <= 50 && number(&report["error"]) < 1e-5);
    assert!(simple.query(&Pose::IDENTITY, &Query::ray(Position::new(0.3, -1.0, 0.4), Vec3::Y)).unwrap().is_some());
}

#[test]
fn a_mesh_at_map_coordinates_is_recentred_and_says_where_to() {
    let folder = Folder::new();
    let report =
        &folder.keel("cook far_box.obj -o out.keel --format json").warns_of("put the shape's body at").lines()[0];
    assert_figures(report, &[("volume", 5.29)]);
    let least = vector(&report["origin"]).offset(Shape::from_bytes(&folder.read("out.keel")).unwrap().bounds().min);
    assert!((least - Position::new(500_000.1, 0.0, 5_400_000.3)).length() < 1e-6);
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = Folder::with("out.keel", "precious");
    folder.write("flat.obj", Mesh::sheet(1, |u, v| [u, 0.0, v]).obj());
    let (mesh, count) = (folder.read("barge.ply"), || folder.0.read_dir().unwrap().count());
    let files = count();
    for (arguments, words) in [
        ("flat.obj --kind hull -o out.keel", "cannot cook flat.obj"),
        ("barge.ply --kind field --cell-size 0.0001 -o out.keel", "cannot cook barge.ply"),
        ("barge.ply --max-parts 3 -o out.keel", "--max-parts needs --kind decomposition"),
        ("barge.ply -o ./barge.ply", "it is the input"),
        ("barge.ply -o absent/out.keel", "its folder does not exist"),
        ("barge.ply -o .", "it is a folder"),
    ] {
        folder.keel(&format!("cook {arguments}")).fails_with(words);
    }
    assert!(folder.text("out.keel") == "precious" && folder.read("barge.ply") == mesh && count() == files);
}
