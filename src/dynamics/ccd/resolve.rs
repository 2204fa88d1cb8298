//! Chooses what is done about a hit, and gives its bodies their new segments.

use super::queue::JudgedHit;
use super::response::{Rebound, Response};
use super::search::{SweepHit, SweepSearch};
use super::swept_bodies::dwarfs;
use super::{SweepInput, Sweeper};
use crate::base::id::NONE;
use crate::base::math::{Pose, Vec3};
use crate::base::simd::Real;
use crate::dynamics::tolerances::{LEAST_PROGRESS, MAX_IMPACTS, WAITING_GAP};
use crate::state::body::BodyType;
use crate::state::contact::PairFlags;
use crate::state::joint::body_at;
use crate::state::toi::{SweepSegment, placed, relative};

/// What is done about a hit.
pub(super) enum Remedy {
    Deflect,
    Wait,
    Ride,
    Leave,
}

impl SweepInput<'_> {
    /// The bodies that a body is jointed to, and the body itself for a joint to the world.
    fn partners(&self, body: u32) -> impl Iterator<Item = u32> {
        let headers =
            self.joints.of(body, 0).map(|joint| &self.joints.headers[joint as usize]).filter(|header| header.is_live);
        headers
            .map(move |header| header.bodies.into_iter().find(|&other| other != body && other != NONE).unwrap_or(body))
    }
}

impl Sweeper {
    /// For the hit at `place` in the queue. Returns the target's index if its segment has changed. With `is_last_round`,
    /// one that dwarfs the mover is not pushed.
    pub(super) fn resolve(&mut self, place: usize, input: &SweepInput, is_last_round: bool) -> Option<usize> {
        let judged @ JudgedHit { hit, .. } = self.queue.hits[place];
        let target = input.colliders[hit.colliders[1]].body;
        let moves_target = input.bodies[target].is_dynamic() && !(is_last_round && hit.target_version.is_none());
        let pushed = moves_target.then(|| self.swept_bodies.of(target, input));
        let (&Response { rebounds, gives_way, .. }, points) =
            self.responses.to((place, judged), moves_target, &self.swept_bodies, input);
        self.impacts.extend_from_slice(points);
        if gives_way {
            self.swept_bodies.waive(hit.colliders);
        }

        let [own, other] = rebounds?;
        self.rebound(hit.swept, hit.touch.time, own, input);
        if let Some(pushed) = pushed {
            self.rebound(pushed, other.segment.time, other, input);
        }
        self.swept_bodies.items[hit.swept].impacts += 1;
        if self.swept_bodies.items[hit.swept].impacts >= MAX_IMPACTS {
            let end = self.swept_bodies.last_segment(target, input).at(input.tuning.dt);
            let Pose { position: center, rotation } = placed(&hit.place, &end.pose());
            self.carry_on(hit.swept, other.segment.time, SweepSegment { center, rotation, ..end }, input);
        }
        pushed
    }

    fn rebound(&mut self, swept: usize, time: f32, Rebound { segment, velocity }: Rebound, input: &SweepInput) {
        let item = &mut self.swept_bodies.items[swept];
        (item.velocity, item.spin) = (velocity, (segment.angular, segment.rotation));
        self.carry_on(swept, time, segment, input);
    }

    /// Gives a body a new segment, which begins wherever its target has taken it since `time`.
    fn carry_on(&mut self, swept: usize, time: f32, segment: SweepSegment, input: &SweepInput) {
        let segment = SweepSearch { input, swept_bodies: &self.swept_bodies }.carry(swept, time, segment);
        self.swept_bodies.redirect(swept, segment, input);
    }

    /// An impact that is resolved here would tear a joint, or shove a body into what it rests on. So it waits for the
    /// solver, unless that has dealt with it.
    pub(super) fn remedy(&self, hit: &SweepHit, flags: PairFlags, input: &SweepInput) -> Remedy {
        let bodies = hit.colliders.map(|collider| input.colliders[collider].body);
        let is_jointed = |&body: &u32| input.bodies[body].is_dynamic() && input.partners(body).next().is_some();
        let is_plain = flags.contains(PairFlags::SOLVE | PairFlags::SWEEP) && !flags.contains(PairFlags::MODIFY);
        if !(is_plain && bodies.iter().any(is_jointed)) {
            return if is_plain && input.would_shove(bodies) { Remedy::Ride } else { Remedy::Deflect };
        }
        let tracked = input.contacts.find(hit.colliders).filter(|&pair| input.islands.tracked.contains(pair));
        // The check goes by chords, and waiting opens joints. So it counts only where the solver saw a pair sink.
        let is_breached = |pair: u32| input.sunken.binary_search(&pair).is_ok() && input.is_breached(pair);
        match (input.bodies[bodies[1]].def.body_type, tracked) {
            (BodyType::Dynamic, Some(pair)) if !is_breached(pair) => Remedy::Leave,
            (BodyType::Kinematic, _) if self.swept_bodies.items[hit.swept].impacts + 1 >= MAX_IMPACTS => {
                Remedy::Deflect
            }
            (_, None) => Remedy::Wait,
            // A segment is only a chord, and may cut into what the solver has taken the body round.
            _ if self.ends_in_front(hit, input) => Remedy::Leave,
            (BodyType::Dynamic, _) => Remedy::Wait,
            _ if hit.touch.time > LEAST_PROGRESS * input.tuning.dt => Remedy::Wait,
            // Nothing else would keep it in the world.
            _ => Remedy::Deflect,
        }
    }

