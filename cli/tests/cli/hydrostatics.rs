use crate::meshes::{BOTTOM, Mesh, TOP};
use crate::program::{Folder, assert_figures, assert_point, number, vector};
use keel::{FloatingBody, FluidDef, Immersion, Pose, Position, Quat, Shape, Vec3, Water, WaterStep};
use serde_json::Value;

#[track_caller]
fn answer(mesh: &Mesh, arguments: &str) -> Value {
    Folder::with("hull.obj", mesh.obj()).json(&format!("hydrostatics hull.obj {arguments}"))
}

/// 10 m by 4 m, and 2 m deep.
fn pontoon() -> Mesh {
    Mesh::cuboid([0.0, 0.0, -2.0], [10.0, 2.0, 2.0])
}

/// The side at positive z of Wigley's hull, 16 m by 1.6 m, and 1 m deep.
fn half_wigley() -> Mesh {
    Mesh::sheet(60, |u, v| [16.0 * u, 1.0 - v, 0.8 * (1.0 - (2.0 * u - 1.0).powi(2)) * (1.0 - v * v)])
}

#[test]
fn a_box_has_the_figures_of_its_formulas_however_it_lies_on_the_map() {
    for angle in [0.0, 0.5, std::f64::consts::FRAC_PI_2] {
        let (sin, cos) = f64::sin_cos(angle);
        let place = |at: Position| Position::new(4e5 + at.x * cos - at.z * sin, at.y, 6e6 + at.x * sin + at.z * cos);
        let figures = answer(&pontoon().moved(place), "--level 0.5 --water-density 1025");
        let (across, along) = (16.0 / 12.0 / 0.5, 100.0 / 12.0 / 0.5);
        assert_figures(&figures, &[("volume", 20.0), ("displacement", 20_500.0), ("draft", 0.5)]);
        assert_figures(&figures, &[("waterplane_area", 40.0), ("wetted_area", 54.0), ("bm_transverse", across)]);
        assert_figures(&figures, &[("gm_transverse", across - 0.75), ("gm_longitudinal", along - 0.75)]);
        assert_point(&figures["center_of_buoyancy"], place(Position::new(5.0, 0.25, 0.0)).to_array());
    }
}

#[test]
fn half_of_wigleys_hull_has_the_figures_of_its_formula() {
    for offset in [0.0, 7.25] {
        let figures = answer(&half_wigley().moved(|at| Position { z: at.z + offset, ..at }), "--mirror --level 1");
        let volume = 4.0 / 9.0 * 16.0 * 1.6;
        let second_moment = 4.0 / 105.0 * 16.0 * 1.6f64.powi(3);
        for (name, truth) in
            [("volume", volume), ("waterplane_area", 2.0 / 3.0 * 25.6), ("bm_transverse", second_moment / volume)]
        {
            assert!((number(&figures[name]) / truth - 1.0).abs() < 1e-3, "{name} is not {truth} in {figures}");
        }
        assert!((vector(&figures["center_of_buoyancy"]) - Position::new(8.0, 0.625, offset)).length() < 1e-3);
    }
}

#[test]
fn it_agrees_with_the_water_that_bodies_float_in() {
    let mesh = pontoon()
        .and(Mesh::cuboid([3.0, -1.0, 1.0], [6.0, 1.0, 4.0]))
        .moved(|at| Position { y: at.y + 0.1 * at.x - 1.0, ..at });
    let vertices: Vec<_> = mesh.triangles().as_flattened().iter().map(|corner| corner.to_f32()).collect();
    let triangles: Vec<_> = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let mass = Shape::cuboid(Vec3::ONE).unwrap().mass_properties(1.0);
    let body = FloatingBody::new(
        &Shape::mesh(&vertices, &triangles).unwrap(),
        Pose::new(Position::ORIGIN, Quat::IDENTITY),
        mass,
    );
    let mut wet = [Immersion::default()];
    Water::default().forces(&WaterStep::default(), &[FluidDef::default()], &[body], &mut wet).unwrap();
    let figures = answer(&mesh, "--level 0");
    for (name, own) in
        [("volume", wet[0].volume), ("wetted_area", wet[0].wetted_area), ("waterplane_area", wet[0].waterplane_area)]
    {
        assert!((number(&figures[name]) / f64::from(own) - 1.0).abs() < 1e-4, "{name} is not {own} in {figures}");
    }
}

