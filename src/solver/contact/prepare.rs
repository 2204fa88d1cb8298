//! Turns eight patches into a bundle.

use super::{Bundle, Friction, Row};
use crate::body::Mobility;
use crate::contact::{MAX_POINTS, Patch};
use crate::math::{Sym3, Vec3};
use crate::simd::{F8, LANES, Lanes, Mask};
use crate::solver::Results;
use crate::solver::records::{Field, Motion, SharedRecords};
use crate::solver::workspace::Stage;

type Records = [F8; Patch::RECORDS];

#[inline(always)]
pub(super) fn gather<F: Lanes>(patches: &[&Records; LANES], record: usize) -> [F; LANES] {
    let mut records = [&F8::ZERO; LANES];
    for lane in 0..LANES {
        records[lane] = &patches[lane][record];
    }
    F::gather(records)
}

/// The two bodies of each lane.
struct Pair<F> {
    mobility: [Mobility<F>; 2],
    velocity: [Motion<F>; 2],
    /// From the first's centre of mass to the second's.
    offset: Vec3<F>,
}

impl<F: Lanes> Pair<F> {
    /// The relative speed along one direction that a unit impulse along another gives, through turning alone.
    #[inline(always)]
    fn coupling(&self, arms: [Vec3<F>; 2], other_arms: [Vec3<F>; 2]) -> F {
        arms[0].dot(self.mobility[0].angular * other_arms[0]) + arms[1].dot(self.mobility[1].angular * other_arms[1])
    }

    #[inline(always)]
    fn linear(&self) -> Sym3<F> {
        self.mobility[0].linear + self.mobility[1].linear
    }
}

