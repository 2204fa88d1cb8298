//! Turns eight manifolds into a bundle.

use super::ContactScope;
use super::bundle::{ABSENT, ContactBundle, ContactRow, coupling_of};
use super::manifolds::{Records, gather};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::{F8, LANES, Lanes, Mask};
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::records::{Motion, Quantity};
use crate::dynamics::tolerances::NEARNESS_SHARE;
use crate::state::body::InverseMass;
use crate::state::contact::{CachedManifold, MAX_POINTS};

/// The two bodies of each lane.
struct BodyPair<F> {
    inverse_mass: [InverseMass<F>; 2],
}

impl<F: Lanes> BodyPair<F> {
    /// What each body's spin gains from a unit impulse with these arms.
    #[inline(always)]
    fn spins(&self, arms: [Vec3<F>; 2]) -> [Vec3<F>; 2] {
        [self.inverse_mass[0].angular * arms[0], self.inverse_mass[1].angular * arms[1]]
    }

    #[inline(always)]
    fn linear(&self) -> Sym3<F> {
        self.inverse_mass[0].linear + self.inverse_mass[1].linear
    }
}

/// As much of the second body's spin as the first shares.
#[inline(always)]
fn common_spin<F: Lanes>([a, b]: &[Motion<F>; 2]) -> Vec3<F> {
    b.angular * (a.angular.dot(b.angular) * b.angular.length_squared().recip_or_zero()).within(F::zero(), F::one())
}

/// The relative speed at the ends of `arms` that the bodies' `spins` give.
#[inline(always)]
fn coupling<F: Lanes>(arms: [Vec3<F>; 2], spins: [Vec3<F>; 2]) -> F {
    arms[0].dot(spins[0]) + arms[1].dot(spins[1])
}

