//! Looks a world over for what will make it misbehave.

use crate::base::id::{BodyId, ColliderId, JointId, NONE};
use crate::base::math::Transform;
use crate::base::simd::{Real, StandardFloats, with_lanes};
use crate::collision::narrow;
use crate::state::body::{Body, BodyType, CcdMode};
use crate::state::collider::{Collider, FilterReason};
use crate::state::contact::PairFlags;
use crate::world::World;

/// An overlap is deep past this share of the smaller collider's inner radius, and past this many slops.
const DEEP_SHARE: f32 = 0.5;
const DEEP_SLOPS: f32 = 4.0;
/// A joint is out of place by more than this many slops, or radians.
const DISPLACED_SLOPS: f32 = 10.0;
const DISPLACED_ANGLE: f32 = 0.1;
/// A joint that has come no nearer to closing for this many seconds never will.
const STALLED_TIME: f32 = 0.5;
/// The ratio of masses that holds with the usual `max_substeps`. It goes with the square of that setting.
const GREATEST_RATIO: f32 = 10_000.0;
const USUAL_MAX_SUBSTEPS: f32 = 96.0;
/// The radius of gyration, as a share of the reach, outside which an inertia is not that of the body's shape.
const GYRATION_RANGE: [f32; 2] = [0.02, 10.0];

/// What a [`Problem`] is, and what its `value` and `limit` measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// Two colliders lie deep in each other. The depth, in metres.
    DeepOverlap,
    /// A joint's bodies are not where it holds them. The error, in metres or radians.
    JointOutOfPlace,
    /// A joint has stayed out of place, since other joints or contacts keep it from closing. The same error.
    JointConflict,
    /// A body touches, or is jointed to, one that is lighter by more than the solver holds. The ratio.
    MassRatio,
    /// A body moves too far in a step for its contacts, and is not swept. The distance, in metres.
    FastAndNotSwept,
    /// A dynamic body's collider is thinner than the overlap that contacts allow. The thickness, in metres.
    ThinCollider,
    /// It is that small in every direction. The width, in metres.
    TinyCollider,
    /// An inertia does not fit the body's size, or any body. A radius of gyration in metres, or a ratio of moments.
    ImplausibleInertia,
    /// A dynamic body's filters let it hit no collider in the world. It has no figures.
    HitsNothing,
}

/// Something that [`World::diagnose`] found. Handles that do not apply are null.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Problem {
    pub kind: ProblemKind,
    /// At least 1: how many times it is past its limit.
    pub severity: f32,
    pub value: f32,
    pub limit: f32,
    pub bodies: [BodyId; 2],
    pub colliders: [ColliderId; 2],
    pub joint: JointId,
    /// What is wrong and what to do, for people: the wording may change.
    pub advice: String,
}

impl Problem {
    /// For a `value` on the wrong side of `limit`, whichever side that is.
    fn new(kind: ProblemKind, value: f32, limit: f32, bodies: [BodyId; 2], advice: String) -> Self {
        let severity = (value / limit).at_least(limit / value).within(1.0, f32::MAX);
        Self { kind, severity, value, limit, bodies, colliders: Default::default(), joint: JointId::NONE, advice }
    }
}

impl World {
    /// Lists what will make this world explode, jitter or tunnel, worst first. A healthy one gives nothing.
    ///
    /// It may be called before the first step. It tests every pair that is near, so it is not for every frame.
    pub fn diagnose(&self) -> Vec<Problem> {
        let _floats = StandardFloats::enter();
        let mut problems = Vec::new();
        for (index, body) in self.bodies.items.iter().filter(|(_, body)| body.is_dynamic() && body.def.enabled) {
            let bodies = [self.body_at(index), BodyId::NONE];
            problems.extend(
                [self.unswept(body, bodies), odd_inertia(body, bodies), self.isolated(body, bodies)]
                    .into_iter()
                    .flatten(),
            );
            for collider in self.solid_colliders(body) {
                problems.extend(self.undersized(collider, bodies));
                self.inspect_neighbors(collider, &mut problems);
            }
        }
        for (index, _) in self.joints.defs.iter().filter(|&(index, _)| self.joints.headers[index as usize].is_live) {
            let (joint, ends) = (self.joints.defs.handle(index), self.joints.headers[index as usize].bodies);
            let found = [self.displaced(index), self.mismatched(ends)].into_iter().flatten();
            problems.extend(found.map(|problem| Problem { joint, ..problem }));
        }
        problems.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        problems
    }

