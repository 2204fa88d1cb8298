//! Hands contacts to the direct solver, and takes their impulses back.

use super::ContactSolver;
use super::bundle::{ABSENT, Bundle, Row};
use super::push::wanted_push;
use crate::math::Vec3;
use crate::simd::Real;
use crate::solver::direct::{Cone, Direct, Law, Line, Rule, about, along, six};
use crate::solver::records::{BodyRecords, Field};
use crate::solver::workspace::Stage;

/// In slops: a gap that counts as none. The points of a face then agree, and share its load.
const TOUCHING: f32 = 0.05;

/// One lane of a bundle.
#[derive(Clone, Copy)]
struct Lane<'a> {
    bundle: &'a Bundle,
    rows: &'a [Row],
    lane: usize,
}

/// The rows of a bundle that one lane has points in.
fn rows_of(bundle: &Bundle, rows: &[Row], lane: usize) -> core::ops::Range<usize> {
    let all = bundle.rows.start as usize..bundle.rows.end as usize;
    all.start..all.start + rows[all].iter().take_while(|row| row.start.0[lane] < 0.5 * ABSENT).count()
}

impl ContactSolver {
    fn lanes(&self) -> impl Iterator<Item = Lane<'_>> {
        self.bundles[..self.coloring.bundles().len()].iter().flat_map(|bundle| {
            (0..bundle.lanes.into()).map(|lane| Lane {
                bundle,
                rows: &self.rows[rows_of(bundle, &self.rows, lane)],
                lane,
            })
        })
    }

    /// With `has_bounced`, the points that were struck in this substep are to keep parting.
    pub fn add_lines(&self, direct: &mut Direct, has_bounced: bool, stage: &Stage) {
        for patch in self.lanes() {
            let (first, Lane { bundle, lane, .. }) = (direct.lines.len(), patch);
            for (index, row) in patch.rows.iter().enumerate() {
                let rebound = if has_bounced { bundle.bounce.rebounds[index].0[lane] } else { 0.0 };
                let least = -(row.gap.0[lane] - TOUCHING * stage.tuning.slop).at_least(0.0) / stage.h;
                let target = bundle.target_speed.0[lane] + if rebound > 0.0 { rebound } else { least };
                direct.lines.push(patch.point(row, target, row.impulse.0[lane], direct.rigid[0]));
            }
            patch.add_friction(direct, first, self.time(stage) + stage.h, stage);
        }
    }

    /// `lines` begins with those that [`ContactSolver::add_lines`] added.
    pub fn take_impulses(&mut self, lines: &mut &[Line], stage: &Stage) {
        let mut take =
            |count: usize| lines.split_off(..count).unwrap_or_default().iter().map(|line| line.impulse as f32);
        for bundle in &mut self.bundles[..self.coloring.bundles().len()] {
            for lane in 0..bundle.lanes.into() {
                let own = rows_of(bundle, &self.rows, lane);
                let lever = Lane { bundle, rows: &self.rows[own.clone()], lane }.lever();
                for (row, impulse) in self.rows[own.clone()].iter_mut().zip(take(own.len())) {
                    row.impulse.0[lane] = impulse.at_least(0.0);
                }
                for (axis, impulse) in take(3).enumerate() {
                    bundle.friction.impulse[axis].0[lane] = impulse * if axis == 2 { lever } else { 1.0 };
                }
                for (axis, impulse) in take(if bundle.rolls_in(lane) { 3 } else { 0 }).enumerate() {
                    bundle.rolling[axis].0[lane] = impulse * stage.tuning.length_scale;
                }
            }
        }
    }

    /// Adds lines that hold displacements: those that take the points out of overlap, and let none into it.
    pub fn add_push_lines(&self, direct: &mut Direct, records: &BodyRecords, stage: &Stage) {
        for patch in self.lanes().filter(|it| it.bundle.max_impulse.0[it.lane] >= f32::MAX / stage.substeps as f32) {
            let (Lane { bundle, lane, .. }, normal) = (patch, patch.bundle.normal.lane(patch.lane));
            let [a, b] = patch.slots().map(|slot| records.read(slot, Field::Displacement));
            for row in patch.rows {
                let turning = row.arms[1].lane(lane).dot(b.angular) - row.arms[0].lane(lane).dot(a.angular);
                let moved = normal.dot(b.linear - a.linear) + turning;
                let overlap = row.hidden.0[lane] - row.start.0[lane] - moved;
                let push = wanted_push(overlap, 0.0, stage.tuning.slop_within(bundle.thickness.0[lane]), stage);
                direct.lines.push(patch.point(row, moved + push, 0.0, direct.rigid[0]));
            }
        }
    }
}