impl ContactBundle {
    /// Returns whether any lane has restitution.
    #[inline(always)]
    pub(super) fn prepare<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) -> bool {
        // SAFETY: the pass takes them only here.
        let (manifolds, bodies, context) = (unsafe { scope.manifolds.records(self) }, scope.bodies, scope.context);
        let [nx, ny, nz, count, ox, oy, oz, max_impulse] = gather::<F>(&manifolds, CachedManifold::FACE);
        let [sticking, slipping, restitution, rolling_arm, tx, ty, tz, _] =
            gather::<F>(&manifolds, CachedManifold::SURFACE);
        let (normal, target) = (Vec3::new(nx, ny, nz), Vec3::new(tx, ty, tz));
        let [first, second] = [bodies.responses::<F>(&self.slots[0]), bodies.responses::<F>(&self.slots[1])];
        let pair = BodyPair { inverse_mass: [first.inverse_mass, second.inverse_mass] };
        let (velocity, offset) = (self.gather(bodies, Quantity::Velocity), Vec3::new(ox, oy, oz));

        self.set_masses(&pair);
        self.thickness = (F::one() / first.thinness.at_least(second.thinness)).store();
        (self.normal, self.offset_arm) = (normal.store(), offset.cross(normal).store());
        self.target_speed = target.dot(normal).store();
        self.max_impulse = (max_impulse / F::splat(context.substeps as f32)).store();
        let (center, width) = self.prepare_rows(rows, &manifolds, count, (&pair, &velocity), context);
        self.prepare_friction([center, center - offset], target, &velocity);
        self.weigh_friction(width, &pair);
        self.recall_friction_cache(&manifolds, rolling_arm, context);
        let slip = self.friction.slip(normal, &velocity, 0.0);
        let slips =
            (slip.x * slip.x + slip.y * slip.y).is_gt(F::splat(context.tuning.slip_speed * context.tuning.slip_speed));
        self.friction.coefficient = F::select(slips, slipping, sticking).store();
        if scope.manifolds.are_listed() {
            self.resume::<F>(rows, &manifolds, scope);
        }
        if scope.writes {
            self.adopt::<F>(rows, scope);
        }
        self.bounces = restitution.is_gt(F::zero()).any();
        self.bounces
    }

    /// Both bodies' arms, from a row's.
    #[inline(always)]
    fn arms<F: Lanes>(&self, first: Vec3<F>) -> [Vec3<F>; 2] {
        [first, first - self.offset_arm.load()]
    }

    #[inline(always)]
    fn set_masses<F: Lanes>(&mut self, pair: &BodyPair<F>) {
        let [first, second] = pair.inverse_mass;
        self.inverse_masses.set(first.linear, second.linear);
        self.inverse_inertia = [first.angular.store(), second.angular.store()];
        let both_move =
            first.linear.diagonal().greatest().at_most(second.linear.diagonal().greatest()).is_gt(F::zero());
        self.stiffening = F::select(both_move, F::one(), F::splat(2.0)).store();
    }

    /// Finds a row's response, and its couplings with those before it. `linear` is the part that needs no arm.
    #[inline(always)]
    fn weigh_row<F: Lanes>(&mut self, rows: &mut [ContactRow], index: usize, linear: F, pair: &BodyPair<F>) {
        let arms = self.arms(rows[index].arm.load());
        let spins = pair.spins(arms);
        for earlier in 0..index {
            let arms = self.arms(rows[earlier].arm.load());
            self.couplings[coupling_of(index, earlier)] = (linear + coupling(arms, spins)).store();
        }
        rows[index].response = (linear + coupling(arms, spins)).store();
    }

    /// Takes in the inertias that have turned since it was prepared. Two manifolds that struck one body by different
    /// inertias could each give it more than the other had taken, without end.
    #[inline(always)]
    pub(super) fn reweigh<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        let [first, second] =
            [scope.bodies.responses::<F>(&self.slots[0]), scope.bodies.responses::<F>(&self.slots[1])];
        let pair = BodyPair { inverse_mass: [first.inverse_mass, second.inverse_mass] };
        if self.inverse_inertia == [pair.inverse_mass[0].angular.store(), pair.inverse_mass[1].angular.store()] {
            return;
        }
        if !scope.context.is_direct {
            self.withdraw::<F>(rows, scope);
        }
        self.set_masses(&pair);
        let (normal, mut width) = (self.normal.load::<F>(), F::zero());
        for index in 0..rows.len().min(MAX_POINTS) {
            self.weigh_row(rows, index, normal.dot(pair.linear() * normal), &pair);
            width = width.at_least(rows[index].lever.load());
        }
        self.weigh_friction(width, &pair);
        if !scope.context.is_direct {
            self.adopt::<F>(rows, scope);
        }
    }

    /// Returns the manifold's centre of pressure, from the first body's centre of mass, and its longest lever.
    #[inline(always)]
    fn prepare_rows<F: Lanes>(
        &mut self,
        rows: &mut [ContactRow],
        manifolds: &[&Records; LANES],
        count: F,
        (pair, velocity): (&BodyPair<F>, &[Motion<F>; 2]),
        context: &SolveContext,
    ) -> (Vec3<F>, F) {
        let (normal, slop, compliance) =
            (self.normal.load::<F>(), self.slop::<F>(context), self.sag_compliance::<F>(context));
        let (linear, shown) = (normal.dot(pair.linear() * normal), slop * F::splat(context.shown_share()));
        let (mut anchors, mut nearness) = ([Vec3::<F>::zero(); MAX_POINTS], [F::zero(); MAX_POINTS]);
        let (mut load, mut all_nearness) = (F::zero(), F::zero());
        for index in 0..rows.len().min(MAX_POINTS) {
            let [x, y, z, separation, force, ..] = gather::<F>(manifolds, CachedManifold::FIRST_POINT + index);
            let is_used = count.is_gt(F::splat(index as f32));
            // An unused point holds whatever was there before a restore, which must not even give a zero its sign.
            let anchor = Vec3::new(x, y, z).masked(is_used);
            let separation = F::select(is_used, separation, F::splat(ABSENT));
            rows[index].arm = anchor.cross(normal).store();
            self.weigh_row(rows, index, linear, pair);
            let (row, impulse) = (&mut rows[index], (force * F::splat(context.h)).masked(is_used));
            row.impulse = impulse.store();
            let unexplained = -separation - row.sag(compliance);
            let hidden = (unexplained - shown.masked(unexplained.is_le(slop))).at_least(F::zero());
            (row.gap, row.hidden, row.total) = ((separation + hidden).store(), hidden.store(), F8::ZERO);
            row.start = row.gap;

            // Points that stand clear carry no load, and should not draw friction toward them.
            let near = (slop / (slop + separation.at_least(F::zero()))).masked(is_used);
            (anchors[index], nearness[index]) = (anchor, near * near);
            (load, all_nearness) = (load + impulse, all_nearness + near * near);
        }
        self.first_load = load.store();

        let (speeds, mut center, mut weights) = (self.speeds(rows, velocity), Vec3::zero(), F::zero());
        let shares = [load.recip_or_zero(), all_nearness.recip_or_zero() * F::splat(NEARNESS_SHARE)];
        for index in 0..rows.len().min(MAX_POINTS) {
            let weight = rows[index].impulse.load::<F>() * shares[0] + nearness[index] * shares[1];
            (center, weights) = (center + anchors[index] * weight, weights + weight);
            rows[index].approach = (-speeds[index]).store();
        }
        let (center, mut width) = (center * weights.recip_or_zero(), F::zero());
        for index in 0..rows.len().min(MAX_POINTS) {
            let lever = (anchors[index] - center).length().masked(count.is_gt(F::splat(index as f32)));
            (rows[index].lever, width) = (lever.store(), width.at_least(lever));
        }
        (center, width)
    }

    #[inline(always)]
    fn prepare_friction<F: Lanes>(&mut self, anchors: [Vec3<F>; 2], target: Vec3<F>, velocity: &[Motion<F>; 2]) {
        let ([s, t], friction) = (self.normal.load::<F>().tangents(), &mut self.friction);
        // As the centres of mass move apart by d, the second's true arm shortens by d, and the slip gains -ω × d.
        let drift = common_spin(velocity).cross(velocity[1].linear - velocity[0].linear);
        friction.tangents = [s.store(), t.store()];
        friction.anchors = [anchors[0].store(), anchors[1].store()];
        friction.target = [target.dot(s).store(), target.dot(t).store()];
        friction.drift = [drift.dot(s).store(), drift.dot(t).store()];
        friction.total = [F8::ZERO; 2];
    }

    #[inline(always)]
    fn weigh_friction<F: Lanes>(&mut self, width: F, pair: &BodyPair<F>) {
        let (normal, linear, friction) = (self.normal.load::<F>(), pair.linear(), &mut self.friction);
        let [s, t] = [friction.tangents[0].load(), friction.tangents[1].load()];
        let anchors = [friction.anchors[0].load::<F>(), friction.anchors[1].load()];
        let (s_arms, t_arms) = ([anchors[0].cross(s), anchors[1].cross(s)], [anchors[0].cross(t), anchors[1].cross(t)]);
        let (s_spins, t_spins) = (pair.spins(s_arms), pair.spins(t_arms));
        let response = Sym3 {
            xx: s.dot(linear * s) + coupling(s_arms, s_spins),
            yy: t.dot(linear * t) + coupling(t_arms, t_spins),
            zz: coupling([normal; 2], pair.spins([normal; 2])),
            xy: s.dot(linear * t) + coupling(s_arms, t_spins),
            xz: coupling([normal; 2], s_spins),
            yz: coupling([normal; 2], t_spins),
        };
        let unit = response.xx + response.yy + response.zz * width * width;
        (friction.response, friction.unit) = ((response * unit.recip_or_zero()).store(), unit.store());
    }

    #[inline(always)]
    fn recall_friction_cache<F: Lanes>(
        &mut self,
        manifolds: &[&Records; LANES],
        rolling_arm: F,
        context: &SolveContext,
    ) {
        let [x, y, z, twist, u, v, w, _] = gather::<F>(manifolds, CachedManifold::FRICTION_CACHE);
        let (h, force, friction) = (F::splat(context.h), Vec3::new(x, y, z), &mut self.friction);
        let [s, t] = [friction.tangents[0].load(), friction.tangents[1].load()];
        friction.impulse = (Vec3::new(force.dot(s), force.dot(t), twist) * h).store();
        let [.., drifted_s, drifted_t] = gather::<F>(manifolds, CachedManifold::TALLY);
        friction.target[0] = (friction.target[0].load::<F>() + drifted_s).store();
        friction.target[1] = (friction.target[1].load::<F>() + drifted_t).store();
        self.rolls = rolling_arm.is_gt(F::zero()).any();
        if self.rolls {
            self.rolling_arm = rolling_arm.store();
            self.rolling = (Vec3::new(u, v, w) * h).store();
        }
    }

    /// For manifolds that were found in the middle of a step: their bodies have moved, and they may have pushed
    /// already.
    #[inline(always)]
    fn resume<F: Lanes>(&mut self, rows: &mut [ContactRow], manifolds: &[&Records; LANES], scope: &ContactScope) {
        let moved = self.along(rows, &self.gather::<F>(scope.bodies, Quantity::Displacement));
        for index in 0..rows.len().min(MAX_POINTS) {
            let [.., total, approach, _] = gather::<F>(manifolds, CachedManifold::FIRST_POINT + index);
            let row = &mut rows[index];
            row.start = (row.start.load::<F>() - moved[index]).store();
            row.total = total.store();
            row.approach = F::select((total + row.impulse.load()).is_gt(F::zero()), approach, F::splat(f32::MIN))
                .at_least(row.approach.load())
                .store();
        }
        let [.., first_force] = gather::<F>(manifolds, CachedManifold::FRICTION_CACHE);
        self.first_load = (first_force * F::splat(scope.context.h)).store();
        let [x, y, z, ..] = gather::<F>(manifolds, CachedManifold::TALLY);
        let (total, tangents) = (Vec3::new(x, y, z), &self.friction.tangents);
        self.friction.total = [total.dot(tangents[0].load()).store(), total.dot(tangents[1].load()).store()];
    }

    /// Only for a bundle whose `bounce` is allocated.
    #[inline(always)]
    pub(super) fn prepare_bounce<F: Lanes>(&mut self, _: &mut [ContactRow], scope: &ContactScope) {
        if !self.bounces {
            return;
        }
        // SAFETY: the pass takes them only here.
        let manifolds = unsafe { scope.manifolds.records(self) };
        let [_, _, restitution, ..] = gather::<F>(&manifolds, CachedManifold::SURFACE);
        let [first, second] =
            [scope.bodies.responses::<F>(&self.slots[0]), scope.bodies.responses::<F>(&self.slots[1])];
        let down = self.normal.load::<F>().dot(Vec3::broadcast(scope.context.tuning.gravity));
        self.bounce.restitution = restitution.store();
        self.bounce.fall = ((first.gravity_scale - second.gravity_scale) * down).store();
        for lane in 0..LANES {
            let is_jointed = |side: usize| scope.bodies.joints_on(self.slots[side][lane]) > 0;
            self.bounce.is_timed.0[lane] = f32::from(!(is_jointed(0) || is_jointed(1)));
        }
    }
}
