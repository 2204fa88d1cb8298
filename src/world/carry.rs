//! Lifts the bodies on ground whose shape has been replaced, as terrain's is while it is sculpted.
//!
//! A surface that jumps passes through what lies on it, and no contact can tell afterwards which side that was on. So
//! each body is lifted by as much as the ground under it has risen, less the gap that it had, and so is what it bears.

use super::World;
use crate::base::math::{Aabb, Pose, Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::{QueryGoal, ShapeQuery};
use crate::geometry::shape::{MAX_SIZE, Shape, ShapeKind};
use crate::state::body::BodyState;
use std::collections::BTreeMap;

/// A collider before and after its shape was replaced.
struct ReshapedGround<'a> {
    old: &'a Shape,
    new: &'a Shape,
    pose: Pose,
    up: Vec3,
    ray: ShapeQuery<'static>,
}

impl World {
    /// `region` holds all of the collider that has changed.
    pub(super) fn carry_bodies(&mut self, index: u32, old: &Shape, region: &Aabb) {
        for (body, lift) in self.lifts(index, old, region) {
            let (state, [moves, _]) = (self.bodies[body].def.state, self.bodies[body].def.locks.freedom());
            let pose = Pose { position: state.pose.position.offset(lift.scaled(moves)), ..state.pose };
            self.apply_state(body, &BodyState { pose, ..state });
        }
    }

    fn lifts(&self, index: u32, old: &Shape, region: &Aabb) -> BTreeMap<u32, Vec3> {
        let (collider, backend) = (&self.colliders[index], self.backend);
        let against_gravity =
            (-self.settings.gravity).try_normalized().filter(|_| collider.shape().kind() != ShapeKind::HeightField);
        let up = against_gravity.unwrap_or(collider.pose.rotation.rotate(Vec3::Y));
        let point = ShapeQuery::ball(backend, 0.0);
        let ray = ShapeQuery { goal: QueryGoal::Cast, ..point };
        let ground = ReshapedGround { old, new: collider.shape(), pose: collider.pose, up, ray };
        // Each collider to look at, and whether it touches one that is lifted.
        let (mut pending, mut lifts) = (Vec::new(), BTreeMap::<u32, Vec3>::new());
        self.broad.for_each_movable(backend, region, &mut |other| pending.push((other, false)));
        while let Some((other, is_borne)) = pending.pop() {
            let (rider, shape) = (&self.colliders[other], self.colliders[other].shape());
            let body = &self.bodies[rider.body];
            let meets = match body.is_character() {
                true => self.rules.matrix.objection(&collider.def.filter, &rider.def.filter).is_none(),
                false => body.is_dynamic() && self.rules.objection(&self.colliders, [index, other]).is_none(),
            };
            if rider.def.is_trigger || !meets {
                continue;
            }
            let Some((height, rise)) = ground.rise_under(rider.pose.apply(shape.centroid())) else { continue };
            let (bounds, own_up) = (shape.bounds(), rider.pose.rotation.unrotate(up));
            let underside = (shape.centroid() - bounds.center()).dot(own_up) + bounds.half_extents().dot(own_up.abs());
            let lift = rise - (height - underside).at_least(0.0).masked(!is_borne);
            if lift > 0.0 && lifts.get(&rider.body).is_none_or(|known| (up * lift).dot(up) > known.dot(up)) {
                lifts.insert(rider.body, up * lift);
                let pairs = self.colliders.of(body).flat_map(|own| self.contacts.of(&self.colliders, own));
                let touching = pairs.filter(|&(pair, _)| self.contacts.headers[pair as usize].pushes());
                pending.extend(
                    touching.map(|(pair, side)| (self.contacts.items[pair as usize].colliders[1 - side], true)),
                );
            }
        }
        lifts
    }
}

impl ReshapedGround<'_> {
    /// The height of a point over the old ground, and how far that ground has risen.
    fn rise_under(&self, point: Position) -> Option<(f32, f32)> {
        let height = self.floor_under(self.old, point)?;
        let lowered = self.floor_under(self.new, point).map(|new| height - new);
        let raised = self.floor_over(self.new, point).filter(|&new| self.floor_over(self.old, point) != Some(new));
        // Of the floors on either side, the one that is nearer to where it was.
        let rises = lowered.into_iter().chain(raised.map(|over| height + over));
        Some((height, rises.min_by(|a, b| a.abs().total_cmp(&b.abs()))?))
    }

    fn floor_under(&self, shape: &Shape, point: Position) -> Option<f32> {
        let ray = ShapeQuery { pose: Pose::at(point), direction: (-self.up).to_f64(), ..self.ray };
        ray.first_touch(shape, &self.pose, f64::INFINITY, |_| true)
            .map(|touch| touch.distance as f32)
            .filter(|&it| it > 0.0)
    }

    /// The distance to the lowest surface above that faces up, if the point is in the shape or behind it.
    fn floor_over(&self, shape: &Shape, point: Position) -> Option<f32> {
        let ray = ShapeQuery { pose: Pose::at(point), direction: self.up.to_f64(), back_faces: true, ..self.ray };
        let first = ray.first_touch(shape, &self.pose, f64::INFINITY, |_| true)?;
        if first.distance > 0.0 {
            let is_ceiling = ShapeQuery { back_faces: false, ..ray }
                .first_touch(shape, &self.pose, first.distance, |_| true)
                .is_some();
            return (!is_ceiling).then_some(first.distance as f32);
        }
        let part = shape.child(first.child as usize).map(|(part, place)| (part, self.pose * *place));
        let (part, pose) = part.unwrap_or((shape, self.pose));
        let clear = 2.0 * part.outer_radius().at_most(MAX_SIZE);
        let down = ShapeQuery { pose: Pose::at(point.offset(self.up * clear)), direction: -ray.direction, ..self.ray };
        Some((f64::from(clear) - down.first_touch(part, &pose, f64::INFINITY, |_| true)?.distance) as f32)
    }
}
