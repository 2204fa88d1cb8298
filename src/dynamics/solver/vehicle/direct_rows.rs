//! Hands the wheels' rows to the direct solver, each as the straight piece of its law that a pass has found.

use super::{VehiclePass, VehicleSolver};
use crate::base::math::Vec3;
use crate::base::simd::Real;
use crate::dynamics::solver::context::SolveContext;
use crate::dynamics::solver::direct::{DirectSolver, JacobianRow, Law, Rule, along};
use crate::dynamics::solver::records::BodyRecords;
use crate::dynamics::tolerances::KEPT_IMPULSE_SHARE;

impl VehicleSolver {
    pub fn add_direct_rows(&mut self, direct: &mut DirectSolver, records: &mut BodyRecords, context: &SolveContext) {
        self.run(VehiclePass::ChooseLaws, records, context);
        for bundle in &self.bundles {
            for (lane, wheel) in (0..bundle.members.len())
                .flat_map(|lane| self.wheels[bundle.wheels.clone()].iter().map(move |it| (lane, it)))
            {
                let (shaft, impulses) = (&self.shafts[bundle.wheels.start + wheel.shaft], wheel.impulses.lane(lane));
                let tyre = |axis: usize, rim: f32, yielding: f32| {
                    let (impulse, compliance) = (impulses[axis], wheel.compliances[axis - 1].0[lane] + yielding);
                    let weight = (1.0 / f64::from(compliance)).at_most(direct.rigid[0]);
                    // What is more than rigid must keep its impulse, or it would creep.
                    let kept = KEPT_IMPULSE_SHARE * f64::from(impulse) * (1.0 - weight * f64::from(compliance));
                    let law = Law::holding((wheel.belt.lane(lane)[axis] + rim + impulse * yielding).into(), weight);
                    if wheel.grips.0[lane] > 0.0 { law.plus(kept) } else { Law::constant(impulse.into()) }
                };
                let [weight, offset] = wheel.suspension.law.map(|it| f64::from(it.0[lane]));
                let yielding = shaft.inverse_mass.0[lane].masked(shaft.is_held.0[lane] == 0.0);
                let laws = [Law { weight, offset }, tyre(1, shaft.speed.0[lane], yielding), tyre(2, 0.0, 0.0)];
                let (slots, arms) = ([wheel.ground[lane], bundle.chassis[lane]], wheel.arms.map(|arm| arm.lane(lane)));
                direct.rows.extend((0..3).map(|axis| {
                    JacobianRow::new(
                        slots,
                        along(wheel.axes[axis].lane(lane), arms),
                        impulses[axis],
                        laws[axis],
                        Rule::Given,
                    )
                }));
            }
        }
    }

    /// `direct_rows` begins with those that [`VehicleSolver::add_direct_rows`] added.
    pub fn take_impulses(&mut self, direct_rows: &mut &[JacobianRow]) {
        for bundle in &self.bundles {
            for lane in 0..bundle.members.len() {
                for wheel in &mut self.wheels[bundle.wheels.clone()] {
                    let rows = direct_rows.split_off(..3).unwrap_or_default();
                    let [load, along, across] = [0, 1, 2].map(|axis| rows[axis].impulse as f32);
                    let (shaft, change) =
                        (&mut self.shafts[bundle.wheels.start + wheel.shaft], along - wheel.impulses.y.0[lane]);
                    wheel.impulses.set_lane(lane, Vec3::new(load.at_least(0.0), along, across));
                    match shaft.is_held.0[lane] > 0.0 {
                        true => shaft.brake.0[lane] += change,
                        false => shaft.speed.0[lane] -= change * shaft.inverse_mass.0[lane],
                    }
                }
            }
        }
    }
}
