//! Constraints that are handed to the solver afresh in each step: supports, wheels and mechanisms.

use crate::base::id::NONE;
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::state::body::Bodies;
use crate::state::mechanism::{MechanismMotion, MechanismStep};
use crate::state::vehicle::{DrivetrainMotion, VehicleStep, WheelMotion, WheelStep};

/// Two bodies that one of them ties together. `NONE` is the world.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub bodies: [u32; 2],
    pub owner: LinkOwner,
}

/// Each with its place in its list.
#[derive(Clone, Copy)]
pub(crate) enum LinkOwner {
    Support(u32),
    /// One for each wheel.
    Vehicle(u32),
    /// One for each of its bodies, which is at this end.
    Mechanism {
        step: u32,
        end: u8,
    },
}

#[derive(Default)]
pub(crate) struct Links {
    pub supports: Vec<Support>,
    pub vehicles: Vec<VehicleStep>,
    pub wheels: Vec<WheelStep>,
    pub mechanisms: Vec<MechanismStep>,
    /// What those come to.
    pub edges: Vec<Link>,
}

footprint!(Links { supports, vehicles, wheels, mechanisms, edges });

/// What the solver finds of each. That of one between bodies which nothing can push means nothing.
#[derive(Default)]
pub(crate) struct LinkOutcomes {
    pub supports: Vec<SupportLoad>,
    pub drivetrains: Vec<DrivetrainMotion>,
    pub wheels: Vec<WheelMotion>,
    pub mechanisms: Vec<MechanismMotion>,
}

footprint!(LinkOutcomes { supports, drivetrains, wheels, mechanisms });

impl Links {
    pub fn clear(&mut self) {
        self.supports.clear();
        self.vehicles.clear();
        self.wheels.clear();
        self.mechanisms.clear();
    }

    pub fn list_edges(&mut self, bodies: &Bodies) {
        self.edges.clear();
        for (index, step) in (0..).zip(&self.mechanisms) {
            // All are tied to one that is dynamic, and so are in its island.
            let hub = step.bodies.into_iter().find(|&body| bodies.is_dynamic(body)).unwrap_or(NONE);
            self.edges.extend(step.bodies.map(|body| Link {
                bodies: [hub, if body == hub { NONE } else { body }],
                owner: LinkOwner::Mechanism { step: index, end: u8::from(body != hub) },
            }));
        }
        for (index, step) in (0..).zip(&self.vehicles) {
            let link =
                |wheel: &WheelStep| Link { bodies: [wheel.body, step.chassis], owner: LinkOwner::Vehicle(index) };
            self.edges.extend(self.wheels[step.wheels.clone()].iter().map(link));
        }
        self.edges.extend(
            (0..).zip(&self.supports).map(|(index, it)| Link { bodies: it.bodies, owner: LinkOwner::Support(index) }),
        );
    }
}

impl LinkOutcomes {
    pub fn make_room(&mut self, links: &Links) {
        self.supports.resize(links.supports.len(), SupportLoad::default());
        self.drivetrains.resize(links.vehicles.len(), DrivetrainMotion::default());
        self.wheels.resize(links.wheels.len(), WheelMotion::default());
        self.mechanisms.resize(links.mechanisms.len(), MechanismMotion::default());
    }
}

/// One point at which a body pushes another and never pulls, as the ground does a character's feet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Support {
    /// `NONE` is the world.
    pub bodies: [u32; 2],
    /// From each centre of mass. They need not end at one point.
    pub arms: [Vec3; 2],
    /// The way that the second is pushed.
    pub normal: Vec3,
    /// How far the two may close before it acts.
    pub gap: f32,
    /// The velocity of the second over the first that counts as rest.
    pub velocity: Vec3,
    pub max_force: f32,
    pub friction: f32,
    /// What it is expected to bear, in N.
    pub first_force: f32,
}

impl Support {
    /// One that is rigid and smooth, and acts through both centres of mass.
    pub fn new(bodies: [u32; 2], normal: Vec3, velocity: Vec3) -> Self {
        Self { bodies, normal, velocity, max_force: f32::MAX, ..Self::default() }
    }
}

/// What a support did in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SupportLoad {
    /// On the second body.
    pub impulse: Vec3,
    /// Whether it pushed, and did not slip, in every substep.
    pub has_held: bool,
}
