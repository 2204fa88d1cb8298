//! The integrals over the wet part of a body.

use crate::base::math::{Sym3, Vec3};
use core::ops::{Add, Mul};

/// In upright axes, about the centre of mass. Force, torque and potential are for a fluid whose density times gravity
/// is one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Statics {
    pub volume: f32,
    /// The volume times its centre.
    pub moment: Vec3,
    pub force: Vec3,
    pub torque: Vec3,
    /// The volume times its mean depth: the work that sinking the body this far took.
    pub potential: f64,
    pub wetted_area: f32,
    pub waterline_length: f32,
    /// The integral over the waterplane of `g gᵀ`, where `g` is [`rise`]. So `xx` is its area.
    pub waterplane: Sym3,
}

/// How a point rises as the body is lifted, turned about x, and turned about z: the three motions that buoyancy
/// resists.
pub(super) fn rise(point: Vec3) -> Vec3 {
    Vec3::new(1.0, -point.z, point.x)
}

impl Statics {
    /// Sets the force and torque as Archimedes has them, which is exact under a level surface.
    pub fn level(self) -> Self {
        Self { force: Vec3::Y * self.volume, torque: self.moment.cross(Vec3::Y), ..self }
    }

    /// How quickly force and torque fall with the three motions of [`rise`], leaving out what would capsize the body.
    pub fn stiffness(&self) -> Sym3 {
        let hanging = if self.moment.y > 0.0 { self.moment.y } else { 0.0 };
        self.waterplane + Sym3::from_diagonal(Vec3::new(0.0, hanging, hanging))
    }
}

impl Add for Statics {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            moment: self.moment + other.moment,
            force: self.force + other.force,
            torque: self.torque + other.torque,
            potential: self.potential + other.potential,
            wetted_area: self.wetted_area + other.wetted_area,
            waterline_length: self.waterline_length + other.waterline_length,
            waterplane: self.waterplane + other.waterplane,
        }
    }
}

impl Mul<f32> for Statics {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self {
            volume: self.volume * factor,
            moment: self.moment * factor,
            force: self.force * factor,
            torque: self.torque * factor,
            potential: self.potential * f64::from(factor),
            wetted_area: self.wetted_area * factor,
            waterline_length: self.waterline_length * factor,
            waterplane: self.waterplane * factor,
        }
    }
}
