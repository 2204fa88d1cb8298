//! Vectors and poses as they are stored.

use super::{Reader, Stored, fault, stored_structs};
use crate::base::error::Result;
use crate::base::math::{Aabb, Pose, Position, Quat, Sym3, Transform, Vec3};

stored_structs! {
    Vec3 { x, y, z }
    Position { x, y, z }
    Pose { position, rotation }
    Transform { translation, rotation }
    Aabb { min, max }
    Sym3 { xx, yy, zz, xy, xz, yz }
}

/// It keeps its bits, and must be of about unit length.
impl Stored for Quat {
    fn put(&self, bytes: &mut Vec<u8>) {
        [self.x, self.y, self.z, self.w].put(bytes);
    }

    fn take(from: &mut Reader) -> Result<Self> {
        let rotation = Self::new(from.field("x")?, from.field("y")?, from.field("z")?, from.field("w")?);
        if (rotation.dot(rotation) - 1.0).abs() < 5e-5 { Ok(rotation) } else { Err(fault("is no rotation")) }
    }
}
