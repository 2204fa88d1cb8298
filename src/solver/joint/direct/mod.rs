//! Solves burdened assemblies of joints all at once, in place of the passes that take them one by one.
//!
//! A pass moves a load one joint along, and only in proportion to the lighter body's mass, so a light chain under a
//! heavy ball acts like elastic. Here each row is instead a spring far stiffer than the whole assembly is heavy, and
//! `(M + Jᵀ W J) Δv = Jᵀ (offset - W u)` is solved for the bodies' velocities by sparse Cholesky. That takes any
//! number of joints to the world, and rows that repeat each other. Limits, friction and the greatest force of a drive
//! are straight pieces, chosen afresh until they agree with the solution.
//!
//! A link under tension is pulled straight at a rate that no substep may be short enough for. Where that is so, the
//! excess is taken implicitly, as damping (Tournier et al., "Stable Constrained Dynamics").

mod body;
mod line;
mod matrix;
mod plan;
mod push;

use super::{Bundle, Row};
use crate::island::JointEdge;
use crate::joint::Coordinate;
use crate::math::Vec3;
use crate::simd::Real;
use crate::solver::records::{BodyRecords, Field};
use crate::solver::workspace::Stage;
use body::{Body, add, read};
use line::{Law, Line, Source, closing_speed};
use matrix::{Matrix, Six, add_scaled, dot};
use plan::Plan;

/// A rigid row weighs this many times its assembly, which leaves it a few microns of stretch under the whole weight.
const RIGIDITY: f64 = 150.0;
/// Choices may go round in a circle. After this many rounds stops are only let go, so that none is left pulling.
const FREE_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 12;

#[derive(Default)]
pub(super) struct Direct {
    plan: Plan,
    matrix: Matrix,
    is_factored: bool,
    /// By pivot.
    bodies: Vec<Body>,
    changes: Vec<Six>,
    lines: Vec<Line>,
}

impl Direct {
    /// Sorts a group's joints into those that the passes take, and those that this does.
    pub fn split(&mut self, edges: &[JointEdge], bodies: usize, parts: &mut [Vec<JointEdge>; 2]) {
        self.plan.make(edges, bodies);
        parts.iter_mut().for_each(Vec::clear);
        edges.iter().for_each(|edge| parts[usize::from(self.plan.includes(edge))].push(*edge));
    }

    /// Makes the lines, once the bundles are prepared.
    pub fn prepare(&mut self, bundles: &[Bundle], rows: &[Row], stage: &Stage) {
        self.bodies.clear();
        self.bodies.resize(self.plan.pivots.len(), Body::default());
        let lanes =
            || bundles.iter().enumerate().flat_map(|(index, it)| (0..it.lanes.into()).map(move |lane| (index, lane)));
        for (index, lane) in lanes() {
            for side in 0..2 {
                if let Some(rank) = self.plan.rank(bundles[index].slots[side][lane]) {
                    self.bodies[rank].found_at = (index, lane, side);
                }
            }
        }
        for body in &mut self.bodies {
            body.weigh(bundles);
            body.total_mass = body.typical(0);
        }
        self.share(|body| &mut body.total_mass, |a, b| a + b);
        self.lines.clear();
        lanes().for_each(|(index, lane)| self.add_lines(&bundles[index], index, lane, rows, stage));
        self.follow(bundles, rows);
    }

    /// Combines a field over each assembly. A pivot passes its own to a later one, and the last hands the result back.
    fn share(&mut self, field: impl Fn(&mut Body) -> &mut f64, combine: impl Fn(f64, f64) -> f64) {
        let heirs =
            self.plan.pivots.iter().enumerate().filter_map(|(rank, it)| Some((rank, *it.neighbors.first()? as usize)));
        for (rank, heir) in heirs.clone() {
            *field(&mut self.bodies[heir]) = combine(*field(&mut self.bodies[heir]), *field(&mut self.bodies[rank]));
        }
        for (rank, heir) in heirs.rev() {
            *field(&mut self.bodies[rank]) = *field(&mut self.bodies[heir]);
        }
    }