    fn body_at(&self, index: u32) -> BodyId {
        if index == NONE { BodyId::NONE } else { self.bodies.items.handle(index) }
    }

    fn solid_colliders(&self, body: &Body) -> impl Iterator<Item = u32> {
        self.colliders.of(body).filter(|&collider| !self.colliders[collider].def.is_trigger)
    }

    fn slop(&self) -> f32 {
        self.settings.slop * self.settings.length_scale
    }

    fn unswept(&self, body: &Body, bodies: [BodyId; 2]) -> Option<Problem> {
        let travel = body.def.state.linear_velocity.length() * self.last_dt;
        let limit = body.extent.thickness;
        (body.def.ccd == CcdMode::Discrete && travel > limit && limit > 0.0).then(|| {
            let advice = format!("It moves {travel:.3} m in a step and is not swept, so it can pass through things; give it a swept CCD mode.");
            Problem::new(ProblemKind::FastAndNotSwept, travel, limit, bodies, advice)
        })
    }

    fn undersized(&self, index: u32, bodies: [BodyId; 2]) -> Option<Problem> {
        let (shape, slop) = (self.colliders[index].shape(), self.slop());
        let (kind, size, limit, adjective) = match [2.0 * shape.outer_radius(), 2.0 * shape.inner_radius()] {
            [width, _] if width < 2.0 * slop => (ProblemKind::TinyCollider, width, 2.0 * slop, "across"),
            [_, thickness] if thickness > 0.0 && thickness < slop => {
                (ProblemKind::ThinCollider, thickness, slop, "thick")
            }
            _ => return None,
        };
        let advice = format!(
            "It is {size:.4} m {adjective} and contacts may overlap by {slop} m; enlarge it, or lower the world's length_scale."
        );
        let colliders = [self.colliders.items.handle(index), ColliderId::NONE];
        Some(Problem { colliders, ..Problem::new(kind, size, limit, bodies, advice) })
    }

    /// A negative group is left out of account, as it is the usual way to switch off collisions within one thing.
    fn isolated(&self, body: &Body, bodies: [BodyId; 2]) -> Option<Problem> {
        let own: Vec<&Collider> = self.solid_colliders(body).map(|index| &self.colliders[index]).collect();
        let owner = own.first()?.body;
        let mut others =
            self.colliders.items.iter().map(|it| it.1).filter(|it| it.body != owner && !it.def.is_trigger).peekable();
        others.peek()?;
        let meets = |a: &Collider, b: &Collider| {
            matches!(self.rules.matrix.objection(&a.def.filter, &b.def.filter), None | Some(FilterReason::Group))
        };
        (!others.any(|other| own.iter().any(|collider| meets(collider, other)))).then(|| {
            let advice = "Its layers let it hit nothing, so it will fall through everything; check the layer matrix and its exclude_layers.";
            Problem::new(ProblemKind::HitsNothing, 0.0, 0.0, bodies, advice.into())
        })
    }

    /// Finds the colliders that a dynamic one touches, from the trees, since a step may not have paired them yet.
    fn inspect_neighbors(&self, index: u32, problems: &mut Vec<Problem>) {
        let mut near = Vec::new();
        for tree in self.broad.trees() {
            with_lanes!(self.backend, F => tree.overlap::<F>(self.broad.bounds(index), |other| {
                near.push(other);
                true
            }));
        }
        near.retain(|&other| other > index || self.colliders[other].body_type != BodyType::Dynamic);
        near.sort_unstable();
        for pair in near.into_iter().map(|other| [index, other]).filter(|&pair| self.would_push(pair)) {
            let [a, b] = pair.map(|index| &self.colliders[index]);
            let (here, there) = (Transform::IDENTITY, b.pose.relative_to(&a.pose));
            if let Some(gap) = narrow::separation(self.backend, a.shape(), &here, b.shape(), &there, self.slop()) {
                let colliders = pair.map(|index| self.colliders.items.handle(index));
                let found =
                    [self.buried([a, b], -gap.distance), self.mismatched([a.body, b.body])].into_iter().flatten();
                problems.extend(found.map(|problem| Problem { colliders, ..problem }));
            }
        }
    }

