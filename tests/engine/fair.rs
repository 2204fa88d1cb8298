//! A scene that uses every feature, and a digest of all that it does.
#![allow(dead_code)]

use crate::scene::*;
use crate::testing::{Rng, quilt};
use keel::*;
use std::sync::Arc;

/// In metres: the side of the level, which is a mesh.
const LEVEL: f32 = 120.0;

pub struct Fair {
    pub scene: Scene,
    pub walker: CharacterId,
    pub bodies: Vec<BodyId>,
}

/// Rolling ground of twice `side` squared triangles.
pub fn level(side: u32) -> Shape {
    let (vertices, triangles) = quilt([side; 2], |column, row| {
        let [x, z] = [column, row].map(|at| (at / side as f32 - 0.5) * LEVEL);
        v(x, 0.2 * libm::sinf(0.5 * x) * libm::cosf(0.4 * z) - 0.2, z)
    });
    Shape::mesh(&vertices, &triangles).unwrap()
}

impl Fair {
    pub fn new(mut scene: Scene, level: &Shape, count: usize) -> Self {
        scene.add(fixed(level, at(0.0, 0.0, 0.0)));
        add_scenery(&mut scene);
        add_chain(&mut scene);
        add_callbacks(&mut scene);
        let walker = scene.create_character(&CharacterDef::new(at(-5.0, 1.0, 0.5))).unwrap();
        let bodies = pour(&mut scene, count);
        Self { scene, walker, bodies }
    }

    /// One frame of a game.
    pub fn play(&mut self) {
        self.scene.move_character(&CharacterMove::new(self.walker, v(3.0, 0.0, 0.25)), DT).unwrap();
        self.scene.step(DT).unwrap();
    }

    /// Adds the state, the last events and the answers to some queries, each in its order.
    pub fn digest(&self, digest: &mut Digest) {
        digest.word(self.scene.state_hash());
        digest.events(self.scene.events());
        let (mut hits, pose) = ([Hit::default(); 8], Pose::at(at(1.0, 1.0, 1.0)));
        let ball = QueryShape::Sphere { radius: 2.0 };
        for query in [
            Query::ray(at(-9.0, 0.5, 0.5), v(1.0, -0.02, 0.1)),
            Query::overlap(ball, pose),
            Query::cast(ball, pose, Vec3::X),
        ] {
            let count = self.scene.query_all(&query, &mut hits).unwrap();
            for hit in &hits[..count.min(hits.len())] {
                digest.handle(hit.collider.to_bits());
                digest.floats(hit.normal * hit.distance);
            }
        }
    }
}

fn add_scenery(scene: &mut Scene) {
    let heights: Vec<_> = (0..16).map(|index| 0.1 * (index % 3) as f32).collect();
    scene
        .add(fixed(&Shape::height_field(&HeightFieldDef::new([4, 4], [1.0; 2], &heights)).unwrap(), at(3.0, 0.1, 0.0)));
    for x in [-1.0, 1.0] {
        scene.add(fixed(&block(2.0, 0.2, 2.0), at(x, 0.1, 4.0)));
    }
    scene.add(fixed(&block(4.0, 1.0, 4.0), at(0.0, 1.0, 0.0)).trigger());
    scene.add(kinematic(&block(3.0, 0.4, 0.3), at(4.0, 0.4, 4.0)).spinning(v(0.0, 1.0, 0.0)));

    let mut pond = FluidDef::default();
    (pond.position, pond.bounds) = (at(0.0, 1.0, 0.0), Aabb::new(v(2.0, -5.0, -9.0), v(7.0, 0.0, 3.0)));
    pond.surface = WaterSurface::waves(&[Wave::new(0.1, 6.0, [1.0, 0.5])]).unwrap();
    scene.create_fluid(&pond).unwrap();
}

