//! Solves one group from start to end.

use super::attitude::Attitudes;
use super::color::Half;
use super::contact::{ContactPass, ContactSolver, ManifoldSource};
use super::context::{Errors, SolveContext};
use super::direct::DirectSolver;
use super::integrate::Integrator;
use super::joint::{self, JointSolver};
use super::links::LinkSolver;
use super::records::{BodyRecords, Quantity};
use super::tracked::{Tracked, Whirled};
use super::{Occupancy, SolverInput, SolverOutput};
use crate::base::memory::footprint;
use crate::base::parallel::Workers;
use crate::base::simd::Real;
use crate::dynamics::island::{End, Group};
use crate::dynamics::tolerances::{DIRECT_TURN, MOST_STRIKES, MOST_SUSTAINS, OUTSPUN, PUSH_PASSES};

#[derive(Default)]
pub(super) struct Workspace {
    records: BodyRecords,
    integrator: Integrator,
    attitudes: Attitudes,
    contacts: ContactSolver,
    tracked: Tracked,
    whirled: Whirled,
    joints: JointSolver,
    links: LinkSolver,
    direct: DirectSolver,
}

footprint!(Workspace { records, integrator, attitudes, contacts, tracked, whirled, joints, links, direct });

impl Workspace {
    pub fn solve(
        &mut self,
        group: &Group,
        problem: &SolverInput,
        results: &SolverOutput,
        workers: &Workers,
    ) -> Occupancy {
        let (members, effort) = (&problem.groups.members[group.members.clone()], group.effort);
        self.arrange(group, problem, results, workers);
        let is_direct = effort.prefers_direct && self.plan(group, problem);
        let errors = Errors {
            islands: Some(problem.islands),
            members,
            meters: Some(results.meters),
            rejects_above: effort.rejects_above,
            ..Errors::default()
        };
        let mut context = SolveContext::new(&problem.tuning, workers, &errors, effort.multiplier);
        if effort.is_watchful {
            context.longest_unseen = 1;
        }
        if is_direct {
            let bodies = members.iter().map(|&node| &problem.bodies[problem.islands.nodes[node as usize]]);
            context = context.direct(bodies.fold(0.0, |most, body| body.pace().seen_spin().at_least(most)));
        }
        while let Err(finer) = (Solve { space: self, problem, results, context: &context }).run() {
            context = finer;
            self.arrange(group, problem, results, workers);
        }
        let context = &context;
        self.integrator.unload(members, &self.records, results, context);
        let [kept, tracked] = [&self.contacts.coloring, &self.tracked.solver.coloring];
        Occupancy {
            colors: kept.colors().len().max(tracked.colors().len()),
            bundles: kept.bundles().len() + tracked.bundles().len(),
            constraints: kept.bundles().chain(tracked.bundles()).map(<[u32]>::len).sum::<usize>(),
            multiplier: context.substeps.div_ceil(problem.tuning.substeps),
        }
    }

    /// Gives each body a slot, and each constraint a lane.
    fn arrange(&mut self, group: &Group, problem: &SolverInput, results: &SolverOutput, workers: &Workers) {
        let Self { records, integrator, attitudes, contacts, tracked, whirled, joints, links, .. } = self;
        let (groups, bodies) = (problem.groups, group.members.len());
        integrator.begin(&groups.members[group.members.clone()]);
        attitudes.clear();
        whirled.clear();
        records.count_joints(&groups.joints[group.joints.clone()], bodies);
        attitudes.watch_all(records.jointed());
        contacts.arrange(&groups.edges[group.edges.clone()], bodies, workers, |end| integrator.slot_of(end));
        joints.arrange(&groups.joints[group.joints.clone()], bodies, workers, |end| {
            attitudes.watch(integrator.slot_of(end))
        });
        links.arrange(&groups.links[group.links.clone()], problem, attitudes, |end| integrator.slot_of(end));
        tracked.arrange(&groups.tracked[group.tracked.clone()], problem.news, results, |end| {
            attitudes.watch(integrator.slot_of(end))
        });
    }