    /// Only a step may run the filter shader, so a pair that none has judged is taken to push.
    fn would_push(&self, pair: [u32; 2]) -> bool {
        let is_solved = |index: u32| self.contacts.headers[index as usize].flags.contains(PairFlags::SOLVE);
        !self.colliders[pair[1]].def.is_trigger
            && self.rules.objection(&self.colliders, pair).is_none()
            && self.contacts.find(pair).is_none_or(is_solved)
    }

    fn buried(&self, pair: [&Collider; 2], depth: f32) -> Option<Problem> {
        let radii = pair.map(|collider| collider.shape().inner_radius()).into_iter().filter(|&radius| radius > 0.0);
        let limit = (DEEP_SHARE * radii.reduce(f32::at_most).unwrap_or(0.0)).at_least(DEEP_SLOPS * self.slop());
        let depth = depth + pair[0].def.rest_offset + pair[1].def.rest_offset;
        (depth > limit).then(|| {
            let advice = format!("They overlap by {depth:.3} m and will be pushed apart; place them clear of each other, or filter the pair out.");
            Problem::new(ProblemKind::DeepOverlap, depth, limit, pair.map(|collider| self.body_at(collider.body)), advice)
        })
    }

    fn mismatched(&self, ends: [u32; 2]) -> Option<Problem> {
        let [a, b] = ends.map(|body| self.bodies.summaries.get(body as usize).map_or(0.0, |summary| summary.mass));
        let share = self.settings.max_substeps.max(self.settings.substeps) as f32 / USUAL_MAX_SUBSTEPS;
        let (ratio, limit) = (a.at_least(b) * a.at_most(b).recip_or_zero(), GREATEST_RATIO * share * share);
        (ratio > limit).then(|| {
            let advice = format!("One is {ratio:.0} times as heavy as the other, and can crush or stretch it; add mass to the lighter, or raise max_substeps.");
            Problem::new(ProblemKind::MassRatio, ratio, limit, ends.map(|body| self.body_at(body)), advice)
        })
    }

    fn displaced(&self, index: u32) -> Option<Problem> {
        let (state, header) = (self.joints.state(index, &self.bodies), &self.joints.headers[index as usize]);
        let errors =
            [(state.linear_error, DISPLACED_SLOPS * self.slop(), "m"), (state.angular_error, DISPLACED_ANGLE, "rad")];
        let (error, limit, unit) = errors.into_iter().max_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)))?;
        let is_asleep = !header.bodies.iter().any(|&body| self.bodies.awake.contains(body));
        let is_stuck = self.joints.items[index as usize].stalled_time > if is_asleep { 0.0 } else { STALLED_TIME };
        let (kind, cause) = match is_stuck {
            true => (
                ProblemKind::JointConflict,
                "and cannot close; other joints or contacts ask for something else, so loosen or move one",
            ),
            false => (
                ProblemKind::JointOutOfPlace,
                "and will pull its bodies there; place the bodies, or its frames, so that the frames agree",
            ),
        };
        let advice = format!("It is out of place by {error:.3} {unit} {cause}.");
        (error > limit).then(|| Problem::new(kind, error, limit, header.bodies.map(|body| self.body_at(body)), advice))
    }
}

/// Only an inertia that the host chose can be wrong.
fn odd_inertia(body: &Body, bodies: [BodyId; 2]) -> Option<Problem> {
    let (moments, reach) = (body.def.mass.inertia.and(Some(body.mass.moments))?, body.extent.reach);
    let gyration = (moments.greatest() / body.mass.value).sqrt();
    let plausible = gyration.within(GYRATION_RANGE[0] * reach, GYRATION_RANGE[1] * reach);
    let lopsidedness = moments.greatest() / (moments.x + moments.y + moments.z - moments.greatest());
    let (value, limit, fault) = match () {
        () if reach > 0.0 && gyration != plausible => {
            (gyration, plausible, format!("is that of a body of radius {gyration:.4} m, but it reaches {reach:.3} m"))
        }
        () if lopsidedness > 1.01 => {
            (lopsidedness, 1.0, "has one moment greater than the other two together, as no real body does".into())
        }
        () => return None,
    };
    let advice = format!("Its inertia {fault}; check the units, or let its colliders give the inertia.");
    Some(Problem::new(ProblemKind::ImplausibleInertia, value, limit, bodies, advice))
}
