//! Solves a group's supports.

use super::SolverOutput;
use super::context::SolveContext;
use super::direct::{DirectSolver, FrictionCone, JacobianRow, Law, Rule, along};
use super::point::{PointPair, PointRow};
use super::records::{BodyRecords, Quantity};
use crate::base::math::Vec3;
use crate::base::memory::footprint;
use crate::base::simd::Real;
use crate::dynamics::tolerances::FRICTION_REGULARIZATION;
use crate::state::link::{Support, SupportLoad};

#[derive(Default)]
struct SupportRows {
    index: u32,
    support: Support,
    pair: PointPair,
    /// Along the normal and the two tangents.
    rows: [PointRow; 3],
    /// The slip along one tangent that an impulse along the other gives.
    coupling: f32,
    gap: f32,
    is_slipping: bool,
    load: SupportLoad,
}

#[derive(Default)]
pub(super) struct SupportSolver {
    supports: Vec<SupportRows>,
    /// How long its bodies have moved for.
    time: f32,
}

footprint!(SupportSolver { supports });

impl SupportSolver {
    pub fn clear(&mut self) {
        self.supports.clear();
    }

    pub fn add(&mut self, index: u32, support: Support, slots: [u32; 2]) {
        self.supports.push(SupportRows {
            index,
            support,
            pair: PointPair { slots, arms: support.arms },
            ..SupportRows::default()
        });
    }

    pub fn prepare(&mut self, records: &BodyRecords, h: f32) {
        self.time = 0.0;
        self.supports.iter_mut().for_each(|support| support.prepare(records, h));
    }

    pub fn warm_start(&self, records: &mut BodyRecords) {
        for SupportRows { pair, rows, .. } in &self.supports {
            pair.with_velocities(records, |velocities| rows[0].apply(velocities, rows[0].impulse));
        }
    }

    /// A support is rigid, so the pass before the move and the one after it are the same.
    pub fn solve(&mut self, records: &mut BodyRecords, h: f32) {
        self.supports.iter_mut().for_each(|support| support.solve(records, h));
    }

    /// Brings the gaps to where the bodies are after a substep.
    pub fn follow(&mut self, records: &BodyRecords, h: f32) {
        self.time += h;
        for SupportRows { support, pair, rows, gap, .. } in &mut self.supports {
            let moved = rows[0].speed(&pair.read(records, Quantity::Displacement));
            *gap = support.gap + moved - support.velocity.dot(support.normal) * self.time;
        }
    }

    /// Counts a substep's impulses.
    pub fn tally(&mut self) {
        for SupportRows { rows, is_slipping, load, .. } in &mut self.supports {
            rows.iter().for_each(|row| load.impulse += row.direction * row.impulse);
            load.has_held &= rows[0].impulse > 0.0 && !*is_slipping;
        }
    }

    pub fn store(&self, results: &SolverOutput) {
        for support in &self.supports {
            // SAFETY: a support is in one group.
            unsafe { *results.supports.item(support.index as usize) = support.load };
        }
    }

    pub fn add_direct_rows(&self, direct: &mut DirectSolver, context: &SolveContext) {
        self.supports.iter().for_each(|support| support.add_direct_rows(direct, context.h));
    }

    /// `direct_rows` begins with those that [`SupportSolver::add_direct_rows`] added.
    pub fn take_impulses(&mut self, direct_rows: &mut &[JacobianRow]) {
        /// The share of its bound from which friction, which the direct solver finds only roughly, is slipping.
        const SLIPPING: f32 = 0.95;
        for SupportRows { support, rows, is_slipping, .. } in &mut self.supports {
            let solved = direct_rows.split_off(..4).unwrap_or_default();
            rows.iter_mut().zip(solved).for_each(|(row, solved)| row.impulse = solved.impulse as f32);
            rows[0].impulse = rows[0].impulse.at_least(0.0);
            let friction = Vec3::new(0.0, rows[1].impulse, rows[2].impulse).length();
            *is_slipping = friction >= SLIPPING * support.friction * rows[0].impulse;
        }
    }
}

impl SupportRows {
    fn prepare(&mut self, records: &BodyRecords, h: f32) {
        let ([s, t], support) = (self.support.normal.tangents(), &self.support);
        self.rows = self.pair.rows(records, [support.normal, s, t]);
        self.rows[0].impulse = support.first_force * h;
        self.coupling = self.rows[1].coupling(&self.rows[2]);
        (self.gap, self.load) = (support.gap, SupportLoad { impulse: Vec3::ZERO, has_held: true });
    }

    /// The speed along each row that it holds to.
    fn targets(&self, h: f32) -> [f32; 3] {
        let [normal, s, t] = self.rows.each_ref().map(|row| row.direction.dot(self.support.velocity));
        [normal - self.gap.at_least(0.0) / h, s, t]
    }

    fn solve(&mut self, records: &mut BodyRecords, h: f32) {
        let (targets, [normal, s, t]) = (self.targets(h), &mut self.rows);
        self.pair.with_velocities(records, |velocities| {
            let lack = (targets[0] - normal.speed(velocities)) * normal.response.recip_or_zero();
            normal.set_impulse(velocities, (normal.impulse + lack).within(0.0, self.support.max_force * h));
            let (limit, old) = (self.support.friction * normal.impulse, Vec3::new(s.impulse, t.impulse, 0.0));
            self.is_slipping = true;
            if limit == 0.0 && old == Vec3::ZERO {
                return;
            }
            let slip = Vec3::new(s.speed(velocities) - targets[1], t.speed(velocities) - targets[2], 0.0);
            let floor = FRICTION_REGULARIZATION * (s.response + t.response);
            let (a, b, c) = (s.response + floor, self.coupling, t.response + floor);
            let answer = Vec3::new(c * slip.x - b * slip.y, a * slip.y - b * slip.x, 0.0);
            let stuck = old - answer * (a * c - b * b).recip_or_zero();
            self.is_slipping = stuck.length_squared() > limit * limit;
            // With one mass for both tangents, a bounded impulse comes to oppose the slip.
            let slid = || (old - slip * (a.at_least(c) + b.abs()).recip_or_zero()).capped(limit);
            let new = if self.is_slipping { slid() } else { stuck };
            s.set_impulse(velocities, new.x);
            t.set_impulse(velocities, new.y);
        });
    }

    fn add_direct_rows(&self, direct: &mut DirectSolver, h: f32) {
        let ([normal, s, t], targets, first) = (&self.rows, self.targets(h).map(f64::from), direct.rows.len());
        let row = |direction: Vec3, impulse: f32, law: Law, rule: Rule| {
            JacobianRow::new(self.pair.slots, along(direction, self.pair.arms), impulse, law, rule)
        };
        let (held, mass) = (Law::holding(targets[0], direct.rigid[0]), normal.response.recip_or_zero().into());
        let rule = Rule::Point { held, mass, most: (self.support.max_force * h).into() };
        let law = if normal.impulse > 0.0 { held } else { Law::default() };
        direct.rows.push(row(normal.direction, normal.impulse, law, rule));
        let tangents = [s.direction, t.direction, Vec3::ZERO];
        direct.rows.extend(tangents.map(|tangent| row(tangent, 0.0, Law::default(), Rule::Given)));
        direct.cones.push(FrictionCone {
            first: first + 1,
            loads: first..first + 1,
            coefficient: self.support.friction.into(),
            targets: [targets[1], targets[2], 0.0],
            last: [s.impulse.into(), t.impulse.into(), 0.0],
            response: Some(s.response.at_most(t.response).into()),
        });
    }
}
