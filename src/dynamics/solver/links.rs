//! The passes of the constraints that take no lanes and no colours: supports, vehicles and mechanisms.

use super::attitude::Attitudes;
use super::context::SolveContext;
use super::direct::{DirectSolver, JacobianRow};
use super::mechanism::MechanismSolver;
use super::records::BodyRecords;
use super::support::SupportSolver;
use super::vehicle::{VehiclePass, VehicleSolver};
use super::{SolverInput, SolverOutput};
use crate::base::memory::footprint;
use crate::dynamics::island::{End, GroupLink};
use crate::state::link::LinkOwner;

#[derive(Default)]
pub(super) struct LinkSolver {
    supports: SupportSolver,
    vehicles: VehicleSolver,
    pub mechanisms: MechanismSolver,
}

footprint!(LinkSolver { supports, vehicles, mechanisms });

impl LinkSolver {
    pub fn arrange(
        &mut self,
        edges: &[GroupLink],
        problem: &SolverInput,
        attitudes: &mut Attitudes,
        mut slot_of: impl FnMut(End) -> u32,
    ) {
        self.supports.clear();
        self.vehicles.clear();
        self.mechanisms.clear();
        for edge in edges {
            let slots = edge.ends.map(&mut slot_of);
            match problem.links.edges[edge.link as usize].owner {
                LinkOwner::Support(index) => self.supports.add(index, problem.links.supports[index as usize], slots),
                LinkOwner::Vehicle(step) => self.vehicles.add_wheel(step, slots),
                LinkOwner::Mechanism { step, end } => {
                    self.mechanisms.add_body(step, attitudes.watch(slots[usize::from(end)]))
                }
            }
        }
    }

    pub fn prepare(&mut self, records: &mut BodyRecords, problem: &SolverInput, context: &SolveContext) {
        self.supports.prepare(records, context.h);
        self.vehicles.prepare(records, problem, context);
        self.mechanisms.prepare(records, problem, context);
    }

    /// After the first substep the integrator does this for most.
    pub fn warm_start(&mut self, records: &mut BodyRecords, is_first: bool, context: &SolveContext) {
        if is_first {
            self.supports.warm_start(records);
            self.vehicles.run(VehiclePass::WarmStart, records, context);
        }
        self.mechanisms.warm_start(records);
    }

    /// The pass before the move, or the one after it, for all but the mechanisms, which go with the joints.
    pub fn solve(&mut self, records: &mut BodyRecords, is_relaxing: bool, context: &SolveContext) {
        self.vehicles.run(if is_relaxing { VehiclePass::Relax } else { VehiclePass::Spring }, records, context);
        self.supports.solve(records, context.h);
    }

    /// Brings every row to where the bodies are after a substep.
    pub fn follow(
        &mut self,
        (records, attitudes): (&mut BodyRecords, &Attitudes),
        problem: &SolverInput,
        context: &SolveContext,
    ) {
        self.supports.follow(records, context.h);
        self.vehicles.run(VehiclePass::Follow, records, context);
        self.mechanisms.follow((records, attitudes), problem, context.h);
    }

    pub fn tally(&mut self, records: &mut BodyRecords, context: &SolveContext) {
        self.supports.tally();
        self.vehicles.run(VehiclePass::Tally, records, context);
        self.mechanisms.tally();
    }

    /// Those of the mechanisms are added apart, after the joints'.
    pub fn add_direct_rows(&mut self, direct: &mut DirectSolver, records: &mut BodyRecords, context: &SolveContext) {
        self.supports.add_direct_rows(direct, context);
        self.vehicles.add_direct_rows(direct, records, context);
    }

    pub fn take_impulses(&mut self, direct_rows: &mut &[JacobianRow], direct: &DirectSolver) {
        self.supports.take_impulses(direct_rows);
        self.vehicles.take_impulses(direct_rows);
        self.mechanisms.take_impulses(direct);
    }

    /// Returns whether anything needs pushing into place.
    pub fn store(
        &mut self,
        records: &mut BodyRecords,
        problem: &SolverInput,
        results: &SolverOutput,
        context: &SolveContext,
    ) -> bool {
        self.supports.store(results);
        self.vehicles.store(records, problem, results, context);
        self.mechanisms.store(results, context)
    }
}