    /// Whether the mover's centre ends the step on the side of the target that it hits.
    fn ends_in_front(&self, hit: &SweepHit, input: &SweepInput) -> bool {
        let [mover, target] = hit.colliders.map(|collider| {
            self.swept_bodies.last_segment(input.colliders[collider].body, input).at(input.tuning.dt).pose()
        });
        (relative(&mover, &target).position.to_f32() - hit.touch.point).dot(hit.touch.normal) > 0.0
    }

    /// Stops both bodies, and all that is jointed to them, where they are at the time of a hit. They keep their
    /// velocities, so the next step solves the impact. A kinematic body cannot be stopped, so they go along with that.
    /// Their indices are added to `changed`, which must be empty.
    ///
    /// A segment is only the chord of a body's path, and those of a whipping chain part its joints. Such bodies stop
    /// sooner, while that has hardly begun.
    pub(super) fn wait(&mut self, hit: &SweepHit, input: &SweepInput) {
        let drift = self.drift_of_target(hit, input);
        hit.colliders.iter().for_each(|&collider| self.enlist(input.colliders[collider].body, drift, input));
        let (mut next, mut widest) = (0, 0.0);
        while let Some(&swept) = self.changed.get(next) {
            let body = self.swept_bodies.items[swept].body;
            input.partners(body).for_each(|partner| self.enlist(partner, drift, input));
            let openings = input.joints.of(body, 0).map(|joint| self.opening(joint, hit.touch.time, input));
            (next, widest) = (next + 1, openings.fold(widest, Real::at_least));
        }
        // An arc strays from its chord as s (1 - s), at the share s of the step.
        let allowed = WAITING_GAP * input.tuning.slop;
        let share = if widest > allowed { allowed / widest * (1.0 - hit.touch.time / input.tuning.dt) } else { 1.0 };
        (0..self.changed.len()).for_each(|place| self.halt(self.changed[place], share * hit.touch.time, drift, input));
        if drift == Vec3::ZERO {
            // Two that wait already can come no nearer.
            self.swept_bodies.waive(hit.colliders);
        } else {
            self.swept_bodies.items[hit.swept].impacts += 1;
        }
    }

    /// The mean velocity, over the rest of the step, of the place where a kinematic body is hit. It is zero for any other.
    fn drift_of_target(&self, hit: &SweepHit, input: &SweepInput) -> Vec3 {
        let target = input.colliders[hit.colliders[1]].body;
        if input.bodies[target].def.body_type != BodyType::Kinematic {
            return Vec3::ZERO;
        }
        let segment = self.swept_bodies.last_segment(target, input);
        let [now, end] = [hit.touch.time, input.tuning.dt].map(|time| placed(&hit.place, &segment.at(time).pose()));
        let rate = (input.tuning.dt - hit.touch.time).recip_or_zero();
        end.position.relative_to(now.position) * rate
    }

    fn enlist(&mut self, body: u32, drift: Vec3, input: &SweepInput) {
        if input.bodies[body].is_dynamic() && input.bodies.awake.contains(body) {
            let index = self.swept_bodies.of(body, input);
            if self.swept_bodies.items[index].waiting.replace(drift) != Some(drift) {
                self.changed.push(index);
            }
        }
    }

    /// How much wider a joint's point constraint is open at `time`, by its bodies' segments, than at the step's ends.
    fn opening(&self, index: u32, time: f32, input: &SweepInput) -> f32 {
        let (header, joint) = (&input.joints.headers[index as usize], &input.joints.items[index as usize]);
        let gap = |time: f32| {
            let [a, b] = [0, 1].map(|side| {
                let (index, anchor) = (header.bodies[side], joint.frames[side].position);
                let Some(body) = body_at(input.bodies, index) else { return anchor };
                input.solved_segment(index).at(time).pose().apply(anchor.to_f32() - body.mass.center)
            });
            b.relative_to(a).length()
        };
        (gap(time) - gap(0.0).at_least(gap(input.tuning.dt))).masked(header.is_live && joint.has_point_constraint)
    }

    /// Has the faster body of a hit go on with the other as they then touch. It keeps its velocity, so the next step
    /// solves the impact. Returns its index.
    pub(super) fn ride(&mut self, hit: &SweepHit, input: &SweepInput) -> usize {
        let bodies = hit.colliders.map(|collider| input.colliders[collider].body);
        let segments = bodies.map(|body| self.swept_bodies.last_segment(body, input));
        let time = hit.touch.time.at_least(segments[0].time).at_least(segments[1].time);
        let side = usize::from(segments[1].linear.length_squared() > segments[0].linear.length_squared());
        let (index, start, carrier) =
            (self.swept_bodies.of(bodies[side], input), segments[side].at(time), segments[1 - side]);
        // A small carrier's turn would swing the rider far, and is little in its way.
        let [rider, host] = [bodies[side], bodies[1 - side]].map(|body| &input.bodies[body]);
        let carrier = SweepSegment { angular: carrier.outline(host).angular.masked(dwarfs(host, rider)), ..carrier };
        let seat = relative(&start.pose(), &carrier.at(time).pose());
        let Pose { position: center, rotation } = placed(&seat, &carrier.at(input.tuning.dt).pose());
        let segment = SweepSegment::between(&start, &SweepSegment { time: input.tuning.dt, center, rotation, ..start });
        self.swept_bodies.redirect(index, segment, input);
        index
    }

    fn halt(&mut self, index: usize, time: f32, drift: Vec3, input: &SweepInput) {
        let segment = self.swept_bodies.items[index].segment;
        let still = SweepSegment { linear: drift, angular: Vec3::ZERO, ..segment.at(time.at_least(segment.time)) };
        self.swept_bodies.redirect(index, still, input);
    }
}
