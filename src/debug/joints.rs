//! Draws joints: their frames, an arm to each dynamic body, any gap, and their limits.

use super::draw::DrawnView;
use super::palette;
use crate::base::math::{Quat, Transform, Vec3};
use crate::base::simd::Real;
use crate::state::joint::{JointAxis, JointDef, JointMotion, JointState, body_at};
use core::f32::consts::{PI, TAU};

/// A joint is drawn at this share of its smaller body's reach.
const SIZE_SHARE: f32 = 0.6;
/// In metres at a length scale of one: how much of a linear limit without end is drawn.
const LONGEST_LIMIT: f32 = 100.0;

impl DrawnView<'_> {
    pub(super) fn joints(&mut self) {
        let (joints, bodies) = (&self.world.joints, &self.world.bodies);
        for (index, _) in joints.defs.iter().filter(|&(index, _)| joints.headers[index as usize].is_live) {
            let def = &joints.def(index);
            let (state, mut size) = (joints.state(index, bodies), f32::INFINITY);
            let frames = state.frames.map(|frame| self.pen.frame(&frame));
            for (body, frame) in joints.headers[index as usize].bodies.into_iter().zip(&frames) {
                if let Some(body) = body_at(bodies, body).filter(|body| body.is_dynamic()) {
                    self.pen.line(self.pen.point(body.center), frame.translation, palette::JOINT_ARM);
                    size = size.at_most(SIZE_SHARE * body.extent.reach);
                }
            }
            let size = if size.is_normal() { size } else { SIZE_SHARE * self.unit };
            let is_torn = state.linear_error > self.world.settings.slop * self.unit;
            let gap_color = if is_torn { palette::JOINT_GAP } else { palette::JOINT_ARM };
            self.pen.line(frames[0].translation, frames[1].translation, gap_color);
            self.pen.axes(&frames[0], 0.5 * size);
            self.pen.axes(&frames[1], size);
            self.linear_limits(def, &frames[0]);
            self.angular_limits(def, &state, &frames[0], size);
        }
    }

    fn linear_limits(&mut self, def: &JointDef, frame: &Transform) {
        let (axes, reach) =
            ([Vec3::X, Vec3::Y, Vec3::Z].map(|axis| frame.rotation.rotate(axis)), LONGEST_LIMIT * self.unit);
        for (axis, ends) in axes.iter().zip(&def.linear).filter_map(|(axis, def)| Some((axis, limits(def, reach)?))) {
            let ends = ends.map(|end| frame.translation + *axis * end);
            self.pen.line(ends[0], ends[1], palette::JOINT_LIMIT);
            ends.into_iter().for_each(|end| self.mark(end, palette::JOINT_LIMIT));
        }
        // A limit on the distance is a circle in each plane of two axes that count toward it.
        for radius in
            limits(&def.distance, reach).into_iter().flatten().filter(|&radius| radius > 0.0 && radius < reach)
        {
            for plane in
                [[0, 1], [1, 2], [2, 0]].into_iter().filter(|plane| plane.iter().all(|&i| def.distance_axes[i]))
            {
                self.pen.arc(frame.translation, plane.map(|i| axes[i] * radius), [0.0, TAU], palette::JOINT_LIMIT);
            }
        }
    }

    /// The twist's range is that of the second frame's y axis, and the swings' that of its x axis.
    fn angular_limits(&mut self, def: &JointDef, state: &JointState, frame: &Transform, size: f32) {
        let tip = |axis: Vec3, twist: f32, y: f32, z: f32| {
            let turn = Quat::from_rotation_vector(Vec3::new(0.0, y, z)) * Quat::from_axis_angle(Vec3::X, twist);
            frame.apply(turn.rotate(axis * size))
        };
        let (now, hub) = (state.angular, frame.translation);
        if let Some(range) = limits(&def.angular[0], TAU) {
            self.fan(hub, range, 1, |twist| tip(Vec3::Y, twist, now.y, now.z));
        }
        match [limits(&def.angular[1], PI), limits(&def.angular[2], PI)] {
            [Some(y), Some(z)] => {
                let across = |[low, high]: [f32; 2], share: f32| 0.5 * (low + high + share * (high - low));
                self.fan(hub, [0.0, TAU], 4, |t| tip(Vec3::X, 0.0, across(y, libm::cosf(t)), across(z, libm::sinf(t))));
            }
            [Some(range), None] => self.fan(hub, range, 1, |y| tip(Vec3::X, 0.0, y, now.z)),
            [None, Some(range)] => self.fan(hub, range, 1, |z| tip(Vec3::X, 0.0, now.y, z)),
            [None, None] => {}
        }
    }

    /// A rim, and spokes that cut it into `sectors`.
    fn fan(&mut self, hub: Vec3, [start, end]: [f32; 2], sectors: u32, rim: impl Fn(f32) -> Vec3) {
        self.pen.curve([start, end], palette::JOINT_LIMIT, &rim);
        for spoke in 0..=sectors {
            self.pen.line(hub, rim(start + (end - start) * spoke as f32 / sectors as f32), palette::JOINT_LIMIT);
        }
    }
}

fn limits(axis: &JointAxis, farthest: f32) -> Option<[f32; 2]> {
    (axis.motion == JointMotion::Limited).then(|| [axis.min, axis.max].map(|limit| limit.within(-farthest, farthest)))
}
