//! The bodies that take part in a step's sweeps, with the segments that each has travelled.

use super::SweepInput;
use super::broad_phase::SweepBroadPhase;
use crate::base::id::{NONE, PairKey, PairMap};
use crate::base::math::{Aabb, Quat, Vec3};
use crate::base::memory::footprint;
use crate::dynamics::solver::Outcome;
use crate::geometry::kernel::refit::rounded_box_bounds;
use crate::state::body::{Body, Extent, is_swept};
use crate::state::toi::{MovingCollider, SweepSegment, balls_meet};
use core::f32::consts::TAU;

/// A share of a body's reach that covers the rounding of its turned box.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

#[derive(Clone)]
pub(super) struct SweptBody {
    pub body: u32,
    /// The last segment, which lasts to the end of the step.
    pub segment: SweepSegment,
    /// The segment before it, in [`SweptBodies::history`], or `NONE`.
    earlier: u32,
    /// At the end of the step.
    pub velocity: Vec3,
    /// Its angular velocity, and the rotation that it has with that.
    pub spin: (Vec3, Quat),
    /// How many times its segment has changed. A hit that was found before the last change is void.
    pub version: u32,
    /// Those in which it was the mover.
    pub impacts: u32,
    /// Whether the smaller bodies in its way have yet to be swept against its last segment.
    pub must_sweep_smaller: bool,
    /// Whether it is known to meet no other swept body's last segment.
    pub is_alone: bool,
    /// If it waits for the solver to deal with its impact in the next step, the velocity at which it drifts till then.
    pub waiting: Option<Vec3>,
    /// The last round in which it was swept.
    pub round: u32,
}

#[derive(Default)]
pub(super) struct SweptBodies {
    pub items: Vec<SweptBody>,
    /// Finished segments, each with the one before it.
    history: Vec<(SweepSegment, u32)>,
    /// By body; `NONE` between steps.
    index_of: Vec<u32>,
    /// The space that each swept body sweeps, kept only while `is_indexed`.
    pub broad_phase: SweepBroadPhase,
    pub is_indexed: bool,
    /// How many colliders the swept bodies have.
    pub colliders: usize,
    /// The pairs of colliders that are let pass for the rest of the step, with a bit for each that may be the mover.
    waived: PairMap,
}

footprint!(SweptBodies { items, history, index_of, broad_phase, waived });

impl SweptBodies {
    pub fn clear(&mut self, body_slots: usize) {
        self.items.drain(..).for_each(|swept| self.index_of[swept.body as usize] = NONE);
        self.index_of.resize(self.index_of.len().max(body_slots), NONE);
        self.history.clear();
        self.waived.clear();
        (self.is_indexed, self.colliders) = (false, 0);
    }

    #[inline]
    pub fn find(&self, body: u32) -> Option<usize> {
        Some(self.index_of[body as usize] as usize).filter(|&index| index < self.items.len())
    }

    /// The entry of a body that is not static, which is begun if need be.
    pub fn of(&mut self, body: u32, input: &SweepInput) -> usize {
        self.find(body).unwrap_or_else(|| {
            let (index, state) = (self.items.len(), &input.bodies[body].def.state);
            self.items.push(SweptBody {
                body,
                segment: input.solved_segment(body),
                earlier: NONE,
                velocity: state.linear_velocity,
                spin: (state.angular_velocity, state.pose.rotation),
                version: 0,
                impacts: 0,
                must_sweep_smaller: false,
                is_alone: false,
                waiting: None,
                round: 0,
            });
            self.index_of[body as usize] = index as u32;
            self.colliders += input.colliders.of(&input.bodies[body]).count();
            if self.is_indexed {
                self.broad_phase.add(index as u32, self.items[index].bounds(input));
            }
            index
        })
    }

    /// Lets the swept bodies find each other.
    pub fn index(&mut self, input: &SweepInput) {
        self.broad_phase.fill(self.items.iter().map(|swept| swept.bounds(input)));
        self.is_indexed = true;
    }

    /// One sweep along the sorted axis spares most swept bodies a search of their own. It holds until a segment
    /// changes.
    pub fn find_loners(&mut self, input: &SweepInput) {
        let Self { items, broad_phase, .. } = self;
        items.iter_mut().for_each(|swept| swept.is_alone = true);
        broad_phase.for_each_pair(input.tuning.backend, &mut |pair| {
            let [a, b] = pair.map(|swept| &items[swept as usize]);
            if balls_meet(
                [&input.bodies[a.body], &input.bodies[b.body]],
                [&a.segment, &b.segment],
                input.tuning.dt,
                0.0,
            ) {
                pair.into_iter().for_each(|swept| items[swept as usize].is_alone = false);
            }
        });
    }

    pub fn redirect(&mut self, index: usize, segment: SweepSegment, input: &SweepInput) {
        let swept = &mut self.items[index];
        self.history.push((core::mem::replace(&mut swept.segment, segment), swept.earlier));
        swept.earlier = self.history.len() as u32 - 1;
        (swept.version, swept.must_sweep_smaller) = (swept.version + 1, true);
        if self.is_indexed {
            self.broad_phase.add(index as u32, swept.bounds(input));
        }
    }

    /// Has the first of two colliders no longer hit the second.
    pub fn waive(&mut self, pair: [u32; 2]) {
        *self.waived.entry(PairKey::of(pair)).or_default() |= mover_bit(pair);
    }

