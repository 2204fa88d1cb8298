//! Turns eight joints into a bundle.

use super::bundle::Frames;
use super::{Bundle, Movers, Row, Softness};
use crate::body::Bodies;
use crate::joint::{Joint, JointLink, RowDef, body_at};
use crate::math::{Pose, Position, Quat, Vec3};
use crate::simd::{F8, LANES, Lanes, Mask};
use crate::solver::Results;
use crate::solver::records::{Motion, SharedRecords};
use crate::solver::workspace::Stage;

/// The share of the slop that the direct solver is shown.
const BRACED_SLOP: f32 = 0.1;

/// One end of a joint: a centre of mass, the body's rotation, and the arm to the anchor in the body's axes.
#[inline(always)]
fn end_of(bodies: &Bodies, body: u32, frame: &Pose) -> (Position, Quat, Vec3) {
    match body_at(bodies, body) {
        None => (frame.position, Quat::IDENTITY, Vec3::ZERO),
        // A static body may be vast, and its centre too far off for floats.
        Some(body) if body.is_static() => {
            (body.pose().apply(frame.position.to_f32()), body.pose().rotation, Vec3::ZERO)
        }
        Some(body) => (body.center, body.pose().rotation, frame.position.to_f32() - body.mass.center),
    }
}

#[inline(always)]
fn transpose<F: Lanes>(records: &[F8; LANES]) -> [F; LANES] {
    F::gather(records.each_ref())
}

impl Frames {
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, link: &JointLink, joint: &Joint) {
        let gauge = joint.gauge.as_deref().copied().unwrap_or_default();
        for side in 0..2 {
            self.first[side].set_lane(lane, joint.frames[side].rotation);
            self.gauge.cone_center[side].0[lane] = gauge.cone_center[side];
            self.gauge.cone_scale[side].0[lane] = gauge.cone_scale[side];
        }
        for part in 0..4 {
            self.gauge.slerp_target[part].0[lane] = gauge.slerp_target[part];
        }
        self.gauge.distance_axes.set_lane(lane, gauge.distance_axes);
        (self.twist.0[lane], self.counts_turns.0[lane]) = (joint.twist, link.pattern.counts_turns().into());
    }
}

impl Bundle {
    #[inline(always)]
    pub(super) fn prepare<F: Lanes>(
        &mut self,
        rows: &mut [Row],
        movers: &Movers,
        bodies: &Bodies,
        results: &Results,
        stage: &Stage,
    ) {
        let (mut ends, mut pins) = ([[F8::ZERO; LANES]; 2], [F8::ZERO; LANES]);
        for lane in 0..usize::from(self.lanes) {
            let (link, joint) = self.joint(lane, results);
            let a = end_of(bodies, link.bodies[0], &joint.frames[0]);
            let b = end_of(bodies, link.bodies[1], &joint.frames[1]);
            for (side, (_, q, arm)) in [a, b].into_iter().enumerate() {
                ends[side][lane] = F8([q.x, q.y, q.z, q.w, arm.x, arm.y, arm.z, 0.0]);
            }
            let (offset, force) = (b.0.relative_to(a.0), joint.pin_force);
            pins[lane] = F8([offset.x, offset.y, offset.z, joint.is_pinned.into(), force.x, force.y, force.z, 0.0]);
            if !rows.is_empty() {
                self.frames.set_lane(lane, link, joint);
            }
        }
        for side in 0..2 {
            let [i, j, k, w, x, y, z, _] = transpose::<F>(&ends[side]);
            let rotation = Quat::new(i, j, k, w);
            self.first_arms[side] = rotation.rotate(Vec3::new(x, y, z)).store();
            if !rows.is_empty() {
                self.frames.first[side] = (rotation * self.frames.first[side].load()).store();
            }
        }
        let [x, y, z, pinned, u, v, w, _] = transpose::<F>(&pins);
        (self.first_offset, self.pinned) = (Vec3::new(x, y, z).store(), pinned.store());
        self.pin_impulse = (Vec3::new(u, v, w) * F::splat(stage.h)).store();
        (self.total, self.owed_spin) = Default::default();
        if !rows.is_empty() {
            self.frames.owed_impulse = Vec3::default();
        }

        self.set_masses::<F>(movers.bodies);
        for (row, (bit, coordinate)) in rows.iter_mut().zip(self.pattern.rows()) {
            row.coordinate = coordinate;
            self.prepare_row::<F>(row, bit, results, stage.h);
        }
        self.measure::<F>(rows, movers.attitudes);
        self.hide_displacement::<F>(rows, stage);
    }

