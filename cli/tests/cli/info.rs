use crate::meshes::{Mesh, TOP};
use crate::program::{Folder, assert_figures, assert_point, vector};
use keel::Position;

#[test]
fn a_sheared_box_has_the_mass_of_its_formulas() {
    let sheared = Mesh::cuboid([0.0; 3], [1.0, 2.0, 3.0]).moved(|at| Position { x: at.x + at.y + 1e6, ..at });
    let info = Folder::with("box.obj", sheared.obj()).json("info box.obj --density 2");
    assert_figures(&info, &[("volume", 6.0), ("mass", 12.0), ("parts", 1.0), ("triangles", 12.0), ("holes", 0.0)]);
    assert_point(&info["size"], [3.0, 2.0, 3.0]);
    assert_point(&info["center"], [1e6 + 1.5, 1.0, 1.5]);
    assert_point(&info["inertia"], [13.0, 14.0, 9.0]);
    assert_point(&info["inertia_products"], [0.0, 0.0, -4.0]);
}

#[test]
fn each_fault_is_counted() {
    let folder = Folder::new();
    let mut flipped = Mesh::barge();
    flipped.0[TOP].reverse();
    folder.write("flipped.obj", flipped.obj());
    folder.write("hollow.obj", Mesh::barge().and(Mesh::cuboid([1.0, 0.5, -0.5], [3.0, 1.5, 0.5]).inside_out()).obj());
    for (file, volume, fault, count, notes) in [
        ("flipped.obj", 40.0, "flipped_triangles", 2.0, "partly-flipped"),
        ("catamaran.obj", 32.0, "inside_out_parts", 1.0, "inside-out"),
        ("overlapping_parts.obj", 60.0, "overlapping_parts", 2.0, "overlapping"),
        ("hollow.obj", 38.0, "cavities", 1.0, "cavity"),
        ("duplicated_object.obj", 40.0, "duplicated_triangles", 12.0, ""),
        ("two_sided.obj", 40.0, "duplicated_triangles", 12.0, "duplicate"),
    ] {
        let info = folder.json(&format!("info {file}"));
        assert_figures(&info, &[("volume", volume), (fault, count)]);
        let parts = info["part_list"].as_array().unwrap();
        assert!(parts.iter().any(|part| part["notes"].as_str().unwrap_or_default() == notes), "{info}");
    }
    let open = &folder.keel("info open_transom.obj --format json").warns_of("the mesh is open").lines()[0];
    assert_figures(open, &[("holes", 1.0), ("open_edges", 6.0), ("area", 64.0)]);
}

#[test]
fn parts_that_share_a_face_are_one_solid() {
    let beside = Mesh::cuboid([0.0, 0.0, 1.0], [10.0, 2.0, 3.0]);
    let info = Folder::with("pair.obj", Mesh::barge().and(beside).obj()).json("info pair.obj");
    assert_figures(&info, &[("volume", 80.0), ("area", 136.0), ("holes", 0.0)]);
}

#[test]
fn each_unit_has_its_length() {
    for (unit, metres) in [("m", 1.0), ("mm", 0.001), ("cm", 0.01), ("ft", 0.3048), ("in", 0.0254)] {
        let size = vector(&Folder::new().json(&format!("info barge.ply --units {unit}"))["size"]);
        assert!((size / metres - Position::new(10.0, 2.0, 2.0)).length() < 1e-6);
    }
}