    /// Returns whether the group can be solved directly.
    fn plan(&mut self, group: &Group, problem: &SolverInput) -> bool {
        let joints = problem.groups.joints[group.joints.clone()].iter().map(|edge| edge.ends);
        let ends = joints.chain(problem.groups.edges[group.edges.clone()].iter().map(|edge| edge.ends));
        let ends = ends.chain(problem.groups.links[group.links.clone()].iter().map(|edge| edge.ends));
        let slots = ends.map(|ends: [End; 2]| ends.map(|end| end.slot().unwrap_or(0)));
        self.direct.plan(group.members.len(), slots.chain(self.tracked.slots()))
    }
}

/// A group while it is being solved.
struct Solve<'a, 's> {
    space: &'a mut Workspace,
    problem: &'a SolverInput<'a>,
    results: &'a SolverOutput<'a>,
    context: &'a SolveContext<'s>,
}

impl<'s> Solve<'_, 's> {
    /// Gives up, with nothing written, if bodies turn too fast for the direct solver's substeps.
    fn run(&mut self) -> Result<(), SolveContext<'s>> {
        self.prepare();
        self.keep_up(self.context.substeps + 1)?;
        for substep in 0..self.context.substeps {
            self.substep(substep);
            self.keep_up(OUTSPUN * self.context.substeps)?;
        }
        self.finish();
        Ok(())
    }

    fn track_whirled(&mut self, elapsed: u32) {
        let Workspace { records, integrator, attitudes, contacts, tracked, whirled, .. } = self.space;
        let suspects = integrator.strayed().filter(|&slot| contacts.coloring.has(slot));
        if !whirled.find(suspects, records, self.problem, self.context) {
            return;
        }
        if elapsed == self.context.substeps {
            whirled.report(self.context);
        } else {
            whirled.hand_over((contacts, tracked), (records, attitudes), (self.problem, self.results), self.context);
        }
    }

    /// Fails if the direct solver needs so many substeps.
    fn keep_up(&self, too_many: u32) -> Result<(), SolveContext<'s>> {
        let Workspace { records, joints, tracked, .. } = &self.space;
        let straying = DIRECT_TURN * tracked.stray.sqrt() / self.context.h;
        let finer =
            self.context.is_direct.then(|| self.context.direct(joints.greatest_turning(records).at_least(straying)));
        finer.filter(|finer| finer.substeps >= too_many).map_or(Ok(()), Err)
    }

    fn contacts(&mut self, pass: ContactPass) -> bool {
        let Workspace { records, contacts, tracked, .. } = self.space;
        tracked.run(pass, records, self.context)
            | contacts.run(pass, records, ManifoldSource::Kept(&self.results.contacts), self.context)
    }

    /// The scenery has the last word, whether its contacts are tracked or not. Links measure no error, so they
    /// come after the contacts that press on them, where it then shows.
    fn contacts_and_links(&mut self, is_relaxing: bool) {
        let pass = if is_relaxing { ContactPass::Relax } else { ContactPass::Spring };
        self.space.links.mechanisms.solve(&mut self.space.records, is_relaxing, self.context);
        self.contacts(pass(Half::BetweenBodies));
        self.space.links.solve(&mut self.space.records, is_relaxing, self.context);
        self.contacts(pass(Half::WithScenery));
    }

    fn joints(&mut self, pass: joint::JointPass) -> bool {
        let Workspace { records, attitudes, joints, .. } = self.space;
        joints.run(pass, (records, attitudes), (self.problem.bodies, self.results), self.context)
    }

    fn prepare(&mut self) {
        let Workspace { records, integrator, attitudes, contacts, links, .. } = self.space;
        integrator.load(self.problem, records, self.context);
        attitudes.update(integrator, records, self.context, true);
        contacts.prepare(records, ManifoldSource::Kept(&self.results.contacts), self.context, !self.context.is_direct);
        links.prepare(records, self.problem, self.context);
        self.joints(joint::JointPass::Prepare);
        self.track(0);
    }

    fn substep(&mut self, substep: u32) {
        let has_bounced = self.bounce();
        if self.context.is_direct {
            self.solve_directly(has_bounced);
        } else {
            self.solve_springs(substep == 0);
        }
        self.space.contacts.begin_substep();
        self.space.tracked.solver.begin_substep();
        self.space.integrator.advance(&mut self.space.records, self.context);
        self.track_whirled(substep + 1);
        let Workspace { records, integrator, attitudes, links, .. } = self.space;
        attitudes.update(integrator, records, self.context, false);
        links.follow((records, attitudes), self.problem, self.context);
        if self.context.is_direct {
            self.joints(joint::JointPass::Follow);
            self.contacts(ContactPass::Follow);
            self.track(substep + 1);
        } else {
            self.track(substep + 1);
            self.joints(joint::JointPass::Relax);
            self.contacts_and_links(true);
        }
        self.space.links.tally(&mut self.space.records, self.context);
    }

    fn track(&mut self, elapsed: u32) {
        let Workspace { records, attitudes, tracked, .. } = self.space;
        tracked.refresh((records, attitudes), self.problem, self.context, elapsed);
    }

    /// Returns whether anything bounced; see `contact::bounce`.
    fn bounce(&mut self) -> bool {
        if !self.contacts(ContactPass::Foresee) {
            return false;
        }
        if self.space.attitudes.watches_any() {
            self.contacts(ContactPass::Reweigh);
        }
        self.space.integrator.toggle_warm_start(&mut self.space.records, self.context);
        for _ in 0..MOST_STRIKES {
            if !self.contacts(ContactPass::Strike) {
                break;
            }
        }
        self.contacts(ContactPass::Review);
        for _ in 0..if self.context.is_direct { 0 } else { MOST_SUSTAINS } {
            self.joints(joint::JointPass::Hold);
            if !self.contacts(ContactPass::Sustain) {
                break;
            }
        }
        self.space.integrator.toggle_warm_start(&mut self.space.records, self.context);
        true
    }

    fn solve_springs(&mut self, is_first: bool) {
        self.space.integrator.accelerate(&mut self.space.records, self.context, true);
        self.space.links.warm_start(&mut self.space.records, is_first, self.context);
        for _ in 0..self.context.tuning.iterations {
            self.joints(joint::JointPass::Spring);
            self.contacts_and_links(false);
        }
    }

    fn solve_directly(&mut self, has_bounced: bool) {
        let (Workspace { records, integrator, contacts, tracked, joints, links, direct, .. }, context) =
            (&mut *self.space, self.context);
        direct.begin(records, context);
        contacts.add_direct_rows(direct, has_bounced, context);
        tracked.solver.add_direct_rows(direct, has_bounced, context);
        links.add_direct_rows(direct, records, context);
        joints.add_direct_rows(direct, context);
        links.mechanisms.add_direct_rows(direct, records, context);
        direct.guess(records, Quantity::Velocity);
        direct.follow_curves();
        integrator.accelerate(records, context, false);
        direct.solve(records, context);
        let direct_rows = &mut &direct.rows[..];
        contacts.take_impulses(direct_rows, context);
        tracked.solver.take_impulses(direct_rows, context);
        links.take_impulses(direct_rows, direct);
        joints.take_impulses(direct);
    }

    fn finish(&mut self) {
        self.contacts(ContactPass::Assess);
        self.space.tracked.assess(self.context);
        self.joints(joint::JointPass::Assess);
        self.space.links.mechanisms.assess(self.context);
        let is_displaced = self.space.links.store(&mut self.space.records, self.problem, self.results, self.context);
        if is_displaced | self.contacts(ContactPass::Store) | self.joints(joint::JointPass::Store) {
            self.push_out();
            self.contacts(ContactPass::StoreSeparations);
        }
        self.space.tracked.hand_back(&self.space.attitudes, self.results, self.context);
    }

    fn push_out(&mut self) {
        if self.context.is_direct {
            let Workspace { records, contacts, tracked, joints, links, direct, .. } = self.space;
            direct.begin(records, self.context);
            contacts.add_push_rows(direct, records, self.context);
            tracked.solver.add_push_rows(direct, records, self.context);
            joints.add_push_rows(direct);
            links.mechanisms.add_push_rows(direct, records);
            return direct.push_out(records, self.context);
        }
        for _ in 0..PUSH_PASSES {
            self.contacts(ContactPass::PushOut);
            self.joints(joint::JointPass::PushOut);
        }
    }
}
