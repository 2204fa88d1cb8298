//! Rigs that follow an animation.

use crate::scene::*;
use crate::testing::Rng;
use core::f32::consts::TAU;
use keel::*;

const HEAD: usize = 3;
const HAND: usize = 6;

struct Puppet {
    scene: Scene,
    rig: RigId,
    bones: Vec<BoneDef>,
    parts: Vec<RigPart>,
}

impl Puppet {
    fn new(scene: Scene, change: impl FnOnce(&mut RigDef)) -> Self {
        Self::of(scene, BoneDef::humanoid(1.8, 75.0).unwrap(), change)
    }

    fn of(mut scene: Scene, bones: Vec<BoneDef>, change: impl FnOnce(&mut RigDef)) -> Self {
        let mut def = RigDef::default();
        change(&mut def);
        let rig = scene.create_rig(&def, &bones, &ColliderDef::default()).unwrap();
        let parts = scene.rig_parts(rig).unwrap().filter(|part| part.body != BodyId::NONE).collect();
        Self { scene, rig, bones, parts }
    }

    fn bind(&self) -> Vec<Transform> {
        self.bones.iter().map(|bone| bone.bind).collect()
    }

    /// A run along z at 4 m/s, with 1.4 strides of each leg a second.
    fn running(&self, time: f32) -> (Pose, Vec<Transform>) {
        let (mut bones, phase) = (self.bind(), TAU * 1.4 * time);
        let about = |axis: Vec3, angle: f32| Quat::from_axis_angle(axis, angle);
        bones[0].translation.y += 0.04 * (2.0 * phase).sin();
        bones[0].rotation = about(Vec3::Y, 0.1 * phase.sin());
        bones[1].rotation = about(Vec3::X, 0.15);
        bones[2].rotation = about(Vec3::Y, -0.2 * phase.sin());
        for (first, side) in [(4, 1.0), (10, -1.0)] {
            let (swing, lift) = (side * phase.sin(), side * phase.cos());
            bones[first].rotation = about(Vec3::X, 0.6 * swing) * about(Vec3::Z, -1.3 * side);
            bones[first + 1].rotation = about(Vec3::Y, -side * (1.4 - 0.3 * swing));
            bones[first + 3].rotation = about(Vec3::X, -0.25 - 0.7 * swing);
            bones[first + 4].rotation = about(Vec3::X, 0.95 + 0.8 * lift);
            bones[first + 5].rotation = about(Vec3::X, 0.3 * swing);
        }
        (Pose::at(at(0.0, 0.0, 4.0 * f64::from(time))), bones)
    }

    fn drive(&mut self, mode: RigMode, weight: f32, (pose, bones): &(Pose, Vec<Transform>)) {
        let mut drive = RigDrive::new(self.rig, mode, *pose);
        drive.weight = weight;
        self.scene.drive_rigs(&[drive], bones, &[]).unwrap();
    }

    /// Runs from the start of the cycle, and returns the farthest that a bone was from the animation after half a second.
    fn run(&mut self, mode: RigMode, hertz: f32, seconds: f32) -> f32 {
        let (mut drive, mut worst) = (RigDrive::new(self.rig, mode, Pose::IDENTITY), 0.0f32);
        drive.teleport = true;
        let start = self.running(0.0).1;
        self.scene.drive_rigs(&[drive], &start, &[]).unwrap();
        for step in 1..=(hertz * seconds) as usize {
            let frame = self.running(step as f32 / hertz);
            self.drive(mode, 1.0, &frame);
            self.scene.step(1.0 / hertz).unwrap();
            worst = worst.max(if step as f32 > 0.5 * hertz { self.distance_from(&frame.1) } else { 0.0 });
        }
        worst
    }

    fn read(&self, space: BoneSpace) -> Vec<Transform> {
        let mut bones = self.bind();
        self.scene.rig_transforms(self.rig, space, 1.0, &mut bones).unwrap();
        bones
    }

    fn in_rig(&self, locals: &[Transform]) -> Vec<Transform> {
        let mut places: Vec<Transform> = Vec::new();
        for (bone, &local) in self.bones.iter().zip(locals) {
            places.push(bone.parent.map_or(local, |parent| places[parent as usize] * local));
        }
        places
    }

