//! The things that a scene is made of.

use super::stage::{Piece, Throw};
use super::*;
use std::f32::consts::{FRAC_PI_2, TAU};

type Parts = Vec<(Shape, Transform)>;

fn whole(shape: Result<Shape>) -> Parts {
    vec![(shape.unwrap(), Transform::IDENTITY)]
}

/// Limits a hinge.
fn between(min: f32, max: f32) -> impl Fn(&mut JointDef) {
    move |def| def.angular[0] = JointAxis::limited(min, max)
}

impl Stage {
    /// Without a mass it is a prop: about as dense as wood to stone, spun if thrown, and maybe bouncy.
    fn add_piece(
        &mut self,
        throw: Throw,
        name: &'static str,
        size: f32,
        local: Vec3,
        mass: Option<f32>,
        parts: Parts,
    ) -> BodyId {
        let shape = if parts.len() > 1 { Shape::compound(&parts).unwrap() } else { parts[0].0.clone() };
        let is_prop = mass.is_none();
        let mass = mass.unwrap_or_else(|| (shape.volume() * self.log_range(300.0, 3000.0)).clamp(0.5, 500.0));
        let spin = if is_prop && throw.velocity != Vec3::ZERO { (5.0 / size).min(10.0) } else { 0.0 };
        let restitution = if is_prop && self.pick(4) == 0 { self.rng.range(0.1, 0.7) } else { 0.0 };
        let thing = dynamic(&shape, throw.place.apply(local).to_f64()).turned(throw.place.rotation).mass(mass);
        let thing = thing.moving(throw.velocity).spinning(self.rng.in_cube(spin));
        let thing = thing.material(self.rng.range(0.3, 0.9), restitution);
        let body = self.scene.add(thing.with_collider(|def| def.material.rolling_resistance = 0.02));
        self.pieces.push(Piece { body, name, size, mass: self.scene.body_mass(body).unwrap(), parts, joint: None });
        body
    }

    /// Joins the newest piece to a parent. The frame is within the thing.
    fn join(
        &mut self,
        throw: Throw,
        parent: BodyId,
        kind: JointKind,
        frame: Transform,
        change: impl FnOnce(&mut JointDef),
    ) {
        let (piece, frame) = (self.pieces.last_mut().unwrap(), Pose::IDENTITY * (throw.place * frame));
        let joint = self.scene.join_with(kind, [parent, piece.body], [frame; 2], |def| {
            def.collide = parent == self.carrier;
            change(def);
        });
        piece.joint = Some((joint, parent));
    }

    pub fn add_prop(&mut self) {
        let most = if self.pick(4) > 0 { 2.5 } else { 10.0 };
        let size = self.log_range(0.05, most);
        let [a, b] = [(); 2].map(|()| size * self.rng.range(0.25, 1.0));
        let (thin, leg) = ((0.02 * size).max(0.01), (0.06 * size).max(0.01));
        let Some(throw) = self.find_place(0.87 * size) else { return };
        let part = |shape: Shape, x: f32, y: f32, z: f32| (shape, Transform::at(v(x, y, z) * size));
        let (name, parts) = match self.pick(10) {
            0 => ("ball", whole(Shape::sphere(size / 2.0))),
            1 => ("box", whole(Shape::cuboid(v(size, a, b) * 0.5))),
            2 => ("capsule", whole(Shape::capsule(a / 4.0, size / 2.0 - a / 4.0))),
            3 => ("cylinder", whole(Shape::cylinder(a / 2.0, size / 2.0))),
            4 => ("disc", whole(Shape::cylinder(size / 2.0, leg))),
            5 => ("plate", whole(Shape::cuboid(v(size, thin, b) * 0.5))),
            6 => ("pole", whole(Shape::cuboid(v(size, leg, leg) * 0.5))),
            7 => ("rock", whole(Shape::hull(&[(); 16].map(|()| self.rng.direction().scaled(v(size, a, b) * 0.5))))),
            8 => {
                let corners = [(-0.4, -0.2), (0.4, -0.2), (-0.4, 0.2), (0.4, 0.2)];
                let legs = corners.map(|(x, z)| part(block(leg, size / 2.0, leg), x, 0.0, z));
                let top = part(block(size, leg, 0.6 * size), 0.0, 0.25 + leg / 2.0 / size, 0.0);
                ("table", [top].into_iter().chain(legs).collect())
            }
            _ => {
                let ends = [-0.35, 0.35].map(|y| part(ball(0.15 * size), 0.0, y, 0.0));
                ("dumbbell", [whole(Shape::cylinder(leg, 0.3 * size)), ends.into()].concat())
            }
        };
        self.add_piece(throw, name, size, Vec3::ZERO, None, parts);
    }

    /// An upright capsule that hangs `tall` from `top`.
    fn add_limb(&mut self, throw: Throw, name: &'static str, top: Vec3, [tall, radius]: [f32; 2], mass: f32) -> BodyId {
        let capsule = whole(Shape::capsule(radius, tall / 2.0 - radius));
        self.add_piece(throw, name, tall, top - Vec3::Y * (tall / 2.0), Some(mass), capsule)
    }

