//! Handles and the small structs that never change, so that others may embed them.

use crate::base::error::{Error, Result};
use crate::base::math::{Aabb, Plane, Pose, Position, Quat, Sym3, Transform, Vec3};
use crate::base::simd::Backend;
use core::ffi::{c_char, c_void};

/// One simulation. It owns its bodies, colliders, joints and all else that is in it.
pub type KeelWorld = u64;
/// Geometry that never changes, and belongs to no world.
pub type KeelShape = u64;
/// A place and a motion in a world.
pub type KeelBody = u64;
/// A shape on a body.
pub type KeelCollider = u64;
/// A link between two bodies, or between one and its world.
pub type KeelJoint = u64;
/// A gear, a rack and pinion, a pulley or a path.
pub type KeelMechanism = u64;

/// What a _get function gives in place of a shape or a surface. The matching _set function keeps the one that is there.
pub const KEEL_SAME: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// Records that Keel reads: `count` of them, `stride` bytes apart, each of `record_size` bytes.
///
/// Fields past `record_size` take their defaults, so a program keeps working when a record grows. A stride of 0
/// repeats one record. A null KeelArray pointer is an empty array.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelArray {
    pub data: *const c_void,
    pub count: u32,
    pub stride: u32,
    pub record_size: u32,
    pub reserved: u32,
}

/// Room for records that Keel writes, laid out as in KeelArray. Keel touches only `record_size` bytes of each.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelBuffer {
    pub data: *mut c_void,
    pub count: u32,
    pub stride: u32,
    pub record_size: u32,
    pub reserved: u32,
}

/// A vector, or a point in some local frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeelVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A point in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeelPosition {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation. Any length but zero is accepted.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeelQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// The place of a frame in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeelPose {
    pub position: KeelPosition,
    pub rotation: KeelQuat,
}

/// The place of one frame within a nearby one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeelTransform {
    pub translation: KeelVec3,
    pub rotation: KeelQuat,
}

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeelAabb {
    pub min: KeelVec3,
    pub max: KeelVec3,
}

/// The points p with dot(normal, p) = offset.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeelPlane {
    pub normal: KeelVec3,
    pub offset: f32,
}

/// A symmetric 3x3 matrix, such as an inertia tensor.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeelSym3 {
    pub xx: f32,
    pub yy: f32,
    pub zz: f32,
    pub xy: f32,
    pub xz: f32,
    pub yz: f32,
}

impl Default for KeelQuat {
    fn default() -> Self {
        Quat::IDENTITY.into()
    }
}

/// Converts both ways between a C struct and the Rust one with the same fields.
macro_rules! mirror {
    ($($c:ident $rust:ident { $($field:ident),* })*) => {$(
        impl From<$c> for $rust {
            #[inline]
            fn from(value: $c) -> Self {
                Self { $($field: value.$field.into()),* }
            }
        }

        impl From<$rust> for $c {
            #[inline]
            fn from(value: $rust) -> Self {
                Self { $($field: value.$field.into()),* }
            }
        }
    )*};
}
mirror! {
    KeelVec3 Vec3 { x, y, z }
    KeelPosition Position { x, y, z }
    KeelQuat Quat { x, y, z, w }
    KeelPose Pose { position, rotation }
    KeelTransform Transform { translation, rotation }
    KeelAabb Aabb { min, max }
    KeelPlane Plane { normal, offset }
    KeelSym3 Sym3 { xx, yy, zz, xy, xz, yz }
}

/// The instruction set that kernels run on. Every back end gives the same bits.
pub type KeelBackend = u32;

/// The fastest that this CPU runs.
pub const KEEL_BACKEND_AUTO: KeelBackend = 0;
/// SSE2 or NEON.
pub const KEEL_BACKEND_PORTABLE: KeelBackend = 1;
pub const KEEL_BACKEND_AVX2: KeelBackend = 2;

pub(super) fn backend_from(backend: KeelBackend) -> Result<Backend> {
    match backend {
        KEEL_BACKEND_AUTO => Ok(Backend::best()),
        KEEL_BACKEND_PORTABLE => Ok(Backend::PORTABLE),
        KEEL_BACKEND_AVX2 => Backend::avx2(),
        other => Err(Error::argument("backend", other, "a KEEL_BACKEND_ constant")),
    }
}

pub(super) fn backend_to(backend: Backend) -> KeelBackend {
    if backend.is_avx2() { KEEL_BACKEND_AVX2 } else { KEEL_BACKEND_PORTABLE }
}

/// What `backend` means on this CPU: "avx2", "sse2", "neon", "scalar", or "unsupported". Never null.
#[unsafe(no_mangle)]
pub extern "C" fn keel_backend_name(backend: KeelBackend) -> *const c_char {
    let name = backend_from(backend).map(Backend::name);
    let known =
        [c"avx2", c"sse2", c"neon", c"scalar"].into_iter().find(|known| known.to_str().ok() == name.clone().ok());
    known.unwrap_or(c"unsupported").as_ptr()
}
