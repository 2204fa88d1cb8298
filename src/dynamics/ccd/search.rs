//! Finds a swept body's next impact, and the triggers that it passes through.

use super::SweepInput;
use super::swept_bodies::{SweptBodies, SweptBody, dwarfs, is_swept_against};
use crate::base::math::{Pose, Vec3};
use crate::base::simd::{Real, with_lanes};
use crate::collision::broad::BoxClass;
use crate::dynamics::tolerances::{HELD_SHARE, TRIGGER_SHARE};
use crate::geometry::tree::{Cast, Nodes};
use crate::state::body::Body;
use crate::state::contact::{ContactHeader, FilterVerdict, PairFlags};
use crate::state::toi::{Approach, MovingCollider, SweepSegment, TimeOfImpact, balls_meet, relative};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) struct SweepHit {
    pub swept: usize,
    /// The mover's and the target's.
    pub colliders: [u32; 2],
    pub touch: TimeOfImpact,
    /// The mover's centre of mass and axes at the touch, as seen from the target's.
    pub place: Pose,
    /// Of the mover's path, and of the target's unless that dwarfs it.
    pub version: u32,
    pub target_version: Option<u32>,
}

type NearColliders = SmallVec<[u32; 64]>;

/// Where a search looks.
#[derive(Clone, Copy)]
struct SweepTargets {
    statics: bool,
    /// The other bodies that are not swept.
    unswept: bool,
    swept_bodies: bool,
}

impl SweepTargets {
    const ALL: Self = Self { statics: true, unswept: true, swept_bodies: true };
}

pub(super) struct SweepSearch<'a> {
    pub input: &'a SweepInput<'a>,
    pub swept_bodies: &'a SweptBodies,
}

impl SweepInput<'_> {
    pub(super) fn allowed_penetration(&self, mover: &Body) -> f32 {
        self.tuning.slop_within(mover.extent.thickness)
    }

    pub(super) fn flags_of(&self, pair: [u32; 2]) -> PairFlags {
        let known = self.rules.shader.as_ref().and_then(|_| self.contacts.find(pair));
        known.map(|index| self.contacts.headers[index as usize].flags).unwrap_or_else(|| {
            match self.rules.verdict(self.colliders, pair) {
                FilterVerdict::Keep(flags) => flags,
                _ => PairFlags::NONE,
            }
        })
    }

    /// Whether an impact between two bodies alone would press the lighter into what holds it. Nothing holds one that
    /// flies on as a projectile.
    pub(super) fn would_shove(&self, bodies: [u32; 2]) -> bool {
        let mass = |side: usize| self.bodies.summaries[bodies[side] as usize].mass;
        let is_held =
            |body: u32| self.islands.is_constrained(body) && !self.bodies[body].pace().is_projectile(self.tuning.dt);
        (0..2).any(|side| mass(side) <= mass(1 - side) && is_held(bodies[side]))
    }

    pub(super) fn passes_a_static(&self, body: u32) -> bool {
        let (segment, until, mut passes) = (self.solved_segment(body), self.tuning.dt, false);
        let half_extents = self.half_extents(body, &segment, until);
        self.visit_along(self.broad.tree(BoxClass::Static), half_extents, &segment, until, &mut |_| passes = true);
        passes
    }

    /// Visits the leaves whose boxes a box may touch on a segment.
    fn visit_along(
        &self,
        tree: &Nodes,
        half_extents: Vec3,
        segment: &SweepSegment,
        until: f32,
        visit: &mut dyn FnMut(u32),
    ) {
        let origin = segment.center.relative_to(self.broad.origin());
        let half_extents = half_extents + Vec3::splat(2.0 * f32::EPSILON * origin.abs().greatest());
        let cast = Cast { origin, direction: segment.linear, half_extents };
        with_lanes!(self.tuning.backend, F => tree.cast::<F>(&cast, until - segment.time, |id, limit| {
            visit(id);
            limit
        }));
    }
}

