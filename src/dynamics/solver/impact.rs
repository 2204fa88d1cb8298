//! One impact of two free bodies, for the sweep. It runs the same contact rows as the step does.

use super::Tuning;
use super::contact::{ContactPass, ContactSolver, ManifoldSource};
use super::context::{Errors, SolveContext};
use super::inverse_mass::is_anisotropic;
use super::records::{BodyRecords, MassRecord, Motion, Quantity};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::parallel::{SharedSlice, Workers};
use crate::dynamics::island::{End, GroupContact};
use crate::dynamics::tolerances::MOST_IMPACT_PASSES;
use crate::state::body::{Body, InverseMass};
use crate::state::contact::CachedManifold;

/// One of the two bodies, at the moment of impact.
#[derive(Clone, Copy)]
pub(crate) struct ImpactBody<'a> {
    pub body: &'a Body,
    pub inverse_mass: InverseMass,
    pub linear: Vec3,
    pub angular: Vec3,
}

#[derive(Default)]
pub(crate) struct ImpactSolver {
    records: BodyRecords,
    contacts: ContactSolver,
    edges: Vec<GroupContact>,
}

footprint!(ImpactSolver { records, contacts, edges });

impl ImpactSolver {
    /// Changes the parties' velocities, and leaves the impulses in the manifolds, all of whose points must touch.
    pub fn resolve(&mut self, parties: &mut [ImpactBody; 2], manifolds: &mut [CachedManifold], tuning: &Tuning) {
        let (Self { records, contacts, edges }, errors) = (self, Errors::default());
        let context = SolveContext::new(tuning, Workers::SERIAL, &errors, 1);
        records.resize(1);
        records.has_anisotropic = parties.iter().any(|party| is_anisotropic(party.inverse_mass.linear));
        for (slot, party) in (1..).zip(&*parties) {
            records.responses[slot as usize] = MassRecord::of(party.body, party.inverse_mass);
            records.write(slot, Quantity::Velocity, Motion { linear: party.linear, angular: party.angular });
        }
        edges.clear();
        let edge = |(contact, manifold): (u32, &CachedManifold)| GroupContact {
            contact,
            ends: [1, 2].map(End::at),
            manifold: 0,
            points: manifold.count(),
        };
        edges.extend((0..).zip(&*manifolds).map(edge));
        contacts.arrange(edges, 2, Workers::SERIAL, |_| 0);

        let manifolds = SharedSlice::new(manifolds);
        contacts.prepare(records, ManifoldSource::Listed(&manifolds), &context, false);
        for _ in 0..MOST_IMPACT_PASSES {
            if !contacts.run(ContactPass::Collide, records, ManifoldSource::Listed(&manifolds), &context) {
                break;
            }
        }
        contacts.run(ContactPass::Store, records, ManifoldSource::Listed(&manifolds), &context);
        for (slot, party) in (1..).zip(parties) {
            Motion { linear: party.linear, angular: party.angular } = records.read(slot, Quantity::Velocity);
        }
    }
}
