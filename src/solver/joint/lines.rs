//! Hands joints to the direct solver, and takes their impulses back.

use super::{Bundle, JointSolver, Row};
use crate::joint::Coordinate;
use crate::math::Vec3;
use crate::simd::{F8, Real};
use crate::solver::direct::{Axis, Direct, Law, Line, Link, Rope, Rule, about, along};
use crate::solver::workspace::Stage;
use core::ops::Range;

/// The share of its last impulse that a lock gives for nothing. A damper alone would creep, and a taut bridge would show
/// it. With all of it, locks that repeat each other would keep any stress that they once had.
const KEPT: f64 = 0.9;
/// In slops: a stop that is this near may be reached within the substep.
const NEAR: f32 = 4.0;
const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

/// One lane of a bundle.
#[derive(Clone, Copy)]
struct Lane<'a> {
    bundle: &'a Bundle,
    rows: &'a [Row],
    lane: usize,
}

impl JointSolver {
    fn lanes(&self) -> impl Iterator<Item = Lane<'_>> {
        self.bundles[..self.coloring.bundles().len()].iter().flat_map(|bundle| {
            let rows = &self.rows[bundle.rows.start as usize..bundle.rows.end as usize];
            (0..bundle.lanes.into()).map(move |lane| Lane { bundle, rows, lane })
        })
    }

    pub fn add_lines(&self, direct: &mut Direct, stage: &Stage) {
        self.lanes().for_each(|joint| joint.add_lines(direct, stage));
    }

    pub fn take_impulses(&mut self, direct: &Direct) {
        let mut links = direct.links.iter();
        for bundle in &mut self.bundles[..self.coloring.bundles().len()] {
            let rows = &mut self.rows[bundle.rows.start as usize..bundle.rows.end as usize];
            for (lane, link) in (0..bundle.lanes.into()).zip(&mut links) {
                let mut impulses = direct.lines[link.lines.clone()].iter().map(|line| line.impulse as f32);
                for axis in (0..3).filter(|_| bundle.pinned.0[lane] > 0.0) {
                    bundle.pin_impulse[axis].0[lane] = impulses.next().unwrap_or(0.0);
                }
                for row in rows.iter_mut().filter(|row| row.presence.0[lane] > 0.0) {
                    row.impulse.0[lane] = impulses.next().unwrap_or(0.0);
                }
                if link.has_broken {
                    bundle.strength.has_broken.0[lane] = 1.0;
                }
            }
        }
    }

    /// Adds lines that hold the displacements at the bundles' goals.
    pub fn add_push_lines(&self, direct: &mut Direct) {
        for joint in self.lanes().filter(|joint| !joint.has_broken()) {
            let (Lane { bundle, lane, .. }, first) = (joint, direct.lines.len());
            for (axis, jacobian) in joint.pins() {
                let law = Law::holding(bundle.goal[axis].0[lane].into(), direct.rigid[0]);
                direct.lines.push(Line::new(joint.slots(), jacobian, 0.0, law, Rule::Lock));
            }
            for (is_lock, row) in joint.rows() {
                let rigid = direct.rigid[usize::from(row.coordinate.is_angular())];
                let stops = row.goals.map(|goal| Law::holding(goal.0[lane].into(), rigid));
                let axis = Axis { mass: row.mass.0[lane].into(), stops, ..Axis::default() };
                let rule = if is_lock { Rule::Lock } else { Rule::Axis(axis) };
                direct.lines.push(Line::new(joint.slots(), joint.jacobian(row), 0.0, stops[0], rule));
            }
            direct.links.push(joint.link(first..direct.lines.len(), None));
        }
    }
}

impl<'a> Lane<'a> {
    fn slots(self) -> [u32; 2] {
        self.bundle.slots.map(|slots| slots[self.lane])
    }

    fn arms(self) -> [Vec3; 2] {
        self.bundle.arms.each_ref().map(|arm| arm.lane(self.lane))
    }

    fn has_broken(self) -> bool {
        self.bundle.is_breakable && self.bundle.strength.has_broken.0[self.lane] > 0.0
    }

    fn pins(self) -> impl Iterator<Item = (usize, [[f64; 6]; 2])> {
        let count = if self.bundle.pinned.0[self.lane] > 0.0 { 3 } else { 0 };
        (0..count).map(move |axis| (axis, along(AXES[axis], self.arms())))
    }

    /// Each with whether it is a lock.
    fn rows(self) -> impl Iterator<Item = (bool, &'a Row)> {
        let rows = self.rows.iter().enumerate().filter(move |(_, row)| row.presence.0[self.lane] > 0.0);
        rows.map(move |(place, row)| (place < self.bundle.pattern.locks(), row))
    }

    fn jacobian(self, row: &Row) -> [[f64; 6]; 2] {
        let direction = row.direction.lane(self.lane);
        if row.coordinate.is_angular() { about(direction) } else { along(direction, self.arms()) }
    }

