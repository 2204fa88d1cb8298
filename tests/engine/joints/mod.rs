//! Joints, against statics and closed formulas.

mod drives;
mod energy;
mod kinds;
mod life;
mod loads;

use crate::scene::*;
use keel::*;

pub const WORLD: BodyId = BodyId::NONE;

impl Scene {
    /// Joins two bodies at a frame in the world, after `change` has had its say.
    pub fn join_with(
        &mut self,
        kind: JointKind,
        bodies: [BodyId; 2],
        frames: [Pose; 2],
        change: impl FnOnce(&mut JointDef),
    ) -> JointId {
        let mut def = self.joint_preset(kind, bodies, frames).unwrap();
        change(&mut def);
        self.create_joint(&def).unwrap()
    }

    pub fn join(&mut self, kind: JointKind, bodies: [BodyId; 2], point: Position) -> JointId {
        self.join_with(kind, bodies, [Pose::at(point); 2], |_| {})
    }

    pub fn edit_joint(&mut self, joint: JointId, change: impl FnOnce(&mut JointDef)) {
        let mut def = self.joint(joint).unwrap();
        change(&mut def);
        self.set_joint(joint, &def).unwrap();
    }

    pub fn reading(&self, joint: JointId) -> JointState {
        self.joint_state(joint).unwrap()
    }

    /// The sum of every joint's gap.
    pub fn stretch(&self) -> f32 {
        self.joints().map(|joint| self.reading(joint).linear_error).sum()
    }

    /// Kinetic, plus potential above y = 0.
    pub fn energy(&self) -> f64 {
        let of = |body: BodyId| {
            let mass = self.body_mass(body).unwrap();
            let height = self.state(body).pose.apply(mass.center).y;
            f64::from(self.kinetic_energy(body)) - f64::from(mass.mass * self.settings().gravity.y) * height
        };
        self.bodies().filter(|&body| self.body(body).unwrap().body_type == BodyType::Dynamic).map(of).sum()
    }

    pub fn run_at(&mut self, hertz: f32, seconds: f32) {
        (0..(hertz * seconds).round() as usize).for_each(|_| self.step(1.0 / hertz).unwrap());
    }
}

/// A chain of 1 kg links from the origin, with a ball on its end.
pub struct Chain {
    pub kind: JointKind,
    pub links: usize,
    pub link_length: f32,
    pub direction: Vec3,
    pub load: f32,
}

impl Chain {
    pub fn hanging(links: usize, link_length: f32, load: f32) -> Self {
        Self { kind: JointKind::Ball, links, link_length, direction: -Vec3::Y, load }
    }

    pub fn level(self) -> Self {
        Self { direction: Vec3::X, ..self }
    }

    pub fn length(&self) -> f32 {
        self.links as f32 * self.link_length
    }

    /// Returns the ball, and the joints from the top down. Nothing in it collides.
    pub fn add_to(&self, scene: &mut Scene) -> (BodyId, Vec<JointId>) {
        let along = |distance: f32| (self.direction * distance).to_f64();
        let link = Shape::capsule(0.1 * self.link_length, 0.4 * self.link_length).unwrap();
        let (mut last, mut joints) = (WORLD, Vec::new());
        for index in 0..=self.links {
            let top = index as f32 * self.link_length;
            let thing = match index < self.links {
                true => dynamic(&link, along(top + 0.5 * self.link_length)).mass(1.0),
                false => dynamic(&ball(0.5), along(top + 0.5)).mass(self.load),
            };
            let thing = thing.turned(Quat::between(Vec3::Y, self.direction));
            let body = scene.add(thing.with_collider(|collider| collider.filter.group = -1));
            let frame = Pose::new(along(top), Quat::between(Vec3::X, Vec3::Z));
            joints.push(scene.join_with(self.kind, [last, body], [frame; 2], |_| {}));
            last = body;
        }
        (last, joints)
    }
}
