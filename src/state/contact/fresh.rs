//! From two colliders to the narrow phase, and from its manifolds to those that are kept.

use super::CachedManifold;
use super::fast::{are_convex, margin_of};
use crate::base::math::{Pose, Position, Vec3};
use crate::base::simd::Backend;
use crate::collision::narrow::{Collisions, Course, Manifold, PairCache, ShapePair};
use crate::state::collider::{Collider, Colliders};
use crate::state::tolerances::INHERITING_COSINE;

/// Two colliders as the narrow phase takes them, looking as far as their contact offsets.
#[inline(always)]
pub(super) fn pair_of<'a>(a: &'a Collider, b: &'a Collider, length_scale: f32) -> ShapePair<'a> {
    pair_at([a, b], [&a.pose, &b.pose], length_scale)
}

/// The same, at the given poses.
#[inline(always)]
pub(crate) fn pair_at<'a>([a, b]: [&'a Collider; 2], poses: [&Pose; 2], length_scale: f32) -> ShapePair<'a> {
    ShapePair {
        a: a.shape(),
        b: b.shape(),
        rotation_a: poses[0].rotation,
        rotation_b: poses[1].rotation,
        offset: poses[1].position - poses[0].position,
        margin: margin_of([a, b], length_scale),
        foresight: 0.0,
        course: Course::UNKNOWN,
        cache: PairCache::Empty,
    }
}

/// The old manifold whose forces suit the new one best.
#[inline]
pub(crate) fn predecessor<'a>(
    old: impl IntoIterator<Item = &'a CachedManifold>,
    new: &CachedManifold,
) -> Option<usize> {
    let mut best = (None, INHERITING_COSINE);
    for (index, manifold) in old.into_iter().enumerate() {
        let alignment = manifold.face.normal.dot(new.face.normal);
        // Among parallel manifolds, such as a table's feet, the parts tell which is which.
        let score = alignment + if manifold.tally.parts == new.tally.parts { 1e-3 } else { 0.0 };
        if score > best.1 {
            best = (Some(index), score);
        }
    }
    best.0
}

/// The cached form of a manifold of two colliders at the given poses, on bodies with the given centres of mass.
#[inline(always)]
pub(crate) fn cache_manifold(
    raw: &Manifold,
    [a, b]: [&Collider; 2],
    poses: [&Pose; 2],
    centers: [Position; 2],
    length_scale: f32,
) -> CachedManifold {
    let mut manifold = CachedManifold::default();
    let normal = raw.normal;
    manifold.face.normal = normal;
    manifold.face.count = raw.count.into();
    manifold.face.offset = centers[1].relative_to(centers[0]);
    manifold.face.max_impulse = f32::MAX;
    manifold.tally.parts = raw.parts;

    let (first, second) = (a.material(raw.materials[0]), b.material(raw.materials[1]));
    let blend = first.blend(second);
    manifold.surface.static_friction = blend.static_friction;
    manifold.surface.dynamic_friction = blend.dynamic_friction;
    manifold.surface.restitution = blend.restitution;
    manifold.surface.rolling_arm = blend.rolling_resistance * a.shape().inner_radius();
    if first.surface_velocity != Vec3::ZERO || second.surface_velocity != Vec3::ZERO {
        let belts =
            poses[0].rotation.rotate(first.surface_velocity) - poses[1].rotation.rotate(second.surface_velocity);
        manifold.surface.target_velocity = belts - normal * belts.dot(normal);
    }

    let origin = poses[0].position.relative_to(centers[0]);
    let rest = (a.def.rest_offset + b.def.rest_offset) * length_scale;
    // The count is unpredictable, so every point is taken.
    for (point, found) in manifold.points.iter_mut().zip(&raw.points) {
        (point.anchor, point.separation, point.id) = (origin + found.point, found.separation - rest, found.id);
    }
    manifold
}

/// Tells how many manifolds two colliders can have where they are now.
pub(crate) fn count_manifolds(
    colliders: &Colliders,
    backend: Backend,
    length_scale: f32,
) -> impl FnMut([u32; 2]) -> u16 {
    let mut collisions = None::<Collisions>;
    move |pair| {
        let [a, b] = pair.map(|collider| &colliders[collider]);
        let (a, b) = if a.shape().outer_radius() > b.shape().outer_radius() { (b, a) } else { (a, b) };
        if are_convex([a, b]) || a.def.is_trigger || b.def.is_trigger {
            return 1;
        }
        let (mut pair, collisions) = ([pair_of(a, b, length_scale)], collisions.get_or_insert_default());
        collisions.collide(backend, &mut pair);
        collisions.within(0, pair[0].margin).0.len().try_into().unwrap_or(u16::MAX)
    }
}
