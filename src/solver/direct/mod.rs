//! Solves an island's joints and contacts all at once, in place of the passes that take them one by one.
//!
//! A pass moves a load one constraint along, and only in proportion to the lighter body's mass, so a light chain under a
//! heavy ball acts like elastic. Here each row, or *line*, is instead a damper far stiffer than the whole island is heavy,
//! and `(M + Jᵀ W J) Δv = Jᵀ (offset - W u)` is solved for the bodies' velocities by sparse Cholesky. That takes rows that
//! repeat each other, and shares the load evenly among them. Contacts, limits, friction and the greatest force of a drive
//! are straight pieces, chosen afresh until they agree with the solution.
//!
//! A link under tension is pulled straight at a rate that no substep may be short enough for. Where that is so, the
//! excess is taken implicitly (Tournier et al., "Stable Constrained Dynamics"): as inertia, so that a swing keeps its energy.

mod body;
mod cone;
mod curve;
mod line;
mod link;
mod matrix;
mod plan;

pub(super) use cone::Cone;
pub(super) use line::{Axis, Law, Line, Rule, about, along};
pub(super) use link::{Link, Rope};
pub(super) use matrix::six;

use super::records::{BodyRecords, Field, Motion};
use super::workspace::Stage;
use crate::math::Vec3;
use crate::simd::{Real, with_lanes};
use body::Body;
use curve::Curve;
use matrix::{Matrix, Six};
use plan::Plan;

/// A rigid line weighs this many times its island, which leaves it a few microns of give in a step under the whole weight.
const RIGIDITY: f64 = 150.0;
/// Friction goes on from its last impulse, and weighs only this many times the island, so that it settles in few rounds.
const STICKING: f64 = 2.0;
/// Choices may go round in a circle. After this many rounds lines are only let go, so that none is left pulling.
const FREE_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 12;
/// That may leave a point sinking, so the scenery then has the last word, as it has in the passes.
const SCENERY_PASSES: usize = 4;
/// The share of that inertia which acts as damping, so that a link does not flutter for long.
const DAMPED: f64 = 0.03;
/// The inertia added to each body while pushing out, for each unit of its island's mass and the length scale squared.
/// A light body is not to be whirled about to spare a heavy one a small move.
const PUSH_DAMPING: f64 = 0.01;
/// The same for its mass.
const PUSH_MASS: f64 = 0.03;

#[derive(Default)]
pub(super) struct Direct {
    plan: Plan,
    /// What is the same in every round, and the whole.
    base: Matrix,
    has_base: bool,
    matrix: Matrix,
    /// By pivot.
    bodies: Vec<Body>,
    /// By slot.
    motions: Vec<Six>,
    mass: f64,
    /// The weights that make a linear and an angular line as good as rigid.
    pub rigid: [f64; 2],
    pub lines: Vec<Line>,
    pub cones: Vec<Cone>,
    pub links: Vec<Link>,
    curves: Vec<Curve>,
}

impl Direct {
    /// Readies it for an island of `bodies`, with a constraint between each of these pairs of slots.
    /// Returns false if that is too wide to be worth solving so.
    pub fn plan(&mut self, bodies: usize, pairs: impl Iterator<Item = [u32; 2]>) -> bool {
        self.bodies.clear();
        self.plan.make(bodies, pairs)
    }

    /// Takes in the bodies as they now lie, and drops all lines.
    pub fn begin(&mut self, records: &BodyRecords, stage: &Stage) {
        self.bodies.resize(self.plan.pivots.len(), Body { damping: f64::INFINITY, ..Body::default() });
        for (body, pivot) in self.bodies.iter_mut().zip(&self.plan.pivots) {
            *body = Body { last_damping: body.damping, ..Body::new(records.responses[pivot.slot as usize].mobility()) };
        }
        self.mass = self.bodies.iter().map(|body| body.typical(0)).sum();
        let inertia = self.bodies.iter().fold(0.0, |most, body| body.typical(1).at_least(most));
        let length = f64::from(stage.tuning.length_scale);
        self.rigid = [self.mass, (self.mass * length * length).at_least(inertia)].map(|mass| RIGIDITY * mass);
        self.lines.clear();
        self.cones.clear();
        self.links.clear();
        self.curves.clear();
        self.has_base = false;
    }

