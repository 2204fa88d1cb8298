//! A manifold as it is kept from step to step. Each part is one 32-byte record, which the solver transposes into lanes.

use crate::base::math::{Quat, Vec3};
use crate::base::simd::{F8, Real};
use crate::collision::narrow::MAX_POINTS;
use bytemuck::{Pod, Zeroable};

/// Up to four points of contact that share a normal. Vectors are in world axes.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CachedManifold {
    pub face: ManifoldPlane,
    pub surface: ContactMaterial,
    pub friction_cache: FrictionCache,
    pub tally: ManifoldTotals,
    pub points: [CachedPoint; MAX_POINTS],
    /// The bodies' rotations when the points were found, as x, y, z and w. Only a pair's first has them.
    pub rotations: [[f32; 4]; 2],
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct ManifoldPlane {
    /// From the first body to the second.
    pub normal: Vec3,
    /// How many points are in use; a float, so that lanes can compare it.
    pub count: f32,
    /// From the first body's centre of mass to the second's, when the points were found.
    pub offset: Vec3,
    /// The most that one point may push in a step, in N·s.
    pub max_impulse: f32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct ContactMaterial {
    pub static_friction: f32,
    pub dynamic_friction: f32,
    pub restitution: f32,
    /// The greatest rolling torque for each newton of load, in metres.
    pub rolling_arm: f32,
    /// What the second body's velocity relative to the first's is driven to.
    pub target_velocity: Vec3,
    /// In rad/s: how fast the normal has been turning into the bodies' motion, as it does on the inside of a curve.
    pub turning: f32,
}

/// The friction on the second body at the end of the last step, from which the next starts.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct FrictionCache {
    pub force: Vec3,
    pub twist: f32,
    pub rolling: Vec3,
    /// The force along the normal that the step began with, for a manifold that is found again within it.
    pub first_force: f32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct ManifoldTotals {
    /// On the second body, over the last step.
    pub friction_impulse: Vec3,
    /// The child or triangle of each shape.
    pub parts: [u32; 2],
    /// How far the bodies could travel and keep the points, from where those were found.
    pub recycle_distance: f32,
    /// How far the solver's target for friction has drifted along each tangent since then.
    pub drifted: [f32; 2],
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct CachedPoint {
    /// From the first body's centre of mass.
    pub anchor: Vec3,
    /// Beyond the rest offsets; negative is depth. The solver keeps it current between collisions.
    pub separation: f32,
    /// At the end of the last step, in N. A force stays right when the length of the substep changes.
    pub force: f32,
    /// Over the last step, in N·s.
    pub impulse: f32,
    /// As it came in during the last step, in m/s.
    pub approach_speed: f32,
    pub id: u32,
}

impl CachedManifold {
    pub const FACE: usize = 0;
    pub const SURFACE: usize = 1;
    pub const FRICTION_CACHE: usize = 2;
    pub const TALLY: usize = 3;
    pub const FIRST_POINT: usize = 4;
    /// The fields of a point's record that the solver writes.
    pub const POINT_OUTCOME: core::ops::Range<usize> = 3..7;
    pub const RECORDS: usize = size_of::<Self>() / size_of::<F8>();
    /// With this many points, a face rests on another.
    pub const FLAT: u8 = 3;

    #[inline(always)]
    pub fn records(&self) -> &[F8; Self::RECORDS] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn records_mut(&mut self) -> &mut [F8; Self::RECORDS] {
        bytemuck::cast_mut(self)
    }

    #[inline(always)]
    pub fn points(&self) -> &[CachedPoint] {
        &self.points[..self.face.count as usize]
    }

    #[inline(always)]
    pub fn count(&self) -> u8 {
        self.face.count as u8
    }

    pub fn least_separation(&self) -> f32 {
        self.points().iter().fold(f32::INFINITY, |least, point| least.at_most(point.separation))
    }

    pub fn force(&self) -> f32 {
        self.points().iter().map(|point| point.force).sum()
    }

    #[inline]
    pub fn bears_flat(&self) -> bool {
        self.points().iter().filter(|point| point.force > 0.0).count() >= Self::FLAT.into()
    }

    pub fn impulse(&self) -> f32 {
        self.points().iter().map(|point| point.impulse).sum()
    }

    /// It has given no impulse yet.
    #[inline]
    pub fn begin_step(&mut self) {
        (self.tally.friction_impulse, self.friction_cache.first_force) = (Vec3::ZERO, self.force());
        self.points.iter_mut().for_each(|point| point.impulse = 0.0);
    }

    /// A copy whose points lie `shift` farther from the first body's centre of mass.
    pub fn shifted(&self, shift: Vec3) -> Self {
        let mut manifold = *self;
        manifold.face.offset += shift;
        manifold.points.iter_mut().for_each(|point| point.anchor += shift);
        manifold
    }

    /// Has its levers follow these turns of the bodies. A lever must go with the inertia that it acts on: one that strays
    /// from a rod's axis would spin the rod, and hardly slow it. A shape that is rounded by a radius rolls.
    pub fn turn_levers(&mut self, turns: [Vec3; 2], radii: [f32; 2]) {
        let ([a, b], points) = (turns.map(Quat::from_rotation_vector), &mut self.points[..self.face.count as usize]);
        let middle = points.iter().fold(Vec3::ZERO, |sum, point| sum + point.anchor) * (1.0 / self.face.count);
        let rounding = [self.face.normal * radii[0], self.face.normal * -radii[1]];
        let own = a.rotate(middle - rounding[0]) + rounding[0];
        let other = b.rotate(middle - self.face.offset - rounding[1]) + rounding[1];
        // The points share one offset, so their spread can follow only one body.
        let spread = if turns[0].length_squared() > turns[1].length_squared() { a } else { b };
        points.iter_mut().for_each(|point| point.anchor = own + spread.rotate(point.anchor - middle));
        self.face.offset = own - other;
    }

    /// Counts its forces as having acted for `time` more, and ends them.
    pub fn spend(&mut self, time: f32) {
        self.tally.friction_impulse += core::mem::take(&mut self.friction_cache).force * time;
        self.points.iter_mut().for_each(|point| point.impulse += core::mem::take(&mut point.force) * time);
    }

    /// As [`CachedManifold::inherit`], within a step: the impulses so far pass on too.
    #[inline]
    pub fn succeed(&mut self, old: &CachedManifold) {
        self.inherit(old);
        self.tally.friction_impulse = old.tally.friction_impulse;
        for old in old.points().iter().filter(|old| old.impulse > 0.0 || old.force > 0.0) {
            if let Some(successor) = self.successor_to(old) {
                (successor.impulse, successor.approach_speed) =
                    (successor.impulse + old.impulse, successor.approach_speed.at_least(old.approach_speed));
            }
        }
    }

    /// Takes over the forces of the manifold that this one replaces. A point is matched by its feature if it can be,
    /// and the load of those that have gone passes to the nearest new ones, so that a change of features drops nothing.
    #[inline]
    pub fn inherit(&mut self, old: &CachedManifold) {
        self.friction_cache = old.friction_cache;
        for old in old.points().iter().filter(|old| old.force > 0.0) {
            if let Some(successor) = self.successor_to(old) {
                successor.force += old.force;
            }
        }
    }

    #[inline]
    fn successor_to(&mut self, old: &CachedPoint) -> Option<&mut CachedPoint> {
        let distance =
            |point: &CachedPoint| if point.id == old.id { -1.0 } else { (point.anchor - old.anchor).length_squared() };
        let points = self.points[..self.face.count as usize].iter_mut();
        points.reduce(|best, next| if distance(next) < distance(best) { next } else { best })
    }
}
