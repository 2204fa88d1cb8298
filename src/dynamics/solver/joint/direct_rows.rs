//! Hands joints to the direct solver, and takes their impulses back.

use super::drive::spring_laws;
use super::{JointBundle, JointRow, JointSolver};
use crate::base::math::Vec3;
use crate::base::simd::{F8, Real};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::direct::{
    AxisLaws, DirectJoint, DirectSolver, JacobianRow, Law, Rope, Rule, about, along,
};
use crate::dynamics::tolerances::{KEPT_IMPULSE_SHARE, NEAR_STOP};
use crate::state::joint::Coordinate;
use core::ops::Range;

const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

/// One lane of a bundle.
#[derive(Clone, Copy)]
struct JointLane<'a> {
    bundle: &'a JointBundle,
    rows: &'a [JointRow],
    lane: usize,
}

impl JointSolver {
    fn lanes(&self) -> impl Iterator<Item = JointLane<'_>> {
        self.bundles[..self.coloring.bundles().len()].iter().flat_map(|bundle| {
            let rows = &self.rows[bundle.rows.start as usize..bundle.rows.end as usize];
            (0..bundle.lanes.into()).map(move |lane| JointLane { bundle, rows, lane })
        })
    }

    pub fn add_direct_rows(&self, direct: &mut DirectSolver, context: &SolveContext) {
        self.lanes().for_each(|joint| joint.add_direct_rows(direct, context));
    }

    pub fn take_impulses(&mut self, direct: &DirectSolver) {
        let mut joints = direct.joints.iter();
        for bundle in &mut self.bundles[..self.coloring.bundles().len()] {
            let rows = &mut self.rows[bundle.rows.start as usize..bundle.rows.end as usize];
            for (lane, direct_joint) in (0..bundle.lanes.into()).zip(&mut joints) {
                let mut impulses =
                    direct.rows[direct_joint.rows.clone()].iter().map(|direct_row| direct_row.impulse as f32);
                for axis in (0..3).filter(|_| bundle.has_point.0[lane] > 0.0) {
                    bundle.point_impulse[axis].0[lane] = impulses.next().unwrap_or(0.0);
                }
                for row in rows.iter_mut().filter(|row| row.presence.0[lane] > 0.0) {
                    row.impulse.0[lane] = impulses.next().unwrap_or(0.0);
                }
                if direct_joint.has_broken {
                    bundle.strength.has_broken.0[lane] = 1.0;
                }
            }
        }
    }

    /// Adds rows that hold the displacements at the bundles' goals.
    pub fn add_push_rows(&self, direct: &mut DirectSolver) {
        for joint in self.lanes().filter(|joint| !joint.has_broken()) {
            let (JointLane { bundle, lane, .. }, first) = (joint, direct.rows.len());
            for (axis, jacobian) in joint.point_rows() {
                let law = Law::holding(bundle.goal[axis].0[lane].into(), direct.rigid[0]);
                direct.rows.push(JacobianRow::new(joint.slots(), jacobian, 0.0, law, Rule::Lock));
            }
            for (is_lock, row) in joint.rows() {
                let rigid = direct.rigid[usize::from(row.coordinate.is_angular())];
                let stops = row.goals.map(|goal| Law::holding(goal.0[lane].into(), rigid));
                let axis = AxisLaws { mass: row.mass.0[lane].into(), stops, ..AxisLaws::default() };
                let rule = if is_lock { Rule::Lock } else { Rule::Axis(axis) };
                direct.rows.push(JacobianRow::new(joint.slots(), joint.jacobian(row), 0.0, stops[0], rule));
            }
            direct.joints.push(joint.direct_joint(first..direct.rows.len(), None));
        }
    }
}

impl<'a> JointLane<'a> {
    fn slots(self) -> [u32; 2] {
        self.bundle.slots.map(|slots| slots[self.lane])
    }

    fn arms(self) -> [Vec3; 2] {
        self.bundle.arms.each_ref().map(|arm| arm.lane(self.lane))
    }

    fn has_broken(self) -> bool {
        self.bundle.is_breakable && self.bundle.strength.has_broken.0[self.lane] > 0.0
    }

    fn point_rows(self) -> impl Iterator<Item = (usize, [[f64; 6]; 2])> {
        let count = if self.bundle.has_point.0[self.lane] > 0.0 { 3 } else { 0 };
        (0..count).map(move |axis| (axis, along(AXES[axis], self.arms())))
    }

    /// Each with whether it is a lock.
    fn rows(self) -> impl Iterator<Item = (bool, &'a JointRow)> {
        let rows = self.rows.iter().enumerate().filter(move |(_, row)| row.presence.0[self.lane] > 0.0);
        rows.map(move |(place, row)| (place < self.bundle.pattern.locks(), row))
    }