    #[inline(always)]
    fn set_masses<F: Lanes>(&mut self, bodies: &SharedRecords) {
        let (first, second) =
            (bodies.responses::<F>(&self.slots[0]).0.linear, bodies.responses::<F>(&self.slots[1]).0.linear);
        self.inverse_masses.set(first, second);
    }

    #[inline(always)]
    fn prepare_row<F: Lanes>(&self, row: &mut Row, bit: usize, results: &Results, h: f32) {
        let (mut firsts, mut seconds) = ([&F8::ZERO; LANES], [&F8::ZERO; LANES]);
        for lane in 0..usize::from(self.lanes) {
            let (link, joint) = self.joint(lane, results);
            if let Some(place) = link.pattern.find(bit) {
                [firsts[lane], seconds[lane]] = joint.rows[place].records().each_ref();
            }
        }
        let (h, [low, high, force, presence, friction, ..]) = (F::splat(h), F::gather(firsts));
        let is_stopped = low.is_gt(F::splat(RowDef::NO_STOPS[0])) | high.is_lt(F::splat(RowDef::NO_STOPS[1]));
        row.has_stops = (is_stopped & presence.is_gt(F::zero())).any();
        (row.stops, row.presence) = ([low.store(), high.store()], presence.store());
        (row.impulse, row.friction) = ((force * h).store(), (friction * h).store());

        let [low, high, stiffness, damping, per_mass, speed, max_force, _] = F::gather(seconds);
        row.has_spring = (stiffness + damping).is_gt(F::zero()).any();
        (row.rest, row.per_mass, row.speed) = ([low.store(), high.store()], per_mass.store(), speed.store());
        (row.stiffness, row.damping) = ((stiffness * h * h).store(), (damping * h).store());
        row.max_impulse = (max_force * h).store();
    }

    #[inline(always)]
    fn hide_displacement<F: Lanes>(&mut self, rows: &mut [Row], stage: &Stage) {
        let sag = self.sag::<F>(rows, stage);
        let hidden = self.pin_displacement(self.gap.load(), &sag, stage);
        self.hidden = hidden.store();
        self.gap = (self.gap.load() - hidden).store();
        self.first_offset = (self.first_offset.load() - hidden).store();
        for index in 0..rows.len() {
            rows[index].hidden = self.row_displacement(&rows[index], index, &sag, stage).store();
        }
    }

    /// How far the load on the pin and the locks stretches their springs.
    #[inline(always)]
    pub(super) fn sag<F: Lanes>(&self, rows: &[Row], stage: &Stage) -> Motion<F> {
        self.response(self.impulse(&rows[..self.pattern.locks()])) * F::splat(-self.give(stage))
    }

    /// The part of the pin's gap that its load does not explain, if that is more than the slop.
    #[inline(always)]
    pub(super) fn pin_displacement<F: Lanes>(&self, gap: Vec3<F>, sag: &Motion<F>, stage: &Stage) -> Vec3<F> {
        let (unexplained, slop) = ((gap - sag.linear) * self.pinned.load(), F::splat(self.slop(stage)));
        unexplained.masked(unexplained.length_squared().is_gt(slop * slop))
    }

    /// The same for a row's stops.
    #[inline(always)]
    pub(super) fn row_displacement<F: Lanes>(&self, row: &Row, index: usize, sag: &Motion<F>, stage: &Stage) -> F {
        let (value, give) = (row.value.load::<F>(), F::splat(self.give(stage)));
        let outside = value - value.within(row.stops[0].load(), row.stops[1].load());
        let explained = if index < self.pattern.locks() {
            row.along(sag)
        } else {
            let sag = -row.impulse.load::<F>() * row.mass.load::<F>().recip_or_zero() * give;
            sag.within(outside.at_most(F::zero()), outside.at_least(F::zero()))
        };
        let unexplained = outside - explained;
        unexplained.masked(unexplained.abs().is_gt(F::splat(self.slop(stage) * row.per_length(stage))))
    }

    #[inline(always)]
    fn give(&self, stage: &Stage) -> f32 {
        if self.is_braced { 0.0 } else { Softness::of(stage).give }
    }

    /// A stiffer spring would store more in the same gap, so it is shown less.
    #[inline(always)]
    fn slop(&self, stage: &Stage) -> f32 {
        stage.tuning.slop * if self.is_braced { BRACED_SLOP } else { stage.tuning.stiffness / stage.stiffness }
    }
}

impl Row {
    /// Turns the world's slop and push-out speed into the row's units. An angle is measured at a typical body's rim.
    #[inline(always)]
    pub(super) fn per_length(&self, stage: &Stage) -> f32 {
        if self.coordinate.is_angular() { 2.0 / stage.tuning.length_scale } else { 1.0 }
    }
}
