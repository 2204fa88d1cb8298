//! Solves a group's vehicles, eight at a time. A wheel is no body: it is three rows between the chassis and the ground,
//! and a spin.

mod bundle;
mod direct_rows;
mod drivetrain;
mod tyre;
mod wheel;

use super::context::SolveContext;
use super::records::{BodyRecords, Quantity};
use super::{SolverInput, SolverOutput};
use crate::base::memory::footprint;
use crate::base::parallel::first_n;
use crate::base::simd::{F8, LANES, Lanes, with_lanes};
use bundle::VehicleBundle;
use core::ops::Range;
use drivetrain::Drivetrain;
use wheel::{Shaft, WheelRows};

struct ListedVehicle {
    /// Within the step's vehicles.
    step: u32,
    /// Within the group's slots: the chassis', and then each wheel's ground's.
    slots: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum VehiclePass {
    WarmStart,
    /// Before the move. Only the suspension acts.
    Spring,
    /// After the move. Tyres wait for it, as a contact's friction does.
    Relax,
    /// Brings the suspension to where the bodies are after a substep.
    Follow,
    /// Counts a substep's impulses.
    Tally,
    /// Chooses each row's straight piece for the direct solver, on a copy of the chassis.
    ChooseLaws,
}

#[derive(Default)]
pub(super) struct VehicleSolver {
    vehicles: Vec<ListedVehicle>,
    slots: Vec<u32>,
    bundles: Vec<VehicleBundle>,
    wheels: Vec<WheelRows>,
    shafts: Vec<Shaft>,
}

footprint!(VehicleSolver { vehicles, slots, bundles, wheels, shafts });

impl VehicleSolver {
    pub fn clear(&mut self) {
        self.vehicles.clear();
        self.slots.clear();
    }

    /// A vehicle's wheels come together and in order, each with the slots of its ground and of the chassis.
    pub fn add_wheel(&mut self, step: u32, [ground, chassis]: [u32; 2]) {
        if self.vehicles.last().is_none_or(|last| last.step != step) {
            self.vehicles.push(ListedVehicle { step, slots: self.slots.len()..0 });
            self.slots.push(chassis);
        }
        self.slots.push(ground);
        self.vehicles.last_mut().into_iter().for_each(|last| last.slots.end = self.slots.len());
    }

    /// Neighbours in the list share a bundle if their wheels are laid out alike, and they have no body in common. So
    /// those that do are solved in order, and no result depends on the bundles.
    fn make_bundles(&mut self, problem: &SolverInput) {
        let layout = |vehicle: &ListedVehicle| {
            let fitted = &problem.vehicles[problem.links.vehicles[vehicle.step as usize].vehicle].fitted;
            fitted.iter().map(|wheel| (wheel.shaft, wheel.output, wheel.def.partner))
        };
        self.bundles.clear();
        let (mut first, mut wheels) = (0, 0..0);
        for end in 1..=self.vehicles.len() {
            let (members, start) = (&self.vehicles[first..end], self.vehicles[first].slots.start);
            let joins = |next: &ListedVehicle| {
                let is_free = |slot: &u32| *slot == 0 || !self.slots[start..next.slots.start].contains(slot);
                members.len() < LANES
                    && layout(next).eq(layout(&members[0]))
                    && self.slots[next.slots.clone()].iter().all(is_free)
            };
            if !self.vehicles.get(end).is_some_and(joins) {
                wheels = wheels.end..wheels.end + members[0].slots.len() - 1;
                self.bundles.push(VehicleBundle {
                    members: first..end,
                    wheels: wheels.clone(),
                    ..VehicleBundle::default()
                });
                first = end;
            }
        }
        first_n(&mut self.wheels, wheels.end);
        first_n(&mut self.shafts, wheels.end);
    }

    pub fn prepare(&mut self, records: &mut BodyRecords, problem: &SolverInput, context: &SolveContext) {
        self.make_bundles(problem);
        // SAFETY: slots come from the integrator, which sized the records, and this is the only thread.
        let bodies = &unsafe { records.share() };
        with_lanes!(context.tuning.backend, F => for bundle in &mut self.bundles {
            let lanes = bundle.lanes(&self.vehicles, &self.slots, problem);
            let (wheels, shafts) = (&mut self.wheels[bundle.wheels.clone()], &mut self.shafts[bundle.wheels.clone()]);
            bundle.prepare::<F>(&lanes, (wheels, shafts), bodies, context);
        });
    }

    pub fn run(&mut self, pass: VehiclePass, records: &mut BodyRecords, context: &SolveContext) {
        if self.bundles.is_empty() {
            return;
        }
        // SAFETY: as above.
        let bodies = &unsafe { records.share() };
        with_lanes!(context.tuning.backend, F => for bundle in &mut self.bundles {
            let (wheels, shafts) = (&mut self.wheels[bundle.wheels.clone()], &mut self.shafts[bundle.wheels.clone()]);
            let quantity = if let VehiclePass::Follow = pass { Quantity::Displacement } else { Quantity::Velocity };
            let chassis = bodies.gather::<F>(&bundle.chassis, quantity);
            Drivetrain { bundle, wheels, shafts, chassis, bodies, context }.run(pass);
        });
    }

    pub fn store(
        &mut self,
        records: &mut BodyRecords,
        problem: &SolverInput,
        results: &SolverOutput,
        context: &SolveContext,
    ) {
        // SAFETY: as above.
        let bodies = &unsafe { records.share() };
        with_lanes!(context.tuning.backend, F => for bundle in &self.bundles {
            let rows = (&self.wheels[bundle.wheels.clone()], &self.shafts[bundle.wheels.clone()]);
            bundle.store::<F>(&self.vehicles, rows, bodies, (problem, results), context);
        });
    }
}

/// A mask that is kept from pass to pass, as 1 or 0 in each lane.
#[inline(always)]
fn is_set<F: Lanes>(flags: &F8) -> F::Mask {
    flags.load::<F>().is_gt(F::zero())
}
