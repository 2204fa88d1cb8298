//! Hands contacts to the direct solver, and takes their impulses back.

use super::ContactSolver;
use super::bundle::{ABSENT, ContactBundle, ContactRow};
use super::push::wanted_push;
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::direct::{DirectSolver, FrictionCone, JacobianRow, Law, Rule, about, along, six};
use crate::dynamics::solver::records::{BodyRecords, Quantity};
use crate::dynamics::tolerances::TOUCHING_GAP;

/// One lane of a bundle.
#[derive(Clone, Copy)]
struct ContactLane<'a> {
    bundle: &'a ContactBundle,
    rows: &'a [ContactRow],
    lane: usize,
}

/// The rows of a bundle that one lane has points in.
fn rows_of(bundle: &ContactBundle, rows: &[ContactRow], lane: usize) -> core::ops::Range<usize> {
    let all = bundle.rows.start as usize..bundle.rows.end as usize;
    all.start..all.start + rows[all].iter().take_while(|row| row.start.0[lane] < 0.5 * ABSENT).count()
}

impl ContactSolver {
    fn lanes(&self) -> impl Iterator<Item = ContactLane<'_>> {
        self.bundles[..self.coloring.bundles().len()].iter().flat_map(|bundle| {
            (0..bundle.lanes.into()).map(|lane| ContactLane {
                bundle,
                rows: &self.rows[rows_of(bundle, &self.rows, lane)],
                lane,
            })
        })
    }

    /// With `has_bounced`, the points that were struck in this substep are to keep parting.
    pub fn add_direct_rows(&self, direct: &mut DirectSolver, has_bounced: bool, context: &SolveContext) {
        for manifold in self.lanes() {
            let (first, ContactLane { bundle, lane, .. }) = (direct.rows.len(), manifold);
            for (index, row) in manifold.rows.iter().enumerate() {
                let rebound = if has_bounced { bundle.bounce.rebounds[index].0[lane] } else { 0.0 };
                let least = -(row.gap.0[lane] - TOUCHING_GAP * context.tuning.slop).at_least(0.0) / context.h;
                let target = bundle.target_speed.0[lane] + if rebound > 0.0 { rebound } else { least };
                direct.rows.push(manifold.point(row, target, row.impulse.0[lane], direct.rigid[0]));
            }
            manifold.add_friction(direct, first, self.time(context) + context.h, context);
        }
    }

    /// `direct_rows` begins with those that [`ContactSolver::add_direct_rows`] added.
    pub fn take_impulses(&mut self, direct_rows: &mut &[JacobianRow], context: &SolveContext) {
        let mut take = |count: usize| {
            direct_rows.split_off(..count).unwrap_or_default().iter().map(|direct_row| direct_row.impulse as f32)
        };
        for bundle in &mut self.bundles[..self.coloring.bundles().len()] {
            for lane in 0..bundle.lanes.into() {
                let own = rows_of(bundle, &self.rows, lane);
                let lever = ContactLane { bundle, rows: &self.rows[own.clone()], lane }.lever();
                for (row, impulse) in self.rows[own.clone()].iter_mut().zip(take(own.len())) {
                    row.impulse.0[lane] = impulse.at_least(0.0);
                }
                for (axis, impulse) in take(3).enumerate() {
                    bundle.friction.impulse[axis].0[lane] = impulse * if axis == 2 { lever } else { 1.0 };
                }
                for (axis, impulse) in take(if bundle.rolls_in(lane) { 3 } else { 0 }).enumerate() {
                    bundle.rolling[axis].0[lane] = impulse * context.tuning.length_scale;
                }
            }
        }
    }

    /// Adds rows that hold displacements: those that take the points out of overlap, and let none into it.
    pub fn add_push_rows(&self, direct: &mut DirectSolver, records: &BodyRecords, context: &SolveContext) {
        for manifold in self.lanes().filter(|it| it.bundle.max_impulse.0[it.lane] >= f32::MAX / context.substeps as f32)
        {
            let (ContactLane { bundle, lane, .. }, normal) = (manifold, manifold.bundle.normal.lane(manifold.lane));
            let [a, b] = manifold.slots().map(|slot| records.read(slot, Quantity::Displacement));
            for row in manifold.rows {
                let arms = manifold.arms(row);
                let turning = arms[1].dot(b.angular) - arms[0].dot(a.angular);
                let moved = normal.dot(b.linear - a.linear) + turning;
                let overlap = row.hidden.0[lane] - row.start.0[lane] - moved;
                let push = wanted_push(overlap, 0.0, context.tuning.slop_within(bundle.thickness.0[lane]), context);
                direct.rows.push(manifold.point(row, moved + push, 0.0, direct.rigid[0]));
            }
        }
    }
}

