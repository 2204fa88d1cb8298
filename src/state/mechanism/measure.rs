//! A mechanism's rows, wherever its bodies are.

use super::{MechanismDef, MechanismKind, Path, PathAlignment};
use crate::base::math::{Pose, Position, Quat, Vec3};
use crate::base::simd::Real;
use crate::state::body::Bodies;
use crate::state::joint::{JointAxis, JointMotion, RowDef, body_at};
use core::f64::consts::TAU;
use smallvec::SmallVec;

/// A path's five locks, its axis and a soft limit.
pub(crate) const MAX_ROWS: usize = 7;
/// As a share of the length scale: a rope's end stops this far short of its pulley, where it would have no direction.
const KNOT: f32 = 0.05;

/// One of a mechanism's bodies.
#[derive(Clone, Copy, Default)]
pub(crate) struct MechanismBody {
    pub pose: Pose,
    pub center: Position,
}

/// A mechanism's bodies in one step: the two that it moves, and what carries each. A path's first is its carrier.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MechanismStep {
    pub mechanism: u32,
    pub bodies: [u32; 4],
    /// Within each body: a joint's frame, an anchor or a pulley.
    pub frames: [Pose; 4],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct MechanismRow {
    /// The linear and the angular part, for each body.
    pub jacobian: [[Vec3; 2]; 4],
    /// The torque on the second body about its anchor.
    pub couple: Vec3,
    pub value: f64,
    pub def: RowDef,
    pub is_angular: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Measured {
    /// The locks come first.
    pub rows: SmallVec<[MechanismRow; MAX_ROWS]>,
    pub locks: usize,
    /// That of its position, whether or not anything acts on that.
    pub position: MechanismRow,
}

impl MechanismBody {
    /// What a force at `point`, and a torque, do to it.
    fn wrench(&self, point: Position, force: Position, torque: Position) -> [Vec3; 2] {
        [force.to_f32(), ((point - self.center).cross(force) + torque).to_f32()]
    }
}

impl MechanismRow {
    /// A force on one body and its opposite on another, along one line, with a torque.
    fn between(
        members: &[MechanismBody; 4],
        [from, to]: [usize; 2],
        point: Position,
        [force, torque]: [Position; 2],
        value: f64,
    ) -> Self {
        let mut row = Self { value, couple: torque.to_f32().masked(to == 1), ..Self::default() };
        (row.jacobian[from], row.jacobian[to]) =
            (members[from].wrench(point, -force, -torque), members[to].wrench(point, force, torque));
        row
    }

    fn sum([a, b]: [Self; 2], weights: [f32; 2]) -> Self {
        let part =
            |body: usize| [0, 1].map(|kind| a.jacobian[body][kind] * weights[0] + b.jacobian[body][kind] * weights[1]);
        let value = a.value * f64::from(weights[0]) + b.value * f64::from(weights[1]);
        Self { jacobian: core::array::from_fn(part), couple: b.couple * weights[1], value, ..a }
    }

    /// `velocities` are linear and angular.
    pub fn speed(&self, velocities: &[[Vec3; 2]; 4]) -> f32 {
        self.jacobian.iter().zip(velocities).map(|(row, motion)| row[0].dot(motion[0]) + row[1].dot(motion[1])).sum()
    }
}

impl MechanismStep {
    pub fn members(&self, bodies: &Bodies) -> [MechanismBody; 4] {
        self.bodies.map(|body| {
            body_at(bodies, body)
                .map_or_else(MechanismBody::default, |body| MechanismBody { pose: *body.pose(), center: body.center })
        })
    }

    pub fn velocities(&self, bodies: &Bodies) -> [[Vec3; 2]; 4] {
        let states = self.bodies.map(|body| body_at(bodies, body).map(|body| body.def.state).unwrap_or_default());
        states.map(|state| [state.linear_velocity, state.angular_velocity])
    }

    pub fn frame(&self, members: &[MechanismBody; 4], body: usize) -> Pose {
        let (pose, frame) = (&members[body].pose, &self.frames[body]);
        Pose::new(pose.position + pose.rotation.to_unit_f64().rotate(frame.position), pose.rotation * frame.rotation)
    }

    /// The progress of a mechanism that has had none.
    pub fn start(&self, def: &MechanismDef, members: &[MechanismBody; 4]) -> [f64; 2] {
        let on_path = def.path.as_ref().filter(|_| def.kind == MechanismKind::Path);
        [on_path.map_or(0.0, |path| path.nearest(self.on_carrier(members))), 0.0]
    }

    /// What the progress will be after `time` at these velocities. Measuring puts that right.
    pub fn foresee(
        &self,
        def: &MechanismDef,
        members: &[MechanismBody; 4],
        velocities: &[[Vec3; 2]; 4],
        progress: &mut [f64; 2],
        time: f32,
    ) {
        for side in (0..2).filter(|_| matches!(def.kind, MechanismKind::Gear | MechanismKind::RackAndPinion)) {
            let axis = self.frame(members, side + 2).rotation.rotate(Vec3::X);
            progress[side] += f64::from(axis.dot(velocities[side][1] - velocities[side + 2][1]) * time);
        }
    }

    /// Brings `progress` to the nearest that agrees with the bodies.
    pub fn measure(
        &self,
        (def, origin): (&MechanismDef, f64),
        members: &[MechanismBody; 4],
        progress: &mut [f64; 2],
        length_scale: f32,
    ) -> Measured {
        let (mut measured, mut axis, mut stops) = (Measured::default(), def.axis, None);
        measured.position = match (def.kind, &def.path) {
            (MechanismKind::Path, Some(path)) => {
                if !path.is_closed() && axis.motion != JointMotion::Locked && !axis.limit_spring.acts() {
                    let (end, is_limited) = (path.length() as f32, axis.motion == JointMotion::Limited);
                    let range = if is_limited { [axis.min, axis.max] } else { [0.0, end] };
                    [axis.min, axis.max] = range.map(|limit| limit.within(0.0, end));
                    axis.motion = JointMotion::Limited;
                }
                self.on_path((path, def.alignment), members, &mut progress[0], &mut measured.rows)
            }
            (MechanismKind::Pulley, _) => {
                MechanismRow::sum(*stops.insert([0, 1].map(|side| self.rope(members, side))), [1.0, def.ratio])
            }
            (MechanismKind::RackAndPinion, _) => {
                let rows = [self.hinge(members, 0, &mut progress[0]), self.slider(members)];
                MechanismRow { is_angular: false, ..MechanismRow::sum(rows, [def.ratio, -1.0]) }
            }
            _ => {
                MechanismRow::sum([0, 1].map(|side| self.hinge(members, side, &mut progress[side])), [1.0, -def.ratio])
            }
        };
        measured.position.value -= origin;
        measured.locks = measured.rows.len();
        measured.add(measured.position, &axis);
        for rope in stops.into_iter().flatten() {
            measured.add(rope, &JointAxis::limited(KNOT * length_scale, f32::INFINITY));
        }
        measured
    }

    fn hinge(&self, members: &[MechanismBody; 4], side: usize, angle: &mut f64) -> MechanismRow {
        let (base, own) = (self.frame(members, side + 2).rotation, self.frame(members, side));
        let Quat { x, w, .. } = base.inverse() * own.rotation;
        let least = 2.0 * libm::atan2(x.into(), w.into());
        *angle = least + TAU * ((*angle - least) / TAU).round();
        let torque = [Position::ORIGIN, base.rotate(Vec3::X).to_f64()];
        MechanismRow {
            is_angular: true,
            ..MechanismRow::between(members, [side + 2, side], own.position, torque, *angle)
        }
    }

    fn slider(&self, members: &[MechanismBody; 4]) -> MechanismRow {
        let (base, point) = (self.frame(members, 3), self.frame(members, 1).position);
        let axis = base.rotation.rotate(Vec3::X).to_f64();
        MechanismRow::between(members, [3, 1], point, [axis, Position::ORIGIN], axis.dot(point - base.position))
    }

    fn rope(&self, members: &[MechanismBody; 4], side: usize) -> MechanismRow {
        let point = self.frame(members, side).position;
        let apart = point - self.frame(members, side + 2).position;
        MechanismRow::between(members, [side + 2, side], point, [apart.normalized(), Position::ORIGIN], apart.length())
    }

    fn on_carrier(&self, members: &[MechanismBody; 4]) -> Position {
        let carrier = &members[0].pose;
        carrier.rotation.to_unit_f64().unrotate(self.frame(members, 1).position - carrier.position)
    }

    /// Adds the locks, and returns the row along the path. The path turns the body as it goes, so each angular lock
    /// also pushes along it, and takes the energy of that spin from there.
    fn on_path(
        &self,
        (path, alignment): (&Path, PathAlignment),
        members: &[MechanismBody; 4],
        parameter: &mut f64,
        locks: &mut SmallVec<[MechanismRow; MAX_ROWS]>,
    ) -> MechanismRow {
        let (local, own, to_world) =
            (self.on_carrier(members), self.frame(members, 1), members[0].pose.rotation.to_unit_f64());
        *parameter = path.project(local, *parameter);
        let station = path.station(*parameter);
        let ([tangent, normal, side], turning) =
            (station.axes.map(|axis| to_world.rotate(axis)), to_world.rotate(station.turning));
        let row =
            |wrench: [Position; 2], value: f64| MechanismRow::between(members, [0, 1], own.position, wrench, value);
        let (offset, locked) = (to_world.rotate(local - station.point), RowDef::locked());
        locks.extend(
            [normal, side].map(|axis| MechanismRow { def: locked, ..row([axis, Position::ORIGIN], axis.dot(offset)) }),
        );

        let [x, y] = [Vec3::X, Vec3::Y].map(|axis| own.rotation.rotate(axis).to_f64());
        let (swing, roll) = (tangent.cross(x), libm::atan2(side.dot(y), normal.dot(y)));
        let turns = [(normal, normal.dot(swing)), (side, side.dot(swing)), (tangent, roll)];
        let count = match alignment {
            PathAlignment::Free => 0,
            PathAlignment::Tangent => 2,
            PathAlignment::Full => 3,
        };
        locks.extend(turns[..count].iter().map(|&(axis, value)| MechanismRow {
            def: locked,
            is_angular: true,
            ..row([tangent * -turning.dot(axis), axis], value)
        }));
        row([tangent, Position::ORIGIN], path.distance(*parameter))
    }
}

impl Measured {
    fn add(&mut self, row: MechanismRow, axis: &JointAxis) {
        for (def, is_lock) in RowDef::of_axis(axis) {
            self.rows.push(MechanismRow { def, ..row });
            self.locks += usize::from(is_lock);
        }
    }
}
