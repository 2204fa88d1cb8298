//! Picks out the pairs that move too far in a step for one set of contacts to hold.

use super::{Contact, ContactHeader, PairFlags};
use crate::base::math::Vec3;
use crate::base::simd::{Backend, Real};
use crate::collision::narrow::{Clearance, Course, PairCache};
use crate::geometry::shape::ShapeKind;
use crate::state::body::{Bodies, Body, BodyType, Extent, Sway, is_swept};
use crate::state::collider::{Collider, Colliders};
use crate::state::toi::{Approach, MovingCollider, SweepSegment};
use crate::state::tolerances::{MOST_SLENDER, THIN_SHARE};

/// A pair that touches and slides or turns fast, or that may meet within the step.
#[derive(Clone, Copy, Default)]
pub(crate) struct FastPair {
    pub contact: u32,
    pub colliders: [u32; 2],
    pub sways: [Sway; 2],
    /// It holds only if it has no manifolds.
    pub clearance: Clearance,
    /// How far its bodies can travel and keep one set of manifolds.
    pub stride: f32,
    /// A travel between two collisions in which it could cross its margin and sink deep. It is infinite unless its
    /// bodies' modes ask that they cannot pass through each other.
    pub leap: f32,
    /// How far it may sink unseen and still be parted the way that it came. It is infinite if `leap` is.
    pub leeway: f32,
    pub cache: PairCache,
    /// The dynamic side, if the other is scenery.
    pub standing: Option<u8>,
    pub are_convex: bool,
    pub has_manifolds: bool,
    pub has_projectile: bool,
    pub is_modified: bool,
}

impl FastPair {
    #[inline]
    pub fn new(
        index: u32,
        (contact, header): (&Contact, &ContactHeader),
        clearance: Clearance,
        (bodies, colliders): (&Bodies, &Colliders),
        length_scale: f32,
        dt: f32,
    ) -> Self {
        let (bodies @ [a, b], colliders) =
            (header.bodies.map(|body| &bodies[body]), contact.colliders.map(|collider| &colliders[collider]));
        let is_swept = header.flags.contains(PairFlags::SWEEP) && is_swept(a, b);
        let is_dynamic = header.body_types.map(|body_type| body_type == BodyType::Dynamic);
        Self {
            contact: index,
            colliders: contact.colliders,
            sways: [a.pace().sway(), b.pace().sway()],
            clearance,
            stride: stride_of(colliders, bodies, length_scale),
            leap: if is_swept { leap_of(bodies, margin_of(colliders, length_scale)) } else { f32::INFINITY },
            leeway: if is_swept { THIN_SHARE * thickness_of(bodies) } else { f32::INFINITY },
            cache: contact.cache,
            standing: (is_dynamic[0] != is_dynamic[1]).then_some(is_dynamic[1].into()),
            are_convex: are_convex(colliders),
            has_manifolds: !contact.manifolds.is_empty(),
            has_projectile: a.pace().is_projectile(dt) || b.pace().is_projectile(dt),
            is_modified: header.flags.contains(PairFlags::MODIFY),
        }
    }

    #[inline]
    pub fn is_swept(&self) -> bool {
        self.leap.is_finite()
    }
}

/// The distance within which two colliders have points of contact.
#[inline(always)]
pub(crate) fn margin_of([a, b]: [&Collider; 2], length_scale: f32) -> f32 {
    (a.def.contact_offset + b.def.contact_offset) * length_scale
}

/// Whether two colliders touch with one normal at most.
#[inline]
pub(super) fn are_convex(colliders: [&Collider; 2]) -> bool {
    colliders.iter().fold(true, |all, it| all & (it.shape().is_convex() | (it.shape().kind() == ShapeKind::Plane)))
}

/// The convex one of two colliders and then the surface, if that is what they are.
#[inline]
pub(crate) fn convex_and_surface([a, b]: [&Collider; 2]) -> Option<[&Collider; 2]> {
    [[a, b], [b, a]].into_iter().find(|[solid, surface]| surface.shape().is_surface() && solid.shape().is_convex())
}

