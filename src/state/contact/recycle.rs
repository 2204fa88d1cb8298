//! Decides how long a pair can go without being collided again.
//!
//! A pair that is apart cannot touch until its bodies have travelled the distance between them. One that touches keeps
//! its points until they have travelled a little, while the solver tracks its separations; Box3D calls that contact
//! recycling. Each body accumulates a bound on its motion, so the test is two loads and a comparison.

use super::curve::RecycleHint;
use super::{CachedManifold, Contact, ContactHeader, PairFlags};
use crate::base::math::Quat;
use crate::base::simd::Real;
use crate::state::body::Body;
use crate::state::tolerances::{
    LEAST_RECYCLED_SHARE, RECYCLED_SHARE_OF_ROOM, RECYCLED_SHARE_OF_THICKNESS, RECYCLED_TURN,
};

/// A recycle distance that has run out before the next step, even if nothing moves.
pub(super) const NO_RECYCLING: f32 = -1.0;

/// How far the bodies of a pair without points may travel, in sum, before it is collided again.
///
/// `spare` is how much farther apart than their margin the shapes are known to be.
#[inline(always)]
pub(super) fn while_apart(spare: f32, room: f32) -> f32 {
    spare + RECYCLED_SHARE_OF_ROOM * room
}

/// The same for one that has points.
#[inline(always)]
pub(super) fn while_touching(header: &ContactHeader, [a, b]: [&Body; 2], room: f32) -> f32 {
    if header.flags.contains(PairFlags::MODIFY) || !header.flags.contains(PairFlags::SOLVE) {
        return NO_RECYCLING;
    }
    (RECYCLED_SHARE_OF_ROOM * room)
        .at_most(RECYCLED_SHARE_OF_THICKNESS * a.extent.thickness.at_most(b.extent.thickness))
}

/// The recycle distance that follows `last`, where a steady pair would have `full`.
#[inline(always)]
pub(super) fn after(last: Option<f32>, full: f32, life: RecycleHint) -> f32 {
    match (life, last) {
        (RecycleHint::OneStep, _) => NO_RECYCLING,
        (_, Some(last)) => (last * if life == RecycleHint::Shorter { 0.25 } else { 2.0 })
            .at_least(LEAST_RECYCLED_SHARE * full)
            .at_most(full),
        (_, None) => full,
    }
}

impl ContactHeader {
    #[inline(always)]
    fn may_keep_points(&self) -> bool {
        self.points >= CachedManifold::FLAT && self.expiry != ContactHeader::EXPIRED
    }
}

/// Notes what [`distance_left`] will need.
#[inline(always)]
pub(super) fn note_rest(manifold: &mut CachedManifold, recycle_distance: f32, bodies: [&Body; 2]) {
    manifold.tally.recycle_distance = recycle_distance;
    manifold.rotations = bodies.map(|body| body.pose().rotation).map(|Quat { x, y, z, w }| [x, y, z, w]);
}

/// What is left of the recycle distance of a pair that rests face to face, going by how its bodies have moved relative
/// to each other. This spares stacks that sway, sag or ride together.
///
/// A face that bears on three points is not tipping, so it keeps them for all that its `room` allows. Others that were
/// chosen as it sagged would give differently, and keep it rocking.
#[inline(always)]
pub(super) fn distance_left(
    contact: &Contact,
    header: &ContactHeader,
    [a, b]: [&Body; 2],
    room: impl Fn() -> f32,
) -> Option<f32> {
    let manifold = contact.manifolds.first().filter(|_| header.may_keep_points())?;
    let (recycle_distance, then) =
        (manifold.tally.recycle_distance, manifold.rotations.map(|[x, y, z, w]| Quat::new(x, y, z, w)));
    let angle = |turn: Quat| 2.0 * turn.vector().length();
    let turns = [a.pose().rotation * then[0].inverse(), b.pose().rotation * then[1].inverse()];
    let offset = b.center.relative_to(a.center);
    let drift = turns[1].unrotate(offset) - manifold.face.offset;
    // A floor's middle can be so far away that the offset to it is rounded.
    let rounding = 2.0 * f32::EPSILON * offset.abs().greatest();
    let used = drift.length() + rounding + a.extent.swing * angle(turns[1].inverse() * turns[0]);
    let is_steady = || recycle_distance > 0.0 && contact.manifolds.iter().all(CachedManifold::bears_flat);
    let allowed =
        if used < recycle_distance || !is_steady() { recycle_distance } else { while_touching(header, [a, b], room()) };
    (used < allowed && angle(turns[0]) < RECYCLED_TURN).then_some((allowed - used).at_most(recycle_distance))
}
