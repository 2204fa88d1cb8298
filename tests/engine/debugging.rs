use crate::scene::*;
use keel::*;
use std::path::PathBuf;
use std::sync::Arc;

fn drawn_with(scene: &Scene, options: &DrawOptions) -> Drawing {
    let mut drawing = Drawing::default();
    scene.draw(options, &mut drawing).unwrap();
    drawing
}

fn drawn(scene: &Scene, layers: DrawLayers) -> Drawing {
    drawn_with(scene, &DrawOptions::new(layers))
}

fn enclosed_volume(drawing: &Drawing) -> f32 {
    drawing.triangles.iter().map(|DebugTriangle { points: [a, b, c], .. }| a.dot(b.cross(*c)) / 6.0).sum()
}

fn length(line: &DebugLine) -> f32 {
    (line.points[1] - line.points[0]).length()
}

#[test]
fn shapes_are_drawn_closed_and_facing_out_far_from_the_origin() {
    let mut options = DrawOptions::default();
    options.origin = at(1e7, 0.0, 0.0);
    for shape in mixed_shapes().into_iter().chain([Shape::cylinder(0.5, 1.0).unwrap()]) {
        let mut scene = Scene::empty();
        scene.add(dynamic(&shape, at(1e7 + 0.25, 1.0, 0.0)).turned(Quat::from_axis_angle(Vec3::X, 0.7)));
        assert_near(enclosed_volume(&drawn_with(&scene, &options)), shape.volume(), 0.04 * shape.volume());
    }
}

#[test]
fn outlines_and_bounds_follow_the_edges() {
    let mut scene = Scene::empty();
    scene.add(fixed(&block(1.0, 2.0, 3.0), at(5.0, 0.0, 0.0)));
    let total = |layers| drawn(&scene, layers).lines.iter().map(length).sum::<f32>();
    assert_near(total(DrawLayers::OUTLINES), 24.0, 1e-4);
    assert_near(total(DrawLayers::BOUNDS), 24.0 + 24.0 * ColliderDef::default().contact_offset, 1e-3);
}

#[test]
fn each_activity_has_its_own_color() {
    let mut scene = Scene::weightless();
    let spot = |x: i32| at(f64::from(3 * x), 0.0, 0.0);
    scene.add(fixed(&cube(), spot(0)));
    scene.add(kinematic(&cube(), spot(1)));
    scene.add(dynamic(&cube(), spot(2)));
    scene.add(dynamic(&cube(), spot(3)).with_body(|body| body.awake = false));
    scene.add(dynamic(&cube(), spot(4)).moving(v(0.0, 100.0, 0.0)));
    scene.add(fixed(&cube(), spot(5)).trigger());
    scene.add(dynamic(&cube(), spot(6)).with_body(|body| body.enabled = false));
    let triangles = drawn(&scene, DrawLayers::SHAPES).triangles;
    let colors: std::collections::BTreeSet<_> = triangles.iter().map(|triangle| triangle.color).collect();
    scene.run(1);
    assert_eq!((triangles.len(), colors.len(), scene.counters().sweeps), (6 * 12, 6, 1));
}

#[test]
fn drawing_leaves_out_what_lies_beyond_the_bounds() {
    let mut scene = Scene::empty();
    scene.add(fixed(&Shape::plane().unwrap(), Position::ORIGIN));
    for x in 0..100 {
        scene.add(dynamic(&cube(), at(5000.0 + f64::from(2 * x), 0.5, 0.0)));
    }
    scene.run(2);
    let mut options = DrawOptions::new(DrawLayers::ALL);
    (options.origin, options.bounds) = (at(5100.0, 0.0, 0.0), Aabb::around(Vec3::ZERO, Vec3::splat(1.2)));
    let drawing = drawn_with(&scene, &options);
    assert_eq!(drawing.triangles.len(), 12 + 2);
    assert!(drawing.lines.iter().all(|line| Aabb::enclosing(line.points).overlaps(&options.bounds)));
    assert!(drawn(&scene, DrawLayers::TREE).lines.len() >= 12 * 100 / 8);
    assert_eq!(drawn(&scene, DrawLayers::PAIRS).lines.len(), 100);

    options.bounds.max.x = f32::NAN;
    let mut kept = drawing.clone();
    assert!(scene.draw(&options, &mut kept).unwrap_err().to_string().contains("bounds.max"));
    assert_eq!(kept, drawing);
}

