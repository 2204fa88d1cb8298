//! Moves whole assemblies back into place.

use super::Direct;
use super::body::add;
use super::line::{Law, Source};
use crate::math::Vec3;
use crate::simd::Real;
use crate::solver::joint::{Bundle, Row};
use crate::solver::records::{BodyRecords, Field};
use crate::solver::workspace::Stage;

/// The inertia added to each body while pushing out, for each unit of its assembly's mass and the length scale squared.
const PUSH_DAMPING: f64 = 0.01;

impl Direct {
    /// Moves the bodies toward the bundles' goals, leaving their velocities alone.
    pub fn push_out(&mut self, bundles: &[Bundle], rows: &[Row], records: &mut BodyRecords, stage: &Stage) {
        self.changes.fill([0.0; 6]);
        for line in &mut self.lines {
            let (bundle, lane) = (&bundles[line.bundle], line.lane);
            let [low, high] = match line.source {
                Source::Pin(axis) => [bundle.goal[axis].0[lane]; 2],
                Source::Lock(at) | Source::Other(at) => rows[at].goals.map(|goal| goal.0[lane]),
                Source::Sway => [f32::MIN, f32::MAX],
            };
            let moved = line.measure(bundle, records, Field::Displacement);
            let error = moved.within(low.into(), high.into()) - moved;
            line.law = Law::holding(error, line.rigid.masked(error != 0.0 || low == high));
            line.push(&mut self.changes, line.law.offset);
        }
        // A light body is not to be whirled about to spare a heavy one a small move.
        let length_scale = f64::from(stage.tuning.length_scale);
        for body in &mut self.bodies {
            body.wanted_damping = PUSH_DAMPING * body.total_mass * length_scale * length_scale;
        }
        self.is_factored = false;
        self.factor();
        self.matrix.solve(&self.plan, &mut self.changes);
        // Near a straight line, a short pull along it asks for a long move across it.
        let length = |[x, y, z]: [f64; 3]| Vec3::new(x, y, z).length();
        let rim = 0.5 * length_scale;
        for (body, &[x, y, z, u, v, w]) in self.bodies.iter_mut().zip(&self.changes) {
            body.travel = length([x, y, z]).at_least(rim * length([u, v, w]));
        }
        self.share(|body| &mut body.travel, f64::at_least);
        let reach = f64::from(stage.tuning.push_out_speed * stage.tuning.dt);
        for ((body, pivot), change) in self.bodies.iter().zip(&self.plan.pivots).zip(&self.changes) {
            let scale = (reach / body.travel).at_most(1.0);
            add(
                records,
                pivot.slot,
                Field::Displacement,
                &core::array::from_fn(|axis| change[axis] * body.freedom[axis] * scale),
            );
        }
    }
}
