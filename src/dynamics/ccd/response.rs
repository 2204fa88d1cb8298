//! Finds how the two bodies of a hit part. It changes neither, so hits can be answered ahead of their time, where they
//! share lanes and threads.

use super::SweepInput;
use super::queue::JudgedHit;
use super::search::SweepHit;
use super::swept_bodies::{SweptBodies, SweptBody};
use crate::base::math::{Pose, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::{ScratchPool, Workers};
use crate::base::simd::{LANES, Real};
use crate::collision::narrow::{Collisions, Manifold, ShapePair};
use crate::dynamics::solver::{ImpactBody, ImpactPair, ImpactSolver, Tuning};
use crate::dynamics::tolerances::IMPACT_MARGIN;
use crate::state::body::{Body, InverseMass};
use crate::state::collider::Collider;
use crate::state::contact::{CachedManifold, PairFlags, cache_manifold, modify, pair_at};
use crate::state::event::{Impact, points_of};
use crate::state::toi::{MovingCollider, SweepSegment, placed};
use core::ops::Range;
use smallvec::SmallVec;

/// Hits that are answered together.
const BATCH: usize = 2 * LANES;

type ByHit<T> = SmallVec<[T; BATCH]>;

pub(super) struct Response {
    /// The mover's and the target's, unless the host lets them pass through each other.
    pub rebounds: Option<[Rebound; 2]>,
    /// Whether the pair is to meet no more in this step.
    pub gives_way: bool,
    /// Within [`ResponseBatch::points`].
    points: Range<usize>,
}

/// How a body goes on from an impact.
#[derive(Clone, Copy)]
pub(super) struct Rebound {
    pub segment: SweepSegment,
    /// At the end of the step.
    pub velocity: Vec3,
}

/// The responses to some hits, in their order.
#[derive(Default)]
struct ResponseBatch {
    responses: Vec<Response>,
    /// Those of the pairs that give events.
    points: Vec<Impact>,
}

footprint!(ResponseBatch { responses, points });

#[derive(Default)]
pub(super) struct Responses {
    /// To the first `foregone` hits of the queue.
    ahead: Vec<ResponseBatch>,
    foregone: usize,
    /// To the last hit that was answered in its turn.
    latest: ResponseBatch,
    responders: ScratchPool<Responder>,
}

footprint!(Responses { latest, responders } each { ahead });

#[derive(Default)]
struct Responder {
    collisions: Collisions,
    manifolds: Vec<CachedManifold>,
    solver: ImpactSolver,
}

footprint!(Responder { collisions, manifolds, solver });

/// The two colliders of a hit as they touch.
struct Meeting<'a> {
    hit: &'a SweepHit,
    flags: PairFlags,
    colliders: [&'a Collider; 2],
    poses: [Pose; 2],
    /// Their bodies'.
    segments: [SweepSegment; 2],
}

impl Responses {
    /// Answers the hits that the queue begins with, which are foregone.
    pub fn prepare(&mut self, hits: &[JudgedHit], swept_bodies: &SweptBodies, input: &SweepInput, workers: &Workers) {
        self.foregone = hits.len();
        workers.for_each_part(&mut self.ahead, hits.len().div_ceil(BATCH), |index, batch| {
            let hits = &hits[index * BATCH..hits.len().min((index + 1) * BATCH)];
            self.responders.lend(|responder| responder.respond(hits, false, swept_bodies, input, batch));
        });
    }

    /// For a hit and its place in the queue. With `moves_target`, the target is a swept body, and is pushed too.
    pub fn to(
        &mut self,
        (place, hit): (usize, JudgedHit),
        moves_target: bool,
        swept_bodies: &SweptBodies,
        input: &SweepInput,
    ) -> (&Response, &[Impact]) {
        if place < self.foregone {
            return self.ahead[place / BATCH].get(place % BATCH);
        }
        self.responders
            .lend(|responder| responder.respond(&[hit], moves_target, swept_bodies, input, &mut self.latest));
        self.latest.get(0)
    }
}

impl ResponseBatch {
    fn get(&self, index: usize) -> (&Response, &[Impact]) {
        let response = &self.responses[index];
        (response, &self.points[response.points.clone()])
    }

    fn add(&mut self, meeting: &Meeting, pair: &ImpactPair, manifolds: &[CachedManifold], input: &SweepInput) {
        let (first, flags) = (self.points.len(), meeting.flags);
        let has_threshold = meeting.colliders.iter().any(|collider| collider.def.force_threshold.is_finite());
        if flags.contains(PairFlags::SWEEP) && (flags.contains(PairFlags::REPORT) || has_threshold) {
            for manifold in manifolds {
                let (colliders, mut friction) = (meeting.hit.colliders, manifold.tally.friction_impulse);
                self.points.extend(points_of(manifold, meeting.segments[0].center).map(|mut point| {
                    point.separation = point.separation.at_most(0.0);
                    Impact { colliders, point, friction_impulse: core::mem::take(&mut friction) }
                }));
            }
        }
        let deepest = manifolds.iter().min_by(|a, b| a.least_separation().total_cmp(&b.least_separation()));
        self.responses.push(Response {
            rebounds: deepest.filter(|_| pair.pushes).map(|deepest| meeting.rebounds(&pair.bodies, deepest, input)),
            // A contact whose impulse is limited has given what it can.
            gives_way: !pair.pushes || manifolds.iter().any(|manifold| manifold.face.max_impulse < f32::MAX),
            points: first..self.points.len(),
        });
    }
}

impl Responder {
    fn respond(
        &mut self,
        hits: &[JudgedHit],
        moves_targets: bool,
        swept_bodies: &SweptBodies,
        input: &SweepInput,
        batch: &mut ResponseBatch,
    ) {
        let (mut meetings, mut shapes, mut pairs) = (ByHit::new(), ByHit::new(), ByHit::new());
        meetings.extend(hits.iter().map(|hit| Meeting::of(hit, swept_bodies, input)));
        shapes.extend(meetings.iter().map(|meeting| meeting.shapes(input)));
        self.collisions.collide(input.tuning.backend, &mut shapes);
        self.manifolds.clear();
        for (index, meeting) in meetings.iter().enumerate() {
            let bodies = [0, 1].map(|side| {
                let body = meeting.colliders[side].body;
                let swept = swept_bodies.find(body).filter(|_| side == 0 || moves_targets);
                input.party(body, &meeting.segments[side], swept.map(|swept| &swept_bodies.items[swept]))
            });
            let manifolds = self.add_manifolds(index, meeting, &bodies, input);
            let pushes = meeting.flags.contains(PairFlags::SOLVE | PairFlags::SWEEP) && !manifolds.is_empty();
            pairs.push(ImpactPair { bodies, manifolds, pushes });
        }
        self.solver.resolve(&mut pairs, &mut self.manifolds, input.tuning);
        batch.responses.clear();
        batch.points.clear();
        for (meeting, pair) in meetings.iter().zip(&pairs) {
            batch.add(meeting, pair, &self.manifolds[pair.manifolds.clone()], input);
        }
    }

    /// Takes the manifolds of the pair at `index` in `collisions`, as the modifier leaves them.
    fn add_manifolds(
        &mut self,
        index: usize,
        meeting: &Meeting,
        bodies: &[ImpactBody; 2],
        input: &SweepInput,
    ) -> Range<usize> {
        let (first, manifolds) = (self.manifolds.len(), &mut self.manifolds);
        manifolds.extend(self.collisions.manifolds(index).iter().map(|raw| meeting.cache(raw, input)));
        if !manifolds[first..].iter().any(|manifold| is_closing(manifold, bodies)) {
            manifolds.push(meeting.cache(&meeting.own_manifold(), input));
        }
        if let Some(modifier) = input.modifier.filter(|_| meeting.flags.contains(PairFlags::MODIFY)) {
            let (pair, center) = (meeting.hit.colliders, meeting.segments[0].center);
            for manifold in &mut manifolds[first..] {
                modify(modifier, manifold, pair, center, (input.bodies, input.colliders));
            }
            manifolds.extract_if(first.., |manifold| manifold.points().is_empty()).for_each(drop);
        }
        first..manifolds.len()
    }
}

impl<'a> Meeting<'a> {
    fn of(JudgedHit { hit, flags }: &'a JudgedHit, swept_bodies: &SweptBodies, input: &'a SweepInput) -> Self {
        let colliders = hit.colliders.map(|collider| &input.colliders[collider]);
        // A large target may have been hit since. The mover then meets it in the same way, but later.
        let target = swept_bodies.last_segment(colliders[1].body, input);
        let target = target.at(hit.touch.time.at_least(target.time));
        let Pose { position: center, rotation } = placed(&hit.place, &target.pose());
        let segments = [SweepSegment { center, rotation, ..target }, target];
        let poses = [0, 1].map(|side| {
            MovingCollider::new(colliders[side], &input.bodies[colliders[side].body], segments[side]).pose()
        });
        Self { hit, flags: *flags, colliders, poses, segments }
    }

    fn shapes(&self, input: &SweepInput) -> ShapePair<'a> {
        let margin = IMPACT_MARGIN * input.allowed_penetration(&input.bodies[self.colliders[0].body]);
        ShapePair { margin, ..pair_at(self.colliders, self.poses.each_ref(), input.length_scale) }
    }

    fn cache(&self, raw: &Manifold, input: &SweepInput) -> CachedManifold {
        let centers = self.segments.map(|segment| segment.center);
        cache_manifold(raw, self.colliders, self.poses.each_ref(), centers, input.length_scale)
    }

    /// The one point that the sweep found, for when the manifolds have missed it.
    fn own_manifold(&self) -> Manifold {
        let (touch, target) = (self.hit.touch, self.segments[1].pose());
        let mut raw = Manifold { normal: -target.rotation.rotate(touch.normal), count: 1, ..Manifold::default() };
        let point = target.apply(touch.point).relative_to(self.poses[0].position);
        raw.points[0].point = point.capped(self.colliders[0].shape().outer_radius());
        raw
    }

    fn rebounds(&self, bodies: &[ImpactBody; 2], deepest: &CachedManifold, input: &SweepInput) -> [Rebound; 2] {
        // The mover backs out of overlap a little, so that a run of impacts cannot work it ever deeper.
        let (inverse_mass, mut segments) = (bodies[0].inverse_mass.linear, self.segments);
        let free = inverse_mass * deepest.face.normal * inverse_mass.diagonal().greatest().recip_or_zero();
        let depth = deepest.least_separation().within(-input.allowed_penetration(bodies[0].body), 0.0);
        segments[0].center = segments[0].center.offset(free * depth);
        [0, 1].map(|side| {
            let ImpactBody { body, linear, angular, .. } = bodies[side];
            let [mean, last] = input.fall_after(segments[side].time, body);
            Rebound {
                segment: SweepSegment { linear: linear + mean, angular, ..segments[side] },
                velocity: linear + last,
            }
        })
    }
}

