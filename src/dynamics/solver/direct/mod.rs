//! Solves an island's joints and contacts all at once, in place of the passes that take them one by one.
//!
//! A pass moves a load one constraint along, and only in proportion to the lighter body's mass, so a light chain under
//! a heavy ball acts like elastic. Here each row is instead a damper far stiffer than the whole island is
//! heavy, and `(M + Jᵀ W J) Δv = Jᵀ (offset - W u)` is solved for the bodies' velocities by sparse Cholesky. That takes
//! rows that repeat each other, and shares the load evenly among them. Contacts, limits, friction and the greatest
//! force of a drive are straight pieces, chosen afresh until they agree with the solution.
//!
//! A link under tension is pulled straight at a rate that no substep may be short enough for. Where that is so, the
//! excess is taken implicitly (Tournier et al., "Stable Constrained Dynamics"): as inertia, so that a swing keeps its
//! energy.

mod body;
mod cone;
mod curve;
mod joint;
mod matrix;
mod plan;
mod row;

pub(super) use cone::FrictionCone;
pub(super) use joint::{DirectJoint, Rope};
pub(super) use matrix::six;
pub(super) use row::{AxisLaws, JacobianRow, Law, Rule, about, along};

use super::context::SolveContext;
use super::records::{BodyRecords, Motion, Quantity};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::simd::{Real, with_lanes};
use crate::dynamics::tolerances::{
    FREE_ROUNDS, LINK_DAMPED_SHARE, MOST_ROUNDS, PUSH_INERTIA, PUSH_MASS, RIGIDITY, SCENERY_PASSES, STICKING_WEIGHT,
};
use body::DirectBody;
use curve::CurvedRow;
use matrix::{Six, SparseMatrix};
use plan::EliminationPlan;

#[derive(Default)]
pub(super) struct DirectSolver {
    plan: EliminationPlan,
    /// What is the same in every round, and the whole.
    base: SparseMatrix,
    has_base: bool,
    matrix: SparseMatrix,
    /// By pivot.
    bodies: Vec<DirectBody>,
    /// By slot.
    motions: Vec<Six>,
    mass: f64,
    /// The weights that make a linear and an angular row as good as rigid.
    pub rigid: [f64; 2],
    pub rows: Vec<JacobianRow>,
    pub cones: Vec<FrictionCone>,
    pub joints: Vec<DirectJoint>,
    curves: Vec<CurvedRow>,
}

footprint!(DirectSolver { plan, base, matrix, bodies, motions, rows, cones, joints, curves });

impl DirectSolver {
    /// Readies it for an island of `bodies`, with a constraint between each of these pairs of slots.
    /// Returns false if that is too wide to be worth solving so.
    pub fn plan(&mut self, bodies: usize, pairs: impl Iterator<Item = [u32; 2]>) -> bool {
        self.bodies.clear();
        self.plan.make(bodies, pairs)
    }

    /// Takes in the bodies as they now lie, and drops all rows.
    pub fn begin(&mut self, records: &BodyRecords, context: &SolveContext) {
        self.bodies.resize(self.plan.pivots.len(), DirectBody { damping: f64::INFINITY, ..DirectBody::default() });
        for (body, pivot) in self.bodies.iter_mut().zip(&self.plan.pivots) {
            *body = DirectBody {
                last_damping: body.damping,
                ..DirectBody::new(records.responses[pivot.slot as usize].inverse_mass())
            };
        }
        self.mass = self.bodies.iter().map(|body| body.typical(0)).sum();
        let inertia = self.bodies.iter().fold(0.0, |most, body| body.typical(1).at_least(most));
        let length = f64::from(context.tuning.length_scale);
        self.rigid = [self.mass, (self.mass * length * length).at_least(inertia)].map(|mass| RIGIDITY * mass);
        self.rows.clear();
        self.cones.clear();
        self.joints.clear();
        self.curves.clear();
        self.has_base = false;
    }

    /// Call once its rows have been added.
    pub fn add_joint(&mut self, mut joint: DirectJoint, has_broken: bool) {
        if has_broken {
            joint.break_off(&mut self.rows, 0.0);
        }
        self.joints.push(joint);
    }