    fn distance_from(&self, locals: &[Transform]) -> f32 {
        let apart = |(a, b): (Transform, Transform)| (a.translation - b.translation).length();
        self.read(BoneSpace::Rig).into_iter().zip(self.in_rig(locals)).map(apart).fold(0.0, f32::max)
    }

    /// Linear, and angular about the origin.
    fn momentum(&self) -> [Vec3; 2] {
        self.parts.iter().fold([Vec3::ZERO; 2], |[linear, angular], part| {
            let (state, mass) = (self.scene.state(part.body), self.scene.body_mass(part.body).unwrap());
            let own = state.linear_velocity * mass.mass;
            [
                linear + own,
                angular + state.pose.apply(mass.center).to_f32().cross(own) + self.scene.angular_momentum(part.body),
            ]
        })
    }
}

#[test]
fn the_humanoid_has_its_size_and_mass_and_does_not_touch_itself() {
    for (height, mass) in [(1.8, 75.0), (1.2, 25.0), (5.0, 2000.0)] {
        let mut puppet = Puppet::of(Scene::weightless(), BoneDef::humanoid(height, mass).unwrap(), |_| {});
        assert_near(
            puppet.parts.iter().map(|part| puppet.scene.body_mass(part.body).unwrap().mass).sum::<f32>(),
            mass,
            1e-4 * mass,
        );
        assert_near(
            puppet.scene.query(&Query::ray(at(0.0, 9.0, 0.0), -Vec3::Y)).unwrap().unwrap().point.y,
            height,
            1e-4,
        );
        puppet.scene.run(20);
        assert!(puppet.distance_from(&puppet.bind()) < 1e-5);
    }
}

#[test]
fn a_powered_rig_tracks_a_run() {
    for (hertz, height, mass) in
        [(60.0, 1.8, 75.0), (120.0, 1.8, 75.0), (30.0, 1.8, 75.0), (60.0, 1.2, 25.0), (60.0, 1.9, 200.0)]
    {
        let mut puppet = Puppet::of(Scene::empty(), BoneDef::humanoid(height, mass).unwrap(), |_| {});
        let worst = puppet.run(RigMode::Powered, hertz, 4.0);
        assert!(worst < 0.025, "{hertz} Hz, {mass} kg: {worst} m");
    }
}

#[test]
fn a_kinematic_rig_is_the_animation() {
    assert!(Puppet::new(Scene::with_ground(), |_| {}).run(RigMode::Kinematic, 60.0, 1.0) < 1e-5);
}

#[test]
fn going_limp_keeps_momentum() {
    for (mode, seconds) in
        [RigMode::Powered, RigMode::Kinematic].into_iter().flat_map(|mode| [(mode, 1.0), (mode, 1.2)])
    {
        let mut puppet = Puppet::new(Scene::weightless(), |_| {});
        puppet.run(mode, 60.0, seconds);
        let before = puppet.momentum();
        assert_near(before[0].z, 300.0, 30.0);
        puppet.drive(RigMode::Limp, 1.0, &(Pose::IDENTITY, Vec::new()));
        puppet.scene.run(30);
        for (after, before) in puppet.momentum().into_iter().zip(before) {
            assert_near((after - before).length(), 0.0, 0.01 * before.length());
        }
    }
}

