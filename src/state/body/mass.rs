//! A body's mass in the forms that the solver needs.

use super::def::{MASS_RANGE, MassOverride};
use crate::base::math::{Quat, Sym3, Vec3};
use crate::base::simd::Real;
use crate::geometry::shape::MassProperties;

/// Moments that differ by less than this share are equal, which spares the body the gyroscopic step.
const EQUAL_MOMENTS: f32 = 1e-5;
/// No moment is less than this share of the greatest, so that inverting the tensor in floats is safe.
const LEAST_MOMENT: f32 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    pub value: f32,
    /// In the body's frame.
    pub center: Vec3,
    /// The principal axes, in the body's frame; see [`in_splitting_order`].
    pub axes: Quat,
    pub moments: Vec3,
}

impl Default for Mass {
    /// What a body without a solid collider has, as in Unity.
    fn default() -> Self {
        Self { value: 1.0, center: Vec3::ZERO, axes: Quat::IDENTITY, moments: Vec3::ONE }
    }
}

impl Mass {
    pub fn new(from_colliders: Option<MassProperties>, chosen: &MassOverride) -> Self {
        let natural = from_colliders.filter(|sum| sum.mass > 0.0 && sum.center.is_finite() && sum.inertia.is_finite());
        let (mass, center, inertia) =
            natural.map_or((1.0, Vec3::ZERO, Sym3::uniform(1.0)), |sum| (sum.mass, sum.center, sum.inertia));
        let value = chosen.mass.unwrap_or(mass).within(MASS_RANGE[0], MASS_RANGE[1]);
        let (axes, moments) = chosen.inertia.unwrap_or(inertia * (value / mass)).principal();
        let (greatest, center) = (moments.greatest().within(1e-30, 1e30), chosen.center.unwrap_or(center));
        if greatest - moments.least() <= EQUAL_MOMENTS * greatest {
            return Self { value, center, axes: Quat::IDENTITY, moments: Vec3::splat(greatest) };
        }
        let moments = moments.max(Vec3::splat(LEAST_MOMENT * greatest)).min(Vec3::splat(greatest));
        let (axes, moments) = in_splitting_order(axes, moments);
        Self { value, center, axes, moments }
    }

    /// In the body's frame.
    pub fn properties(&self) -> MassProperties {
        MassProperties { mass: self.value, center: self.center, inertia: self.inertia(Quat::IDENTITY) }
    }

    /// Whether it resists turning alike about every axis.
    #[inline(always)]
    pub fn is_isotropic(&self) -> bool {
        self.moments == Vec3::splat(self.moments.x)
    }

    /// The inertia of a body turned by `rotation`.
    #[inline(always)]
    pub fn inertia(&self, rotation: Quat) -> Sym3 {
        self.along_axes(rotation, self.moments)
    }

    #[inline(always)]
    pub fn inverse_inertia(&self, rotation: Quat) -> Sym3 {
        self.along_axes(rotation, Vec3::new(1.0 / self.moments.x, 1.0 / self.moments.y, 1.0 / self.moments.z))
    }

    #[inline(always)]
    fn along_axes(&self, rotation: Quat, values: Vec3) -> Sym3 {
        if self.is_isotropic() {
            return Sym3::from_diagonal(values);
        }
        Sym3::from_principal((rotation * self.axes).to_matrix(), values)
    }
}

/// Renames the axes so that y has the middle moment, and x the one that differs more from it, as the integrator wants.
fn in_splitting_order(axes: Quat, moments: Vec3) -> (Quat, Vec3) {
    let mut order = [0, 1, 2];
    order.sort_unstable_by(|&a, &b| moments[a].total_cmp(&moments[b]).then(a.cmp(&b)));
    let [least, middle, greatest] = order.map(|axis| 1.0 / moments[axis]);
    if least - middle < middle - greatest {
        order.reverse();
    }
    let [_, y, z] = order.map(|axis| [Vec3::X, Vec3::Y, Vec3::Z][axis]);
    ((axes * Quat::onto_axes(y, z)).normalized(), order.map(|axis| moments[axis]).into())
}

/// The change of velocity that a unit impulse gives a body, in world axes. Zero for one that nothing can push.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InverseMass<T = f32> {
    pub linear: Sym3<T>,
    pub angular: Sym3<T>,
}

/// What a fluid does to a body over one step, in world axes about the centre of mass.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FluidLoad {
    pub force: Vec3,
    pub torque: Vec3,
    /// Resists acceleration, but has no weight.
    pub added_mass: Sym3,
    pub added_inertia: Sym3,
}

/// The inverse of `tensor` among the axes on which `free` is 1, and zero on the others.
pub(super) fn inverse_within(tensor: Sym3, free: Vec3) -> Sym3 {
    let only_free = |m: Sym3| Sym3 {
        xy: m.xy * free.x * free.y,
        xz: m.xz * free.x * free.z,
        yz: m.yz * free.y * free.z,
        ..Sym3::from_diagonal(m.diagonal().scaled(free))
    };
    let locked = Sym3::from_diagonal((Vec3::ONE - free) * tensor.diagonal().greatest());
    only_free((only_free(tensor) + locked).inverse())
}