    fn add_lines(&mut self, bundle: &Bundle, index: usize, lane: usize, rows: &[Row], stage: &Stage) {
        let ranks = [0, 1].map(|side| self.plan.rank(bundle.slots[side][lane]));
        let body = &self.bodies[ranks[0].or(ranks[1]).unwrap_or(0)];
        let (rigid, length) = (RIGIDITY * body.total_mass, f64::from(stage.tuning.length_scale));
        let rigid_turn = (rigid * length * length).at_least(RIGIDITY * body.typical(1));
        let mut add = |source, rigid, impulse: f32| {
            self.lines.push(Line { impulse: impulse.into(), ..Line::new(index, lane, source, ranks, rigid) });
        };
        for axis in (0..3).filter(|_| bundle.pinned.0[lane] > 0.0) {
            add(Source::Pin(axis), rigid, bundle.pin_impulse[axis].0[lane]);
        }
        for (place, at) in
            bundle.rows.clone().map(|at| at as usize).enumerate().filter(|it| rows[it.1].presence.0[lane] > 0.0)
        {
            let (row, source) =
                (&rows[at], if place < bundle.pattern.locks() { Source::Lock(at) } else { Source::Other(at) });
            add(source, if row.coordinate.is_angular() { rigid_turn } else { rigid }, row.impulse.0[lane]);
            for _ in (0..2).filter(|_| row.coordinate == Coordinate::Distance) {
                add(Source::Sway, rigid, 0.0);
            }
        }
    }

    /// Takes in the bundles' new geometry.
    pub fn follow(&mut self, bundles: &[Bundle], rows: &[Row]) {
        self.bodies.iter_mut().for_each(|body| body.weigh(bundles));
        let mut across = [Vec3::ZERO; 2];
        for line in &mut self.lines {
            let arms = bundles[line.bundle].arms.each_ref().map(|arm| arm.lane(line.lane));
            match line.source {
                Source::Pin(axis) => line.aim([Vec3::X, Vec3::Y, Vec3::Z][axis], arms),
                Source::Lock(at) | Source::Other(at) => {
                    line.aim_row(&rows[at], arms);
                    across = rows[at].direction.lane(line.lane).tangents();
                }
                Source::Sway => {
                    line.aim(across[0], [Vec3::ZERO; 2]);
                    across.reverse();
                }
            }
        }
        self.is_factored = false;
    }

    /// Does the work of a spring or a relaxing pass, and leaves the impulses in the bundles.
    pub fn solve(
        &mut self,
        bundles: &mut [Bundle],
        rows: &mut [Row],
        records: &mut BodyRecords,
        is_relaxing: bool,
        stage: &Stage,
    ) {
        for line in &mut self.lines {
            let bundle = &bundles[line.bundle];
            line.speed = line.measure(bundle, records, Field::Velocity);
            line.old_impulse = line.impulse;
            match line.source {
                Source::Pin(axis) => line.law = line.pin(axis, bundle, is_relaxing, stage),
                Source::Lock(at) => {
                    let (row, top_speed) = (&rows[at], closing_speed(stage) * rows[at].per_length(stage));
                    line.law = line.lock(line.above(row, 0), is_relaxing, top_speed, stage);
                }
                Source::Other(at) if !is_relaxing => line.set_springs(&rows[at], stage.h),
                _ => {}
            }
        }
        for round in 0..MOST_ROUNDS {
            let has_changed = self.choose_laws(rows, is_relaxing, round < FREE_ROUNDS, stage);
            if !(has_changed | self.choose_damping(bundles, rows, stage.h)) && round > 0 {
                break;
            }
            self.factor();
            self.find_changes(records, is_relaxing);
        }
        self.apply(bundles, rows, records);
    }

    /// Returns whether any has changed.
    fn choose_laws(&mut self, rows: &[Row], is_relaxing: bool, is_free: bool, stage: &Stage) -> bool {
        let mut has_changed = false;
        for line in &mut self.lines {
            if let Source::Other(at) = line.source {
                if !is_free && line.stop.is_none() {
                    continue;
                }
                let (law, stop) = line.choose(&rows[at], is_relaxing, stage);
                has_changed |= law != line.law;
                self.is_factored &= law.weight == line.law.weight;
                (line.law, line.stop) = (law, stop);
            }
        }
        has_changed
    }