#[test]
fn contact_impulses_add_up_to_the_weight_at_the_corners() {
    let mut scene = Scene::with_ground().sleepless();
    let off_center = |body: &mut BodyDef| body.mass.center = Some(v(0.1, 0.0, 0.0));
    scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)).with_body(off_center));
    scene.run(60);
    let lines = drawn(&scene, DrawLayers::CONTACTS).lines;
    let impulses: Vec<_> = lines.iter().filter(|line| line.color == lines.last().unwrap().color).collect();
    assert_near(impulses.iter().map(|line| line.points[1].y - line.points[0].y).sum::<f32>(), G * DT, 1e-3);
    assert!(
        impulses.len() == 4 && impulses.iter().all(|line| (line.points[0].abs() - v(0.5, 0.0, 0.5)).length() < 0.02)
    );
    let axes = drawn(&scene, DrawLayers::CENTERS_OF_MASS).lines;
    assert!(axes.len() == 3 && (axes[0].points[0] - v(0.1, 0.5, 0.0)).length() < 0.01);
}

#[test]
fn kept_casts_are_drawn_up_to_their_hits_and_then_fade() {
    let mut scene = Scene::with_ground();
    let down = |x: f64, shape| Query::cast(shape, Pose::at(at(x, 5.0, 0.0)), v(0.0, -3.0, 0.0));
    scene.query(&down(0.0, QueryShape::POINT)).unwrap();
    assert_eq!(drawn(&scene, DrawLayers::CASTS), Drawing::default());

    scene.keep_casts(2).unwrap();
    scene.query(&down(1.0, QueryShape::POINT)).unwrap();
    scene.query_all(&down(2.0, QueryShape::POINT), &mut [Hit::default()]).unwrap();
    scene.query(&down(9.0, QueryShape::Cuboid { half_extents: Vec3::ONE })).unwrap();
    scene.run(1);
    let lines = drawn(&scene, DrawLayers::CASTS).lines;
    assert_eq!(lines[0].points, [v(2.0, 5.0, 0.0), v(2.0, 0.0, 0.0)]);
    assert_near(length(&lines[1]), 4.0, 1e-3);
    assert_eq!(lines.iter().filter(|line| (length(line) - 2.0).abs() < 1e-3).count(), 2 * 12);
    scene.run(1);
    assert_eq!(drawn(&scene, DrawLayers::CASTS), Drawing::default());
}

#[test]
fn a_joint_that_rests_on_its_limit_is_drawn_there() {
    for (twist, swing) in [(true, false), (false, true)] {
        let mut scene = Scene::empty();
        let (arm, mut def) = (if twist { v(0.0, 1.0, 0.0) } else { v(1.0, 0.0, 0.0) }, JointDef::default());
        let body = scene
            .add(dynamic(&cube(), arm.to_f64()).moving(v(0.0, 0.0, 1.0)).with_body(|body| body.angular_damping = 3.0));
        (def.bodies, def.frames[1].position, def.linear) =
            ([BodyId::NONE, body], (-arm).to_f64(), [JointAxis::locked(); 3]);
        let axis = |is_limited, min, max| if is_limited { JointAxis::limited(min, max) } else { JointAxis::locked() };
        def.angular = [axis(twist, -0.2, 0.7), axis(swing, -0.3, 0.3), axis(swing, -0.5, 0.1)];
        scene.create_joint(&def).unwrap();
        scene.run(400);
        let lines = drawn(&scene, DrawLayers::JOINTS).lines;
        let rim = lines
            .iter()
            .filter(|line| line.color == lines.last().unwrap().color)
            .map(|line| line.points[1].normalized());
        let rest = scene.position(body).to_f32().normalized();
        assert!(rim.map(|point| (point - rest).length()).fold(f32::INFINITY, f32::min) < 0.04);
    }
}

