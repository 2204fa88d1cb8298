//! How a character stands on its ground.

use super::Ground;
use crate::base::math::{Pose, Vec3};
use crate::query::QueryScene;
use crate::state::collider::Collider;

/// How a character stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub ground: Ground,
    /// The indices of the ground's collider and body.
    pub collider: u32,
    pub body: u32,
    /// Of that collider.
    pub pose: Pose,
    /// The child or triangle.
    pub part: u32,
    /// The height above its feet from which the next step up is measured.
    pub tread: f64,
}

impl Stance {
    /// Whether its ground is still there, as it was.
    pub fn holds(&self, scene: &QueryScene) -> bool {
        let is_there = scene.colliders.items.find(self.ground.collider).is_some();
        let is_in_place = |collider: &Collider| collider.body == self.body && collider.pose == self.pose;
        is_there && is_in_place(&scene.colliders[self.collider]) && scene.bodies[self.body].def.enabled
    }

    /// Of its ground's surface now.
    pub fn velocity(&self, scene: &QueryScene) -> Vec3 {
        scene.bodies[self.body].velocity_at(self.ground.point) + self.belt_velocity(scene)
    }

    pub(super) fn belt_velocity(&self, scene: &QueryScene) -> Vec3 {
        let collider = &scene.colliders[self.collider];
        collider.pose.rotation.rotate(collider.material(self.ground.material).surface_velocity)
    }
}
