//! Drag, lift, skin friction, slamming and added mass, summed over the wet faces.

use super::displacement::Displacement;
use super::pressure::{FlowMotion, WetFaces};
use super::settings::Hydrodynamics;
use super::statics::Statics;
use crate::base::math::{Mat3, Sym3, Vec3};
use crate::base::simd::{Backend, Lanes, Real, with_lanes};
use core::f32::consts::PI;

/// For each side, pushed or pulled. It gives a plate or a cube a drag coefficient of 1.2, and a sphere 0.6.
const DRAG_COEFFICIENT: f32 = 0.6;
/// For each side. A plate's normal force is then `α` at a small angle `α`, as for one that is longer than it is deep.
const LIFT_COEFFICIENT: f32 = 0.5;
/// The loss to waves, as a speed, in units of `√(g × layer)`. A barge's heave has about a quarter of critical damping.
const WAVE_MAKING: f32 = 0.6;
/// An upright face has this share of that loss: too little to hold a boat back, but enough to end a drift.
/// One that slants by 30° or more has it all.
const UPRIGHT_WAVE_MAKING: f32 = 0.2;
/// A body of the fluid's own density loses its spin at this rate, in units of `√(g / radius)`.
const SPIN_DECAY: f32 = 0.1;
/// The layer that moves with a long body is this share of its half width: 1 for a cylinder, 0.79 for a strip.
const LAYER_PER_HALF_WIDTH: f32 = 0.9;
/// The friction line is for turbulent flow. Below this Reynolds number its value is held, and Stokes' law takes over.
const LEAST_REYNOLDS: f32 = 1e3;

/// In upright axes, about the centre of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct Resistance {
    /// At the present velocities.
    pub force: Vec3,
    pub torque: Vec3,
    /// The blocks of the symmetric 6×6 matrix by which those fall as the velocities rise.
    pub linear: Sym3,
    pub angular: Sym3,
    /// The loss of force for each angular velocity.
    pub coupling: Mat3,
    pub added_mass: Sym3,
    pub added_inertia: Sym3,
}

/// What the faces of one body in one fluid have in common. Times an area and a speed, each gives a mass a second.
#[derive(Clone, Copy)]
pub(super) struct Coefficients {
    drag: f32,
    lift: f32,
    friction: f32,
    /// These three are masses a second for each area, at any speed.
    wave_making: f32,
    viscous: f32,
    slamming: f32,
    /// In kg/m²: the layer of fluid that moves with a face along its normal.
    layer: f32,
    /// The share of a fresh area's layer that slamming accounts for instead.
    slammed: f32,
    /// The speed that the step is about to add. Drag is zero at rest, but must still hold back a very light body.
    surge: f32,
}

/// One fluid's part in a body's resistance.
pub(super) struct Medium {
    pub density: f32,
    /// In m²/s.
    pub kinematic_viscosity: f32,
    pub gravity: f32,
}

impl Coefficients {
    /// `push` is the size of the net force on the body, whose mass is `mass`.
    pub fn new(
        medium: &Medium,
        wants: &Hydrodynamics,
        body: &Displacement,
        wet: &Statics,
        motion: &FlowMotion,
        (push, mass): (f32, f32),
    ) -> Self {
        let (half, density) = (body.bounds.half_extents(), medium.density);
        let half_width = half.x + half.y + half.z - half.greatest() - half.least();
        // A sphere's layer is half its radius. The same share of the root of the area is within a fifth for a disc and
        // a cube. A floating body acts as half of one that is mirrored in the surface.
        let ball_radius = ((2.0 * wet.wetted_area).at_most(body.area) / (4.0 * PI)).sqrt();
        let layer = (0.5 * ball_radius).at_most(LAYER_PER_HALF_WIDTH * half_width);
        let speed = motion.linear.length() + motion.angular.length() * half.greatest();
        let reynolds = (speed * 2.0 * half.greatest() / medium.kinematic_viscosity).at_least(LEAST_REYNOLDS);
        // The ITTC's line of 1957.
        let decades = libm::log10f(reynolds) - 2.0;
        let drag = 0.5 * density * DRAG_COEFFICIENT * wants.drag;
        // Only a body that cuts the surface makes waves. A third of a wet area faces each way.
        let piercing = (3.0 * wet.waterplane.xx / wet.wetted_area).within(0.0, 1.0);
        let moved = mass + density * layer * wants.added_mass * wet.wetted_area / 3.0;
        Self {
            drag,
            lift: 0.5 * density * LIFT_COEFFICIENT * wants.lift,
            friction: 0.5 * density * wants.friction * 0.075 / (decades * decades),
            wave_making: density * wants.drag * WAVE_MAKING * (medium.gravity * layer).sqrt() * piercing,
            viscous: density * wants.friction * 1.5 * medium.kinematic_viscosity * ball_radius.recip_or_zero(),
            slamming: density * layer * wants.slamming * motion.dt.recip_or_zero(),
            layer: density * layer * wants.added_mass,
            slammed: wants.slamming.at_most(1.0),
            surge: (push / (drag * wet.wetted_area / 3.0)).sqrt().at_most(push * motion.dt / moved),
        }
    }
}