#[test]
fn a_character_is_drawn_from_its_feet_to_its_head() {
    let (mut scene, def) = (Scene::empty(), CharacterDef::new(at(3.0, 1.0, 0.0)));
    scene.create_character(&def).unwrap();
    let bounds = Aabb::enclosing(drawn(&scene, DrawLayers::CHARACTERS).lines.iter().flat_map(|line| line.points));
    assert_near(bounds.min.y, 1.0, 1e-3);
    assert_near(bounds.max.y, 1.0 + def.height + 2.0 * def.skin_width, 1e-3);
}

#[test]
fn a_tank_is_drawn_to_its_walls_and_a_floating_crate_with_its_waterline() {
    let (mut scene, mut tank) = (Scene::empty(), FluidDef::default());
    (tank.position.y, tank.bounds) = (2.0, Aabb::new(v(-3.0, -2.0, -4.0), v(3.0, 0.0, 4.0)));
    scene.create_fluid(&tank).unwrap();
    scene.add(dynamic(&block(2.0, 1.0, 2.0), at(0.0, 2.0, 0.0)).mass(2000.0));
    scene.run(1);
    let surface = drawn(&scene, DrawLayers::WATER).triangles;
    let area =
        surface.iter().map(|DebugTriangle { points: [a, b, c], .. }| (*b - *a).cross(*c - *a).y / 2.0).sum::<f32>();
    assert_near(area, 48.0, 1e-3);
    assert!(surface.iter().flat_map(|triangle| triangle.points).all(|point| point.y == 2.0));
    let lines = drawn(&scene, DrawLayers::BUOYANCY).lines;
    assert_near(lines[3].points[0].y, 1.75, 1e-3);
    assert_near(lines[4..].iter().map(length).sum::<f32>(), 8.0, 1e-2);
}

#[test]
fn the_last_simplex_is_as_far_from_the_origin_as_the_shapes_are_apart() {
    let (shape, mut drawing) = (cube(), Drawing::default());
    let pair = [(&shape, &Transform::IDENTITY), (&shape, &Transform::at(v(4.0, 5.0, 1.0)))];
    let rounds = drawing.draw_simplices(pair, None).unwrap();
    assert_eq!(drawing.draw_simplices(pair, Some(rounds - 1)), Ok(rounds));
    let corners = drawing.lines[3..].iter().map(|line| line.points[0].lerp(line.points[1], 0.5).length());
    assert_near(corners.fold(f32::INFINITY, f32::min), 5.0, 1e-4);
    let plane = Shape::plane().unwrap();
    let refusal = drawing.draw_simplices([pair[0], (&plane, &Transform::IDENTITY)], None).unwrap_err();
    assert!(refusal.to_string().contains("shape_b is a Plane"));
}

#[test]
fn counters_count_what_is_there() {
    let mut scene = Scene::with_ground();
    for (x, y) in [(0.0, 0.5), (0.0, 1.5), (5.0, 0.5)] {
        scene.add(dynamic(&cube(), at(x, y, 0.0)));
    }
    scene.run(3);
    let counters = scene.counters();
    assert_eq!([counters.bodies, counters.awake_bodies, counters.colliders], [4, 3, 4]);
    assert_eq!([counters.pairs, counters.contacts, counters.islands, counters.colors], [3, 3, 2, 2]);
    assert_eq!((counters.steps, counters.lane_occupancy), (3, 3.0 / 16.0));
    assert!(counters.bytes > 0 && counters.times.total() >= counters.times.solve);
    scene.run(120);
    let counters = scene.counters();
    assert_eq!([counters.awake_bodies, counters.pairs, counters.contacts, counters.islands], [0, 3, 0, 0]);
}

