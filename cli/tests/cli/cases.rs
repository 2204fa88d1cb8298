//! The files in `tests/data`: each is a way in which real meshes have given wrong answers.

use crate::program::{Folder, assert_figures, assert_point};

#[test]
fn each_hull_has_its_volume() {
    let folder = Folder::new();
    for (arguments, volume) in [
        ("barge_text.stl --level 0.5", 10.0),
        ("barge_binary.stl --level 0.5", 10.0),
        ("barge.ply --level 0.5", 10.0),
        ("catamaran.obj --level 0.5", 10.0),
        ("duplicated_object.obj --level 0.5", 10.0),
        ("two_sided.obj --level 0.5", 10.0),
        ("overlapping_parts.obj --level 0.5", 15.0),
        ("far_box.obj --level 0.5", 2.645),
        ("z_up.obj --up z --level 0.5", 10.0),
        ("ship_in_mm.obj --units mm --level 10", 73_600.0),
        ("half_hull.obj --mirror --level 1", 20.0),
    ] {
        assert_figures(&folder.json(&format!("hydrostatics {arguments}")), &[("volume", volume)]);
    }
}

#[test]
fn the_ship_in_millimetres_rests_at_half_its_depth() {
    let folder = Folder::new();
    let rest = folder.json("hydrostatics ship_in_mm.obj --units mm --density 500");
    assert_figures(&rest, &[("draft", 9.5), ("heel", 0.0), ("trim", 0.0)]);
    folder.keel("hydrostatics ship_in_mm.obj --density 500").warns_of("is --units right?");
}

#[test]
fn open_hulls_are_refused() {
    for arguments in ["half_hull.obj --level 1", "open_transom.obj --level 0.5", "open_transom.obj --density 200"] {
        let outcome = Folder::new().keel(&format!("hydrostatics {arguments}"));
        outcome.fails_with("open below the water");
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn surfaces_that_are_not_read_stop_every_command() {
    let folder = Folder::new();
    for command in ["info", "raycast", "closest", "hydrostatics --level 0.5", "cook -o out.keel"] {
        folder
            .keel(&format!("{command} mesh_and_nurbs.obj"))
            .fails_with("not read: free-form (NURBS) surfaces, from line 22");
    }
    let skipped = folder.keel("hydrostatics mesh_and_nurbs.obj --level 0.5 --skip-unread --format json");
    assert_figures(&skipped.warns_of("NURBS").lines()[0], &[("volume", 10.0)]);
}

#[test]
fn each_table_has_one_ray_straight_down() {
    for table in ["rays_bom.txt", "rays_comma.csv"] {
        let hits = Folder::new().keel(&format!("raycast barge.ply {table} --format json")).lines();
        assert_eq!(hits.len(), 1);
        assert_figures(&hits[0], &[("distance", 3.0)]);
        assert_point(&hits[0]["point"], [0.0, 2.0, 0.0]);
    }
}

#[test]
fn the_first_lines_say_what_was_assumed() {
    let (folder, command) = (Folder::new(), "hydrostatics z_up.obj --up Z --units ft --level 0.1");
    let assumption = "z_up.obj: OBJ, taken to be in feet with z up. Results are in metres";
    assert!(folder.keel(command).out.starts_with(&format!("# {assumption}")));
    let csv = folder.keel(&format!("{command} --format csv"));
    assert!(csv.err.contains(assumption) && csv.out.starts_with("volume,"));
    assert_eq!(csv.out.lines().map(|line| line.split(',').count()).collect::<Vec<_>>(), [20, 20]);
}
