//! Up to eight pairs of spheres, capsules or boxes, one to a lane.

use super::ShapePair;
use crate::base::math::{Quat, Vec3};
use crate::base::simd::{F8, LANES, Lanes};
use crate::geometry::shape::Shape;

pub(super) struct PrimitiveBatch<'a> {
    /// The pair in each lane that is in use.
    pub chosen: &'a [u32],
    /// Each holds a rotation, half extents and a radius.
    shapes: [[F8; LANES]; 2],
    /// Each holds an offset and a margin.
    places: [F8; LANES],
}

/// A box grown by a radius.
#[derive(Clone, Copy)]
pub(super) struct RoundedBox<F> {
    pub rotation: Quat<F>,
    pub half: Vec3<F>,
    pub radius: F,
}

pub(super) struct PairLanes<F> {
    pub a: RoundedBox<F>,
    pub b: RoundedBox<F>,
    pub offset: Vec3<F>,
    pub margin: F,
}

impl<'a> PrimitiveBatch<'a> {
    #[inline(always)]
    pub fn new(pairs: &[ShapePair], chosen: &'a [u32]) -> Self {
        let mut batch = Self { chosen, shapes: [[F8::ZERO; LANES]; 2], places: [F8::ZERO; LANES] };
        for (lane, &index) in chosen.iter().enumerate() {
            let pair = &pairs[index as usize];
            let offset = pair.offset.to_f32();
            batch.shapes[0][lane] = record(pair.a, pair.rotation_a);
            batch.shapes[1][lane] = record(pair.b, pair.rotation_b);
            batch.places[lane].0[..4].copy_from_slice(&[offset.x, offset.y, offset.z, pair.margin]);
        }
        batch
    }

    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> PairLanes<F> {
        let [x, y, z, margin, ..] = F::gather(self.places.each_ref());
        PairLanes { a: gather(&self.shapes[0]), b: gather(&self.shapes[1]), offset: Vec3::new(x, y, z), margin }
    }
}

#[inline(always)]
fn record(shape: &Shape, Quat { x, y, z, w }: Quat) -> F8 {
    let (_, half, radius) = shape.rounded_box();
    F8([x, y, z, w, half.x, half.y, half.z, radius])
}

#[inline(always)]
fn gather<F: Lanes>(records: &[F8; LANES]) -> RoundedBox<F> {
    let [x, y, z, w, half_x, half_y, half_z, radius] = F::gather(records.each_ref());
    RoundedBox { rotation: Quat::new(x, y, z, w), half: Vec3::new(half_x, half_y, half_z), radius }
}