impl SweepSearch<'_> {
    /// Whether the solver had the pair among its constraints, and kept it apart.
    fn was_solved(&self, pair: [u32; 2]) -> bool {
        let SweepInput { contacts, islands, .. } = self.input;
        contacts.find(pair).is_some_and(|index| {
            let (header, is_tracked) = (&contacts.headers[index as usize], islands.tracked.contains(index));
            // One that is tracked is handed back expired if it has had manifolds.
            let has_touched = header.pushes() || is_tracked && header.expiry == ContactHeader::EXPIRED;
            // A crowd may have excused the errors of its rows.
            let is_trusted = has_touched && !islands.is_in_crowd(header.bodies[0]);
            (is_trusted || (has_touched || is_tracked) && self.input.would_shove(header.bodies))
                && !self.input.is_breached(index)
        })
    }

    /// The colliders near a body's segment, by rising index so that no tree's layout reaches a result.
    fn near(&self, body: u32, segment: &SweepSegment, until: f32, among: SweepTargets) -> NearColliders {
        let (input, mut near) = (self.input, NearColliders::new());
        let ([fixed, others @ ..], half_extents) = (input.broad.trees(), input.half_extents(body, segment, until));
        if among.statics {
            input.visit_along(fixed, half_extents, segment, until, &mut |collider| near.push(collider));
        }
        let has_unswept = among.unswept && input.broad.movable() > self.swept_bodies.colliders;
        for others in others.into_iter().filter(|tree| has_unswept && tree.len() > 0) {
            input.visit_along(others, half_extents, segment, until, &mut |collider| {
                near.extend(self.swept_bodies.find(input.colliders[collider].body).is_none().then_some(collider));
            });
        }
        if among.swept_bodies {
            let bounds = segment.bounds(half_extents, until, input.broad.origin());
            self.swept_bodies.broad_phase.for_each_overlap(input.tuning.backend, &bounds, &mut |swept| {
                let other = self.swept_bodies.items[swept as usize].body;
                if other != body {
                    input.colliders.of(&input.bodies[other]).for_each(|collider| near.push(collider));
                }
            });
        }
        if near.len() > 1 {
            near.sort_unstable();
            near.dedup();
        }
        near
    }

    /// The bodies near a swept body's segment that it leaves to find their impacts with it. One may come twice.
    pub fn smaller_in_the_way(&self, swept: &SweptBody) -> impl Iterator<Item = u32> {
        let (input, among) = (self.input, SweepTargets { statics: false, ..SweepTargets::ALL });
        let (large, near) = (&input.bodies[swept.body], self.near(swept.body, &swept.segment, input.tuning.dt, among));
        let bodies = near.into_iter().map(|collider| input.colliders[collider].body);
        bodies
            .filter(move |&other| dwarfs(large, &input.bodies[other]) && is_swept_against(&input.bodies[other], large))
    }

    /// With `is_alone`, the swept body is known to meet no other.
    pub fn next_hit(&self, index: usize, is_alone: bool) -> Option<SweepHit> {
        let (input, swept) = (self.input, &self.swept_bodies.items[index]);
        let (body, mut first) = (&input.bodies[swept.body], None::<SweepHit>);
        if !body.is_dynamic() {
            return None;
        }
        let moving = self.swept_bodies.is_indexed;
        let among = SweepTargets { statics: true, unswept: moving, swept_bodies: moving && !is_alone };
        for &other in &self.near(swept.body, &swept.segment, input.tuning.dt, among) {
            let (collider, target) = (&input.colliders[other], &input.bodies[input.colliders[other].body]);
            if collider.def.is_trigger || !is_swept_against(body, target) {
                continue;
            }
            // A target of like size looks after the time before its own last segment.
            let is_dwarfed = dwarfs(target, body);
            let segment = if is_dwarfed {
                self.swept_bodies.chord(collider.body, swept.segment.time, input)
            } else {
                self.swept_bodies.last_segment(collider.body, input)
            };
            if !target.is_static() && !balls_meet([body, target], [&swept.segment, &segment], input.tuning.dt, 0.0) {
                continue;
            }
            // A second response would take the bodies as free, and their bent paths as straight.
            let is_as_solved =
                target.is_dynamic() && swept.version == 0 && self.swept_bodies.version_of(collider.body) == 0;
            for own in input.colliders.of(body) {
                let approach = self.approach([own, other], [swept.segment, segment], input.tuning.dt, false);
                let is_gentle = !body.extent.is_fast(approach.speed_bound() * (approach.until - approach.from));
                if is_gentle || is_as_solved && self.was_solved([own, other]) || !self.can_hit([own, other]) {
                    continue;
                }
                let Some(touch) = approach.first_touch() else { continue };
                if first.is_none_or(|first| touch.time < first.touch.time) {
                    let place = relative(&swept.segment.at(touch.time).pose(), &segment.at(touch.time).pose());
                    let target_version = (!is_dwarfed).then(|| self.swept_bodies.version_of(collider.body));
                    let touch = approach.target.in_body_axes(touch, &segment);
                    first = Some(SweepHit {
                        swept: index,
                        colliders: [own, other],
                        touch,
                        place,
                        version: swept.version,
                        target_version,
                    });
                }
            }
        }
        first
    }

    /// Where a body comes to that is moved from its segment, at `time`, to another's start. Static things stop it.
    pub fn carry(&self, swept: usize, time: f32, to: SweepSegment) -> SweepSegment {
        let (input, &SweptBody { body, segment, .. }) = (self.input, &self.swept_bodies.items[swept]);
        let from = SweepSegment { time: 0.0, ..segment.at(time) };
        if to.center.relative_to(from.center).length() <= 2.0 * input.allowed_penetration(&input.bodies[body]) {
            return to;
        }
        // The move may take no time, so it is measured in shares of the way.
        let (way, mut share) = (SweepSegment::between(&from, &SweepSegment { time: 1.0, ..to }), 1.0);
        for other in self.near(body, &way, 1.0, SweepTargets { statics: true, unswept: false, swept_bodies: false }) {
            let (collider, pairs) =
                (&input.colliders[other], input.colliders.of(&input.bodies[body]).map(|own| [own, other]));
            let segments = [way, SweepSegment::still(&input.bodies[collider.body])];
            for pair in pairs.filter(|&pair| !collider.def.is_trigger && self.can_hit(pair)) {
                share = self
                    .approach(pair, segments, 1.0, false)
                    .first_touch()
                    .map_or(share, |touch| touch.time.at_most(share));
            }
        }
        let SweepSegment { center, rotation, .. } = if share < 1.0 { way.at(share) } else { to };
        SweepSegment { center, rotation, ..to }
    }

    fn can_hit(&self, pair: [u32; 2]) -> bool {
        let input = self.input;
        let is_allowed = |index: u32| input.contacts.headers[index as usize].flags.contains(PairFlags::SWEEP);
        // The modifier has had its say on such a pair, and may have let it give way.
        let is_settled = |index: u32| {
            input.islands.tracked.contains(index)
                && input.contacts.headers[index as usize].flags.contains(PairFlags::MODIFY)
        };
        !input.colliders[pair[0]].def.is_trigger
            && (input.modifier.is_none() || !input.contacts.find(pair).is_some_and(is_settled))
            && input.rules.objection(input.colliders, pair).is_none()
            && !self.swept_bodies.is_waived(pair)
            && (input.rules.shader.is_none() || input.contacts.find(pair).is_none_or(is_allowed))
    }

    fn approach(&self, pair: [u32; 2], segments: [SweepSegment; 2], until: f32, is_sensing: bool) -> Approach<'_> {
        let [mover, target] = [0, 1].map(|side| {
            let collider = &self.input.colliders[pair[side]];
            let body = &self.input.bodies[collider.body];
            MovingCollider { collider, body, segment: segments[side].outline(body) }
        });
        let (slop, thickness) = (self.input.allowed_penetration(mover.body), mover.body.extent.thickness);
        let is_as_held = self.input.islands.is_constrained(mover.collider.body)
            && (target.body.is_dynamic() || self.swept_bodies.version_of(mover.collider.body) == 0);
        let allowed_penetration = match (is_sensing, is_as_held) {
            (true, _) => TRIGGER_SHARE * slop,
            (false, true) => slop.at_least(HELD_SHARE * thickness),
            (false, false) => slop,
        };
        let (backend, from) = (self.input.tuning.backend, segments[0].time.at_least(segments[1].time));
        Approach { backend, mover, target, from, until, allowed_penetration, is_sensing }
    }

    /// Adds each pair of a trigger and a collider, one of them the swept body's, that overlap at some time in the step.
    pub fn find_crossings(&self, index: usize, crossings: &mut Vec<[u32; 2]>) {
        let (input, body) = (self.input, self.swept_bodies.items[index].body);
        let mut until = input.tuning.dt;
        for segment in self.swept_bodies.segments(index) {
            for other in self.near(body, segment, until, SweepTargets::ALL) {
                for own in input.colliders.of(&input.bodies[body]) {
                    let pair = [own, other];
                    let is_open =
                        || input.contacts.find(pair).is_some_and(|index| input.contacts.items[index as usize].is_open);
                    if pair.iter().any(|&side| input.colliders[side].def.is_trigger)
                        && input.rules.objection(input.colliders, pair).is_none()
                        && !is_open()
                    {
                        let segments =
                            [*segment, self.swept_bodies.chord(input.colliders[other].body, segment.time, input)];
                        crossings.extend(self.approach(pair, segments, until, true).first_touch().map(|_| pair));
                    }
                }
            }
            until = segment.time;
        }
    }
}

impl SweptBodies {
    pub fn version_of(&self, body: u32) -> u32 {
        self.find(body).map_or(0, |index| self.items[index].version)
    }
}

impl MovingCollider<'_> {
    /// A touch that was found on the outline's segment, in the axes that the body really has then.
    fn in_body_axes(&self, touch: TimeOfImpact, true_segment: &SweepSegment) -> TimeOfImpact {
        if self.segment.angular == true_segment.angular {
            return touch;
        }
        let turn = true_segment.at(touch.time).rotation.inverse() * self.segment.rotation;
        TimeOfImpact { point: turn.rotate(touch.point), normal: turn.rotate(touch.normal), ..touch }
    }
}
