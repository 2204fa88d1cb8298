//! Moves colliders after their bodies, and their broad-phase boxes after them.

use super::{Collider, Colliders};
use crate::base::math::{Aabb, Position, Quat, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{Window, Workers};
use crate::base::simd::{Backend, LANES, LaneRecords, Lanes, Mask, Real, is_set, prefetch_whole, set_bits, with_lanes};
use crate::collision::broad::BroadPhase;
use crate::geometry::kernel::refit::rounded_box_bounds;
use crate::state::body::{Bodies, Body, BodyType, CcdMode, Pace};

const CHUNK: usize = 256;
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
    /// `ahead` is the body's; see [`Pace::travel_ahead`].
    #[inline(always)]
    pub fn stretch(&self, body: &Body, ahead: f32) -> Stretch {
        match (body.def.ccd, body.def.body_type) {
            (CcdMode::Speculative, _) => Stretch::Swept,
            (CcdMode::Discrete, BodyType::Dynamic) => Stretch::None,
            _ if ahead == 0.0 => Stretch::None,
            _ if body.pace().is_projectile(self.dt) => Stretch::Projectile,
            _ => Stretch::Swept,
        }
    }

    /// The box for a collider that has just been placed.
    pub fn bounds(&self, collider: &Collider, body: &Body) -> Aabb {
        if body.is_static() {
            return self.at_rest(&local_bounds(collider), collider);
        }
        let fit = BoxFit::from_fields(self.fields_of(collider, body), body.pace());
        let [min, max] = self.roomy(self.needed(&fit), &fit);
        Aabb::new(min, max)
    }

    /// The same, if it has left the box that it has.
    pub fn renewed(&self, old: &Aabb, collider: &Collider, body: &Body) -> Option<Aabb> {
        let fit = BoxFit::from_fields(self.fields_of(collider, body), body.pace());
        let needed = self.needed(&fit);
        let [min, max] = self.roomy(needed, &fit);
        (!old.contains(&Aabb::new(needed[0], needed[1]))).then(|| Aabb::new(min, max))
    }

    /// The box for one that does not move, from its [`local_bounds`].
    #[inline(always)]
    pub fn at_rest(&self, local: &Aabb, collider: &Collider) -> Aabb {
        local.inflated(self.margin_of(collider)).placed_at(collider.pose.position - self.origin)
    }

    #[inline(always)]
    fn margin_of(&self, collider: &Collider) -> f32 {
        collider.def.contact_offset * self.length_scale + collider.skin
    }

    /// Those of a [`BoxFit`].
    #[inline(always)]
    fn fields_of(&self, collider: &Collider, body: &Body) -> [[f32; LANES]; 3] {
        let (q, p, (c, h, radius)) =
            (collider.pose.rotation, collider.pose.position.relative_to(self.origin), collider.shape().rounded_box());
        let (m, stretch) = (body.center.relative_to(collider.pose.position), collider.stretch);
        let [is_stretched, is_projectile] = [stretch != Stretch::None, stretch == Stretch::Projectile].map(f32::from);
        [
            [q.x, q.y, q.z, q.w, p.x, p.y, p.z, self.margin_of(collider)],
            [c.x, c.y, c.z, h.x, h.y, h.z, radius, collider.shape().outer_radius()],
            [m.x, m.y, m.z, is_stretched, is_projectile, 0.0, 0.0, 0.0],
        ]
    }

    /// The corners of the box within which a collider can have contacts in the next step.
    #[inline(always)]
    fn needed<T: Real>(&self, fit: &BoxFit<T>) -> [Vec3<T>; 2] {
        let ([mut min, mut max], dt) = (fit.local, T::splat(self.dt));
        if fit.is_stretched.any() {
            let (sway, reach) = (Vec3::splat(fit.pace.sway_speed() * dt), Vec3::splat(fit.pace.extent.reach));
            let turned = [(min - sway).max(fit.center - reach).min(min), (max + sway).min(fit.center + reach).max(max)];
            let [low, high] = swept(turned, fit.pace.linear * dt);
            (min, max) = (Vec3::select(fit.is_stretched, low, min), Vec3::select(fit.is_stretched, high, max));
        }
        let (min, max) = (fit.place + (min - Vec3::splat(fit.margin)), fit.place + (max + Vec3::splat(fit.margin)));
        let (place, rounding) = (fit.place.abs(), T::splat(f32::EPSILON));
        [min - (place + min.abs()) * rounding, max + (place + max.abs()) * rounding]
    }

    #[inline(always)]
    fn roomy<T: Real>(&self, [min, max]: [Vec3<T>; 2], fit: &BoxFit<T>) -> [Vec3<T>; 2] {
        let radius = fit.radius.masked(!fit.is_projectile);
        let ahead = (fit.pace.linear * T::splat(STEPS_AHEAD * self.dt)).capped(T::splat(MAX_AHEAD) * radius);
        let spare = Vec3::splat((T::splat(SPARE_SHARE) * radius).at_most(T::splat(MAX_SPARE * self.length_scale)));
        swept([min - spare, max + spare], ahead)
    }
}

