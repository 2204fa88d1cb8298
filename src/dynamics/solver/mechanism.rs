//! Solves a group's mechanisms, one at a time. The rows act as a joint's do; see `solver::joint`.
//!
//! Their Jacobians change with every substep, so their impulses are kept out of the integrator's warm start.

use super::attitude::Attitudes;
use super::context::SolveContext;
use super::direct::{AxisLaws, DirectJoint, DirectSolver, JacobianRow, Law, Rule, six};
use super::joint::{joint_softness, spring_laws};
use super::records::{BodyRecords, Motion, Quantity};
use super::{SolverInput, SolverOutput};
use crate::base::math::{Pose, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::Real;
use crate::dynamics::tolerances::{
    JOINT_REGULARIZATION, KEPT_IMPULSE_SHARE, NOTICED_DISPLACEMENT, STRETCH_SHARE, TOOTH_GIVE,
};
use crate::state::joint::share_borne;
use crate::state::mechanism::{MAX_ROWS, Measured, MechanismBody, MechanismMotion, MechanismRow};

type ByRow = [f32; MAX_ROWS];

#[derive(Default)]
struct MechanismRows {
    /// Within the step's mechanisms.
    step: u32,
    slots: [u32; 4],
    members: [MechanismBody; 4],
    measured: Measured,
    /// What each row's speed gains from a unit impulse along each other.
    responses: [ByRow; MAX_ROWS],
    /// The inverse of that among the locks.
    lock_masses: [ByRow; MAX_ROWS],
    progress: [f64; 2],
    impulses: ByRow,
    curvatures: ByRow,
    /// On the second body over the substeps so far, and the most that it can give: linear, and angular.
    totals: [Vec3; 2],
    budgets: [f32; 2],
    has_broken: bool,
    /// Its place among the direct solver's joints.
    direct_joint: usize,
}

#[derive(Default)]
pub(super) struct MechanismSolver {
    mechanisms: Vec<MechanismRows>,
    /// How many slots the last has been given.
    filled: usize,
}

footprint!(MechanismSolver { mechanisms });

impl MechanismSolver {
    pub fn clear(&mut self) {
        self.mechanisms.clear();
    }

    /// A mechanism's four bodies come together and in order.
    pub fn add_body(&mut self, step: u32, slot: u32) {
        if self.mechanisms.last().is_none_or(|last| last.step != step) {
            self.mechanisms.push(MechanismRows { step, ..MechanismRows::default() });
            self.filled = 0;
        }
        self.mechanisms.last_mut().into_iter().for_each(|last| last.slots[self.filled] = slot);
        self.filled += 1;
    }

    pub fn prepare(&mut self, records: &BodyRecords, problem: &SolverInput, context: &SolveContext) {
        for rows in &mut self.mechanisms {
            let step = &problem.links.mechanisms[rows.step as usize];
            let mechanism = &problem.mechanisms[step.mechanism];
            let MechanismMotion { progress, forces, curvatures, .. } = mechanism.motion;
            (rows.members, rows.progress) = (step.members(problem.bodies), progress);
            [rows.impulses, rows.curvatures] = [forces, curvatures].map(|all| all.map(|it| it * context.h));
            rows.budgets = [mechanism.def.break_force, mechanism.def.break_torque].map(|most| most * context.tuning.dt);
            rows.measure(rows.members, records, problem);
        }
    }

    /// Gives the last substep's impulses, along the rows as they now lie.
    pub fn warm_start(&self, records: &mut BodyRecords) {
        self.mechanisms.iter().for_each(|rows| rows.apply(records, &rows.impulses));
    }

    pub fn solve(&mut self, records: &mut BodyRecords, is_relaxing: bool, context: &SolveContext) {
        self.mechanisms
            .iter_mut()
            .filter(|rows| !rows.has_broken)
            .for_each(|rows| rows.solve(records, is_relaxing, context));
    }

    /// Measures again after a substep's move.
    pub fn follow(&mut self, (records, attitudes): (&BodyRecords, &Attitudes), problem: &SolverInput, h: f32) {
        for rows in &mut self.mechanisms {
            let members = core::array::from_fn(|body| {
                let (MechanismBody { pose, center }, moved) = (rows.members[body], attitudes.of(rows.slots[body]));
                let (center_now, arm) =
                    (center.offset(moved.shift), moved.turn.to_unit_f64().rotate(pose.position - center));
                MechanismBody { pose: Pose::new(center_now + arm, moved.turn * pose.rotation), center: center_now }
            });
            let (step, velocities) =
                (&problem.links.mechanisms[rows.step as usize], rows.read(records, Quantity::Velocity));
            let before = rows.speeds(&velocities);
            step.foresee(&problem.mechanisms[step.mechanism].def, &members, &velocities, &mut rows.progress, h);
            rows.measure(members, records, problem);
            let after = rows.speeds(&velocities);
            rows.curvatures = core::array::from_fn(|row| 0.5 * (after[row] - before[row]));
        }
    }

    /// Counts a substep's impulses.
    pub fn tally(&mut self) {
        for rows in &mut self.mechanisms {
            let load = rows.load(&rows.impulses);
            rows.totals = [rows.totals[0] + load[0], rows.totals[1] + load[1]];
            rows.impulses = rows.impulses.map(|impulse| impulse.masked(!rows.has_broken));
        }
    }

    /// Tells each island how far its mechanisms have given under their loads; see `solver::error`.
    pub fn assess(&self, context: &SolveContext) {
        let compliance = joint_softness(context).compliance;
        for rows in &self.mechanisms {
            for (index, row) in rows.measured.rows.iter().enumerate() {
                let sag: f32 =
                    rows.responses[index].iter().zip(rows.impulses).map(|(response, impulse)| response * impulse).sum();
                // The direct solver leaves no gap, and tells what the passes would.
                let error = if context.is_direct { (sag * compliance).abs() } else { outside(row).abs() };
                let tolerance = rows.tolerance(index, context);
                context.errors.report_lasting([rows.slots[0], rows.slots[1]], error / tolerance, context);
            }
        }
    }

    /// Returns whether any needs pushing into place, which only the direct solver leaves.
    pub fn store(&self, results: &SolverOutput, context: &SolveContext) -> bool {
        for rows in &self.mechanisms {
            let [forces, curvatures] =
                [rows.impulses, rows.curvatures].map(|all| all.map(|it| it * context.tuning.trust / context.h));
            let [force, torque] = rows.totals.map(|total| total / context.tuning.dt);
            let motion = MechanismMotion {
                progress: rows.progress,
                forces,
                curvatures,
                force,
                torque,
                has_broken: rows.has_broken,
            };
            // SAFETY: a mechanism is in one group.
            unsafe { *results.mechanisms.item(rows.step as usize) = motion };
        }
        let is_out = |rows: &MechanismRows| {
            let mut gaps = rows.measured.rows.iter().map(outside).enumerate();
            gaps.any(|(index, gap)| gap.abs() > NOTICED_DISPLACEMENT * rows.tolerance(index, context))
        };
        context.is_direct && self.mechanisms.iter().any(is_out)
    }

    /// Call it after the joints have added theirs. The direct solver's rows have two bodies, so the carriers are taken
    /// to go on as they are, and are given the last substep's reaction.
    pub fn add_direct_rows(&mut self, direct: &mut DirectSolver, records: &BodyRecords, context: &SolveContext) {
        for rows in &mut self.mechanisms {
            let (first, [_, _, third, fourth]) = (direct.rows.len(), rows.read(records, Quantity::Velocity));
            for (index, row) in rows.measured.rows.iter().enumerate() {
                let (carried, impulse) =
                    (row.speed(&[Default::default(), Default::default(), third, fourth]), rows.impulses[index]);
                let (mass, rigid) = (rows.mass_of(index).0, direct.rigid[usize::from(row.is_angular)]);
                let gaps = gaps(row).map(|gap| gap.at_least(0.0) / context.h);
                let laws =
                    laws(row, [-gaps[0], gaps[1]], (mass, impulse, rigid), context.h, false).shifted(carried.into());
                let direct_row = match index < rows.measured.locks {
                    true => rows.direct_row(
                        row,
                        0,
                        impulse,
                        Law::holding((-carried).into(), rigid).plus(KEPT_IMPULSE_SHARE * f64::from(impulse)),
                        Rule::Lock,
                    ),
                    false => rows.direct_row(row, 0, impulse, laws.stops[0], Rule::Axis(laws)),
                };
                match index < rows.measured.locks || impulse != 0.0 {
                    true => direct.add_curved(direct_row, rows.curvatures[index], mass, -carried),
                    false => direct.rows.push(direct_row),
                }
            }
            let (totals, budgets) = (rows.totals.map(Vec3::to_f64), rows.budgets.map(f64::from));
            rows.direct_joint = direct.joints.len();
            direct.add_joint(DirectJoint::without_arms(first..direct.rows.len(), totals, budgets), rows.has_broken);
            for (row, &impulse) in rows.measured.rows.iter().zip(&rows.impulses).filter(|_| rows.slots[2..] != [0; 2]) {
                direct.rows.push(rows.direct_row(row, 2, impulse, Law::constant(impulse.into()), Rule::Given));
            }
        }
    }

    pub fn take_impulses(&mut self, direct: &DirectSolver) {
        for rows in &mut self.mechanisms {
            let joint = &direct.joints[rows.direct_joint];
            rows.impulses
                .iter_mut()
                .zip(&direct.rows[joint.rows.clone()])
                .for_each(|(impulse, row)| *impulse = row.impulse as f32);
            rows.has_broken = joint.has_broken;
        }
    }

    /// Adds rows that hold displacements: those that take each row back within its stops.
    pub fn add_push_rows(&self, direct: &mut DirectSolver, records: &BodyRecords) {
        for rows in self.mechanisms.iter().filter(|rows| !rows.has_broken) {
            let [first, second, ..] = rows.read(records, Quantity::Displacement);
            for (index, row) in rows.measured.rows.iter().enumerate() {
                let (moved, [below, above]) =
                    (row.speed(&[first, second, Default::default(), Default::default()]), gaps(row));
                let stops = [moved - below, moved + above]
                    .map(|goal| Law::holding(goal.into(), direct.rigid[usize::from(row.is_angular)]));
                let axis = AxisLaws { mass: rows.mass_of(index).0.into(), stops, ..AxisLaws::default() };
                let rule = if index < rows.measured.locks { Rule::Lock } else { Rule::Axis(axis) };
                direct.rows.push(rows.direct_row(row, 0, 0.0, stops[0], rule));
            }
        }
    }
}

/// How far a row is from its lower and its upper stop. Past one, that is negative.
fn gaps(row: &MechanismRow) -> [f32; 2] {
    [(row.value - f64::from(row.def.stops[0])) as f32, (f64::from(row.def.stops[1]) - row.value) as f32]
}

fn outside(row: &MechanismRow) -> f32 {
    let [below, above] = gaps(row);
    below.at_most(0.0) - above.at_most(0.0)
}

/// For a row that is not a lock, whose speed must stay between `bounds`.
fn laws(
    row: &MechanismRow,
    bounds: [f32; 2],
    (mass, impulse, rigid): (f32, f32, f64),
    h: f32,
    is_relaxing: bool,
) -> AxisLaws {
    let (def, unit) = (&row.def, if row.def.per_mass > 0.0 { mass } else { 1.0 });
    let spring = [def.stiffness * h * h * unit, def.damping * h * unit, def.speed].map(f64::from);
    let mut springs = spring_laws(spring, row.value, def.rest.map(f64::from), [mass.into(), f64::INFINITY, rigid], h);
    // After the move, the spring's stretch has been counted.
    springs.iter_mut().for_each(|law| {
        law.weight -= (spring[0] * law.weight / (spring[0] + spring[1])).masked(is_relaxing && spring[0] > 0.0)
    });
    AxisLaws {
        mass: mass.into(),
        springs,
        most: (def.max_force * h).into(),
        friction: (def.friction * h).into(),
        stuck: Law { weight: rigid, offset: impulse.into() },
        stops: bounds.map(|speed| Law::holding(speed.into(), rigid)),
        stop: None,
    }
}

impl MechanismRows {
    fn read(&self, records: &BodyRecords, quantity: Quantity) -> [[Vec3; 2]; 4] {
        self.slots.map(|slot| records.read(slot, quantity)).map(|motion| [motion.linear, motion.angular])
    }

    /// How far a row may give.
    fn tolerance(&self, index: usize, context: &SolveContext) -> f32 {
        match (self.measured.rows[index].is_angular, self.measured.position.is_angular) {
            (false, _) => context.tuning.slop,
            (true, false) => STRETCH_SHARE,
            (true, true) => TOOTH_GIVE,
        }
    }

    fn speeds(&self, velocities: &[[Vec3; 2]; 4]) -> ByRow {
        core::array::from_fn(|row| self.measured.rows.get(row).map_or(0.0, |row| row.speed(velocities)))
    }

    fn measure(&mut self, members: [MechanismBody; 4], records: &BodyRecords, problem: &SolverInput) {
        let step = &problem.links.mechanisms[self.step as usize];
        let mechanism = &problem.mechanisms[step.mechanism];
        self.measured =
            step.measure((&mechanism.def, mechanism.origin), &members, &mut self.progress, problem.tuning.length_scale);
        // A body that has two parts to play takes both in the first.
        for body in 1..self.slots.len() {
            let Some(first) = self.slots[..body].iter().position(|&slot| slot == self.slots[body]) else { continue };
            for MechanismRow { jacobian, .. } in self.measured.rows.iter_mut().filter(|_| self.slots[body] != 0) {
                let [linear, angular] = core::mem::take(&mut jacobian[body]);
                jacobian[first] = [jacobian[first][0] + linear, jacobian[first][1] + angular];
            }
        }
        for index in 0..self.measured.rows.len() {
            self.responses[index] = self.speeds(&self.gains(records, &self.measured.rows[index].jacobian));
        }
        self.invert_locks();
    }

    fn gains(&self, records: &BodyRecords, wrenches: &[[Vec3; 2]; 4]) -> [[Vec3; 2]; 4] {
        core::array::from_fn(|body| {
            let inverse_mass = records.responses[self.slots[body] as usize].inverse_mass();
            [inverse_mass.linear * wrenches[body][0], inverse_mass.angular * wrenches[body][1]]
        })
    }

    /// Gauss and Jordan's elimination, in place. A lock that others repeat, or that moves nothing, gets no mass.
    fn invert_locks(&mut self) {
        let (count, mut matrix) = (self.measured.locks, self.responses.map(|row| row.map(f64::from)));
        for pivot in 0..count {
            let floor = f64::from(JOINT_REGULARIZATION * self.responses[pivot][pivot]);
            let scale = (1.0 / matrix[pivot][pivot]).masked(matrix[pivot][pivot] > floor);
            matrix[pivot][pivot] = 1.0;
            matrix[pivot] = matrix[pivot].map(|entry| entry * scale);
            for row in (0..count).filter(|&row| row != pivot) {
                let factor = core::mem::take(&mut matrix[row][pivot]);
                (0..count).for_each(|column| matrix[row][column] -= factor * matrix[pivot][column]);
            }
        }
        self.lock_masses = matrix.map(|row| row.map(|entry| entry as f32));
    }

    /// The locks' impulses that give them these speeds.
    fn lock_impulses(&self, speeds: &ByRow) -> ByRow {
        let locks = self.measured.locks;
        core::array::from_fn(|row| {
            (0..locks).map(|column| self.lock_masses[row][column] * speeds[column]).sum::<f32>().masked(row < locks)
        })
    }

    /// A row's mass while the locks hold, and what they take back for each unit of its impulse.
    fn mass_of(&self, index: usize) -> (f32, ByRow) {
        let own = &self.responses[index];
        if index < self.measured.locks {
            return (own[index].recip_or_zero(), [0.0; MAX_ROWS]);
        }
        let answer = self.lock_impulses(own);
        let response = own[index] - answer.iter().zip(own).map(|(impulse, response)| impulse * response).sum::<f32>();
        ((response.at_least(0.0) + JOINT_REGULARIZATION * own[index]).recip_or_zero(), answer)
    }

    fn solve(&mut self, records: &mut BodyRecords, is_relaxing: bool, context: &SolveContext) {
        let (softness, speeds) = (joint_softness(context), self.speeds(&self.read(records, Quantity::Velocity)));
        let (rows, locks, reach) = (&self.measured.rows, self.measured.locks, context.tuning.push_out_speed);
        let closing = |row: &MechanismRow, gap: f32| {
            let reach = if row.is_angular { 2.0 * reach / context.tuning.length_scale } else { reach };
            (gap * softness.rate).within(-reach, reach).masked(!is_relaxing)
        };
        let share = if is_relaxing { 1.0 } else { softness.share };
        let lacks = core::array::from_fn(|index| match rows.get(index) {
            Some(_) if is_relaxing => self.curvatures[index] - speeds[index],
            Some(row) => -(speeds[index] + closing(row, outside(row))) * share - self.curvatures[index] * (2.0 - share),
            None => 0.0,
        });
        let mut changes = self.lock_impulses(&lacks);
        (0..locks).for_each(|index| changes[index] -= (1.0 - share) * self.impulses[index]);
        for (index, row) in rows.iter().enumerate().skip(locks) {
            let speed = speeds[index]
                + self.responses[index].iter().zip(changes).map(|(response, change)| response * change).sum::<f32>();
            let ((mass, answer), curving) =
                (self.mass_of(index), if is_relaxing { self.curvatures[index] } else { -self.curvatures[index] });
            let [below, above] = gaps(row).map(|gap| if gap > 0.0 { gap / context.h } else { closing(row, gap) });
            let rigid = f64::from(mass / JOINT_REGULARIZATION);
            let mut laws = laws(
                row,
                [curving - below, curving + above],
                (mass, self.impulses[index], rigid),
                context.h,
                is_relaxing,
            );
            changes[index] = (laws.settle(self.impulses[index].into(), speed.into()) as f32 - self.impulses[index])
                .masked(mass > 0.0);
            (0..locks).for_each(|lock| changes[lock] -= answer[lock] * changes[index]);
        }

        let wanted: ByRow = core::array::from_fn(|index| self.impulses[index] + changes[index]);
        let load = self.load(&wanted);
        let borne = share_borne(self.totals[0], load[0], self.budgets[0]).at_most(share_borne(
            self.totals[1],
            load[1],
            self.budgets[1],
        ));
        self.has_broken = is_relaxing && borne < 1.0;
        self.apply(records, &core::array::from_fn(|index| wanted[index] * borne - self.impulses[index]));
        self.impulses = wanted.map(|impulse| impulse * borne);
    }

    /// On the second body: linear, and angular.
    fn load(&self, impulses: &ByRow) -> [Vec3; 2] {
        let add = |[force, torque]: [Vec3; 2], (row, &impulse): (&MechanismRow, &f32)| {
            [force + row.jacobian[1][0] * impulse, torque + row.couple * impulse]
        };
        self.measured.rows.iter().zip(impulses).fold([Vec3::ZERO; 2], add)
    }

    fn apply(&self, records: &mut BodyRecords, impulses: &ByRow) {
        let mut wrenches = [[Vec3::ZERO; 2]; 4];
        for (row, &impulse) in self.measured.rows.iter().zip(impulses) {
            for (sum, part) in wrenches.as_flattened_mut().iter_mut().zip(row.jacobian.as_flattened()) {
                *sum += *part * impulse;
            }
        }
        for (slot, [linear, angular]) in
            self.slots.into_iter().zip(self.gains(records, &wrenches)).filter(|it| it.0 != 0)
        {
            records.add_once(slot, Motion { linear, angular });
        }
    }

    /// For two of its bodies, from the `first` on.
    fn direct_row(&self, row: &MechanismRow, first: usize, impulse: f32, law: Law, rule: Rule) -> JacobianRow {
        let jacobian = [first, first + 1].map(|body| six(row.jacobian[body][0], row.jacobian[body][1]));
        JacobianRow::new([self.slots[first], self.slots[first + 1]], jacobian, impulse, law, rule)
    }
}
