//! A scene small enough for Miri, which reaches all of the solver's unsafe code. See `make test-miri`.

#[path = "engine/scene.rs"]
mod scene;
#[path = "../src/testing.rs"]
mod testing;

use keel::*;
use scene::*;

#[test]
fn contacts_and_joints_hold_on_two_threads() {
    let mut def = WorldDef::default();
    def.pool = Some(Pool::new(2).unwrap());
    let mut scene = Scene(World::new(&def).unwrap());
    scene.add(ground());
    scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)).with_body(|body| body.locks.linear[0] = true));
    let top = scene.add(dynamic(&cube(), at(0.0, 1.5, 0.0)));
    let feet = [-0.5, 0.5].map(|x| (ball(0.2), Transform::at(v(x, 0.0, 0.0))));
    scene.add(dynamic(&Shape::compound(&feet).unwrap(), at(3.0, 0.2, 0.0)));
    let bouncer = scene.add(dynamic(&ball(0.2), at(6.0, 0.3, 0.0)).moving(v(0.0, -10.0, 0.0)).material(0.5, 1.0));
    let bullet = scene.add(dynamic(&ball(0.05), at(9.0, 2.0, 0.0)).moving(v(0.0, -300.0, 0.0)));

    let mut last = BodyId::NONE;
    for (index, mass) in [1.0, 1.0, 500.0].into_iter().enumerate() {
        let height = 5.0 - index as f64;
        let link = scene.add(dynamic(&ball(0.2), at(-5.0, height - 0.5, 0.0)).mass(mass).moving(v(0.0, -2.0, 0.0)));
        let kind = if index == 0 { JointKind::Hinge } else { JointKind::Ball };
        let mut joint = scene.joint_preset(kind, [last, link], [Pose::at(at(-5.0, height, 0.0)); 2]).unwrap();
        joint.break_force = 1e9;
        scene.create_joint(&joint).unwrap();
        last = link;
    }

    scene.run(3);
    assert_near(scene.position(top).y as f32, 1.5, 0.01);
    assert_near(scene.position(last).y as f32, 2.5, 0.02);
    assert!(scene.velocity(bouncer).y > 4.0 && scene.position(bullet).y > 0.0);
}