#[test]
fn a_limp_rig_that_is_thrown_down_stairs_holds_together_and_sleeps() {
    let mut wrong = Vec::new();
    for seed in 0..std::env::var("KEEL_THROWS").map_or(20, |count| count.parse().unwrap()) {
        let (rng, mut scene) = (&mut Rng::new(seed), Scene::with_ground());
        for stair in 0..20 {
            scene.add(fixed(
                &block(8.0, 0.18, 20.0),
                at(0.0, 3.51 - 0.18 * f64::from(stair), 0.28 * f64::from(stair) - 10.0),
            ));
        }
        let mut puppet = Puppet::new(scene, |def| def.pose = Pose::new(at(0.0, 5.5, -0.5), rng.rotation()));
        let velocity = v(rng.range(-0.1, 0.1), -rng.range(0.5, 1.5), 1.0).normalized() * 10.0;
        puppet
            .parts
            .iter()
            .for_each(|part| puppet.scene.edit_body(part.body, |def| def.state.linear_velocity = velocity));
        let (mut gap, mut angle, mut landed, mut step) = (0.0f32, 0.0f32, None, 0);
        let mut tumbled = 0;
        while puppet.scene.awake(puppet.parts[0].body) && step < 900 {
            let energy = puppet.scene.energy();
            puppet.scene.run(1);
            step += 1;
            tumbled = if puppet.scene.energy() < energy - 0.1 { step } else { tumbled };
            let touches =
                |part: &RigPart| puppet.scene.contacts_of(part.collider).unwrap().any(|(_, point)| point.impulse > 0.0);
            landed = landed.or(puppet.parts.iter().any(touches).then_some(step));
            for state in puppet.parts[1..].iter().map(|part| puppet.scene.joint_state(part.joint).unwrap()) {
                (gap, angle) = (gap.max(state.linear_error), angle.max(state.angular_error.to_degrees()));
            }
        }
        let line = format!("seed {seed}: {gap} m, {angle} degrees, {} s", (step - landed.unwrap()) as f32 * DT);
        // A few throws are still on their way down after 5 s, and must sleep a second after they have stopped.
        let is_late = step > (landed.unwrap() + 300).max(tumbled + 60).min(landed.unwrap() + 420);
        wrong.extend((gap > 0.02 || angle > 5.0 || is_late).then_some(line));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_weak_arm_hangs_while_the_rest_stands_and_sleeps() {
    let mut puppet = Puppet::new(Scene::empty(), |def| def.mode = RigMode::Powered);
    let strengths: Vec<f32> = (0..16).map(|bone| f32::from(!(4..=HAND).contains(&bone))).collect();
    for _ in 0..900 {
        puppet
            .scene
            .drive_rigs(&[RigDrive::new(puppet.rig, RigMode::Powered, Pose::IDENTITY)], &[], &strengths)
            .unwrap();
        puppet.scene.run(1);
    }
    let (bones, bind) = (puppet.read(BoneSpace::Rig), puppet.in_rig(&puppet.bind()));
    assert!(bones[HAND].translation.y < 1.0 && !puppet.scene.awake(puppet.parts[0].body));
    [HEAD, HAND + 6]
        .into_iter()
        .for_each(|bone| assert_near((bones[bone].translation - bind[bone].translation).length(), 0.0, 0.02));
}

#[test]
fn a_fallen_rig_blends_back_to_its_animation_without_a_jump() {
    let mut puppet = Puppet::new(Scene::with_ground(), |def| def.pose.rotation = Quat::from_axis_angle(Vec3::X, 0.3));
    puppet.scene.run(200);
    let frame = (Pose::at(at(0.0, 0.0, 0.5)), puppet.bind());
    for step in 0..=60 {
        let before: Vec<_> = puppet.parts.iter().map(|part| puppet.scene.position(part.body)).collect();
        puppet.drive(RigMode::Kinematic, step as f32 / 60.0, &frame);
        puppet.scene.run(1);
        let most = if step == 0 { 1e-4 } else { 0.1 };
        assert!(
            puppet.parts.iter().zip(before).all(|(part, old)| (puppet.scene.position(part.body) - old).length() < most)
        );
    }
    assert!(puppet.distance_from(&frame.1) < 1e-5);
}

#[test]
fn bones_without_bodies_are_read_as_they_were_animated() {
    // A root on the ground, and a spine bone between two bodies.
    let mut bones = vec![BoneDef::default(); 5];
    for (index, bone) in bones.iter_mut().enumerate().skip(1) {
        (bone.parent, bone.radius) = (Some(index as u32 - 1), if index % 2 == 1 { 0.1 } else { 0.0 });
        bone.bind = Transform::new(v(0.0, 0.3, 0.0), Quat::from_axis_angle(Vec3::Y, 1.0));
    }
    let pose = Pose::new(at(1e6, 2.0, 3.0), Quat::from_axis_angle(Vec3::Z, 0.5));
    let mut puppet = Puppet::of(Scene::weightless(), bones, |def| def.pose = pose);
    let mut frame = (pose, puppet.bind());
    [2, 4]
        .into_iter()
        .for_each(|bone| frame.1[bone].rotation = frame.1[bone].rotation * Quat::from_axis_angle(Vec3::X, 0.4));
    puppet.drive(RigMode::Powered, 1.0, &frame);
    puppet.scene.run(60);
    let locals = puppet.read(BoneSpace::Parent);
    [0, 2, 4].into_iter().for_each(|bone| assert_eq!(locals[bone], frame.1[bone]));
    assert!(puppet.parts.len() == 2 && puppet.distance_from(&frame.1) < 2e-3 && puppet.distance_from(&locals) < 1e-5);
}

#[test]
fn a_rig_that_has_lost_a_limb_goes_on_and_rolls_back() {
    let mut puppet = Puppet::new(Scene::empty(), |_| {});
    puppet.scene.destroy_joint(puppet.parts[4].joint).unwrap();
    puppet.scene.destroy_body(puppet.parts[HEAD].body).unwrap();
    let mut snapshot = Snapshot::new();
    puppet.scene.save(&mut snapshot).unwrap();
    let hashes = [0, 1].map(|_| {
        puppet.scene.restore(&snapshot).unwrap();
        puppet.run(RigMode::Powered, 60.0, 1.0);
        puppet.scene.state_hash()
    });
    let bones = puppet.read(BoneSpace::Rig);
    assert!(hashes[0] == hashes[1] && bones[HAND].translation.y < -2.0 && bones[HEAD].translation.y > 1.4);
    puppet.scene.destroy_rig(puppet.rig).unwrap();
    assert_eq!(puppet.scene.bodies().count() + puppet.scene.joints().count() + puppet.scene.rigs().count(), 0);
}

#[test]
fn a_new_description_takes_effect_on_a_rig_that_sleeps() {
    let mut puppet = Puppet::new(Scene::empty(), |_| {});
    let frame = (Pose::at(at(0.0, 1.0, 0.0)), puppet.bind());
    puppet.drive(RigMode::Powered, 0.9, &frame);
    (0..600).for_each(|_| puppet.scene.step(1.0 / 60.0).unwrap());
    assert!(!puppet.scene.is_awake(puppet.parts[0].body).unwrap() && puppet.distance_from(&frame.1) < 0.05);

    let mut def = puppet.scene.rig(puppet.rig).unwrap();
    assert_eq!((def.mode, def.pose, def.balance), (RigMode::Powered, frame.0, 5.0));
    def.balance = 0.0;
    puppet.scene.set_rig(puppet.rig, &def).unwrap();
    assert_eq!(puppet.scene.rig(puppet.rig).unwrap(), def);
    (0..60).for_each(|_| puppet.scene.step(1.0 / 60.0).unwrap());
    assert!(puppet.read(BoneSpace::Rig)[0].translation.y < -2.0);
}

#[test]
fn bad_input_is_refused_by_name_and_makes_nothing() {
    let mut puppet = Puppet::new(Scene::empty(), |_| {});
    let (hash, mut bones, mut pose) = (puppet.scene.state_hash(), puppet.bones.clone(), puppet.bind());
    (bones[9].parent, pose[5].translation.x) = (Some(12), f32::NAN);
    let drives = [RigDrive::new(puppet.rig, RigMode::Kinematic, Pose::IDENTITY)];
    let (def, collider, mut bent, mut weak) =
        (RigDef::default(), ColliderDef::default(), bones[0].clone(), RigDef::default());
    (bent.min_angles.y, weak.balance) = (1.0, -1.0);
    let refusals = [
        (puppet.scene.create_rig(&def, &[bent], &collider).map(drop), "bones[0]: min_angles.y to max_angles.y is"),
        (puppet.scene.set_rig(puppet.rig, &weak), "balance is -1"),
        (puppet.scene.create_rig(&def, &bones, &collider).map(drop), "bones[9]: parent is 12"),
        (puppet.scene.create_rig(&def, &[BoneDef::default()], &collider).map(drop), "no bone has a shape"),
        (puppet.scene.drive_rigs(&drives, &pose, &[]), "bones[5]"),
        (puppet.scene.drive_rigs(&drives, &[], &[1.0]), "count of strengths is 1; it must be 0, or 16"),
    ];
    refusals
        .into_iter()
        .for_each(|(result, words)| assert!(result.unwrap_err().to_string().contains(words), "{words}"));
    assert_eq!(puppet.scene.state_hash(), hash);
}