/// How far a pair's bodies can travel and keep one set of manifolds. Those of convex shapes hold every point that may
/// come to touch, so they last until a turn has bent a point's path by an eighth of the thickness. A bounce keeps its
/// energy only with true levers, so it gets no such grace.
#[inline(always)]
pub(super) fn stride_of(colliders: [&Collider; 2], bodies: [&Body; 2], length_scale: f32) -> f32 {
    let size = |body: &Body| match body.is_dynamic() {
        true => (body.extent.thickness * body.extent.reach.at_most(MOST_SLENDER * body.extent.thickness)).sqrt(),
        false => f32::INFINITY,
    };
    let lasts = are_convex(colliders) && colliders.iter().all(|it| it.material(0).restitution == 0.0);
    let size = if lasts { size(bodies[0]).at_most(size(bodies[1])) } else { thickness_of(bodies) };
    Extent::stride(size, length_scale)
}

/// A travel in which a pair could cross its margin and sink deep.
#[inline]
pub(super) fn leap_of(bodies: [&Body; 2], margin: f32) -> f32 {
    margin + THIN_SHARE * thickness_of(bodies)
}

/// The thickness of the thinner of a pair's dynamic bodies.
#[inline]
pub(crate) fn thickness_of(bodies: [&Body; 2]) -> f32 {
    let [a, b] = bodies.map(|body| if body.is_dynamic() { body.extent.thickness } else { f32::INFINITY });
    a.at_most(b)
}

/// The farthest that a point of the first body moves in a step, as the second sees it. The turn that they share counts
/// too, since it turns their normal.
#[inline]
pub(super) fn relative_travel([a, b]: [&Body; 2], dt: f32) -> f32 {
    let (own, other) = (&a.def.state, &b.def.state);
    let (offset, spin) =
        (a.center.relative_to(b.center), b.pace().sway().seen(other.angular_velocity).masked(b.extent.swing > 0.0));
    let past = own.linear_velocity - other.linear_velocity - spin.cross(offset);
    dt * (past.length() + a.pace().sway().of(own.angular_velocity - spin).at_least(a.extent.swing * spin.length()))
}

/// The most that two bodies can close in a step, though either be stopped on the way.
#[inline]
pub(super) fn closing_travel([a, b]: [&Body; 2], dt: f32) -> f32 {
    let (own, other) = (&a.def.state, &b.def.state);
    let [u, v] = [own.linear_velocity, other.linear_velocity];
    let speed = u.length_squared().at_least(v.length_squared()).at_least((u - v).length_squared()).sqrt();
    dt * (speed + a.pace().sway_speed() + b.pace().sway_speed())
}

/// Whether two colliders meet within a step, if nothing changes their course.
pub(crate) fn will_meet(colliders: [&Collider; 2], bodies: [&Body; 2], backend: Backend, dt: f32, slop: f32) -> bool {
    let movers =
        [0, 1].map(|side| MovingCollider::new(colliders[side], bodies[side], SweepSegment::coasting(bodies[side])));
    Approach::between(backend, movers, dt, slop).first_touch().is_some()
}

/// How two colliders move in `time` at these linear and angular velocities. A shape that rolls is taken to keep its
/// outline.
#[inline(always)]
pub(crate) fn course_of(
    colliders: [&Collider; 2],
    bodies: [&Body; 2],
    velocities: [[Vec3; 2]; 2],
    time: f32,
) -> Course {
    let sway = |side: usize| {
        let rolls = matches!(colliders[side].shape().kind(), ShapeKind::Capsule | ShapeKind::Cylinder);
        (bodies[side].extent.swing * velocities[side][1].length()).masked(!rolls)
    };
    // A contact also slows what would reach it in the substep after.
    Course { travel: (velocities[0][0] - velocities[1][0]) * (2.0 * time), sway: (sway(0) + sway(1)) * time }
}
