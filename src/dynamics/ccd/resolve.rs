//! Turns a hit into impulses and new segments.

use super::search::{SweepHit, SweepSearch};
use super::swept_bodies::dwarfs;
use super::{SweepInput, Sweeper};
use crate::base::id::NONE;
use crate::base::math::{Pose, Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::{Manifold, ShapePair};
use crate::dynamics::solver::{ImpactBody, Tuning};
use crate::dynamics::tolerances::{IMPACT_MARGIN, LEAST_PROGRESS, MAX_IMPACTS, WAITING_GAP};
use crate::state::body::{Body, BodyType, InverseMass};
use crate::state::contact::{CachedManifold, FilterVerdict, PairFlags, cache_manifold, modify, pair_at};
use crate::state::event::{Impact, points_of};
use crate::state::joint::body_at;
use crate::state::toi::{MovingCollider, SweepSegment, placed, relative};

/// What is done about a hit.
pub(super) enum Remedy {
    Deflect,
    Wait,
    Ride,
    Leave,
}

impl SweepInput<'_> {
    fn flags_of(&self, pair: [u32; 2]) -> PairFlags {
        let known = self.rules.shader.as_ref().and_then(|_| self.contacts.find(pair));
        known.map(|index| self.contacts.headers[index as usize].flags).unwrap_or_else(|| {
            match self.rules.verdict(self.colliders, pair) {
                FilterVerdict::Keep(flags) => flags,
                _ => PairFlags::NONE,
            }
        })
    }

    /// The bodies that a body is jointed to, and the body itself for a joint to the world.
    fn partners(&self, body: u32) -> impl Iterator<Item = u32> {
        let headers =
            self.joints.of(body, 0).map(|joint| &self.joints.headers[joint as usize]).filter(|header| header.is_live);
        headers
            .map(move |header| header.bodies.into_iter().find(|&other| other != body && other != NONE).unwrap_or(body))
    }

    /// What gravity adds to a body's true velocity at `time` to give its mean over the rest of the step, and to give
    /// its stored one at the end, which lags the true one by half a substep.
    fn fall_after(&self, time: f32, body: &Body) -> [Vec3; 2] {
        let Tuning { gravity, dt, substeps, .. } = *self.tuning;
        let acceleration = gravity.scaled(body.def.locks.freedom()[0]) * body.def.gravity_scale;
        [0.5 * (dt - time), dt - time - 0.5 * dt / substeps as f32].map(|duration| acceleration * duration)
    }
}

impl Sweeper {
    /// Returns the target's index if its segment has changed. With `is_last_round`, one that dwarfs the mover is not
    /// pushed.
    pub(super) fn resolve(&mut self, hit: &SweepHit, input: &SweepInput, is_last_round: bool) -> Option<usize> {
        let bodies = hit.colliders.map(|collider| input.colliders[collider].body);
        // A large target may have been hit since. The mover then meets it in the same way, but later.
        let target_segment = self.swept_bodies.last_segment(bodies[1], input);
        let target = target_segment.at(hit.touch.time.at_least(target_segment.time));
        let Pose { position: center, rotation } = placed(&hit.place, &target.pose());
        let segments = [SweepSegment { center, rotation, ..target }, target];

        let moves_target = input.bodies[bodies[1]].is_dynamic() && !(is_last_round && hit.target_version.is_none());
        let swept_bodies = [Some(hit.swept), moves_target.then(|| self.swept_bodies.of(bodies[1], input))];
        let mut parties =
            [0, 1].map(|side| self.party(swept_bodies[side], &segments[side], &input.bodies[bodies[side]], input));
        let Some(center) = self.collide(hit, &mut parties, &segments, input) else {
            self.waived.push(hit.colliders);
            return None;
        };

        for side in 0..2 {
            let Some(swept) = swept_bodies[side] else { continue };
            let ImpactBody { body, linear, angular, .. } = parties[side];
            let (center, fall) = ([center, target.center][side], input.fall_after(target.time, body));
            let segment = SweepSegment { center, linear: linear + fall[0], angular, ..segments[side] };
            let item = &mut self.swept_bodies.items[swept];
            (item.velocity, item.spin) = (linear + fall[1], (angular, segment.rotation));
            self.carry_on(swept, [hit.touch.time, target.time][side], segment, input);
        }
        self.swept_bodies.items[hit.swept].impacts += 1;
        if self.swept_bodies.items[hit.swept].impacts >= MAX_IMPACTS {
            let end = self.swept_bodies.last_segment(bodies[1], input).at(input.tuning.dt);
            let Pose { position: center, rotation } = placed(&hit.place, &end.pose());
            self.carry_on(hit.swept, target.time, SweepSegment { center, rotation, ..end }, input);
        }
        swept_bodies[1]
    }

    /// Gives a body a new segment, which begins wherever its target has taken it since `time`.
    fn carry_on(&mut self, swept: usize, time: f32, segment: SweepSegment, input: &SweepInput) {
        let segment =
            SweepSearch { input, swept_bodies: &self.swept_bodies, waived: &self.waived }.carry(swept, time, segment);
        self.swept_bodies.redirect(swept, segment, input);
    }