    /// An impulse P at the end of an arm r straightens a body with h² k = h P r, and one along a rope of length l
    /// straightens it with h P / l at each end. Whatever of that is more than the body's own mass becomes damping.
    /// Returns whether there was far too little.
    fn choose_damping(&mut self, bundles: &[Bundle], rows: &[Row], h: f32) -> bool {
        self.bodies.iter_mut().for_each(|body| body.wanted_damping = -body.typical(1));
        let (h, mut is_short, mut pull, mut square) = (f64::from(h), false, (0.0, 0.0), 0.0);
        for line in &mut self.lines {
            let force = match line.source {
                Source::Pin(axis) => {
                    square = square.masked(axis > 0) + line.impulse * line.impulse;
                    if axis < 2 { continue } else { square.sqrt() }
                }
                Source::Lock(at) | Source::Other(at) if !rows[at].coordinate.is_angular() => {
                    let (length, mass) =
                        (f64::from(rows[at].value.0[line.lane]), f64::from(rows[at].mass.0[line.lane]));
                    pull =
                        ((2.0 * h * line.impulse.abs() * length.recip_or_zero() - mass).within(0.0, line.rigid), mass);
                    line.impulse.abs()
                }
                Source::Sway if !self.is_factored || pull.0 > 2.0 * line.law.weight + pull.1 => {
                    is_short = true;
                    line.law = Law::holding(0.0, pull.0);
                    continue;
                }
                _ => continue,
            };
            for (rank, arm) in line.ranks.into_iter().zip(&bundles[line.bundle].first_arms) {
                if let Some(rank) = rank {
                    self.bodies[rank].wanted_damping += h * force * f64::from(arm.lane(line.lane).length());
                }
            }
        }
        is_short |= self.bodies.iter().any(|body| body.wanted_damping > 2.0 * body.damping + body.typical(1));
        self.is_factored &= !is_short;
        is_short
    }

    fn factor(&mut self) {
        if core::mem::replace(&mut self.is_factored, true) {
            return;
        }
        self.matrix.clear(&self.plan);
        for (body, block) in self.bodies.iter_mut().zip(&mut self.matrix.diagonal) {
            (body.damping, *block) = (body.wanted_damping.at_least(0.0), body.mass_matrix());
            (3..6).for_each(|axis| block[axis][axis] += body.damping);
        }
        for line in self.lines.iter().filter(|line| line.law.weight > 0.0) {
            self.matrix.add_row(&self.plan, line.ranks, &line.jacobian, line.law.weight);
        }
        self.matrix.factor(&self.plan);
    }

    /// A spring pass replaces all that the joints have given. A relaxing one adds to it.
    fn find_changes(&mut self, records: &BodyRecords, is_relaxing: bool) {
        self.changes.clear();
        self.changes.extend(self.bodies.iter().zip(&self.plan.pivots).map(|(body, pivot)| {
            let mut impulse =
                if is_relaxing { [0.0; 6] } else { body.mass_matrix().map(|row| -dot(&row, &body.given)) };
            let velocity = read(records, pivot.slot, Field::Velocity);
            (3..6).for_each(|axis| impulse[axis] -= body.damping * velocity[axis]);
            impulse
        }));
        for line in &self.lines {
            let impulse = line.law.offset - line.law.weight * line.speed - line.old_impulse.masked(is_relaxing);
            line.push(&mut self.changes, impulse);
        }
        self.matrix.solve(&self.plan, &mut self.changes);
        for line in &mut self.lines {
            line.new_speed = line.speed + line.gain(&self.changes);
            line.impulse = line.law.offset - line.law.weight * line.new_speed;
        }
    }

    fn apply(&mut self, bundles: &mut [Bundle], rows: &mut [Row], records: &mut BodyRecords) {
        for ((body, pivot), change) in self.bodies.iter_mut().zip(&self.plan.pivots).zip(&self.changes) {
            let change: Six = core::array::from_fn(|axis| change[axis] * body.freedom[axis]);
            add(records, pivot.slot, Field::Velocity, &change);
            add_scaled(&mut body.given, &change, 1.0);
        }
        for line in &mut self.lines {
            match line.source {
                Source::Pin(axis) => bundles[line.bundle].pin_impulse[axis].0[line.lane] = line.impulse as f32,
                Source::Lock(at) | Source::Other(at) => rows[at].impulse.0[line.lane] = line.impulse as f32,
                Source::Sway => line.impulse = 0.0,
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.matrix.bytes() + self.lines.capacity() * size_of::<Line>() + self.bodies.capacity() * size_of::<Body>()
    }
}
