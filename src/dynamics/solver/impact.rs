//! Impacts of two free bodies each, for the sweep. It runs the same contact rows as the step does.

use super::Tuning;
use super::contact::{ContactPass, ContactSolver, ManifoldSource};
use super::context::{Errors, SolveContext};
use super::inverse_mass::is_anisotropic;
use super::records::{BodyRecords, MassRecord, Motion, Quantity};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::parallel::{SharedSlice, Workers};
use crate::base::simd::LANES;
use crate::dynamics::island::{End, GroupContact};
use crate::dynamics::tolerances::MOST_IMPACT_PASSES;
use crate::state::body::{Body, InverseMass};
use crate::state::contact::CachedManifold;
use core::ops::Range;

/// One of the two bodies, at the moment of impact.
#[derive(Clone, Copy)]
pub(crate) struct ImpactBody<'a> {
    pub body: &'a Body,
    pub inverse_mass: InverseMass,
    pub linear: Vec3,
    pub angular: Vec3,
}

pub(crate) struct ImpactPair<'a> {
    pub bodies: [ImpactBody<'a>; 2],
    /// All their points must touch.
    pub manifolds: Range<usize>,
    /// If not, it is left as it is.
    pub pushes: bool,
}

#[derive(Default)]
pub(crate) struct ImpactSolver {
    records: BodyRecords,
    contacts: ContactSolver,
    edges: Vec<GroupContact>,
}

footprint!(ImpactSolver { records, contacts, edges });

impl ImpactSolver {
    /// Changes the bodies' velocities, and leaves the impulses in the manifolds.
    pub fn resolve(&mut self, pairs: &mut [ImpactPair], manifolds: &mut [CachedManifold], tuning: &Tuning) {
        let (Self { records, contacts, edges }, errors) = (self, Errors::default());
        let (context, slots) = (SolveContext::new(tuning, Workers::SERIAL, &errors, 1), 2 * pairs.len());
        records.resize(slots.div_ceil(LANES));
        records.has_anisotropic = false;
        for (slot, party) in (1..).zip(pairs.iter().flat_map(|pair| &pair.bodies)) {
            records.has_anisotropic |= is_anisotropic(party.inverse_mass.linear);
            records.responses[slot as usize] = MassRecord::of(party.body, party.inverse_mass);
            records.write(slot, Quantity::Velocity, Motion { linear: party.linear, angular: party.angular });
        }
        edges.clear();
        for (slot, pair) in (1..).step_by(2).zip(&*pairs).filter(|(_, pair)| pair.pushes) {
            edges.extend(pair.manifolds.clone().map(|index| GroupContact {
                contact: index as u32,
                ends: [slot, slot + 1].map(End::at),
                manifold: 0,
                points: manifolds[index].count(),
            }));
        }
        contacts.arrange(edges, slots, Workers::SERIAL, |_| 0);

        let manifolds = SharedSlice::new(manifolds);
        contacts.prepare(records, ManifoldSource::Listed(&manifolds), &context, false);
        for _ in 0..MOST_IMPACT_PASSES {
            if !contacts.run(ContactPass::Collide, records, ManifoldSource::Listed(&manifolds), &context) {
                break;
            }
        }
        contacts.run(ContactPass::Store, records, ManifoldSource::Listed(&manifolds), &context);
        for (slot, party) in (1..).zip(pairs.iter_mut().flat_map(|pair| &mut pair.bodies)) {
            Motion { linear: party.linear, angular: party.angular } = records.read(slot, Quantity::Velocity);
        }
    }
}