impl Bundle {
    /// Each lane's patch. A spare lane has one without points.
    #[inline(always)]
    pub(super) fn sources<'a>(&self, results: &'a Results) -> [&'a Records; LANES] {
        let mut patches = [&const { [F8::ZERO; Patch::RECORDS] }; LANES];
        for lane in 0..usize::from(self.lanes) {
            patches[lane] = self.patch(lane, results).records();
        }
        patches
    }

    #[inline(always)]
    pub(super) fn prepare<F: Lanes>(
        &mut self,
        rows: &mut [Row],
        bodies: &SharedRecords,
        results: &Results,
        stage: &Stage,
    ) {
        let patches = self.sources(results);
        let [nx, ny, nz, count, ox, oy, oz, max_impulse] = gather::<F>(&patches, Patch::FACE);
        let [sticking, slipping, restitution, rolling_arm, tx, ty, tz, muted] = gather::<F>(&patches, Patch::SURFACE);
        let (normal, target) = (Vec3::new(nx, ny, nz), Vec3::new(tx, ty, tz));
        let ((first, first_weight), (second, second_weight)) =
            (bodies.responses::<F>(&self.slots[0]), bodies.responses::<F>(&self.slots[1]));
        let pair = Pair {
            mobility: [first, second],
            velocity: [bodies.gather(&self.slots[0], Field::Velocity), bodies.gather(&self.slots[1], Field::Velocity)],
            offset: Vec3::new(ox, oy, oz),
        };

        self.set_masses(&pair);
        self.normal = normal.store();
        self.linear_response = normal.dot(pair.linear() * normal).store();
        self.target_speed = target.dot(normal).store();
        self.max_impulse = (max_impulse / F::splat(stage.substeps as f32)).store();
        let (center, fastest_approach) =
            self.prepare_rows(rows, &patches, count.masked(muted.is_eq(F::zero())), &pair, stage);
        let slip = self.prepare_friction(center, target, &pair);
        self.friction.coefficient =
            F::select(slip.is_gt(F::splat(stage.tuning.slip_speed)), slipping, sticking).store();
        self.recall_grip(&patches, rolling_arm, stage);

        let bounces = restitution.is_gt(F::zero()) & fastest_approach.is_gt(F::splat(stage.tuning.bounce_threshold));
        self.bounces = bounces.any();
        if self.bounces {
            self.restitution = restitution.masked(bounces).store();
            self.fall = ((first_weight - second_weight) * normal.dot(Vec3::broadcast(stage.tuning.gravity))).store();
        }
    }

    #[inline(always)]
    fn set_masses<F: Lanes>(&mut self, pair: &Pair<F>) {
        let [first, second] = pair.mobility;
        self.inverse_masses.set(first.linear, second.linear);
        self.inverse_inertia = [first.angular.store(), second.angular.store()];
        let both_move =
            first.linear.diagonal().greatest().at_most(second.linear.diagonal().greatest()).is_gt(F::zero());
        self.stiffening = F::select(both_move, F::one(), F::splat(2.0)).store();
    }

    /// Returns the patch's centre, from the first body's centre of mass, and the greatest speed of approach.
    #[inline(always)]
    fn prepare_rows<F: Lanes>(
        &self,
        rows: &mut [Row],
        patches: &[&Records; LANES],
        count: F,
        pair: &Pair<F>,
        stage: &Stage,
    ) -> (Vec3<F>, F) {
        let (normal, slop, give) = (self.normal.load::<F>(), F::splat(stage.tuning.slop), self.give::<F>(stage));
        let closing = normal.dot(pair.velocity[1].linear - pair.velocity[0].linear) - self.target_speed.load();
        let mut anchors = [Vec3::<F>::zero(); MAX_POINTS];
        let (mut center, mut weights, mut fastest_approach) = (Vec3::zero(), F::zero(), F::zero());
        for index in 0..rows.len() {
            let [x, y, z, separation, force, ..] = gather::<F>(patches, Patch::FIRST_POINT + index);
            let (row, is_used) = (&mut rows[index], count.is_gt(F::splat(index as f32)));
            // An unused point holds whatever was there before a restore, which must not even give a zero its sign.
            let (anchor, separation) = (Vec3::new(x, y, z).masked(is_used), separation.masked(is_used));
            let arms = [anchor.cross(normal), (anchor - pair.offset).cross(normal)];
            let response = self.linear_response.load::<F>() + pair.coupling(arms, arms);
            let impulse = (force * F::splat(stage.h)).masked(is_used);
            let unexplained = -separation - impulse * response * give;
            let hidden = unexplained.masked(unexplained.is_gt(slop));
            row.arms = [arms[0].store(), arms[1].store()];
            row.mass = response.recip_or_zero().masked(is_used).store();
            row.impulse = impulse.store();
            row.gap = (separation + hidden).store();
            row.start = row.gap;
            row.total = F8::ZERO;
            row.hidden = hidden.store();
            let arrival = (closing + row.turning(&pair.velocity)).masked(is_used);
            row.arrival = arrival.store();
            fastest_approach = fastest_approach.at_least(-arrival);

            // Points that stand clear carry no load, and should not draw friction toward them.
            let clear = separation.at_least(F::zero());
            let weight = (slop / (slop + clear)).masked(is_used);
            (center, weights) = (center + anchor * (weight * weight), weights + weight * weight);
            anchors[index] = anchor;
        }
        let center = center * weights.recip_or_zero();
        for index in 0..rows.len() {
            rows[index].lever = (anchors[index] - center).length().store();
        }
        (center, fastest_approach)
    }

    /// Returns the speed at which the surfaces slip.
    #[inline(always)]
    fn prepare_friction<F: Lanes>(&mut self, center: Vec3<F>, target: Vec3<F>, pair: &Pair<F>) -> F {
        let (normal, anchors, linear) = (self.normal.load::<F>(), [center, center - pair.offset], pair.linear());
        let [s, t] = normal.tangents();
        let (s_arms, t_arms) = ([anchors[0].cross(s), anchors[1].cross(s)], [anchors[0].cross(t), anchors[1].cross(t)]);
        let ss = s.dot(linear * s) + pair.coupling(s_arms, s_arms);
        let tt = t.dot(linear * t) + pair.coupling(t_arms, t_arms);
        let st = s.dot(linear * t) + pair.coupling(s_arms, t_arms);
        // Scaling keeps the determinant in range; the small share keeps it from zero where locks leave one direction.
        let scale = (ss + tt).recip_or_zero();
        let floor = F::splat(1e-5);
        let (ss, tt, st) = (ss * scale + floor, tt * scale + floor, st * scale);
        let inverse = (ss * tt - st * st).recip_or_zero() * scale;

        let friction: &mut Friction = &mut self.friction;
        friction.tangents = [s.store(), t.store()];
        friction.anchors = [anchors[0].store(), anchors[1].store()];
        friction.mass = [(tt * inverse).store(), (ss * inverse).store(), (-st * inverse).store()];
        friction.target = [target.dot(s).store(), target.dot(t).store()];
        friction.total = [F8::ZERO; 2];
        friction.twist_mass = pair.coupling([normal; 2], [normal; 2]).recip_or_zero().store();
        let [along_s, along_t] = friction.slip(&pair.velocity);
        (along_s * along_s + along_t * along_t).sqrt()
    }

    #[inline(always)]
    fn recall_grip<F: Lanes>(&mut self, patches: &[&Records; LANES], rolling_arm: F, stage: &Stage) {
        let [x, y, z, twist, u, v, w, _] = gather::<F>(patches, Patch::GRIP);
        let (h, friction) = (F::splat(stage.h), &mut self.friction);
        let impulse = Vec3::new(x, y, z) * h;
        friction.impulse =
            [impulse.dot(friction.tangents[0].load()).store(), impulse.dot(friction.tangents[1].load()).store()];
        friction.twist = (twist * h).store();
        self.rolls = rolling_arm.is_gt(F::zero()).any();
        if self.rolls {
            self.rolling_arm = rolling_arm.store();
            self.rolling = (Vec3::new(u, v, w) * h).store();
        }
    }
}