    /// Call once its lines have been added.
    pub fn add_link(&mut self, mut link: Link, has_broken: bool) {
        if has_broken {
            link.give_way(&mut self.lines, 0.0);
        }
        self.links.push(link);
    }

    fn read(&mut self, records: &BodyRecords, field: Field) {
        self.motions.clear();
        let motions = (0..records.states.len() as u32).map(|slot| records.read(slot, field));
        self.motions.extend(motions.map(|motion| six(motion.linear, motion.angular)));
    }

    /// Makes a first choice of laws, from the velocities and impulses that the last substep ended with.
    pub fn guess(&mut self, records: &BodyRecords, field: Field) {
        self.read(records, field);
        for line in &mut self.lines {
            line.ranks = line.slots.map(|slot| self.plan.rank(slot));
            line.speed = line.measure(&self.motions);
            line.choose(true);
        }
        self.choose_friction();
    }

    /// Applies the substep's impulses, and leaves them in the lines.
    pub fn solve(&mut self, records: &mut BodyRecords, stage: &Stage) {
        self.read(records, Field::Velocity);
        self.lines.iter_mut().for_each(|line| line.free_speed = line.measure(&self.motions));
        self.choose_damping(stage.h);
        for body in self.bodies.iter_mut().filter(|body| body.last_damping == f64::INFINITY) {
            body.last_damping = body.wanted_damping;
        }
        let mut is_free = true;
        for round in 1..=MOST_ROUNDS {
            self.find_changes(records, true, stage);
            is_free = round < FREE_ROUNDS;
            let is_far_out = self.cones.iter().any(|cone| cone.is_far_out(&self.lines, is_free));
            let is_unsettled = self.choose_laws(is_free, false) | is_far_out;
            self.choose_friction();
            let has_broken = !(is_unsettled && is_free) && self.break_links(round + 2 < MOST_ROUNDS);
            if !(is_unsettled | has_broken | self.choose_damping(stage.h)) {
                break;
            }
        }
        self.apply(records, Field::Velocity, 1.0);
        for _ in 0..if is_free { 0 } else { SCENERY_PASSES } {
            self.lines.iter_mut().for_each(|line| line.hold_to_scenery(records));
        }
    }

    /// The same for lines whose laws hold displacements. It leaves the velocities alone.
    pub fn push_out(&mut self, records: &mut BodyRecords, stage: &Stage) {
        self.guess(records, Field::Displacement);
        self.lines.iter_mut().for_each(|line| line.free_speed = line.speed);
        let length_scale = f64::from(stage.tuning.length_scale);
        let least = PUSH_DAMPING * self.mass * length_scale * length_scale;
        self.bodies.iter_mut().for_each(|body| body.wanted_damping = least);
        for round in 1..=MOST_ROUNDS {
            self.find_changes(records, false, stage);
            // A chain that is drawn shorter is under tension too, and would zigzag if its links turned freely.
            self.choose_damping(1.0);
            self.bodies.iter_mut().for_each(|body| body.wanted_damping = body.wanted_damping.at_least(least));
            let is_short = self.bodies.iter().any(|body| body.wanted_damping > 2.0 * body.damping);
            if !(self.choose_laws(round < FREE_ROUNDS, true) | is_short) {
                break;
            }
        }
        let travel = self.matrix.values.iter().fold(0.0, |most, &[x, y, z, u, v, w]| {
            Vec3::new(x, y, z).length().at_least(0.5 * length_scale * Vec3::new(u, v, w).length()).at_least(most)
        });
        let reach = f64::from(stage.tuning.push_out_speed * stage.tuning.dt);
        self.apply(records, Field::Displacement, (reach / travel).at_most(1.0));
    }