#[test]
fn a_square_beam_leaves_an_unstable_upright_at_any_size() {
    for side in [0.01, 1.0, 10.0, 100.0] {
        let beam = Mesh::cuboid([0.0; 3], [6.0 * side, side, side]);
        let rest = answer(&beam, "--density 500");
        assert_figures(&rest, &[("heel", 45.0), ("trim", 0.0), ("draft", side / 2f64.sqrt())]);
        assert!(number(&rest["gm_transverse"]) > 0.0);
        assert_figures(&answer(&beam, "--density 100"), &[("heel", 0.0), ("draft", side / 10.0)]);
    }
}

#[test]
fn a_tender_beam_lolls_at_the_angle_of_the_wall_sided_formula() {
    let (beam, density) = (Mesh::cuboid([0.0; 3], [6.0, 1.0, 1.0]), 0.23f64);
    let radius = 1.0 / (12.0 * density);
    let loll = (-2.0 * (radius + density / 2.0 - 0.5) / radius).sqrt().atan().to_degrees();
    assert_figures(&answer(&beam, "--density 230"), &[("heel", loll)]);
    assert_figures(&answer(&beam, "--density 230 --heel -3"), &[("heel", -loll)]);
}

#[test]
fn a_plank_on_its_end_falls_flat() {
    let rest = answer(&Mesh::cuboid([0.0; 3], [0.5, 4.0, 0.1]), "--density 600");
    assert_figures(&rest, &[("draft", 0.06), ("waterplane_area", 2.0)]);
}

#[test]
fn a_load_off_centre_heels_and_trims_as_the_wall_sided_formula_has_it() {
    // At a draft of 1 m, with the centre of gravity 0.8 m up.
    let offset = |width: f64, degrees: f64| {
        let (radius, slope) = (width * width / 12.0, degrees.to_radians().tan());
        slope * (radius - 0.3 + radius * slope * slope / 2.0)
    };
    let heeled = answer(&pontoon(), &format!("--mass 40000 --center 5,0.8,{}", -offset(4.0, 12.0)));
    assert_figures(&heeled, &[("heel", -12.0), ("trim", 0.0), ("volume", 40.0)]);
    let arguments = format!("--mass 40000 --center {},0.8,0", 5.0 + offset(10.0, 4.0));
    assert_figures(&answer(&pontoon(), &arguments), &[("heel", 0.0), ("trim", 4.0)]);
    assert_figures(&answer(&pontoon(), &format!("{arguments} --bow -x")), &[("trim", -4.0)]);
}

#[test]
fn the_righting_curve_follows_the_wall_sided_formula_until_the_deck_edge_is_under() {
    let z_up = pontoon().moved(|at| Position::new(at.x, -at.z, at.y));
    for (mesh, arguments) in [(pontoon(), "--level 1 --center 5,0.8,0"), (z_up, "--up z --mass 40000 --center 5,0,0.8")]
    {
        let figures = answer(&mesh, &format!("{arguments} --gz"));
        let curve = figures["gz"].as_array().unwrap();
        assert_eq!(curve.len(), 37);
        for (point, degrees) in curve.iter().zip([0.0f64, 5.0, 10.0, 15.0, 20.0, 25.0]) {
            let (radius, heel) = (16.0 / 12.0, degrees.to_radians());
            let arm = heel.sin() * (radius - 0.3 + radius * heel.tan().powi(2) / 2.0);
            assert_figures(point, &[("heel", degrees), ("gz", arm), ("trim", 0.0)]);
        }
        assert_figures(&curve[18], &[("heel", 90.0), ("gz", 0.2), ("draft", 2.0)]);
    }
}