fn add_chain(scene: &mut Scene) {
    use JointKind::*;
    let mut last = BodyId::NONE;
    for (index, kind) in [Ball, Hinge, Fixed, ConeTwist, Rod, Slider, Rope, Spring, Wheel, Ball].into_iter().enumerate()
    {
        let x = 0.6 * index as f64 - 3.0;
        let link = scene.add(dynamic(&block(0.4, 0.2, 0.2), at(x + 0.3, 3.0, -2.0)));
        let first = if last == BodyId::NONE { at(x, 3.0, -2.0) } else { at(0.3, 0.0, 0.0) };
        let mut def = scene.joint_preset(kind, [last, link], [Pose::at(first), Pose::at(at(-0.3, 0.0, 0.0))]).unwrap();
        if kind == Fixed {
            def.break_force = 300.0;
        }
        scene.create_joint(&def).unwrap();
        last = link;
    }
}

fn add_callbacks(scene: &mut Scene) {
    scene.set_filter_shader(Some(Arc::new(|sides, flags| match sides.iter().all(|side| side.layer == 1) {
        true => FilterVerdict::Suppress,
        false => FilterVerdict::Keep(flags),
    })));
    scene.set_contact_modifier(Some(Arc::new(|edit| edit.dynamic_friction *= 0.5)));
}

fn pour(scene: &mut Scene, count: usize) -> Vec<BodyId> {
    let [ball, cube, capsule, hull] = mixed_shapes();
    let ends = [-0.3, 0.3].map(|x| (crate::scene::ball(0.3), Transform::new(v(x, 0.0, 0.0), Quat::IDENTITY)));
    let (field, compound) = (cube.distance_field(Some(0.25)).unwrap(), Shape::compound(&ends).unwrap());
    let (shapes, mut rng) = ([ball, cube, capsule, hull, Shape::cylinder(0.4, 0.3).unwrap(), compound], Rng::new(3));
    let side = (count / 3).isqrt();
    let add = |index: usize| {
        let [x, z] = [index % side, index / side % side].map(|at| 1.3 * at as f64 - 1.0);
        let shape = if index == 5 { &field } else { &shapes[rng.below(shapes.len())] };
        let thing = dynamic(shape, at(x, 1.2 + 1.3 * (index / side / side) as f64, z)).turned(rng.rotation());
        let thing = match index % 16 {
            1 => thing.moving(v(2.0, -90.0, 1.0)).ccd(CcdMode::SweptAll),
            2 => thing.ccd(CcdMode::Speculative).material(0.3, 0.6),
            3 | 4 => thing.with_collider(|collider| collider.filter.layer = 1),
            6 => thing.with_collider(|collider| collider.modify_contacts = true),
            7 | 8 => thing.reporting(),
            // A velocity that only survives where denormals do.
            9 => thing.spinning(v(1e-40, 0.0, 0.0)),
            _ => thing,
        };
        scene.add(thing)
    };
    (0..count).map(add).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Digest {
    pub hash: u64,
    /// Of contacts, triggers, joints and water.
    pub events: [usize; 4],
}

impl Digest {
    fn word(&mut self, word: u64) {
        self.hash = Rng::new(self.hash ^ word).bits();
    }

    /// The top of a handle tells which world in the process it is from.
    fn handle(&mut self, bits: u64) {
        self.word(bits << 16);
    }

    fn floats(&mut self, vector: Vec3) {
        vector.to_array().into_iter().for_each(|value| self.word(value.to_bits().into()));
    }

    fn events(&mut self, events: &Events) {
        for event in &events.contacts {
            event.sides.iter().for_each(|side| self.handle(side.collider.to_bits() + event.kind as u64));
            self.floats(event.impulse);
        }
        events.contact_points.iter().for_each(|point| self.floats(point.position.to_f32()));
        events.triggers.iter().for_each(|event| self.handle(event.other.collider.to_bits() + event.kind as u64));
        events.bodies.iter().for_each(|event| self.handle(event.body.to_bits() + event.kind as u64));
        events.joints.iter().for_each(|event| self.floats(event.force));
        events.water.iter().for_each(|event| self.handle(event.body.to_bits() + event.kind as u64));
        let counts = [events.contacts.len(), events.triggers.len(), events.joints.len(), events.water.len()];
        self.events.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    }
}