    #[inline]
    pub fn is_waived(&self, pair: [u32; 2]) -> bool {
        self.waived.get(&PairKey::of(pair)).is_some_and(|movers| movers & mover_bit(pair) != 0)
    }

    /// A swept body's segments, last first.
    pub fn segments(&self, index: usize) -> impl Iterator<Item = &SweepSegment> {
        let swept = &self.items[index];
        let earlier = |&(_, before): &(&SweepSegment, u32)| {
            self.history.get(before as usize).map(|(segment, before)| (segment, *before))
        };
        core::iter::successors(Some((&swept.segment, swept.earlier)), earlier).map(|(segment, _)| segment)
    }

    /// The last segment of any body.
    #[inline]
    pub fn last_segment(&self, body: u32, input: &SweepInput) -> SweepSegment {
        self.find(body).map_or_else(|| input.solved_segment(body), |index| self.items[index].segment)
    }

    /// One segment for any body that is right at `from` and at the end of the step, and between if it has not turned
    /// since.
    pub fn chord(&self, body: u32, from: f32, input: &SweepInput) -> SweepSegment {
        let last = self.last_segment(body, input);
        let then = self
            .find(body)
            .filter(|_| last.time > from)
            .and_then(|index| self.segments(index).find(|segment| segment.time <= from));
        then.map_or(last, |then| SweepSegment::between(&then.at(from), &last.at(input.tuning.dt)))
    }
}

fn mover_bit([mover, target]: [u32; 2]) -> u32 {
    1 << u32::from(mover > target)
}

impl SweptBody {
    /// Its angular velocity at another rotation. A body that tumbles takes its spin along, or its energy would change.
    pub fn spin_at(&self, rotation: Quat, body: &Body) -> Vec3 {
        let (spin, then) = self.spin;
        if body.def.gyroscopic && !body.mass.is_isotropic() { rotation.rotate(then.unrotate(spin)) } else { spin }
    }

    /// Holds the body throughout its last segment.
    pub fn bounds(&self, input: &SweepInput) -> Aabb {
        let half_extents = input.half_extents(self.body, &self.segment, input.tuning.dt);
        self.segment.bounds(half_extents, input.tuning.dt, input.broad.origin())
    }
}

impl SweepInput<'_> {
    /// Of a box about a body's centre of mass that holds it on a segment up to `until`.
    #[inline]
    pub(super) fn half_extents(&self, index: u32, segment: &SweepSegment, until: f32) -> Vec3 {
        let body = &self.bodies[index];
        let (Extent { reach, swing, thickness }, turn) =
            (body.extent, segment.angular.length() * (until - segment.time));
        let sway = swing * turn + ROUNDING * reach;
        if thickness + sway >= reach {
            return Vec3::splat(reach);
        }
        let widest = self.colliders.of(body).fold(Vec3::ZERO, |widest, collider| {
            let collider = &self.colliders[collider];
            let frame = MovingCollider::new(collider, body, *segment).frame();
            let (center, half, radius) = collider.shape().rounded_box();
            let (min, max) = rounded_box_bounds(center, half, radius, segment.rotation * frame.rotation);
            let place = segment.rotation.rotate(frame.translation);
            widest.max(-(place + min)).max(place + max)
        });
        (widest + Vec3::splat(sway)).min(Vec3::splat(reach))
    }

    /// How the solver moved a body.
    #[inline]
    pub(super) fn solved_segment(&self, index: u32) -> SweepSegment {
        let body = &self.bodies[index];
        let outcome = self.outcomes.get(self.islands.node_of(index) as usize);
        let Some(outcome) = outcome.filter(|_| self.bodies.awake.contains(index)) else {
            return SweepSegment::still(body);
        };
        let Outcome { translation, turn, .. } = outcome.of(body, self.tuning.dt);
        let (rate, center) = (1.0 / self.tuning.dt, body.center.offset(-translation));
        let turn = if body.mass.is_isotropic() { turn } else { steady_turn(body, turn) };
        SweepSegment {
            time: 0.0,
            center,
            rotation: body.previous.rotation,
            linear: translation * rate,
            angular: turn * rate,
        }
    }
}

/// A tumbling body does not turn about one axis. Of the turns that do, and end where it does, this is nearest to
/// `summed`.
fn steady_turn(body: &Body, summed: Vec3) -> Vec3 {
    let shortest = (body.pose().rotation * body.previous.rotation.inverse()).to_rotation_vector();
    let axis = shortest.normalized();
    shortest + axis * (TAU * ((summed - shortest).dot(axis) / TAU).round())
}

/// Whether `mover` is the one that looks for impacts with `target`. Of two dynamic bodies the smaller does, so that a
/// body that many hit is not swept against them all after each; if they are of a size, both do.
#[inline]
pub(super) fn is_swept_against(mover: &Body, target: &Body) -> bool {
    mover.is_dynamic() && is_swept(mover, target) && !(target.is_dynamic() && dwarfs(mover, target))
}

/// Whether `large` leaves it to `small` to find the impacts between them.
#[inline]
pub(super) fn dwarfs(large: &Body, small: &Body) -> bool {
    !large.is_dynamic() || large.extent.reach > 2.0 * small.extent.reach
}
