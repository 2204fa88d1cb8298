//! Moves colliders after their bodies, and their broad-phase boxes after them.

use super::{Collider, Colliders};
use crate::base::math::{Aabb, Position, Quat, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{Window, Workers};
use crate::base::simd::{Backend, F8, LANES, Lanes, Real, with_lanes};
use crate::collision::broad::BroadPhase;
use crate::geometry::kernel::refit::rounded_box_bounds;
use crate::state::body::{Bodies, Body, BodyType, CcdMode};

const CHUNK: usize = 128;
/// A moving collider's box has this share of its radius to spare on each side, up to `MAX_SPARE` metres.
const SPARE_SHARE: f32 = 0.125;
const MAX_SPARE: f32 = 0.05;
/// The box also reaches this many steps ahead, but no farther than `MAX_AHEAD` radii.
const STEPS_AHEAD: f32 = 4.0;
const MAX_AHEAD: f32 = 1.0;

/// Whether a collider's box holds all that it passes in the next step.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Stretch {
    #[default]
    None,
    Swept,
    /// Such a box overlaps many that the collider will come nowhere near. Those pairs are not made, so it is made
    /// afresh in every step, for them to be found again.
    Projectile,
}

/// How much room a collider's box leaves around it. More room means fewer moves in the broad phase, and more pairs.
#[derive(Clone, Copy)]
pub(crate) struct BoundsMargin {
    pub length_scale: f32,
    pub dt: f32,
    /// The broad phase's.
    pub origin: Position,
}

impl BoundsMargin {
    /// `ahead` is the body's; see [`Body::travel_ahead`].
    #[inline(always)]
    pub fn stretch(&self, body: &Body, ahead: f32) -> Stretch {
        match (body.def.ccd, body.def.body_type) {
            (CcdMode::Speculative, _) => Stretch::Swept,
            (CcdMode::Discrete, BodyType::Dynamic) => Stretch::None,
            _ if ahead == 0.0 => Stretch::None,
            _ if body.is_projectile(self.dt) => Stretch::Projectile,
            _ => Stretch::Swept,
        }
    }

    /// The box for a collider that has just been placed.
    pub fn bounds(&self, collider: &Collider, body: &Body) -> Aabb {
        let needed = self.needed(local_bounds(collider), collider, body);
        if body.is_static() { needed } else { self.roomy(needed, collider, body) }
    }

    /// The same, if it has left the box that it has.
    pub fn renewed(&self, old: &Aabb, collider: &Collider, body: &Body) -> Option<Aabb> {
        let needed = self.needed(local_bounds(collider), collider, body);
        (!old.contains(&needed)).then(|| self.roomy(needed, collider, body))
    }

    /// The box within which the collider can have contacts in the next step.
    #[inline(always)]
    fn needed(&self, mut local: Aabb, collider: &Collider, body: &Body) -> Aabb {
        if collider.stretch != Stretch::None {
            let turned = local.inflated(body.def.state.angular_velocity.length() * self.dt * body.extent.swing);
            let ball = Aabb::around(body.center.relative_to(collider.pose.position), Vec3::splat(body.extent.reach));
            let (min, max) = (turned.min.max(ball.min).min(local.min), turned.max.min(ball.max).max(local.max));
            local = Aabb::new(min, max).swept(body.def.state.linear_velocity * self.dt);
        }
        self.at_rest(&local, collider)
    }

    /// The same for one that does not move, from its [`local_bounds`].
    #[inline(always)]
    pub fn at_rest(&self, local: &Aabb, collider: &Collider) -> Aabb {
        let margin = collider.def.contact_offset * self.length_scale + collider.skin;
        local.inflated(margin).placed_at(collider.pose.position - self.origin)
    }

    #[inline(always)]
    fn roomy(&self, needed: Aabb, collider: &Collider, body: &Body) -> Aabb {
        if collider.stretch == Stretch::Projectile {
            return needed;
        }
        let radius = collider.shape().outer_radius();
        let ahead = (body.def.state.linear_velocity * (STEPS_AHEAD * self.dt)).capped(MAX_AHEAD * radius);
        needed.inflated((SPARE_SHARE * radius).at_most(MAX_SPARE * self.length_scale)).swept(ahead)
    }
}

/// From the collider's origin, in world axes.
pub(crate) fn local_bounds(collider: &Collider) -> Aabb {
    let (center, half, radius) = collider.shape().rounded_box();
    let (min, max) = rounded_box_bounds(center, half, radius, collider.pose.rotation);
    Aabb::new(min, max)
}

#[derive(Default)]
pub(crate) struct Refit {
    awake: Vec<u32>,
    chunks: Vec<Vec<(u32, Aabb)>>,
    escaped: Vec<(u32, Aabb)>,
}

footprint!(Refit { awake, escaped } each { chunks });

impl Refit {
    pub fn run(
        &mut self,
        colliders: &mut Colliders,
        broad: &mut BroadPhase,
        bodies: &Bodies,
        room: BoundsMargin,
        (workers, backend): (&Workers, Backend),
    ) {
        colliders.awake.list_into(&mut self.awake);
        let items = colliders.items.slots_mut(&self.awake);
        let chunks =
            workers.for_each_selection(items, &self.awake, CHUNK, &mut self.chunks, |own, mut items, escaped| {
                escaped.clear();
                with_lanes!(backend, F => for group in own.chunks(LANES) {
                    refit_group::<F>(group, &mut items, bodies, broad, room, escaped);
                });
            });
        self.escaped.clear();
        chunks.iter().for_each(|escaped| self.escaped.extend_from_slice(escaped));
        broad.update_many(&self.escaped);
    }
}

#[inline(always)]
fn refit_group<F: Lanes>(
    group: &[u32],
    colliders: &mut Window<Collider>,
    bodies: &Bodies,
    broad: &BroadPhase,
    room: BoundsMargin,
    escaped: &mut Vec<(u32, Aabb)>,
) {
    let (mut centers, mut halves, mut radii) = (Vec3::<F8>::default(), Vec3::<F8>::default(), F8::ZERO);
    let mut rotations = Quat::<F8>::default();
    for (lane, &index) in group.iter().enumerate() {
        let collider = &mut colliders[index];
        collider.pose = *bodies[collider.body].pose() * collider.def.transform;
        let (center, half, radius) = collider.shape().rounded_box();
        centers.set_lane(lane, center);
        halves.set_lane(lane, half);
        radii.0[lane] = radius;
        rotations.set_lane(lane, collider.pose.rotation);
    }
    let (min, max) = rounded_box_bounds::<F>(centers.load(), halves.load(), radii.load(), rotations.load());
    let (min, max) = (min.store(), max.store());
    for (lane, &index) in group.iter().enumerate() {
        let collider = &mut colliders[index];
        let body = &bodies[collider.body];
        let stretch = room.stretch(body, bodies.summaries[collider.body as usize].ahead);
        let is_stale = core::mem::replace(&mut collider.stretch, stretch) != stretch || stretch == Stretch::Projectile;
        let needed = room.needed(Aabb::new(min.lane(lane), max.lane(lane)), collider, body);
        if is_stale || !broad.bounds(index).contains(&needed) {
            escaped.push((index, room.roomy(needed, collider, body)));
        }
    }
}
