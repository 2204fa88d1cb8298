//! Forces and impulses from the host. They act on enabled dynamic bodies, and leave others alone.

use super::World;
use crate::base::error::{Result, check};
use crate::base::id::BodyId;
use crate::base::math::{Aabb, Position, Transform, Vec3};
use crate::base::simd::StandardFloats;
use crate::collision::narrow;
use crate::geometry::shape::Shape;
use crate::state::body::ForceMode;

/// A push away from a point, which fades to nothing at `radius`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Explosion {
    /// Where it goes off.
    pub center: Position,
    /// Measured to each body's nearest point, which is where the body is pushed.
    pub radius: f32,
    /// At the centre, in the unit of `mode`. A negative one pulls.
    pub strength: f32,
    /// What `strength` means.
    pub mode: ForceMode,
    /// Bodies are pushed away from the centre moved by this. An offset downward throws them up.
    pub aim_offset: Vec3,
    /// A bit for each layer that it reaches.
    pub layers: u64,
}

impl Explosion {
    /// One that gives an impulse, to every layer.
    pub fn new(center: Position, radius: f32, strength: f32) -> Self {
        Self { center, radius, strength, mode: ForceMode::Impulse, aim_offset: Vec3::ZERO, layers: !0 }
    }
}

impl World {
    /// Pushes a body at its centre of mass, or at a point in the world.
    pub fn apply_force(&mut self, body: BodyId, force: Vec3, point: Option<Position>, mode: ForceMode) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (index, force) = (self.bodies.items.resolve(body)?, check::vector("force", force)?);
        let point = point.map(|point| check::position("point", point)).transpose()?;
        self.push(index, force, point, mode);
        Ok(())
    }

    /// Turns a body about the world's axes. In a mode that ignores mass, the vector is in rad/s or rad/s².
    pub fn apply_torque(&mut self, body: BodyId, torque: Vec3, mode: ForceMode) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (index, torque) = (self.bodies.items.resolve(body)?, check::vector("torque", torque)?);
        let body = &self.bodies[index];
        let torque = if mode.ignores_mass() { body.mass.inertia(body.pose().rotation) * torque } else { torque };
        self.add_wrench(index, Vec3::ZERO, torque, mode.acts_at_once());
        Ok(())
    }

    /// Pushes every dynamic body within reach, once each.
    pub fn explode(&mut self, explosion: &Explosion) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (center, radius) =
            (check::position("center", explosion.center)?, check::positive("radius", explosion.radius)?);
        let aim = center.offset(check::vector("aim_offset", explosion.aim_offset)?);
        check::finite("strength", explosion.strength)?;
        let mut hits = self.nearest_points(center, radius, explosion.layers)?;
        hits.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        hits.dedup_by_key(|hit| hit.0);
        for (body, distance, point) in hits {
            let point = if distance > 0.0 { point } else { self.bodies[body].center };
            let direction = point.relative_to(aim).try_normalized().unwrap_or(-self.settings.gravity.normalized());
            let fade = (1.0 - distance / radius).clamp(0.0, 1.0);
            self.push(body, direction * (explosion.strength * fade), Some(point), explosion.mode);
        }
        Ok(())
    }

    /// For each solid collider of a dynamic body within `radius`, by rising index: its body, distance and nearest
    /// point.
    fn nearest_points(&self, center: Position, radius: f32, layers: u64) -> Result<Vec<(u32, f32, Position)>> {
        let (bounds, mut near) = (self.broad.place(&Aabb::around(Vec3::ZERO, Vec3::splat(radius)), center), Vec::new());
        self.broad.for_each_movable(self.backend, &bounds, &mut |collider| near.push(collider));
        near.sort_unstable();
        let speck = Shape::sphere(1e-4)?;
        let nearest = |index: u32| {
            let collider = &self.colliders[index];
            let counts = self.bodies[collider.body].is_dynamic() && collider.def.filter.layer_bit() & layers != 0;
            let pose = (counts && !collider.def.is_trigger).then(|| collider.pose.seen_from(center))?;
            let closest =
                narrow::separation(self.backend, &speck, &Transform::IDENTITY, collider.shape(), &pose, radius)?;
            Some((collider.body, closest.distance, center.offset(closest.point_b)))
        };
        Ok(near.into_iter().filter_map(nearest).collect())
    }

    fn push(&mut self, index: u32, force: Vec3, point: Option<Position>, mode: ForceMode) {
        let body = &self.bodies[index];
        let force = if mode.ignores_mass() { force * body.mass.value } else { force };
        let torque = point.map_or(Vec3::ZERO, |point| point.relative_to(body.center).cross(force));
        self.add_wrench(index, force, torque, mode.acts_at_once());
    }

    pub(crate) fn add_wrench(&mut self, index: u32, force: Vec3, torque: Vec3, at_once: bool) {
        let body = &mut self.bodies[index];
        if !body.is_dynamic() || !body.def.enabled || (force == Vec3::ZERO && torque == Vec3::ZERO) {
            return;
        }
        if at_once {
            let (inverse_mass, state) = (body.inverse_mass(), body.def.state);
            body.set_limited_velocities(
                state.linear_velocity + inverse_mass.linear * force,
                state.angular_velocity + inverse_mass.angular * torque,
            );
        } else {
            (body.force, body.torque) = (body.force + force, body.torque + torque);
        }
        self.rouse(index);
    }
}