    fn add_lines(self, direct: &mut Direct, stage: &Stage) {
        let (Self { bundle, lane, .. }, first, mut rope) = (self, direct.lines.len(), None);
        for (axis, jacobian) in self.pins() {
            let law = Law::holding(0.0, direct.rigid[0]).plus(KEPT * f64::from(bundle.pin_impulse[axis].0[lane]));
            let line = Line::new(self.slots(), jacobian, bundle.pin_impulse[axis].0[lane], law, Rule::Lock);
            direct.add_curved(
                line,
                bundle.curvature[axis].0[lane],
                [&bundle.pin_mass.xx, &bundle.pin_mass.yy, &bundle.pin_mass.zz][axis].0[lane],
                0.0,
            );
        }
        for (is_lock, row) in self.rows() {
            let axis = self.axis(row, is_lock, direct.rigid[usize::from(row.coordinate.is_angular())], stage);
            if row.coordinate == Coordinate::Distance {
                let across = row.direction.lane(lane).tangents();
                rope = Some((
                    Rope { line: direct.lines.len(), length: row.value.0[lane].into(), mass: axis.mass },
                    across,
                ));
            }
            let rule = if is_lock { Rule::Lock } else { Rule::Axis(axis) };
            let law = axis.stops[0].plus(KEPT * f64::from(row.impulse.0[lane].masked(is_lock)));
            let line = Line::new(self.slots(), self.jacobian(row), row.impulse.0[lane], law, rule);
            let value = row.value.0[lane] - row.hidden.0[lane];
            let clearance = (value - row.stops[0].0[lane]).at_most(row.stops[1].0[lane] - value);
            match clearance < NEAR * stage.tuning.slop * row.per_length(stage) {
                true => direct.add_curved(line, row.curvature.0[lane], row.mass.0[lane], -row.reel.0[lane]),
                false => direct.lines.push(line),
            }
        }
        let link = self.link(first..direct.lines.len(), rope.map(|rope| rope.0));
        for direction in rope.into_iter().flat_map(|rope| rope.1) {
            let jacobian = along(direction, [Vec3::ZERO; 2]);
            direct.lines.push(Line::new(self.slots(), jacobian, 0.0, Law::default(), Rule::Given));
        }
        direct.add_link(link, self.has_broken());
    }

    fn link(self, lines: Range<usize>, rope: Option<Rope>) -> Link {
        let Self { bundle, lane, .. } = self;
        let budgets = bundle.is_breakable.then(|| bundle.strength.budgets.map(|budget| budget.0[lane].into()));
        Link {
            lines,
            arm_lengths: bundle.first_arms.each_ref().map(|arm| arm.lane(lane).length().into()),
            turning_inertias: [0, 1].map(|side| bundle.turning_inertias[side].0[lane].into()),
            rope,
            totals: [&bundle.total.linear, &bundle.total.angular].map(|total| total.lane(lane).to_f64()),
            budgets: budgets.unwrap_or([f64::INFINITY; 2]),
            has_broken: false,
        }
    }

    fn axis(self, row: &Row, is_lock: bool, rigid: f64, stage: &Stage) -> Axis {
        let (lane, get) = (self.lane, |field: &F8| f64::from(field.0[self.lane]));
        let stops = [(0, 1.0), (1, -1.0)].map(|(stop, side): (usize, f32)| {
            let gap = row.value.0[lane] - row.hidden.0[lane] - row.stops[stop].0[lane];
            let is_clear = gap * side > 0.0 && !is_lock;
            Law::holding((-gap.masked(is_clear) / stage.h - row.reel.0[lane]).into(), rigid)
        });

        let (value, rest, mass) = (get(&row.value), row.rest.each_ref().map(get), get(&row.mass));
        let unit = if get(&row.per_mass) > 0.0 { mass } else { 1.0 };
        let is_damped = rest[0] == rest[1] || value < rest[0] || value > rest[1];
        let (stiffness, damping) = (get(&row.stiffness) * unit, get(&row.damping).masked(is_damped) * unit);
        let scale = (rigid / (stiffness + damping)).at_most(1.0);
        let (stiffness, damping) = (stiffness * scale, damping * scale);
        let strongest = get(&row.stride) * (mass + stiffness + damping);
        let pull = |rest: f64| (stiffness * (rest - value)).within(-strongest, strongest) / f64::from(stage.h);
        Axis {
            mass,
            springs: rest
                .map(|rest| Law { weight: stiffness + damping, offset: pull(rest) + damping * get(&row.speed) }),
            most: get(&row.max_impulse),
            friction: get(&row.friction),
            stuck: Law { weight: rigid, offset: get(&row.impulse) },
            stops,
            stop: None,
        }
    }
}