#[inline(always)]
fn swept<T: Real>([min, max]: [Vec3<T>; 2], motion: Vec3<T>) -> [Vec3<T>; 2] {
    [min + motion.min(Vec3::zero()), max + motion.max(Vec3::zero())]
}

/// What the box of one moving collider is made from, or those of eight.
struct BoxFit<T: Real> {
    /// The corners of its [`local_bounds`], and its body's centre of mass from the same origin.
    local: [Vec3<T>; 2],
    center: Vec3<T>,
    /// That origin, from the broad phase's.
    place: Vec3<T>,
    margin: T,
    radius: T,
    is_stretched: T::Mask,
    is_projectile: T::Mask,
    pace: Pace<T>,
}

impl<T: Real> BoxFit<T> {
    #[inline(always)]
    fn from_fields([pose, shape, body]: [[T; LANES]; 3], pace: Pace<T>) -> Self {
        let ([i, j, k, w, x, y, z, margin], [cx, cy, cz, hx, hy, hz, rounding, radius]) = (pose, shape);
        let (min, max) =
            rounded_box_bounds(Vec3::new(cx, cy, cz), Vec3::new(hx, hy, hz), rounding, Quat::new(i, j, k, w));
        let [mx, my, mz, is_stretched, is_projectile, ..] = body;
        Self {
            local: [min, max],
            center: Vec3::new(mx, my, mz),
            place: Vec3::new(x, y, z),
            margin,
            radius,
            is_stretched: is_set(is_stretched),
            is_projectile: is_set(is_projectile),
            pace,
        }
    }
}

/// From the collider's origin, in world axes.
pub(crate) fn local_bounds(collider: &Collider) -> Aabb {
    let (center, half, radius) = collider.shape().rounded_box();
    let (min, max) = rounded_box_bounds(center, half, radius, collider.pose.rotation);
    Aabb::new(min, max)
}

#[derive(Default)]
struct RefitChunk {
    escaped: Vec<(u32, Aabb)>,
    /// Those that were projectiles in this step, and so lack some of their pairs.
    flown: Vec<u32>,
}

footprint!(RefitChunk { escaped, flown });

#[derive(Default)]
pub(crate) struct Refit {
    awake: Vec<u32>,
    chunks: Vec<RefitChunk>,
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
            workers.for_each_selection(items, &self.awake, CHUNK, &mut self.chunks, |own, mut items, chunk| {
                chunk.escaped.clear();
                chunk.flown.clear();
                with_lanes!(backend, F => for first in (0..own.len()).step_by(LANES) {
                    refit_group::<F>(&own[first..], &mut items, bodies, broad, room, chunk);
                });
            });
        self.escaped.clear();
        chunks.iter().for_each(|chunk| self.escaped.extend_from_slice(&chunk.escaped));
        broad.update_many(&self.escaped);
        chunks.iter().flat_map(|chunk| &chunk.flown).for_each(|&collider| broad.touch(collider));
    }
}

/// Refits the first eight of `group`, and asks for the memory of those after.
#[inline(always)]
fn refit_group<F: Lanes>(
    group: &[u32],
    colliders: &mut Window<Collider>,
    bodies: &Bodies,
    broad: &BroadPhase,
    room: BoundsMargin,
    RefitChunk { escaped, flown }: &mut RefitChunk,
) {
    let (mut fields, mut paces, mut boxes, mut stale) = (LaneRecords::ZERO, LaneRecords::ZERO, LaneRecords::ZERO, 0);
    for (lane, &index) in group.iter().take(LANES).enumerate() {
        group.get(lane + 2 * LANES).into_iter().for_each(|&later| prefetch_whole(&raw const colliders[later]));
        group.get(lane + LANES).into_iter().for_each(|&next| bodies[colliders[next].body].prefetch_motion());
        let collider = &mut colliders[index];
        let (body, Aabb { min, max }) = (&bodies[collider.body], *broad.bounds(index));
        let stretch = room.stretch(body, bodies.summaries[collider.body as usize].ahead);
        stale |= u32::from((collider.stretch != stretch) | (stretch == Stretch::Projectile)) << lane;
        flown.extend((collider.stretch == Stretch::Projectile).then_some(index));
        (collider.pose, collider.stretch) = (body.place(&collider.def.transform), stretch);
        fields.set(lane, room.fields_of(collider, body));
        paces.set(lane, body.pace().records());
        boxes.set(lane, [[min.x, min.y, min.z, max.x, max.y, max.z, 0.0, 0.0]]);
    }
    let fit = BoxFit::<F>::from_fields([fields.fields(0), fields.fields(1), fields.fields(2)], Pace::gather(&paces));
    let ([x, y, z, u, v, w, ..], needed) = (boxes.fields::<F>(0), room.needed(&fit));
    let is_inside = Vec3::new(x, y, z).all_le(needed[0]) & needed[1].all_le(Vec3::new(u, v, w));
    let renewed = (stale | !is_inside.bits()) & ((1 << group.len().min(LANES)) - 1);
    if renewed != 0 {
        let [min, max] = room.roomy(needed, &fit);
        let (min, max) = (min.store(), max.store());
        for lane in set_bits(renewed) {
            escaped.push((group[lane], Aabb::new(min.lane(lane), max.lane(lane))));
        }
    }
}
