//! Turns the sums over a body into its motion for one step.

use super::flight::{Flight, Heave, HeaveMatrix};
use super::resistance::Resistance;
use super::settings::Immersion;
use super::statics::Statics;
use super::submerged::{MAX_LAYERS, Measure, Shift, SubmergedBody};
use crate::base::math::{Sym3, Vec3};
use crate::base::simd::Real;
use crate::state::body::FluidLoad;

/// A force found at one pose serves while the square of the angle that a bob turns through in a step stays below this.
/// It is stable up to 4, but within this its period is right to 1%.
const STIFF: f32 = 0.25;
/// What the fluids do to a body in one step.
#[derive(Clone, Copy, Default)]
pub(super) struct FluidResponse {
    pub immersion: Immersion,
    /// For a solver that can take added mass. That way contacts and joints feel it too.
    pub load: Option<FluidLoad>,
    /// As in [`Measure`].
    pub volumes: [f32; MAX_LAYERS],
}

impl FluidResponse {
    /// For a body that was measured as heavier than it is.
    pub fn scale_loads(&mut self, share: f32) {
        let Immersion { force, torque, buoyancy, buoyancy_torque, .. } = &mut self.immersion;
        [force, torque, buoyancy, buoyancy_torque].into_iter().for_each(|load| *load *= share);
        self.load = self.load.map(|load| FluidLoad {
            force: load.force * share,
            torque: load.torque * share,
            added_mass: load.added_mass * share,
            added_inertia: load.added_inertia * share,
        });
    }
}

/// How a body accelerates under any further force: `free + lightness × force`, and likewise for torque.
///
/// The coupling between sliding and turning acts through the drag alone. Steady forces thus balance exactly, whatever
/// contacts add to them, in a solver whose mass matrix has no such coupling.
struct Dynamics {
    /// The added mass, and the step times the drag's derivative. Linear, then angular.
    added: [Sym3; 2],
    lightness: [Sym3; 2],
    free: [Vec3; 2],
}

impl Dynamics {
    fn new(submerged: &SubmergedBody, resistance: &Resistance, statics: &Statics) -> Self {
        let (body, dt) = (&submerged.body, submerged.env.dt);
        let added =
            [resistance.added_mass + resistance.linear * dt, resistance.added_inertia + resistance.angular * dt];
        let (mass, inertia) = (Sym3::uniform(body.mass) + added[0], body.inertia + added[1]);
        let lightness = [mass, inertia].map(|tensor| tensor.to_f64().inverse().to_f32());
        // The slope of a wave that pushes the body sideways pushes its added mass as well.
        let slope = (Vec3 { y: 0.0, ..statics.force } * statics.volume.recip_or_zero()).capped(1.0);
        let force = body.force + resistance.added_mass * slope * submerged.env.gravity;
        let [slowing, stilling] = resistance.deceleration(mass, inertia, dt);
        Self { added, lightness, free: [lightness[0] * force + slowing, lightness[1] * body.torque + stilling] }
    }

    fn accelerations(&self, force: Vec3, torque: Vec3) -> [Vec3; 2] {
        [self.free[0] + self.lightness[0] * force, self.free[1] + self.lightness[1] * torque]
    }

    /// Whether the body could bob too quickly at any pose that it can reach within the step.
    fn is_stiff(&self, submerged: &SubmergedBody, buoyancy: &Statics) -> bool {
        let travel = submerged.travel(self.accelerations(buoyancy.force, buoyancy.torque)[0].y);
        let cutting =
            submerged.layers.iter().find(|layer| layer.cover < travel).map_or(0.0, |layer| layer.fluid.def.density);
        let heave = submerged.widest(cutting);
        let (stiffness, [linear, angular]) = (buoyancy.stiffness(), self.lightness);
        let roll = stiffness.yy * angular.xx + stiffness.zz * angular.zz + 2.0 * stiffness.yz * angular.xz;
        (heave * linear.yy + roll) * submerged.env.dt * submerged.env.dt > STIFF
    }