    fn read(&mut self, records: &BodyRecords, quantity: Quantity) {
        self.motions.clear();
        let motions = (0..records.states.len() as u32).map(|slot| records.read(slot, quantity));
        self.motions.extend(motions.map(|motion| six(motion.linear, motion.angular)));
    }

    /// Makes a first choice of laws, from the velocities and impulses that the last substep ended with.
    pub fn guess(&mut self, records: &BodyRecords, quantity: Quantity) {
        self.read(records, quantity);
        for row in &mut self.rows {
            row.ranks = row.slots.map(|slot| self.plan.rank(slot));
            row.speed = row.measure(&self.motions);
            row.choose(0);
        }
        self.choose_friction();
    }

    /// Applies the substep's impulses, and leaves them in the rows.
    pub fn solve(&mut self, records: &mut BodyRecords, context: &SolveContext) {
        self.read(records, Quantity::Velocity);
        self.rows.iter_mut().for_each(|row| row.free_speed = row.measure(&self.motions));
        self.choose_damping(context.h);
        for body in self.bodies.iter_mut().filter(|body| body.last_damping == f64::INFINITY) {
            body.last_damping = body.wanted_damping;
        }
        let mut is_free = true;
        for round in 1..=MOST_ROUNDS {
            self.find_changes(records, true, context);
            is_free = round < FREE_ROUNDS;
            let is_far_out = self.cones.iter().any(|cone| cone.is_far_out(&self.rows, is_free));
            let is_unsettled = self.choose_laws(round, false) | is_far_out;
            self.choose_friction();
            let has_broken = !(is_unsettled && is_free) && self.break_joints(round + 2 < MOST_ROUNDS);
            if !(is_unsettled | has_broken | self.choose_damping(context.h)) {
                break;
            }
        }
        self.apply(records, Quantity::Velocity, 1.0);
        for _ in 0..if is_free { 0 } else { SCENERY_PASSES } {
            self.rows.iter_mut().for_each(|row| row.hold_to_scenery(records));
        }
    }

    /// The same for rows whose laws hold displacements. It leaves the velocities alone.
    pub fn push_out(&mut self, records: &mut BodyRecords, context: &SolveContext) {
        self.guess(records, Quantity::Displacement);
        self.rows.iter_mut().for_each(|row| row.free_speed = row.speed);
        let length_scale = f64::from(context.tuning.length_scale);
        let least = PUSH_INERTIA * self.mass * length_scale * length_scale;
        self.bodies.iter_mut().for_each(|body| body.wanted_damping = least);
        for round in 1..=MOST_ROUNDS {
            self.find_changes(records, false, context);
            // A chain that is drawn shorter is under tension too, and would zigzag if its links turned freely.
            self.choose_damping(1.0);
            self.bodies.iter_mut().for_each(|body| body.wanted_damping = body.wanted_damping.at_least(least));
            let is_short = self.bodies.iter().any(|body| body.wanted_damping > 2.0 * body.damping);
            if !(self.choose_laws(round, true) | is_short) {
                break;
            }
        }
        let travel = self.matrix.values.iter().fold(0.0, |most, &[x, y, z, u, v, w]| {
            Vec3::new(x, y, z).length().at_least(0.5 * length_scale * Vec3::new(u, v, w).length()).at_least(most)
        });
        let reach = f64::from(context.tuning.push_out_speed * context.tuning.dt);
        self.apply(records, Quantity::Displacement, (reach / travel).at_most(1.0));
    }

    /// Returns whether a joint's law has changed, or if it `minds_points` a contact's.
    fn choose_laws(&mut self, round: usize, minds_points: bool) -> bool {
        let mut has_changed = false;
        for row in self.rows.iter_mut().filter(|row| !matches!(row.rule, Rule::Lock | Rule::Given)) {
            has_changed |= row.choose(round) && (minds_points || matches!(row.rule, Rule::Axis(_)));
        }
        has_changed
    }

    fn choose_friction(&mut self) {
        self.cones.iter().for_each(|cone| cone.choose(&mut self.rows, STICKING_WEIGHT * self.mass));
    }

