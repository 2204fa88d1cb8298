//! The same calls give the same bits: on any back end, threads and float mode, and after a rollback.

use crate::fair::{Digest, Fair, level};
use crate::scene::*;
use crate::testing::backends;
use keel::*;
use std::sync::Arc;

/// The calling thread's floating-point control register.
#[cfg(target_arch = "x86_64")]
mod mode {
    use std::arch::asm;

    /// Standard, denormals flushed, rounding toward zero, and every exception trapped.
    pub const ALL: [u64; 4] = [0x1F80, 0x9FC0, 0x7F80, 0];

    /// Returns the old control bits.
    pub fn swap(word: u64) -> u64 {
        let (new, mut old) = (word as u32, 0u32);
        // SAFETY: until the mode is put back, the caller does no arithmetic outside Keel.
        unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new) };
        u64::from(old & !0x3F)
    }
}

#[cfg(target_arch = "aarch64")]
mod mode {
    /// Standard, denormals flushed, rounding toward zero, and rounding up.
    pub const ALL: [u64; 4] = [0, 1 << 24, 3 << 22, 1 << 22];

    pub fn swap(word: u64) -> u64 {
        let old;
        // SAFETY: until the mode is put back, the caller does no arithmetic outside Keel.
        unsafe { std::arch::asm!("mrs {}, fpcr", "msr fpcr, {}", out(reg) old, in(reg) word) };
        old
    }
}

fn in_mode<R>(word: u64, action: impl FnOnce() -> R) -> R {
    let standard = mode::swap(word);
    let result = action();
    assert_eq!(mode::swap(standard), word, "the caller's control bits have changed");
    result
}

#[derive(Clone, Debug)]
struct Setup {
    backend: Backend,
    threads: usize,
    mode: u64,
    broad_phase: BroadPhaseKind,
}

impl Setup {
    fn plain() -> Self {
        Self { backend: Backend::best(), threads: 1, mode: mode::ALL[0], broad_phase: BroadPhaseKind::Tree }
    }

    fn play(&self, bodies: usize, steps: usize) -> Digest {
        let mut def = WorldDef::default();
        // A new thread inherits its maker's mode.
        def.pool = Some(in_mode(self.mode, || Pool::new(self.threads)).unwrap());
        (def.backend, def.broad_phase) = (self.backend, self.broad_phase.clone());
        let scene = Scene(World::new(&def).unwrap()).with(|settings| settings.parallel_callbacks = true);
        let (mut fair, mut digest) = (Fair::new(scene, &level(40), bodies), Digest::default());
        for _ in 0..steps {
            in_mode(self.mode, || {
                fair.play();
            });
            fair.digest(&mut digest);
        }
        // Its checksum. So each kind of CPU writes the very bytes that any other would read.
        let saved = in_mode(self.mode, || fair.scene.to_bytes(ShapeStorage::Held)).unwrap();
        digest.hash ^= u64::from_le_bytes(*saved.last_chunk().unwrap());
        digest
    }
}

/// `make test-arm` compares what this prints on each kind of CPU.
#[test]
fn every_feature_gives_the_same_bits_whatever_it_runs_on() {
    let play = |setup: &Setup| setup.play(100, 70);
    let expected = play(&Setup::plain());
    println!("\ndigest {:016x}", expected.hash);
    assert!(expected.events.iter().all(|&count| count > 0), "some kind of event is missing: {expected:?}");

    let pairings = [
        BroadPhaseKind::SweepAndPrune,
        BroadPhaseKind::MultiBox { regions: Vec::new() },
        BroadPhaseKind::Grid { cell_size: 0.0 },
    ];
    for backend in backends() {
        for (index, threads) in [1, 2, 8].into_iter().enumerate() {
            let setup = Setup { backend, threads, mode: mode::ALL[index + 1], broad_phase: pairings[index].clone() };
            assert_eq!(play(&setup), expected, "{setup:?}");
        }
    }
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "too slow under emulation")]
fn a_thousand_bodies_end_alike_in_any_float_mode_on_one_or_eight_threads() {
    let mut setups = Vec::new();
    for (&mode, backend) in mode::ALL[..3].iter().zip([Backend::best(), Backend::best(), Backend::PORTABLE]) {
        setups.push(Setup { mode, ..Setup::plain() });
        setups.push(Setup { mode, backend, threads: 8, ..Setup::plain() });
    }
    let expected = setups[0].play(1000, 600);
    setups[1..].iter().for_each(|setup| assert_eq!(setup.play(1000, 600), expected, "{setup:?}"));
}

#[test]
fn a_replay_repeats_state_handles_and_events_across_creations_and_removals() {
    let mut fair = Fair::new(Scene::empty(), &level(224), 200);
    (0..100).for_each(|_| fair.play());
    let mut snapshot = Snapshot::new();
    fair.scene.save(&mut snapshot).unwrap();
    let mut replay = || {
        let (mut digest, mut events) = (Digest::default(), Vec::new());
        fair.digest(&mut digest);
        let added = fair.scene.add(dynamic(&cube(), at(0.0, 1.6, 0.0)).reporting());
        for step in 0..10 {
            if step == 5 {
                fair.scene.destroy_body(fair.bodies[7]).unwrap();
                fair.scene.destroy_body(added).unwrap();
            }
            fair.play();
            fair.digest(&mut digest);
            events.push(fair.scene.events().clone());
        }
        let walker = fair.scene.character_state(fair.walker).unwrap();
        let outcome = (digest, events, added, fair.scene.bodies().collect::<Vec<_>>(), walker);
        fair.scene.restore(&snapshot).unwrap();
        fair.scene.validate().unwrap();
        outcome
    };
    let first = replay();
    assert!(first.0.events[1] >= 2, "the added body enters the trigger and leaves it");
    let rounds = if cfg!(target_arch = "x86_64") { 50 } else { 3 };
    (0..rounds).for_each(|round| assert!(replay() == first, "replay {round} differs"));
}