    fn jacobian(self, row: &JointRow) -> [[f64; 6]; 2] {
        let direction = row.direction.lane(self.lane);
        if row.coordinate.is_angular() { about(direction) } else { along(direction, self.arms()) }
    }

    fn add_direct_rows(self, direct: &mut DirectSolver, context: &SolveContext) {
        let (Self { bundle, lane, .. }, first, mut rope) = (self, direct.rows.len(), None);
        for (axis, jacobian) in self.point_rows() {
            let law = Law::holding(0.0, direct.rigid[0])
                .plus(KEPT_IMPULSE_SHARE * f64::from(bundle.point_impulse[axis].0[lane]));
            let direct_row =
                JacobianRow::new(self.slots(), jacobian, bundle.point_impulse[axis].0[lane], law, Rule::Lock);
            direct.add_curved(
                direct_row,
                bundle.curvature[axis].0[lane],
                [&bundle.point_effective_mass.xx, &bundle.point_effective_mass.yy, &bundle.point_effective_mass.zz]
                    [axis]
                    .0[lane],
                0.0,
            );
        }
        for (is_lock, row) in self.rows() {
            let axis = self.axis(row, is_lock, direct.rigid[usize::from(row.coordinate.is_angular())], context);
            if row.coordinate == Coordinate::Distance {
                let across = row.direction.lane(lane).tangents();
                rope =
                    Some((Rope { row: direct.rows.len(), length: row.value.0[lane].into(), mass: axis.mass }, across));
            }
            let rule = if is_lock { Rule::Lock } else { Rule::Axis(axis) };
            let law = axis.stops[0].plus(KEPT_IMPULSE_SHARE * f64::from(row.impulse.0[lane].masked(is_lock)));
            let direct_row = JacobianRow::new(self.slots(), self.jacobian(row), row.impulse.0[lane], law, rule);
            let value = row.value.0[lane] - row.hidden.0[lane];
            let clearance = (value - row.stops[0].0[lane]).at_most(row.stops[1].0[lane] - value);
            match clearance < NEAR_STOP * context.tuning.slop * row.per_length(context) {
                true => direct.add_curved(direct_row, row.curvature.0[lane], row.mass.0[lane], -row.reel.0[lane]),
                false => direct.rows.push(direct_row),
            }
        }
        let direct_joint = self.direct_joint(first..direct.rows.len(), rope.map(|rope| rope.0));
        for direction in rope.into_iter().flat_map(|rope| rope.1) {
            let jacobian = along(direction, [Vec3::ZERO; 2]);
            direct.rows.push(JacobianRow::new(self.slots(), jacobian, 0.0, Law::default(), Rule::Given));
        }
        direct.add_joint(direct_joint, self.has_broken());
    }

    fn direct_joint(self, direct_rows: Range<usize>, rope: Option<Rope>) -> DirectJoint {
        let Self { bundle, lane, .. } = self;
        let budgets = bundle.is_breakable.then(|| bundle.strength.budgets.map(|budget| budget.0[lane].into()));
        DirectJoint {
            rows: direct_rows,
            arm_lengths: bundle.first_arms.each_ref().map(|arm| arm.lane(lane).length().into()),
            turning_inertias: [0, 1].map(|side| bundle.turning_inertias[side].0[lane].into()),
            rope,
            totals: [&bundle.total.linear, &bundle.total.angular].map(|total| total.lane(lane).to_f64()),
            budgets: budgets.unwrap_or([f64::INFINITY; 2]),
            has_broken: false,
        }
    }

    fn axis(self, row: &JointRow, is_lock: bool, rigid: f64, context: &SolveContext) -> AxisLaws {
        let (lane, get) = (self.lane, |quantity: &F8| f64::from(quantity.0[self.lane]));
        let stops = [(0, 1.0), (1, -1.0)].map(|(stop, side): (usize, f32)| {
            let gap = row.value.0[lane] - row.hidden.0[lane] - row.stops[stop].0[lane];
            let is_clear = gap * side > 0.0 && !is_lock;
            Law::holding((-gap.masked(is_clear) / context.h - row.reel.0[lane]).into(), rigid)
        });

        let (value, rest, mass) = (get(&row.value), row.rest.each_ref().map(get), get(&row.mass));
        let unit = if get(&row.per_mass) > 0.0 { mass } else { 1.0 };
        let spring = [get(&row.stiffness) * unit, get(&row.damping) * unit, get(&row.speed)];
        AxisLaws {
            mass,
            springs: spring_laws(spring, value, rest, [mass, get(&row.stride), rigid], context.h),
            most: get(&row.max_impulse),
            friction: get(&row.friction),
            stuck: Law { weight: rigid, offset: get(&row.impulse) },
            stops,
            stop: None,
        }
    }
}
