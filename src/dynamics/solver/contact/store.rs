//! What follows the substeps: telling how well the contacts held, and writing back to the manifolds.

use super::ContactScope;
use super::bundle::{ContactBundle, ContactRow};
use super::manifolds::gather;
use crate::base::math::Vec3;
use crate::base::simd::{F8, LANES, Lanes, Mask};
use crate::dynamics::solver::records::Quantity;
use crate::dynamics::tolerances::LOAD_GROWTH;
use crate::state::contact::{CachedManifold, MAX_POINTS};

impl ContactBundle {
    /// Tells each lane's island how far its points have given under their load; see `solver::error`.
    #[inline(always)]
    pub(super) fn assess<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        let (context, compliance) = (scope.context, self.compliance::<F>(scope.context));
        let [mut depth, mut sunk, mut load, mut width] = [F::zero(); 4];
        for row in rows.iter() {
            // A blow is a great load that leaves no depth, and an overlap is a depth without load. Neither is an error.
            let bound = match context.is_direct {
                true => {
                    row.total.load::<F>() * row.response.load() * compliance * F::splat(1.0 / context.substeps as f32)
                }
                false => -row.gap.load::<F>(),
            };
            depth = depth.at_least(row.sag(compliance).at_most(bound));
            sunk = sunk.at_least(row.start.load::<F>().at_most(F::zero()) - row.gap.load());
            load += row.impulse.load();
            width = width.at_least(row.lever.load::<F>());
        }
        let is_flat = match rows.get(usize::from(CachedManifold::FLAT) - 1) {
            Some(row) => row.is_used::<F>(),
            None => F::one().is_lt(F::zero()),
        };
        let lasting = load.at_most(self.first_load.load::<F>() * F::splat(LOAD_GROWTH));
        let (islands, thickness) = (context.errors.islands(&self.slots, lasting, context), self.thickness.load());
        let (depth, tolerance) =
            (depth.masked(self.is_firm::<F>(context)), islands.depth_tolerance(thickness, context.tuning));
        let upright = F::select(is_flat, islands.upright_tolerance(thickness, width), tolerance);
        // It is judged by where another such step would take it.
        let lasting = (depth + sunk.at_most(depth)) * lasting * load.recip_or_zero() / upright.at_most(tolerance);
        let islands = islands.of_contacts(depth, thickness);
        context.errors.report(&islands, [depth / tolerance, lasting], true, context);
        self.forget_blow(rows, islands.lasting_share([self.first_load.load(), load], rows[0].response.load(), context));
    }

    #[inline(always)]
    fn forget_blow<F: Lanes>(&mut self, rows: &mut [ContactRow], lasting_share: F) {
        if lasting_share.is_lt(F::one()).any() {
            for row in rows {
                row.impulse = (row.impulse.load::<F>() * lasting_share).store();
            }
            self.friction.impulse = (self.friction.impulse.load() * lasting_share).store();
            self.rolling = (self.rolling.load() * lasting_share).store();
        }
    }

    /// Returns whether any point needs pushing out.
    #[inline(always)]
    pub(super) fn store<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) -> bool {
        // SAFETY: they are last read before any is written.
        let (context, friction, manifolds) = (scope.context, &self.friction, unsafe { scope.manifolds.records(self) });
        // Listed manifolds go on within the step, and must start where they left off.
        let trust = if scope.manifolds.are_listed() { 1.0 } else { context.tuning.trust };
        let (kept, rate, compliance) =
            (F::splat(1.0 - trust), F::splat(trust / context.h), self.sag_compliance::<F>(context));
        let moved = self.along(rows, &self.gather::<F>(scope.bodies, Quantity::Displacement));
        let (mut outcomes, mut deepest) = ([[F::zero(); 4]; MAX_POINTS], F::zero());
        for index in 0..rows.len().min(MAX_POINTS) {
            let (row, separation) = (&rows[index], rows[index].separation(moved[index]));
            let mut force = row.impulse.load::<F>() * rate;
            if trust < 1.0 {
                let [_, _, _, _, old, ..] = gather::<F>(&manifolds, CachedManifold::FIRST_POINT + index);
                force += old * kept;
            }
            outcomes[index] = [separation, force, row.total.load(), row.approach.load()];
            deepest = deepest.at_least(-separation - row.sag(compliance));
        }
        let mut two_points = [[F8::ZERO; LANES]; MAX_POINTS / 2];
        for pair in 0..rows.len().min(MAX_POINTS).div_ceil(2) {
            let ([a, b, c, d], [e, f, g, h]) = (outcomes[2 * pair], outcomes[2 * pair + 1]);
            two_points[pair] = F::scatter([a, b, c, d, e, f, g, h]);
        }
        let impulse = friction.impulse.load::<F>() * rate;
        let (force, rolling) = (
            friction.in_world(impulse.x, impulse.y),
            if self.rolls { self.rolling.load() * rate } else { Vec3::zero() },
        );
        let mut friction_cache =
            [force.x, force.y, force.z, impulse.z, rolling.x, rolling.y, rolling.z, self.first_load.load::<F>() * rate];
        if trust < 1.0 {
            let old = gather::<F>(&manifolds, CachedManifold::FRICTION_CACHE);
            for quantity in 0..LANES {
                friction_cache[quantity] += old[quantity] * kept;
            }
        }
        let friction_caches = F::scatter(friction_cache);
        let totals = friction.in_world::<F>(friction.total[0].load(), friction.total[1].load()).store();
        let elapsed = scope.time + 0.5 * context.h;
        // SAFETY: nothing else of them is in use.
        let mut kept = unsafe { scope.manifolds.each(self, |lane| scope.keeps(&self.slots, lane)) };
        for (lane, manifold) in kept.iter_mut().enumerate() {
            let Some(manifold) = manifold else { continue };
            manifold.tally.friction_impulse = totals.lane(lane);
            manifold.tally.drifted[0] += friction.drift[0].0[lane] * elapsed;
            manifold.tally.drifted[1] += friction.drift[1].0[lane] * elapsed;
            let records = manifold.records_mut();
            records[CachedManifold::FRICTION_CACHE] = friction_caches[lane];
            for index in 0..rows.len().min(MAX_POINTS) {
                let outcome = &two_points[index / 2][lane].0[index % 2 * 4..][..4];
                records[CachedManifold::FIRST_POINT + index].0[CachedManifold::POINT_OUTCOME].copy_from_slice(outcome);
            }
        }
        deepest.is_gt(self.slop(context)).any()
    }

    /// Writes the separations that pushing out has left.
    #[inline(always)]
    pub(super) fn store_separations<F: Lanes>(&mut self, rows: &mut [ContactRow], scope: &ContactScope) {
        let moved = self.along(rows, &self.gather::<F>(scope.bodies, Quantity::Displacement));
        let mut separations = [F8::ZERO; MAX_POINTS];
        for index in 0..rows.len().min(MAX_POINTS) {
            separations[index] = rows[index].separation(moved[index]).store();
        }
        // SAFETY: nothing else of them is in use.
        let mut kept = unsafe { scope.manifolds.each(self, |lane| scope.keeps(&self.slots, lane)) };
        for (lane, manifold) in kept.iter_mut().enumerate() {
            let Some(manifold) = manifold else { continue };
            for index in 0..rows.len().min(MAX_POINTS) {
                manifold.points[index].separation = separations[index].0[lane];
            }
        }
    }
}