    /// Returns whether some joint had far too little.
    fn choose_damping(&mut self, h: f32) -> bool {
        self.bodies.iter_mut().for_each(|body| (body.straightening, body.turning_inertia) = (0.0, f64::INFINITY));
        let mut is_short = false;
        for joint in &self.joints {
            is_short |= joint.ask_for_damping(&mut self.rows, &mut self.bodies, h.into(), self.rigid[0]);
        }
        for body in &mut self.bodies {
            body.wanted_damping = (body.straightening - body.turning_inertia).at_least(0.0);
            is_short |= body.wanted_damping > 2.0 * body.damping + body.turning_inertia;
        }
        is_short
    }

    /// The weakest goes first while there are rounds to spare, since that may save the others.
    fn break_joints(&mut self, is_one_at_a_time: bool) -> bool {
        let least = self.joints.iter().fold(1.0, |least, joint| joint.share_borne(&self.rows).at_most(least));
        for joint in self.joints.iter_mut().filter(|_| least < 1.0) {
            let share = joint.share_borne(&self.rows);
            if share == least || share < 1.0 && !is_one_at_a_time {
                joint.break_off(&mut self.rows, share);
                self.has_base = false;
            }
        }
        least < 1.0
    }

    /// Solves with the laws as they stand. Unless it `damps`, the bodies' damping acts as inertia.
    fn find_changes(&mut self, records: &BodyRecords, damps: bool, context: &SolveContext) {
        with_lanes!(context.tuning.backend, F => self.find_changes_with::<F>(records, damps));
    }

    /// It takes no lanes itself, but the compiler makes use of the back end's registers.
    #[inline(always)]
    #[expect(clippy::extra_unused_type_parameters)]
    fn find_changes_with<F>(&mut self, records: &BodyRecords, damps: bool) {
        if !core::mem::replace(&mut self.has_base, true) {
            self.base.clear(&self.plan);
            for (body, block) in self.bodies.iter().zip(&mut self.base.diagonal) {
                *block = body.mass_matrix();
            }
            for row in self.rows.iter().filter(|row| matches!(row.rule, Rule::Lock)) {
                row.add_to(&mut self.base, &self.plan);
            }
        }
        self.matrix.copy_from(&self.base);
        for (rank, (body, pivot)) in self.bodies.iter_mut().zip(&self.plan.pivots).enumerate() {
            body.damping = body.wanted_damping;
            // Inertia that is new starts at rest, or it would bring energy with it.
            let damping = (body.damping - body.last_damping).at_least(LINK_DAMPED_SHARE * body.damping).masked(damps);
            let spin = records.read(pivot.slot, Quantity::Velocity).angular;
            for axis in 0..3 {
                self.matrix.diagonal[rank][axis][axis] += (PUSH_MASS * self.mass).masked(!damps);
                self.matrix.diagonal[rank][3 + axis][3 + axis] += body.damping;
                self.matrix.values[rank][3 + axis] -= damping * f64::from(spin[axis]);
            }
        }
        for row in self.rows.iter().filter(|row| !matches!(row.rule, Rule::Lock) && row.law != Law::default()) {
            row.add_to(&mut self.matrix, &self.plan);
        }
        self.matrix.factor(&self.plan);
        self.matrix.solve(&self.plan);
        for row in &mut self.rows {
            row.speed = row.free_speed + row.gain(&self.matrix.values);
            row.impulse = row.law.offset - row.law.weight * row.speed;
        }
    }

    fn apply(&self, records: &mut BodyRecords, quantity: Quantity, scale: f64) {
        for ((body, pivot), change) in self.bodies.iter().zip(&self.plan.pivots).zip(&self.matrix.values) {
            let [x, y, z, u, v, w] = core::array::from_fn(|axis| (change[axis] * body.freedom[axis] * scale) as f32);
            let change = Motion { linear: Vec3::new(x, y, z), angular: Vec3::new(u, v, w) };
            records.write(pivot.slot, quantity, records.read(pivot.slot, quantity) + change);
        }
    }
}
