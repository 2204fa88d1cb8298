//! Moves colliders after their bodies, and their broad-phase boxes after them.

use super::{Collider, Colliders};
use crate::body::{Bodies, Body, CcdMode};
use crate::broad::BroadPhase;
use crate::kernel::refit::rounded_box_bounds;
use crate::math::{Aabb, Quat, Vec3};
use crate::parallel::{Window, Workers};
use crate::simd::{Backend, F8, LANES, Lanes, Real, with_lanes};

const CHUNK: usize = 128;
/// A moving collider's box has this share of its radius to spare on each side, up to `MAX_SPARE` metres.
const SPARE_SHARE: f32 = 0.125;
const MAX_SPARE: f32 = 0.05;
/// The box also reaches this many steps ahead, but no farther than `MAX_AHEAD` radii.
const STEPS_AHEAD: f32 = 4.0;
const MAX_AHEAD: f32 = 1.0;

/// How much room a collider's box leaves around it. More room means fewer moves in the broad phase, and more pairs.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub length_scale: f32,
    pub dt: f32,
}

impl Room {
    /// The box for a collider that has just been placed.
    pub fn bounds(&self, collider: &Collider, body: &Body) -> Aabb {
        let (center, half, radius) = collider.shape().rounded_box();
        let (min, max) = rounded_box_bounds(center, half, radius, collider.pose.rotation);
        let needed = self.needed(Aabb::new(min, max), collider, body);
        if body.is_static() { needed } else { self.roomy(needed, collider, body) }
    }

    /// The world box within which the collider can have contacts in the next step.
    #[inline(always)]
    fn needed(&self, local: Aabb, collider: &Collider, body: &Body) -> Aabb {
        let mut bounds = local.inflated(collider.def.contact_offset * self.length_scale);
        if body.def.ccd == CcdMode::Speculative {
            let swing = (body.def.state.angular_velocity.length() * self.dt).at_most(2.0) * body.extent.swing;
            bounds = bounds.inflated(swing).swept(body.def.state.linear_velocity * self.dt);
        }
        bounds.placed_at(collider.pose.position)
    }

    #[inline(always)]
    fn roomy(&self, needed: Aabb, collider: &Collider, body: &Body) -> Aabb {
        let radius = collider.shape().outer_radius();
        let ahead = (body.def.state.linear_velocity * (STEPS_AHEAD * self.dt)).capped(MAX_AHEAD * radius);
        needed.inflated((SPARE_SHARE * radius).at_most(MAX_SPARE * self.length_scale)).swept(ahead)
    }
}

#[derive(Default)]
pub(crate) struct Refit {
    awake: Vec<u32>,
    chunks: Vec<Vec<(u32, Aabb)>>,
    escaped: Vec<(u32, Aabb)>,
}

impl Refit {
    pub fn run(
        &mut self,
        colliders: &mut Colliders,
        broad: &mut BroadPhase,
        bodies: &Bodies,
        room: Room,
        (workers, backend): (&Workers, Backend),
    ) {
        colliders.awake.list_into(&mut self.awake);
        let items = colliders.items.slots_mut();
        let chunks =
            workers.for_each_selection(items, &self.awake, CHUNK, &mut self.chunks, |own, mut items, escaped| {
                escaped.clear();
                with_lanes!(backend, F => for group in own.chunks(LANES) {
                    refit_group::<F>(group, &mut items, bodies, broad, room, escaped);
                });
            });
        self.escaped.clear();
        chunks.iter().for_each(|escaped| self.escaped.extend_from_slice(escaped));
        broad.update_many(&self.escaped, workers, backend);
    }
}

#[inline(always)]
fn refit_group<F: Lanes>(
    group: &[u32],
    colliders: &mut Window<Collider>,
    bodies: &Bodies,
    broad: &BroadPhase,
    room: Room,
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
        let collider = &colliders[index];
        let body = &bodies[collider.body];
        let needed = room.needed(Aabb::new(min.lane(lane), max.lane(lane)), collider, body);
        if !broad.bounds(index).contains(&needed) {
            escaped.push((index, room.roomy(needed, collider, body)));
        }
    }
}