#[test]
fn the_curve_of_an_open_boat_ends_where_it_floods() {
    let folder = Folder::with("hull.obj", pontoon().without(TOP).obj());
    let outcome = folder.keel("hydrostatics hull.obj --level 1 --center 5,0.8,0 --gz --format json");
    let figures = &outcome.warns_of("the curve ends at 26.6 degrees").lines()[0];
    assert!((number(&figures["flooding_angle"]) - 0.5f64.atan().to_degrees()).abs() < 0.01);
    assert_eq!(figures["gz"].as_array().unwrap().len(), 7);
    folder.keel("hydrostatics hull.obj --level 2.1").fails_with("open below the water");
    folder
        .keel("hydrostatics hull.obj --mass 40000 --center 5,2.5,0")
        .fails_with("open below the water once it has come to");
}

#[cfg(unix)]
#[test]
fn the_plot_has_the_curve_and_keeps_the_name_as_text() {
    let folder = Folder::with("<b>&.obj", pontoon().obj());
    let csv = folder.keel("hydrostatics <b>&.obj --density 400 --gz --gz-step 30 --svg gz.svg --format csv").out;
    assert!(csv.starts_with("heel,gz,trim,draft\n0,0,0,0.8\n30,") && csv.lines().count() == 8, "{csv}");
    let svg = folder.text("gz.svg");
    assert!(svg.contains("&lt;b&gt;&amp;.obj") && !svg.contains("<b>"));
    let points = svg.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
    let heights: Vec<f64> =
        points.split(' ').map(|point| -point.split_once(',').unwrap().1.parse::<f64>().unwrap()).collect();
    let arms: Vec<f64> = csv.lines().skip(1).map(|line| line.split(',').nth(1).unwrap().parse().unwrap()).collect();
    let scale = (heights[1] - heights[0]) / arms[1];
    assert!(scale > 0.0 && heights.len() == 7);
    assert!(heights.iter().zip(arms).all(|(height, arm)| (height - heights[0] - scale * arm).abs() < 0.5));
}

#[test]
fn holes_that_another_part_covers_let_no_water_in() {
    let fin = Mesh::cuboid([4.0, -1.0, -0.5], [6.0, 0.5, 0.5]).without(TOP);
    assert_figures(&answer(&pontoon().and(fin), "--level 1"), &[("volume", 42.0)]);
    let flush = Mesh::cuboid([0.0, 2.0, -2.0], [4.0, 4.0, 2.0]).without(BOTTOM);
    assert_figures(&answer(&pontoon().and(flush), "--level 3"), &[("volume", 96.0)]);
}

#[test]
fn a_part_that_was_copied_and_stretched_counts_once() {
    let short = Mesh::cuboid([0.0, 0.0, -2.0], [3.0, 2.0, 2.0]);
    for mesh in [short.clone().and(pontoon()), pontoon().and(short)] {
        assert_figures(&answer(&mesh, "--level 1"), &[("volume", 40.0), ("wetted_area", 68.0)]);
    }
}

#[test]
fn patches_that_meet_in_t_junctions_let_no_water_in() {
    let bottom = Mesh::sheet(7, |u, v| [10.0 * v, 0.0, 4.0 * u - 2.0]);
    let figures = answer(&pontoon().without(BOTTOM).and(bottom.clone()), "--level 1");
    assert_figures(&figures, &[("volume", 40.0), ("wetted_area", 68.0)]);
    let holed = Folder::with("hull.obj", pontoon().without(BOTTOM).and(bottom.without(48)).obj());
    holed.keel("hydrostatics hull.obj --level 1").fails_with("open below the water");
    assert_figures(&holed.json("hydrostatics hull.obj --level 1 --close-holes"), &[("volume", 40.0)]);
}

#[test]
fn halves_are_mirrored_whether_open_closed_or_apart() {
    let closed = Mesh::cuboid([0.0; 3], [10.0, 2.0, 2.0]);
    assert_figures(&answer(&closed, "--mirror --level 1"), &[("volume", 40.0), ("wetted_area", 68.0)]);
    let twin = Mesh::cuboid([2.0, 0.0, 0.0], [3.0, 1.0, 10.0]).without(TOP);
    let radius = 2.0 * (10.0 / 12.0 + 10.0 * 2.5 * 2.5) / 10.0;
    assert_figures(&answer(&twin, "--mirror --level 0.5"), &[("volume", 10.0), ("bm_transverse", radius)]);
    assert_figures(&answer(&twin, "--mirror-plane x=2 --level 0.5"), &[("wetted_area", 32.0)]);
    Folder::new().keel("hydrostatics barge.ply --mirror --level 1").fails_with("both sides of z = 0");
}