    pub fn add_ragdoll(&mut self) {
        let Some(throw) = self.find_place(1.0) else { return };
        let chest = self.add_limb(throw, "chest", Vec3::Y * 0.62, [0.36, 0.15], 22.0);
        let hips = self.add_limb(throw, "hips", Vec3::Y * 0.28, [0.3, 0.14], 14.0);
        self.join(throw, chest, JointKind::ConeTwist, upright(Vec3::Y * 0.27), |_| {});
        self.add_limb(throw, "head", Vec3::Y * 0.88, [0.24, 0.1], 5.0);
        self.join(throw, chest, JointKind::ConeTwist, upright(Vec3::Y * 0.63), |_| {});
        let arm = (["upper arm", "forearm"], chest, v(0.23, 0.58, 0.0), [0.3, 0.045], [2.5, 1.5]);
        let leg = (["thigh", "shin"], hips, v(0.1, -0.02, 0.0), [0.43, 0.07], [8.0, 4.0]);
        for (names, parent, top, size, masses) in [arm, leg] {
            for top in [top, v(-top.x, top.y, 0.0)] {
                let upper = self.add_limb(throw, names[0], top, size, masses[0]);
                self.join(throw, parent, JointKind::ConeTwist, upright(top), |_| {});
                let middle = top - Vec3::Y * size[0];
                self.add_limb(throw, names[1], middle, size, masses[1]);
                self.join(throw, upper, JointKind::Hinge, Transform::at(middle), between(0.0, 2.2));
            }
        }
    }

    /// In a room, half of all chains and arms hang from a fixed point, and are not thrown.
    fn maybe_anchor(&mut self, throw: &mut Throw) -> Option<BodyId> {
        (self.in_room && self.pick(2) > 0).then(|| {
            throw.velocity = Vec3::ZERO;
            self.carrier
        })
    }

    /// Links of 1 kg, with a ball of up to 500 kg.
    pub fn add_chain(&mut self) {
        let links = 4 + self.pick(9);
        let reach = 0.15 * links as f32 + 0.25;
        let Some(mut throw) = self.find_place(reach) else { return };
        let (mut last, load) = (self.maybe_anchor(&mut throw), self.log_range(1.0, 500.0));
        for index in 0..=links {
            let top = Vec3::Y * (reach - 0.3 * index as f32);
            let body = match index < links {
                true => self.add_limb(throw, "link", top, [0.3, 0.04], 1.0),
                false => self.add_piece(
                    throw,
                    "chain's ball",
                    0.5,
                    top - Vec3::Y * 0.25,
                    Some(load),
                    whole(Shape::sphere(0.25)),
                ),
            };
            if let Some(parent) = last.replace(body) {
                self.join(throw, parent, JointKind::Ball, upright(top), |_| {});
            }
        }
    }

    pub fn add_door(&mut self) {
        let Some(mut throw) = self.in_room.then(|| self.find_place(1.5)).flatten() else { return };
        (throw.place.rotation, throw.velocity) = (Quat::from_axis_angle(Vec3::Y, self.rng.range(0.0, TAU)), Vec3::ZERO);
        self.add_piece(throw, "door", 2.0, Vec3::X * 0.5, Some(25.0), whole(Shape::cuboid(v(0.5, 1.0, 0.025))));
        self.join(throw, self.carrier, JointKind::Hinge, upright(Vec3::ZERO), between(-1.6, 1.6));
    }

    /// Two to four links on hinges, each with a motor or a spring of about the strength to lift the arm.
    pub fn add_arm(&mut self) {
        let (links, length, mass) = (2 + self.pick(3), self.rng.range(0.3, 0.8), self.log_range(1.0, 30.0));
        let reach = 0.5 * length * links as f32;
        let Some(mut throw) = self.find_place(reach) else { return };
        let mut last = self.maybe_anchor(&mut throw);
        for index in 0..links {
            let top = Vec3::Y * (reach - length * index as f32);
            let body = self.add_limb(throw, "arm's link", top, [length, 0.12 * length], mass);
            let Some(parent) = last.replace(body) else { continue };
            let torque = links as f32 * mass * G * reach * self.log_range(0.2, 3.0);
            let mut axis = if self.pick(2) > 0 { JointAxis::limited(-1.5, 1.5) } else { JointAxis::default() };
            axis.drive = match self.pick(2) {
                0 => Drive::motor(self.rng.range(-4.0, 4.0), torque),
                _ => Drive::toward(self.rng.range(-1.0, 1.0), Spring::force(torque, torque * self.rng.range(0.0, 0.2))),
            };
            // A motor does work only while it turns more slowly than its target, and in the same sense.
            if axis.drive.max_force.is_finite() {
                self.power += axis.drive.max_force * axis.drive.target_velocity.abs();
            }
            let frame = Transform::new(top, Quat::from_axis_angle(Vec3::Y, self.rng.range(0.0, TAU)));
            self.join(throw, parent, JointKind::Hinge, frame, |def| def.angular[0] = axis);
        }
    }
}

/// A joint's frame whose main axis is the thing's y.
fn upright(place: Vec3) -> Transform {
    Transform::new(place, Quat::from_axis_angle(Vec3::Z, FRAC_PI_2))
}