impl Bundle {
    fn rolls_in(&self, lane: usize) -> bool {
        self.rolls && self.rolling_arm.0[lane] > 0.0
    }
}

impl Lane<'_> {
    fn slots(&self) -> [u32; 2] {
        self.bundle.slots.map(|slots| slots[self.lane])
    }

    fn point(&self, row: &Row, target: f32, impulse: f32, rigid: f64) -> Line {
        let (normal, lane) = (self.bundle.normal.lane(self.lane), self.lane);
        let jacobian = [six(-normal, -row.arms[0].lane(lane)), six(normal, row.arms[1].lane(lane))];
        let (held, mass) = (Law::holding(target.into(), rigid), row.response.0[lane].recip_or_zero().into());
        let rule = Rule::Point { held, mass, most: self.bundle.max_impulse.0[lane].into() };
        Line::new(self.slots(), jacobian, impulse, if impulse > 0.0 { held } else { Law::default() }, rule)
    }

    /// The mean distance of the load from the centre.
    fn lever(&self) -> f32 {
        let sum = |of: fn(&Row, usize) -> f32| self.rows.iter().map(|row| of(row, self.lane)).sum::<f32>();
        sum(|row, lane| row.impulse.0[lane] * row.lever.0[lane]) * sum(|row, lane| row.impulse.0[lane]).recip_or_zero()
    }

    /// Twist and rolling are scaled by a length, so that their lines weigh as the others do.
    fn add_friction(&self, direct: &mut Direct, first_load: usize, time: f32, stage: &Stage) {
        let (Self { bundle, lane, .. }, loads) = (*self, first_load..direct.lines.len());
        let (friction, length) = (&bundle.friction, stage.tuning.length_scale);
        let mut add = |jacobians: [_; 3], coefficient: f32, targets: [f32; 3], last: Vec3, response: Option<f32>| {
            let (first, loads, targets) = (direct.lines.len(), loads.clone(), targets.map(f64::from));
            direct.cones.push(Cone {
                first,
                loads,
                coefficient: coefficient.into(),
                targets,
                last: last.to_f64().to_array(),
                response: response.map(f64::from),
            });
            direct.lines.extend(jacobians.map(|row| Line::new(self.slots(), row, 0.0, Law::default(), Rule::Given)));
        };
        let anchors = friction.anchors.each_ref().map(|anchor| anchor.lane(lane));
        let [s, t] = friction.tangents.each_ref().map(|tangent| along(tangent.lane(lane), anchors));
        let target = |axis: usize| friction.target[axis].0[lane] + friction.drift[axis].0[lane] * time;
        let response = friction.response.xx.0[lane].at_most(friction.response.yy.0[lane]);
        let last = friction.impulse.lane(lane).scaled(Vec3::new(1.0, 1.0, self.lever().recip_or_zero()));
        let twist = about(bundle.normal.lane(lane) * self.lever());
        add([s, t, twist], friction.coefficient.0[lane], [target(0), target(1), 0.0], last, Some(response));
        if bundle.rolls_in(lane) {
            let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| about(axis * length));
            add(axes, bundle.rolling_arm.0[lane] / length, [0.0; 3], bundle.rolling.lane(lane) / length, None);
        }
    }
}