#[test]
fn a_snapshot_is_no_larger_for_a_larger_mesh() {
    let [small, large] = [2, 224].map(|side| {
        let (mut scene, mut snapshot) = (Scene::empty(), Snapshot::new());
        scene.add(fixed(&level(side), at(0.0, 0.0, 0.0)));
        scene.save(&mut snapshot).unwrap();
        snapshot.bytes()
    });
    assert!(small == large && large < 4096, "{small} and {large} bytes");
}

#[test]
fn queries_see_a_restored_world_without_a_step() {
    let (mut scene, mut snapshot) = (Scene::empty(), Snapshot::new());
    let body = scene.add(fixed(&block(20.0, 20.0, 20.0), at(0.0, 0.0, 0.0)));
    let depth = |scene: &Scene| scene.query(&Query::ray(at(0.0, 20.0, 0.0), -Vec3::Y)).unwrap().map(|hit| hit.distance);
    assert_eq!(depth(&scene), Some(10.0));
    scene.edit_body(body, |body| body.state.pose.position.y = -5.0);
    scene.save(&mut snapshot).unwrap();
    // The snapshot now has the only reference to the shape.
    scene.destroy_body(body).unwrap();
    assert_eq!(depth(&scene), None);
    scene.restore(&snapshot).unwrap();
    assert_eq!(depth(&scene), Some(15.0));
    scene.destroy_body(body).unwrap();
    assert_eq!(depth(&scene), None);
}

#[test]
fn a_restore_keeps_the_present_filter_shader_and_applies_it() {
    let (mut scene, mut snapshot) = (Scene::with_ground(), Snapshot::new());
    let body = scene.add(dynamic(&cube(), at(0.0, 0.5, 0.0)));
    scene.run(5);
    scene.save(&mut snapshot).unwrap();
    scene.set_filter_shader(Some(Arc::new(|_, _| FilterVerdict::Suppress)));
    scene.restore(&snapshot).unwrap();
    scene.run(30);
    assert!(scene.position(body).y < -0.5);
}

#[test]
fn shapes_and_edits_do_not_follow_the_float_mode() {
    let mut rng = crate::testing::Rng::new(5);
    let (points, turned) =
        ([(); 30].map(|()| rng.in_cube(0.7)), Pose::new(Position::new(0.1, 0.2, 0.3), rng.rotation()));
    let build = || -> Result<World> {
        let mut world = World::new(&WorldDef::default())?;
        let mut def = BodyDef::new(BodyType::Dynamic, turned.position);
        def.state.pose = turned;
        let body = world.create_body(&def)?;
        let hull = Shape::hull(&points)?.scaled(points[0])?;
        world.create_collider(body, &hull, &ColliderDef::default())?;
        world.create_collider(body, &hull.bounding_primitive(None)?, &ColliderDef::default())?;
        world.create_joint(&world.joint_preset(
            JointKind::Spring,
            [BodyId::NONE, body],
            [Pose::IDENTITY, turned],
        )?)?;
        world.apply_force(body, points[1], Some(Position::ORIGIN), ForceMode::Impulse)?;
        world.explode(&Explosion::new(Position::new(1.0, 0.0, 0.0), 3.0, 7.0))?;
        world.step(DT)?;
        Ok(world)
    };
    let hashes = mode::ALL.map(|mode| in_mode(mode, build).unwrap().state_hash());
    assert_eq!(hashes, [hashes[0]; 4]);
}

/// Such an island is solved colour by colour, where smaller ones each stay on one thread.
#[test]
fn one_large_island_ends_alike_on_any_threads() {
    const SIDE: usize = 24;
    let hashes = [1, 4].map(|threads| {
        let (mut scene, mut rng) = (Scene::running_on(Backend::best(), threads), crate::testing::Rng::new(2));
        scene.add(ground());
        let mut bodies = Vec::new();
        for index in 0..2 * SIDE * SIDE {
            let place = at((index % SIDE) as f64, (index / SIDE / SIDE) as f64 + 0.5, (index / SIDE % SIDE) as f64);
            let locks = if index % 50 == 0 { AxisLocks::PLANE_XY } else { AxisLocks::NONE };
            bodies
                .push(scene.add(dynamic(&cube(), place).moving(rng.in_cube(1.0)).with_body(|body| body.locks = locks)));
            if index % SIDE > 0 {
                let (ends, frame) = ([bodies[index - 1], bodies[index]], Pose::new(place, Quat::IDENTITY));
                let def = scene.joint_preset(JointKind::Hinge, ends, [frame; 2]).unwrap();
                scene.create_joint(&def).unwrap();
            }
        }
        scene.run(6);
        assert_eq!(scene.counters().islands, 1);
        scene.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