impl Resistance {
    /// Damps the spin of a body with this `inertia`, which displaces `share` of its own mass.
    pub fn add_spin_decay(&mut self, inertia: Sym3, spin: Vec3, share: f32, gravity: f32, radius: f32) {
        let damping = inertia * (SPIN_DECAY * share * (gravity / radius).sqrt());
        self.torque -= damping * spin;
        self.angular = self.angular + damping;
    }

    pub fn add_wet_faces(
        &mut self,
        backend: Backend,
        wet_faces: &[WetFaces],
        coefficients: &Coefficients,
        motion: &FlowMotion,
    ) {
        with_lanes!(backend, F => {
            let mut sums = DragSums::<F>::new();
            for wet in wet_faces {
                sums.add(wet, coefficients, motion);
            }
            sums.add_to(self);
        });
    }

    /// The accelerations, linear then angular, that this drag gives a body over a step of backward Euler. `mass` and
    /// `inertia` already hold the added mass and `dt` times the matching blocks.
    pub fn deceleration(&self, mass: Sym3, inertia: Sym3, dt: f32) -> [Vec3; 2] {
        let Mat3 { x, y, z } = self.coupling;
        let coupling = Mat3 { x: (x * dt).to_f64(), y: (y * dt).to_f64(), z: (z * dt).to_f64() };
        let (lightness, force, back) = (mass.to_f64().inverse(), self.force.to_f64(), coupling.transposed());
        let reduced = inertia.to_f64() - lightness.transformed(back);
        let angular = reduced.inverse() * (self.torque.to_f64() - back * (lightness * force));
        [(lightness * (force - coupling * angular)).to_f32(), angular.to_f32()]
    }
}

struct DragSums<F> {
    force: Vec3<F>,
    torque: Vec3<F>,
    linear: Sym3<F>,
    angular: Sym3<F>,
    coupling: [Vec3<F>; 3],
    /// Friction resists alike in every direction, so its coupling follows from this moment.
    friction_moment: Vec3<F>,
    added_mass: Sym3<F>,
    added_inertia: Sym3<F>,
}

impl<F: Lanes> DragSums<F> {
    #[inline(always)]
    fn new() -> Self {
        let (none, nil) = (Vec3::zero(), Sym3::uniform(F::zero()));
        Self {
            force: none,
            torque: none,
            linear: nil,
            angular: nil,
            coupling: [none; 3],
            friction_moment: none,
            added_mass: nil,
            added_inertia: nil,
        }
    }

    #[inline(always)]
    fn add(&mut self, wet: &WetFaces, k: &Coefficients, motion: &FlowMotion) {
        let (center, normal, area) = (wet.center.load::<F>(), wet.normal.load::<F>(), wet.area.load::<F>());
        let velocity = motion.through(center, wet.flow.load());
        let advance = velocity.dot(normal);
        let slide = (velocity.length_squared() - advance * advance).at_least(F::zero()).sqrt();
        // Slamming is the momentum that a face gives to the layer that it picks up (von Kármán, 1929).
        let fresh = wet.fresh_area.load::<F>().masked(advance.is_gt(F::zero()));
        let wave_making = (normal.y * normal.y * F::splat(4.0)).within(F::splat(UPRIGHT_WAVE_MAKING), F::one())
            * F::splat(k.wave_making);
        let pressure = advance.abs() * F::splat(k.drag) + slide * F::splat(k.lift) + wave_making;
        let pushing = area * pressure + fresh * F::splat(k.slamming);
        let rubbing = area * (slide * F::splat(k.friction) + F::splat(k.viscous));
        let layer = (area - fresh * F::splat(k.slammed)) * F::splat(k.layer);
        // What accelerates the water around the layer accelerates the layer too.
        let force = normal * (pushing * advance - layer * normal.y * wet.heave.load()) + velocity * rubbing;
        self.force -= force;
        self.torque -= center.cross(force);

        let lever = center.cross(normal);
        let (along, around) = (Sym3::outer(normal), Sym3::outer(lever));
        let damping = pushing + area * F::splat(k.drag * k.surge);
        self.linear = self.linear + along * damping + Sym3::uniform(rubbing);
        self.angular = self.angular + around * damping + Sym3::point_inertia(center) * rubbing;
        for axis in 0..3 {
            self.coupling[axis] += normal * (lever[axis] * damping);
        }
        self.friction_moment += center * rubbing;
        self.added_mass = self.added_mass + along * layer;
        self.added_inertia = self.added_inertia + around * layer;
    }

    #[inline(always)]
    fn add_to(&self, total: &mut Resistance) {
        let moment = self.friction_moment.sum();
        total.force += self.force.sum();
        total.torque += self.torque.sum();
        total.linear = total.linear + self.linear.sum();
        total.angular = total.angular + self.angular.sum();
        total.coupling.x += self.coupling[0].sum() + Vec3::X.cross(moment);
        total.coupling.y += self.coupling[1].sum() + Vec3::Y.cross(moment);
        total.coupling.z += self.coupling[2].sum() + Vec3::Z.cross(moment);
        total.added_mass = total.added_mass + self.added_mass.sum();
        total.added_inertia = total.added_inertia + self.added_inertia.sum();
    }
}
