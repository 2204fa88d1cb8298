//! Volume, mass and inertia.

use crate::base::math::{Mat3, Position, Sym3, Transform, Vec3};
use core::f32::consts::PI;
use core::ops::Add;

/// How much matter there is, and how it is spread.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f32,
    /// The centre of mass.
    pub center: Vec3,
    /// About the centre of mass, in kg·m².
    pub inertia: Sym3,
}

impl MassProperties {
    /// The same matter as seen from outside the frame that `transform` places.
    pub fn transformed(&self, transform: &Transform) -> Self {
        let inertia = self.inertia.transformed(transform.rotation.to_matrix());
        Self { mass: self.mass, center: transform.apply(self.center), inertia }
    }
}

impl Add for MassProperties {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.mass == 0.0 {
            return Self { inertia: self.inertia + other.inertia, ..other };
        }
        let mass = self.mass + other.mass;
        let share = other.mass / mass;
        // About their common centre, two point masses have the inertia of their reduced mass at their separation.
        let apart = Sym3::point_inertia(other.center - self.center) * (self.mass * share);
        Self { mass, center: self.center.lerp(other.center, share), inertia: self.inertia + other.inertia + apart }
    }
}

/// The space that a shape fills.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub volume: f32,
    pub centroid: Vec3,
    /// The mean of r rᵀ, with r from the centroid. Unlike inertia, it follows any linear map.
    pub spread: Sym3,
}

impl Solid {
    pub fn hollow(centroid: Vec3) -> Self {
        Self { volume: 0.0, centroid, spread: Sym3::default() }
    }

    fn centered(volume: f32, spread: Vec3) -> Self {
        Self { volume, centroid: Vec3::ZERO, spread: Sym3::from_diagonal(spread) }
    }

    pub fn cuboid(half: Vec3) -> Self {
        Self::centered(8.0 * half.x * half.y * half.z, half.scaled(half) / 3.0)
    }

    pub fn cylinder(r: f32, h: f32) -> Self {
        Self::centered(2.0 * PI * r * r * h, Vec3::new(r * r / 4.0, h * h / 3.0, r * r / 4.0))
    }

    pub fn capsule(r: f32, h: f32) -> Self {
        let (shaft, caps) = (Self::cylinder(r, h), 4.0 / 3.0 * PI * r * r * r);
        let volume = shaft.volume + caps;
        // The caps are the halves of a ball, each moved out by h. A half's centroid lies 3r/8 from its flat side.
        let caps_spread = Vec3::splat(r * r / 5.0) + Vec3::Y * (h * h + 0.75 * h * r);
        Self::centered(volume, shaft.spread.diagonal().lerp(caps_spread, caps / volume))
    }

    /// The inside of a closed surface, as a sum of signed tetrahedra from `apex`, which should lie near it. The volume
    /// is negative if the surface faces inward.
    pub fn enclosed(apex: Vec3, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut moments = Moments::about(apex);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner.to_f64() - moments.origin);
            let (volume, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            moments.volume += volume;
            moments.first += sum * (volume / 4.0);
            let squares = Sym3::outer(a) + Sym3::outer(b) + Sym3::outer(c) + Sym3::outer(sum);
            moments.second = moments.second + squares * (volume / 20.0);
        }
        moments.solid()
    }

    /// The sum of `parts`, which should lie near `origin`.
    pub fn joined(origin: Vec3, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut moments = Moments::about(origin);
        for part in parts {
            let (volume, offset) = (f64::from(part.volume), part.centroid.to_f64() - moments.origin);
            moments.volume += volume;
            moments.first += offset * volume;
            moments.second = moments.second + (convert(part.spread, f64::from) + Sym3::outer(offset)) * volume;
        }
        moments.solid()
    }

    pub fn scaled(&self, scale: Vec3) -> Self {
        let map = Mat3 { x: Vec3::X * scale.x, y: Vec3::Y * scale.y, z: Vec3::Z * scale.z };
        let volume = self.volume * (scale.x * scale.y * scale.z).abs();
        Self { volume, centroid: self.centroid.scaled(scale), spread: self.spread.transformed(map) }
    }

    pub fn transformed(&self, transform: &Transform) -> Self {
        let spread = self.spread.transformed(transform.rotation.to_matrix());
        Self { volume: self.volume, centroid: transform.apply(self.centroid), spread }
    }

    pub fn filled(&self, density: f32) -> MassProperties {
        let (mass, Sym3 { xx, yy, zz, xy, xz, yz }) = (self.volume * density, self.spread);
        let inertia = Sym3 { xx: yy + zz, yy: xx + zz, zz: xx + yy, xy: -xy, xz: -xz, yz: -yz } * mass;
        MassProperties { mass, center: self.centroid, inertia }
    }
}

/// The integrals of 1, r and r rᵀ over a volume.
struct Moments {
    origin: Position,
    volume: f64,
    first: Vec3<f64>,
    second: Sym3<f64>,
}

impl Moments {
    fn about(origin: Vec3) -> Self {
        Self { origin: origin.to_f64(), volume: 0.0, first: Vec3::zero(), second: Sym3::default() }
    }

    fn solid(self) -> Solid {
        if !(self.volume as f32).is_normal() {
            return Solid::hollow(self.origin.to_f32());
        }
        let offset = self.first / self.volume;
        let spread = convert(self.second * (1.0 / self.volume) - Sym3::outer(offset), |value| value as f32);
        Solid { volume: self.volume as f32, centroid: (self.origin + offset).to_f32(), spread }
    }
}

fn convert<T, U>(m: Sym3<T>, to: impl Fn(T) -> U) -> Sym3<U> {
    Sym3 { xx: to(m.xx), yy: to(m.yy), zz: to(m.zz), xy: to(m.xy), xz: to(m.xz), yz: to(m.yz) }
}