impl ContactBundle {
    fn rolls_in(&self, lane: usize) -> bool {
        self.rolls && self.rolling_arm.0[lane] > 0.0
    }
}

impl ContactLane<'_> {
    fn slots(&self) -> [u32; 2] {
        self.bundle.slots.map(|slots| slots[self.lane])
    }

    fn arms(&self, row: &ContactRow) -> [Vec3; 2] {
        [row.arm.lane(self.lane), row.arm.lane(self.lane) - self.bundle.offset_arm.lane(self.lane)]
    }

    fn point(&self, row: &ContactRow, target: f32, impulse: f32, rigid: f64) -> JacobianRow {
        let (normal, lane) = (self.bundle.normal.lane(self.lane), self.lane);
        let arms = self.arms(row);
        let jacobian = [six(-normal, -arms[0]), six(normal, arms[1])];
        let (held, mass) = (Law::holding(target.into(), rigid), row.response.0[lane].recip_or_zero().into());
        let rule = Rule::Point { held, mass, most: self.bundle.max_impulse.0[lane].into() };
        JacobianRow::new(self.slots(), jacobian, impulse, if impulse > 0.0 { held } else { Law::default() }, rule)
    }

    /// The mean distance of the load from the centre.
    fn lever(&self) -> f32 {
        let sum = |of: fn(&ContactRow, usize) -> f32| self.rows.iter().map(|row| of(row, self.lane)).sum::<f32>();
        sum(|row, lane| row.impulse.0[lane] * row.lever.0[lane]) * sum(|row, lane| row.impulse.0[lane]).recip_or_zero()
    }

    /// Twist and rolling are scaled by a length, so that their rows weigh as the others do.
    fn add_friction(&self, direct: &mut DirectSolver, first_load: usize, time: f32, context: &SolveContext) {
        let (Self { bundle, lane, .. }, loads) = (*self, first_load..direct.rows.len());
        let (friction, length) = (&bundle.friction, context.tuning.length_scale);
        let mut add = |jacobians: [_; 3], coefficient: f32, targets: [f32; 3], last: Vec3, response: Option<f32>| {
            let (first, loads, targets) = (direct.rows.len(), loads.clone(), targets.map(f64::from));
            direct.cones.push(FrictionCone {
                first,
                loads,
                coefficient: coefficient.into(),
                targets,
                last: last.to_f64().to_array(),
                response: response.map(f64::from),
            });
            direct
                .rows
                .extend(jacobians.map(|row| JacobianRow::new(self.slots(), row, 0.0, Law::default(), Rule::Given)));
        };
        let anchors = friction.anchors.each_ref().map(|anchor| anchor.lane(lane));
        let [s, t] = friction.tangents.each_ref().map(|tangent| along(tangent.lane(lane), anchors));
        let target = |axis: usize| friction.target[axis].0[lane] + friction.drift[axis].0[lane] * time;
        let response = friction.response.xx.0[lane].at_most(friction.response.yy.0[lane]) * friction.unit.0[lane];
        let last = friction.impulse.lane(lane).scaled(Vec3::new(1.0, 1.0, self.lever().recip_or_zero()));
        let twist = about(bundle.normal.lane(lane) * self.lever());
        add([s, t, twist], friction.coefficient.0[lane], [target(0), target(1), 0.0], last, Some(response));
        if bundle.rolls_in(lane) {
            let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| about(axis * length));
            add(axes, bundle.rolling_arm.0[lane] / length, [0.0; 3], bundle.rolling.lane(lane) / length, None);
        }
    }
}
