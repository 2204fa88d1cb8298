//! A breakable joint bears what the blow gives it, and no more than its strength.

use super::*;

/// The weld can take only its strength times a step, so the block carries the panel off as if it were loose.
#[test]
fn a_weak_weld_does_not_stop_a_heavy_block() {
    let mut figures = Figures::default();
    let family = [(200.0, 10.0, 10.0), (1000.0, 10.0, 10.0), (50.0, 25.0, 5.0), (1500.0, 40.0, 30.0)];
    for ((mass, panel_mass, speed), hertz) in at_each_rate(family) {
        for strength in [None, Some(100.0)] {
            let right = speed * mass / (mass + panel_mass);
            let speed_after = |phase: f32| {
                let mut scene = Scene::weightless();
                let panel = scene.add(dynamic(&block(2.0, 2.0, 0.4), Position::ORIGIN).mass(panel_mass));
                if let Some(strength) = strength {
                    let frames = [Pose::IDENTITY; 2];
                    scene.join_with(JointKind::Fixed, [WORLD, panel], frames, |def| def.break_force = strength);
                }
                let car = dynamic(&block(1.5, 1.0, 2.0), point(0.0, 0.0, -3.0 - phase * speed / hertz));
                let car = scene.add(car.mass(mass).moving(Vec3::Z * speed));
                scene.pass(hertz, 1.0);
                scene.velocity(car).z
            };
            let worst = phases(8).map(speed_after).max_by(|a, b| (a - right).abs().total_cmp(&(b - right).abs()));
            let case = format!("{mass} kg at {speed} m/s on {panel_mass} kg, weld of {strength:?} N, {hertz} Hz");
            figures.near(&case, "the speed after", worst.unwrap(), right, 0.02 * speed);
        }
    }
}

/// Two free, equal bodies in a line along x, with a joint between them.
fn pair(kind: JointKind, mass: f32, change: impl FnOnce(&mut JointDef)) -> (Scene, [BodyId; 2], JointId) {
    let mut scene = Scene::weightless();
    let bodies = [-1.0, 1.0].map(|x| scene.add(dynamic(&cube(), at(x, 0.0, 0.0)).mass(mass)));
    let reach = if matches!(kind, JointKind::Rod | JointKind::Rope) { 0.5 } else { 0.0 };
    let joint = scene.join_with(kind, bodies, [-reach, reach].map(|x| Pose::at(at(x, 0.0, 0.0))), change);
    (scene, bodies, joint)
}

/// One body is jerked, and the other gets only what comes through the joint. To hold, the joint must pass on half.
#[test]
fn a_joint_that_breaks_passes_on_no_more_than_its_strength_for_a_step() {
    use JointKind::*;
    let mut figures = Figures::default();
    for (kind, hertz) in at_each_rate([Fixed, Ball, Hinge, Rod, Rope]) {
        for (mass, strength, overload) in [(1.0, 10.0, 0.5), (1.0, 10.0, 2.0), (1.0, 10.0, 20.0), (500.0, 200.0, 500.0)]
        {
            for mode in [ForceMode::Impulse, ForceMode::Force] {
                let (mut scene, [towed, jerked], joint) = pair(kind, mass, |def| def.break_force = strength);
                let pull = 2.0 * overload * strength / if mode == ForceMode::Impulse { hertz } else { 1.0 };
                scene.apply_force(jerked, Vec3::X * pull, None, mode).unwrap();
                scene.pass(hertz, 0.1);
                let case = format!(
                    "{kind:?} of {strength} N between {mass} kg, {mode:?} of {overload} times that, {hertz} Hz"
                );
                let is_broken = !scene.joint(joint).unwrap().enabled;
                figures.near(&case, "the number broken", is_broken.into(), (overload > 1.0).into(), 0.0);
                figures.at_most(
                    &case,
                    "the impulse passed on",
                    mass * scene.velocity(towed).x,
                    1.02 * strength / hertz,
                );
            }
        }
    }
}

#[test]
fn a_weld_that_twists_off_passes_on_no_more_than_its_strength_for_a_step() {
    let mut figures = Figures::default();
    for ((mass, strength, overload), hertz) in at_each_rate([(6.0, 10.0, 0.5), (6.0, 10.0, 3.0), (600.0, 50.0, 200.0)])
    {
        let (mut scene, [towed, jerked], joint) = pair(JointKind::Fixed, mass, |def| def.break_torque = strength);
        scene.apply_torque(jerked, Vec3::X * (2.0 * overload * strength / hertz), ForceMode::Impulse).unwrap();
        scene.pass(hertz, 0.1);
        let case = format!("{strength} N·m between {mass} kg, a jerk of {overload} times that, {hertz} Hz");
        let is_broken = !scene.joint(joint).unwrap().enabled;
        figures.near(&case, "the number broken", is_broken.into(), (overload > 1.0).into(), 0.0);
        figures.at_most(
            &case,
            "the angular impulse passed on",
            scene.angular_momentum(towed).x,
            1.02 * strength / hertz,
        );
    }
}

/// Bricks of 62.5 kg, each welded to its neighbours, and the lowest to the world.
fn welded_wall(columns: usize, rows: usize, break_force: f32) -> Scene {
    let (mut scene, mut bricks) = (Scene::empty(), Vec::new());
    for (row, column) in (0..rows * columns).map(|index| (index / columns, index % columns)) {
        let center = at(0.5 * column as f64 - 0.25 * (columns - 1) as f64, 0.125 + 0.25 * row as f64, 0.0);
        let brick = scene.add(dynamic(&block(0.5, 0.25, 0.25), center).mass(62.5));
        let below = (if row > 0 { bricks[bricks.len() - columns] } else { WORLD }, at(0.0, 0.125, 0.0));
        let beside = (column > 0).then(|| (bricks[bricks.len() - 1], at(0.25, 0.0, 0.0)));
        for (other, back) in [below].into_iter().chain(beside) {
            let seam = [Pose::at(center - back); 2];
            scene.join_with(JointKind::Fixed, [other, brick], seam, |def| def.break_force = break_force);
        }
        bricks.push(brick);
    }
    scene
}

/// Even a perfect bounce within one step is a force of 2mv / dt. Five times that leaves room for leverage.
#[test]
fn a_welded_wall_bears_only_the_blow() {
    let mut figures = Figures::default();
    for ((columns, rows), hertz) in at_each_rate([(1, 2), (2, 2), (2, 4), (4, 3)]) {
        for (mass, speed) in [(500.0, 4.0), (50.0, 10.0)] {
            let blow = 2.0 * mass * speed * hertz;
            let case = format!("{mass} kg at {speed} m/s on {columns} x {rows} bricks, {hertz} Hz");
            let [mut unbreakable, mut strong] = [f32::INFINITY, 20.0 * blow].map(|break_force| {
                let mut scene = welded_wall(columns, rows, break_force);
                let striker = dynamic(&ball(0.4), at(0.0, 0.14 * rows as f64, -0.8)).mass(mass).moving(Vec3::Z * speed);
                scene.add(striker.with_body(|def| def.gravity_scale = 0.0));
                scene
            });
            let [force] = unbreakable.peaks(hertz, 0.5, |scene| {
                [scene.joints().map(|joint| scene.reading(joint).force.length()).fold(0.0, f32::max)]
            });
            figures.at_most(&case, "the greatest force", force, 5.0 * blow);
            strong.pass(hertz, 0.5);
            let broken = strong.joints().filter(|&joint| !strong.joint(joint).unwrap().enabled).count();
            figures.at_most(&case, "the number broken of welds 20 times as strong as the blow", broken as f32, 0.0);
        }
    }
}