#[test]
fn each_reason_for_not_colliding_is_named() {
    type Change<'a> = &'a dyn Fn(&mut Scene, [BodyId; 2], [ColliderId; 2]);
    let explained = |change: Change| {
        let mut scene = Scene::empty();
        let bodies = [scene.add(ground()), scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)))];
        let colliders = bodies.map(|body| scene.collider_on(body));
        change(&mut scene, bodies, colliders);
        scene.run(1);
        scene.explain_pair(colliders[0], colliders[1]).unwrap()
    };
    let says = |words: &str, change: Change| {
        assert!(explained(change).contains(words), "{}", explained(change));
    };
    says("They collide: 4 contact points", &|_, _, _| {});
    says("second one's body is disabled", &|scene, [_, b], _| scene.edit_body(b, |def| def.enabled = false));
    says("neither body is dynamic", &|scene, [_, b], _| scene.edit_body(b, |def| def.body_type = BodyType::Kinematic));
    says("first one is a trigger", &|scene, [a, _], _| scene.edit_collider(a, |def| def.is_trigger = true));
    says("second one excludes layer 0", &|scene, [_, b], _| {
        scene.edit_collider(b, |def| def.filter.exclude_layers = 1)
    });
    says("group -2", &|scene, both, _| {
        both.into_iter().for_each(|b| scene.edit_collider(b, |def| def.filter.group = -2))
    });
    says("keeps layers 0 and 0 apart", &|scene, _, _| scene.set_layer_mask(0, 0).unwrap());
    says("ignore each other", &|scene, _, [a, b]| scene.set_pair_ignored(a, b, true).unwrap());
    says("shader killed", &|scene, _, _| scene.set_filter_shader(Some(Arc::new(|_, _| FilterVerdict::Kill))));
    says("are 1.99", &|scene, [_, b], _| scene.edit_body(b, |def| def.state.pose.position.y = 2.5));
}

#[test]
fn a_collider_lists_its_settings() {
    let mut scene = Scene::empty();
    scene.set_layer_mask(3, !0b110).unwrap();
    let thing = dynamic(&cube(), Position::ORIGIN).trigger().ccd(CcdMode::SweptAll);
    let body = scene.add(thing.with_collider(|def| (def.filter.layer, def.filter.exclude_layers) = (3, 1 << 40)));
    let text = scene.describe_collider(scene.collider_on(body)).unwrap();
    for line in
        ["layer: 3, which the matrix lets meet all but 1, 2\n", "excludes: 40\n", "trigger: yes\n", "every body"]
    {
        assert!(text.contains(line), "{text}");
    }
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn falling_crowd() -> Scene {
    let mut scene = Scene::with_ground();
    for i in 0..100 {
        scene.add(dynamic(&cube(), at(f64::from(2 * i - 100), 3.0, 0.0)));
    }
    scene
}

#[test]
fn a_recording_stops_at_its_size_limit_and_can_still_be_saved() {
    let (mut scene, mut def, path) =
        (falling_crowd(), RecorderDef::default(), empty_folder("limit").join("replay.html"));
    def.max_bytes = 100_000;
    let mut recorder = Recorder::new(&def).unwrap();
    let mut refusals = Vec::new();
    scene.watch(30, |scene| refusals.extend(recorder.record(scene).err()));
    assert!(recorder.frames() > 5 && recorder.frames() + refusals.len() == 30);
    assert!(
        refusals.iter().all(|error| error.kind() == ErrorKind::LimitExceeded && error.to_string().contains("100000"))
    );
    recorder.save(&path).unwrap();
    assert!((94_000..=100_000).contains(&std::fs::metadata(&path).unwrap().len()));
}

#[test]
fn recording_changes_nothing_and_sleepers_take_no_room() {
    let (mut watched, mut alone, path) =
        (falling_crowd(), falling_crowd(), empty_folder("sleepers").join("replay.html"));
    let mut def = RecorderDef::default();
    def.view.layers = DrawLayers::ALL;
    let mut recorder = Recorder::new(&def).unwrap();
    let [asleep, later] = [120, 50].map(|steps| {
        watched.watch(steps, |scene| recorder.record(scene).unwrap());
        recorder.save(&path).unwrap();
        std::fs::metadata(&path).unwrap().len()
    });
    alone.run(170);
    assert_eq!(watched.state_hash(), alone.state_hash());
    assert!(later - asleep < 50 * 64);
}

#[test]
fn a_failed_save_is_an_error_that_leaves_nothing_behind() {
    let (recorder, folder) = (Recorder::new(&RecorderDef::default()).unwrap(), empty_folder("failure"));
    std::fs::create_dir(folder.join("taken")).unwrap();
    for path in [folder.join("missing/replay.html"), folder.join("taken"), folder.join("x".repeat(300)), PathBuf::new()]
    {
        assert_eq!(recorder.save(&path).unwrap_err().kind(), ErrorKind::Io);
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
