//! Finds the tracked pairs that the solver has failed to keep apart.
//!
//! A crowd excuses a few that have sunk deep or strayed from their rows, and the last try stands whatever its error. So
//! those are checked: the middle of one collider must not have entered the other.

use super::SweepInput;
use super::swept_bodies::is_swept_against;
use crate::base::math::{Pose, Position, Transform};
use crate::collision::narrow::shape_query::ShapeQuery;
use crate::state::body::Bodies;
use crate::state::collider::Collider;
use crate::state::toi::relative;

/// Where the middle of `own` began and ended the step, in the frame of `other`.
#[inline]
pub(super) fn way_of_middle(bodies: &Bodies, own: &Collider, other: &Collider) -> [Position; 2] {
    let (body, host) = (&bodies[own.body], &bodies[other.body]);
    let middle = own.def.transform * Transform::at(own.shape().centroid());
    let seen = |own: &Pose, host: &Pose| relative(&(*own * middle), &(*host * other.def.transform)).position;
    [seen(&body.previous, &host.previous), seen(body.pose(), host.pose())]
}

impl SweepInput<'_> {
    pub(super) fn is_breached(&self, pair: u32) -> bool {
        let [a, b] = self.contacts.items[pair as usize].colliders.map(|collider| &self.colliders[collider]);
        let is_mover =
            |own: &Collider, other: &Collider| is_swept_against(&self.bodies[own.body], &self.bodies[other.body]);
        [(a, b), (b, a)].into_iter().any(|(own, other)| is_mover(own, other) && self.enters(own, other))
    }

    fn enters(&self, own: &Collider, other: &Collider) -> bool {
        let [start, end] = way_of_middle(self.bodies, own, other);
        let length = (end - start).length();
        if !self.bodies[own.body].extent.is_fast(length as f32) {
            return false;
        }
        let ray = ShapeQuery::ray(self.tuning.backend, Pose::at(start), (end - start) * (1.0 / length), false);
        ray.first_touch(other.shape(), &Pose::IDENTITY, length, |touch| touch.distance > 0.0).is_some()
    }
}
