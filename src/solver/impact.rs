//! One impact of two free bodies, for the sweep. It runs the same contact rows as the step does.

use super::Tuning;
use super::contact::{ContactSolver, Pass, Patches};
use super::error::Errors;
use super::inverse_mass::is_uneven;
use super::records::{BodyRecords, Field, Motion, Response};
use super::workspace::Stage;
use crate::body::{Body, Mobility};
use crate::contact::Patch;
use crate::island::{Edge, End};
use crate::math::Vec3;
use crate::parallel::{SharedSlice, Workers};

/// Friction can turn a point back into the surface, and one patch can into another's.
const MOST_PASSES: usize = 12;

/// One of the two bodies, at the moment of impact.
#[derive(Clone, Copy)]
pub(crate) struct Party<'a> {
    pub body: &'a Body,
    pub mobility: Mobility,
    pub linear: Vec3,
    pub angular: Vec3,
}

#[derive(Default)]
pub(crate) struct ImpactSolver {
    records: BodyRecords,
    contacts: ContactSolver,
    edges: Vec<Edge>,
}

impl ImpactSolver {
    /// Changes the parties' velocities, and leaves the impulses in the patches, all of whose points must touch.
    pub fn resolve(&mut self, parties: &mut [Party; 2], patches: &mut [Patch], tuning: &Tuning) {
        let (Self { records, contacts, edges }, errors) = (self, Errors::default());
        let stage = Stage::new(tuning, Workers::SERIAL, &errors, 1);
        records.resize(1);
        records.has_uneven = parties.iter().any(|party| is_uneven(party.mobility.linear));
        for (slot, party) in (1..).zip(&*parties) {
            records.responses[slot as usize] = Response::of(party.body, party.mobility);
            records.write(slot, Field::Velocity, Motion { linear: party.linear, angular: party.angular });
        }
        edges.clear();
        let edge = |(contact, patch): (u32, &Patch)| Edge {
            contact,
            ends: [1, 2].map(End::at),
            patch: 0,
            points: patch.count(),
        };
        edges.extend((0..).zip(&*patches).map(edge));
        contacts.arrange(edges, 2, |end| end.slot().unwrap_or(0));

        let patches = SharedSlice::new(patches);
        contacts.prepare(records, Patches::Listed(&patches), &stage);
        for _ in 0..MOST_PASSES {
            if !contacts.run(Pass::Collide, records, Patches::Listed(&patches), &stage) {
                break;
            }
        }
        contacts.run(Pass::Store, records, Patches::Listed(&patches), &stage);
        for (slot, party) in (1..).zip(parties) {
            Motion { linear: party.linear, angular: party.angular } = records.read(slot, Field::Velocity);
        }
    }
}