    /// An impact that is resolved here would tear a joint, or shove a body into what it rests on. So it waits for the
    /// solver, unless that has dealt with it.
    pub(super) fn remedy(&self, hit: &SweepHit, input: &SweepInput) -> Remedy {
        let (bodies, flags) =
            (hit.colliders.map(|collider| input.colliders[collider].body), input.flags_of(hit.colliders));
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
            self.waived.push(hit.colliders);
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

    /// A body that is swept is pushed. Any other keeps to its segment.
    fn party<'a>(
        &self,
        swept: Option<usize>,
        segment: &SweepSegment,
        body: &'a Body,
        input: &SweepInput,
    ) -> ImpactBody<'a> {
        let Some(swept) = swept.map(|index| &self.swept_bodies.items[index]) else {
            return ImpactBody {
                body,
                inverse_mass: InverseMass::default(),
                linear: segment.linear,
                angular: segment.angular,
            };
        };
        let (linear, angular) =
            (swept.velocity - input.fall_after(segment.time, body)[1], swept.spin_at(segment.rotation, body));
        ImpactBody { body, inverse_mass: body.inverse_mass_at(segment.rotation, None), linear, angular }
    }

    /// Gives the parties their new velocities. Returns where the first goes on from, or nothing if the host lets them
    /// pass through each other.
    fn collide(
        &mut self,
        hit: &SweepHit,
        parties: &mut [ImpactBody; 2],
        segments: &[SweepSegment; 2],
        input: &SweepInput,
    ) -> Option<Position> {
        let (flags, allowed_penetration) = (input.flags_of(hit.colliders), input.allowed_penetration(parties[0].body));
        self.make_manifolds(hit, segments, IMPACT_MARGIN * allowed_penetration, input);
        if !self.manifolds.iter().any(|manifold| is_closing(manifold, parties)) {
            self.add_own_manifold(hit, segments, input);
        }
        if let Some(modifier) = input.modifier.filter(|_| flags.contains(PairFlags::MODIFY)) {
            for manifold in &mut self.manifolds {
                modify(modifier, manifold, hit.colliders, segments[0].center, (input.bodies, input.colliders));
            }
            self.manifolds.retain(|manifold| !manifold.points().is_empty());
        }

        let stops = flags.contains(PairFlags::SOLVE | PairFlags::SWEEP) && !self.manifolds.is_empty();
        if stops {
            self.solver.resolve(parties, &mut self.manifolds, input.tuning);
        }
        let has_threshold = hit.colliders.iter().any(|&side| input.colliders[side].def.force_threshold.is_finite());
        if flags.contains(PairFlags::SWEEP) && (flags.contains(PairFlags::REPORT) || has_threshold) {
            for manifold in &self.manifolds {
                let mut friction = manifold.tally.friction_impulse;
                self.impacts.extend(points_of(manifold, segments[0].center).map(|mut point| {
                    point.separation = point.separation.at_most(0.0);
                    Impact { colliders: hit.colliders, point, friction_impulse: core::mem::take(&mut friction) }
                }));
            }
        }
        // A contact whose impulse is limited has given what it can, and then gives way.
        if self.manifolds.iter().any(|manifold| manifold.face.max_impulse < f32::MAX) {
            self.waived.push(hit.colliders);
        }
        // It backs out of overlap a little, so that a run of impacts cannot work it ever deeper.
        let deepest = self.manifolds.iter().min_by(|a, b| a.least_separation().total_cmp(&b.least_separation()))?;
        let inverse_mass = parties[0].inverse_mass.linear;
        let free = inverse_mass * deepest.face.normal * inverse_mass.diagonal().greatest().recip_or_zero();
        stops.then(|| segments[0].center.offset(free * deepest.least_separation().within(-allowed_penetration, 0.0)))
    }

    fn make_manifolds(&mut self, hit: &SweepHit, segments: &[SweepSegment; 2], margin: f32, input: &SweepInput) {
        let (colliders, [first, second]) =
            (hit.colliders.map(|collider| &input.colliders[collider]), poses(hit, segments, input));
        let pair = ShapePair { margin, ..pair_at(colliders, [&first, &second], input.length_scale) };
        self.collisions.collide(input.tuning.backend, &mut [pair]);
        let manifold = |raw| {
            cache_manifold(
                raw,
                colliders,
                [&first, &second],
                segments.map(|segment| segment.center),
                input.length_scale,
            )
        };
        self.manifolds.clear();
        self.manifolds.extend(self.collisions.manifolds(0).iter().map(manifold));
    }

    /// Adds the one point that the sweep found, for when the manifold has missed it.
    fn add_own_manifold(&mut self, hit: &SweepHit, segments: &[SweepSegment; 2], input: &SweepInput) {
        let (colliders, [first, second]) =
            (hit.colliders.map(|collider| &input.colliders[collider]), poses(hit, segments, input));
        let mut raw =
            Manifold { normal: -segments[1].rotation.rotate(hit.touch.normal), count: 1, ..Manifold::default() };
        raw.points[0].point = segments[1]
            .pose()
            .apply(hit.touch.point)
            .relative_to(first.position)
            .capped(colliders[0].shape().outer_radius());
        self.manifolds.push(cache_manifold(
            &raw,
            colliders,
            [&first, &second],
            segments.map(|segment| segment.center),
            input.length_scale,
        ));
    }
}

fn is_closing(manifold: &CachedManifold, [a, b]: &[ImpactBody; 2]) -> bool {
    manifold.points().iter().any(|point| {
        let first = a.linear + a.angular.cross(point.anchor);
        manifold.face.normal.dot(b.linear + b.angular.cross(point.anchor - manifold.face.offset) - first) < 0.0
    })
}

/// Where the two colliders are.
fn poses(hit: &SweepHit, segments: &[SweepSegment; 2], input: &SweepInput) -> [Pose; 2] {
    [0, 1].map(|side| {
        let collider = &input.colliders[hit.colliders[side]];
        segments[side].pose()
            * MovingCollider { collider, body: &input.bodies[collider.body], segment: segments[side] }.frame()
    })
}