    /// Returns whether a joint's law has changed, or if it `minds_points` a contact's.
    fn choose_laws(&mut self, may_engage: bool, minds_points: bool) -> bool {
        let mut has_changed = false;
        for line in self.lines.iter_mut().filter(|line| !matches!(line.rule, Rule::Lock | Rule::Given)) {
            has_changed |= line.choose(may_engage) && (minds_points || matches!(line.rule, Rule::Axis(_)));
        }
        has_changed
    }

    fn choose_friction(&mut self) {
        self.cones.iter().for_each(|cone| cone.choose(&mut self.lines, STICKING * self.mass));
    }

    /// Returns whether some link had far too little.
    fn choose_damping(&mut self, h: f32) -> bool {
        self.bodies.iter_mut().for_each(|body| (body.straightening, body.turning_inertia) = (0.0, f64::INFINITY));
        let mut is_short = false;
        for link in &self.links {
            is_short |= link.ask_for_damping(&mut self.lines, &mut self.bodies, h.into(), self.rigid[0]);
        }
        for body in &mut self.bodies {
            body.wanted_damping = (body.straightening - body.turning_inertia).at_least(0.0);
            is_short |= body.wanted_damping > 2.0 * body.damping + body.turning_inertia;
        }
        is_short
    }

    /// The weakest goes first while there are rounds to spare, since that may save the others.
    fn break_links(&mut self, is_one_at_a_time: bool) -> bool {
        let least = self.links.iter().fold(1.0, |least, link| link.share_borne(&self.lines).at_most(least));
        for link in self.links.iter_mut().filter(|_| least < 1.0) {
            let share = link.share_borne(&self.lines);
            if share == least || share < 1.0 && !is_one_at_a_time {
                link.give_way(&mut self.lines, share);
                self.has_base = false;
            }
        }
        least < 1.0
    }

    /// Solves with the laws as they stand. Unless it `damps`, the bodies' damping acts as inertia.
    fn find_changes(&mut self, records: &BodyRecords, damps: bool, stage: &Stage) {
        with_lanes!(stage.tuning.backend, F => self.find_changes_with::<F>(records, damps));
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
            for line in self.lines.iter().filter(|line| matches!(line.rule, Rule::Lock)) {
                line.add_to(&mut self.base, &self.plan);
            }
        }
        self.matrix.copy_from(&self.base);
        for (rank, (body, pivot)) in self.bodies.iter_mut().zip(&self.plan.pivots).enumerate() {
            body.damping = body.wanted_damping;
            // Inertia that is new starts at rest, or it would bring energy with it.
            let damping = (body.damping - body.last_damping).at_least(DAMPED * body.damping).masked(damps);
            let spin = records.read(pivot.slot, Field::Velocity).angular;
            for axis in 0..3 {
                self.matrix.diagonal[rank][axis][axis] += (PUSH_MASS * self.mass).masked(!damps);
                self.matrix.diagonal[rank][3 + axis][3 + axis] += body.damping;
                self.matrix.values[rank][3 + axis] -= damping * f64::from(spin[axis]);
            }
        }
        for line in self.lines.iter().filter(|line| !matches!(line.rule, Rule::Lock) && line.law != Law::default()) {
            line.add_to(&mut self.matrix, &self.plan);
        }
        self.matrix.factor(&self.plan);
        self.matrix.solve(&self.plan);
        for line in &mut self.lines {
            line.speed = line.free_speed + line.gain(&self.matrix.values);
            line.impulse = line.law.offset - line.law.weight * line.speed;
        }
    }

    fn apply(&self, records: &mut BodyRecords, field: Field, scale: f64) {
        for ((body, pivot), change) in self.bodies.iter().zip(&self.plan.pivots).zip(&self.matrix.values) {
            let [x, y, z, u, v, w] = core::array::from_fn(|axis| (change[axis] * body.freedom[axis] * scale) as f32);
            let change = Motion { linear: Vec3::new(x, y, z), angular: Vec3::new(u, v, w) };
            records.write(pivot.slot, field, records.read(pivot.slot, field) + change);
        }
    }

    pub fn bytes(&self) -> usize {
        2 * self.matrix.bytes() + self.lines.capacity() * size_of::<Line>() + self.bodies.capacity() * size_of::<Body>()
    }
}