impl<'a> SweepInput<'a> {
    /// Whether a hit's response is sure to be needed, and to be the same, unless an earlier hit voids it.
    pub(super) fn is_foregone(&self, JudgedHit { hit, flags }: &JudgedHit) -> bool {
        let [mover, target] = hit.colliders.map(|collider| self.colliders[collider].body);
        self.bodies[target].is_static() && !self.islands.is_constrained(mover) && !flags.contains(PairFlags::MODIFY)
    }

    /// What gravity adds to a body's true velocity at `time` to give its mean over the rest of the step, and to give
    /// its stored one at the end, which lags the true one by half a substep.
    fn fall_after(&self, time: f32, body: &Body) -> [Vec3; 2] {
        let Tuning { gravity, dt, substeps, .. } = *self.tuning;
        let acceleration = gravity.scaled(body.def.locks.freedom()[0]) * body.def.gravity_scale;
        [0.5 * (dt - time), dt - time - 0.5 * dt / substeps as f32].map(|duration| acceleration * duration)
    }

    /// A body that is swept is pushed. Any other keeps to its segment.
    fn party(&self, body: u32, segment: &SweepSegment, swept: Option<&SweptBody>) -> ImpactBody<'a> {
        let (body, &SweepSegment { time, rotation, linear, angular, .. }) = (&self.bodies[body], segment);
        swept.map_or(ImpactBody { body, inverse_mass: InverseMass::default(), linear, angular }, |swept| ImpactBody {
            body,
            inverse_mass: body.inverse_mass_at(rotation, None),
            linear: swept.velocity - self.fall_after(time, body)[1],
            angular: swept.spin_at(rotation, body),
        })
    }
}

fn is_closing(manifold: &CachedManifold, [a, b]: &[ImpactBody; 2]) -> bool {
    manifold.points().iter().any(|point| {
        let first = a.linear + a.angular.cross(point.anchor);
        manifold.face.normal.dot(b.linear + b.angular.cross(point.anchor - manifold.face.offset) - first) < 0.0
    })
}