    /// As seen from the water, which may be rising.
    fn flight(&self, submerged: &SubmergedBody, is_landing: bool) -> Flight {
        let dt = submerged.env.dt;
        let (ahead, reach) = if is_landing { (dt, dt * dt) } else { (0.5 * dt, 0.5 * dt * dt) };
        let (lift, turn) = (
            (submerged.body.linear_velocity.y - submerged.layers[0].flow.y) * ahead,
            submerged.body.angular_velocity * ahead,
        );
        let (mass, inertia) =
            ((Sym3::uniform(submerged.body.mass) + self.added[0]).to_f64(), submerged.body.inertia + self.added[1]);
        let mass = HeaveMatrix { lift: 1.0 / mass.inverse().yy, coupling: Vec3::zero(), turn: inertia.to_f64() };
        Flight {
            start: Heave::new(-lift, -turn),
            free_end: Heave::new(lift + self.free[0].y * reach, turn + self.free[1] * reach),
            mass: mass.scaled(1.0 / f64::from(reach)),
            reach: reach.into(),
            radius: submerged.radius,
            is_landing,
        }
    }
}

impl SubmergedBody<'_> {
    pub fn respond(&mut self) -> FluidResponse {
        if self.layers.is_empty() {
            return FluidResponse::default();
        }
        let mut resistance = Resistance::default();
        let measure = self.measure(Shift::default(), Some(&mut resistance));
        let (mut dynamics, buoyancy) =
            (Dynamics::new(self, &resistance, &measure.total), measure.total * self.env.gravity);
        let is_stiff = dynamics.is_stiff(self, &buoyancy);
        let [force, torque] = if is_stiff {
            self.settle(&mut dynamics, buoyancy.volume == 0.0)
        } else {
            [buoyancy.force, buoyancy.torque]
        };
        let mut response =
            FluidResponse { immersion: self.immersion(&measure), volumes: measure.volumes, ..FluidResponse::default() };
        if measure.total.volume == 0.0 && force == Vec3::ZERO && dynamics.added[0] == Sym3::default() {
            return response;
        }

        let ([linear, angular], body) = (dynamics.accelerations(force, torque), &self.body);
        let (force, torque) = (linear * body.mass - body.force, self.present_inertia * angular - body.torque);
        // Only extremes, such as a microgram that displaces a ship's volume, overflow.
        if !(force + torque + dynamics.added[0] * linear + dynamics.added[1] * angular).is_finite() {
            return response;
        }
        let axes = self.env.upright.to_matrix();
        (response.immersion.force, response.immersion.torque) = (axes * force, axes * torque);
        response.load = Some(FluidLoad {
            force: axes * (force + dynamics.added[0] * linear),
            torque: axes * (torque + dynamics.added[1] * angular),
            added_mass: dynamics.added[0].transformed(axes),
            added_inertia: dynamics.added[1].transformed(axes),
        });
        response
    }

    /// The greatest stiffness in heave. No waterplane is larger than half the surface.
    fn widest(&self, density: f32) -> f32 {
        density * self.env.gravity * 0.5 * self.body.displacement.area
    }

    /// The force and torque by the rule that keeps energy.
    fn settle(&mut self, dynamics: &mut Dynamics, is_landing: bool) -> [Vec3; 2] {
        let (flight, gravity) = (dynamics.flight(self, is_landing), self.env.gravity);
        let settled = flight.settle(&mut |shift| (self.measure(shift, None).total * gravity, self.body.unswing(shift)));
        // To a force that it did not foresee, such as a cargo's, the rule answers as more mass would.
        let HeaveMatrix { lift, turn, .. } = settled.stiffness.scaled(flight.reach);
        dynamics.added[0].yy += lift as f32;
        dynamics.added[1] = dynamics.added[1] + turn.to_f32();
        [settled.force, settled.torque]
    }

    fn immersion(&self, measure: &Measure) -> Immersion {
        let (wet, upright) = (&measure.densest, self.env.upright);
        let bad_samples = self.layers.iter().map(|layer| layer.bad_samples).sum();
        if wet.volume == 0.0 {
            return Immersion { bad_samples, ..Immersion::default() };
        }
        Immersion {
            volume: wet.volume,
            center: self.body.center.offset(upright.rotate((wet.moment / wet.volume).capped(self.radius))),
            wetted_area: wet.wetted_area,
            waterplane_area: wet.waterplane.xx,
            waterline_length: wet.waterline_length,
            buoyancy: upright.rotate(measure.total.force * self.env.gravity),
            buoyancy_torque: upright.rotate(measure.total.torque * self.env.gravity),
            bad_samples,
            ..Immersion::default()
        }
    }
}
