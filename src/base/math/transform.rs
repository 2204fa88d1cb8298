use super::{Position, Quat, Vec3};
use core::ops::Mul;

/// The place of one frame within a nearby one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Transform {
    /// Where the inner frame's origin lies.
    pub translation: Vec3,
    /// How the inner frame is turned.
    pub rotation: Quat,
}

impl Transform {
    /// The frame that coincides with the outer one.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A transform from its parts.
    #[inline(always)]
    pub const fn new(translation: Vec3, rotation: Quat) -> Self {
        Self { translation, rotation }
    }

    /// An unturned frame at `translation`.
    #[inline(always)]
    pub const fn at(translation: Vec3) -> Self {
        Self::new(translation, Quat::IDENTITY)
    }

    /// Takes a point from the inner frame to the outer.
    #[inline(always)]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.translation + self.rotation.rotate(point)
    }

    /// Takes a point from the outer frame to the inner.
    #[inline(always)]
    pub fn unapply(&self, point: Vec3) -> Vec3 {
        self.rotation.unrotate(point - self.translation)
    }

    /// The place of the outer frame within the inner.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        Self::IDENTITY.relative_to(self)
    }

    /// This frame as seen from `frame`.
    #[inline(always)]
    pub fn relative_to(&self, frame: &Self) -> Self {
        Self::new(frame.unapply(self.translation), frame.rotation.inverse() * self.rotation)
    }
}

impl Mul for Transform {
    type Output = Self;
    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self::new(self.apply(inner.translation), self.rotation * inner.rotation)
    }
}

/// The place of a frame in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Pose {
    /// Where the frame's origin lies.
    pub position: Position,
    /// How the frame is turned.
    pub rotation: Quat,
}

impl Pose {
    /// The world's own frame.
    pub const IDENTITY: Self = Self::at(Position::ORIGIN);

    /// A pose from its parts.
    #[inline(always)]
    pub const fn new(position: Position, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// An unturned frame at `position`.
    #[inline(always)]
    pub const fn at(position: Position) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// Takes a point from this frame to the world.
    #[inline(always)]
    pub fn apply(&self, point: Vec3) -> Position {
        self.position.offset(self.rotation.rotate(point))
    }

    /// Takes a point from the world to this frame.
    #[inline(always)]
    pub fn unapply(&self, point: Position) -> Vec3 {
        self.rotation.unrotate(point.relative_to(self.position))
    }

    /// This frame as seen from `frame`.
    #[inline(always)]
    pub fn relative_to(&self, frame: &Self) -> Transform {
        Transform::new(frame.unapply(self.position), frame.rotation.inverse() * self.rotation)
    }

    /// This frame as seen from `origin`, with the world's axes.
    #[inline(always)]
    pub fn seen_from(&self, origin: Position) -> Transform {
        Transform::new(self.position.relative_to(origin), self.rotation)
    }
}

impl Mul<Transform> for Pose {
    type Output = Self;
    #[inline(always)]
    fn mul(self, inner: Transform) -> Self {
        Self::new(self.apply(inner.translation), self.rotation * inner.rotation)
    }
}

/// The points `p` with `normal · p = offset`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Plane {
    /// Of unit length, pointing to the side called above.
    pub normal: Vec3,
    /// The plane's height above the origin.
    pub offset: f32,
}

impl Plane {
    /// The plane through `point`.
    #[inline(always)]
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far `point` lies above the plane.
    #[inline(always)]
    pub fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}