#[test]
fn a_cavity_displaces_water_but_has_no_mass() {
    let hollow = pontoon().and(Mesh::cuboid([0.5, 0.25, -1.5], [9.5, 1.75, 1.5]).inside_out());
    assert_figures(&answer(&hollow, "--density 1200"), &[("draft", (80.0 - 40.5) * 1.2 / 40.0)]);
}

#[test]
fn doubtful_hulls_are_named() {
    let folder = Folder::new();
    let bowl = Mesh::sheet(12, |u, v| {
        let [radius, y] = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.8, 1.0], [1.8, 0.2], [0.0, 0.2]]
            [((12.0 * v).round() as usize).min(5)];
        let (sin, cos) = (std::f64::consts::TAU * u).sin_cos();
        [radius * cos, y, radius * sin]
    });
    folder.write("bowl.obj", bowl.obj()).keel("hydrostatics bowl.obj --level 0.7").warns_of("a hollow of 4.860 m3");
    // A tube that goes round one and a half times, rising too little to clear itself.
    let coil = Mesh::sheet(30, |u, v| {
        let ((sin, cos), (rise, out)) = ((9.4 * u).sin_cos(), (std::f64::consts::TAU * v).sin_cos());
        let radius = if u == 0.0 || u == 1.0 { 0.0 } else { 1.0 };
        [(3.0 + radius * out) * cos, radius * rise + 0.3 * u, (3.0 + radius * out) * sin]
    });
    folder.write("coil.obj", coil.obj()).keel("hydrostatics coil.obj --level 0.5").fails_with("passes through itself");
    folder.keel("info coil.obj").warns_of("passes through itself");
    let flat = Mesh::sheet(1, |u, v| [u, v - 2.0, 0.0]);
    folder.write("flat.obj", flat.obj()).keel("hydrostatics flat.obj --level 0").fails_with("encloses nothing");
    folder.write("fin.obj", pontoon().and(flat).obj()).keel("hydrostatics fin.obj --level 1").warns_of("a flat sheet");
}

#[test]
fn water_that_misses_the_hull_is_remarked_on() {
    let folder = Folder::new();
    let at = |level| folder.keel(&format!("hydrostatics barge.ply --level {level} --format json"));
    let dry = &at(-1.0).warns_of("is below the hull").lines()[0];
    assert!(dry["volume"] == 0 && dry["center_of_buoyancy"].is_null() && dry["gm_transverse"].is_null());
    for level in [3.0, 1e9] {
        let sunk = &at(level).warns_of("does not cut the hull").lines()[0];
        assert_figures(sunk, &[("volume", 40.0), ("waterplane_area", 0.0), ("wetted_area", 88.0)]);
        assert_point(&sunk["center_of_buoyancy"], [5.0, 1.0, 0.0]);
    }
    assert_figures(&at(2.0).lines()[0], &[("volume", 40.0), ("waterplane_area", 20.0), ("wetted_area", 68.0)]);
}

#[test]
fn bad_conditions_are_refused() {
    let folder = Folder::new();
    for (arguments, words) in [
        ("", "--level"),
        ("--density 1001", "it sinks: it weighs 40040 kg, and displaces 40000 kg"),
        ("--density -1", "must be positive"),
        ("--level 0,5", "a point before any decimals"),
        ("--level nan", "must be a number"),
        ("--level 1 --density 500", "cannot be used with"),
        ("--mass 100 --center 1,2", "three numbers"),
        ("--level 1 --bow y", "the axis that is up"),
        ("--level -1 --gz", "out of the water"),
        ("--level 1 --gz --svg barge.ply", "it is the input"),
    ] {
        folder.keel(&format!("hydrostatics barge.ply {arguments}")).fails_with(words);
    }
}
