//! The batch kernels, which need no world.

use super::memory::{Input, Out, Output, read};
use super::status::{KeelStatus, boundary};
use super::types::{KeelArray, KeelBackend, KeelBuffer, KeelPlane, KeelSym3, KeelVec3, backend_from};
use crate::base::error::{Error, Result};
use crate::base::math::{Quat, Vec3};
use crate::geometry::kernel::{self, Boxes, Clipped, Hulls, Primitives, RoundedBoxes, Sweep, Triangles};
use core::ops::Range;
use smallvec::SmallVec;

/// Vectors as three arrays of floats, which a kernel reads. Values must be finite and within 1e18.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelColumns {
    pub x: *const f32,
    pub y: *const f32,
    pub z: *const f32,
}

/// Vectors as three arrays of floats, which a kernel writes. They must overlap no other array of the call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelColumnsOut {
    pub x: *mut f32,
    pub y: *mut f32,
    pub z: *mut f32,
}

/// Shapes and their places. Each is a local box grown by a radius: a sphere has no half extents, a capsule has one, and
/// any other shape gives its local bounds and no radius. Centres, half extents and radii that are null are zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelPlacedShapes {
    pub center: KeelColumns,
    pub half_extents: KeelColumns,
    pub radius: *const f32,
    pub translation: KeelColumns,
    /// The x, y and z of each quaternion. Any length but zero is accepted.
    pub rotation: KeelColumns,
    pub rotation_w: *const f32,
}

/// A kind of shape for keel_kernel_support, which says what the columns of its sizes hold. Others may be null.
pub type KeelPrimitive = u32;

/// x is the radius.
pub const KEEL_PRIMITIVE_SPHERE: KeelPrimitive = 0;
/// Along y. x is the radius, and y is half the height of the straight part.
pub const KEEL_PRIMITIVE_CAPSULE: KeelPrimitive = 1;
/// x, y and z are the half extents.
pub const KEEL_PRIMITIVE_BOX: KeelPrimitive = 2;

/// The indices of two boxes that overlap.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelIndexPair {
    pub low: u32,
    pub high: u32,
}

/// The part of a solid that lies below a plane. A centre is zero if its volume or area is.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelClipped {
    /// Negative if the triangles face inward.
    pub volume: f32,
    pub centroid: KeelVec3,
    pub wetted_area: f32,
    pub waterplane_area: f32,
    pub waterplane_center: KeelVec3,
    /// The integral of the outer product of r with itself over the waterplane, with r from its centre.
    pub waterplane_moments: KeelSym3,
}

impl From<Clipped> for KeelClipped {
    fn from(clipped: Clipped) -> Self {
        Self {
            volume: clipped.volume,
            centroid: clipped.centroid.into(),
            wetted_area: clipped.wetted_area,
            waterplane_area: clipped.waterplane_area,
            waterplane_center: clipped.waterplane_center.into(),
            waterplane_moments: clipped.waterplane_moments.into(),
        }
    }
}

/// Turns one call's arrays into slices. Outputs come last, and are refused if they overlap an earlier array.
#[derive(Default)]
struct Arrays(SmallVec<[Range<usize>; 20]>);

impl Arrays {
    fn claim<T>(&mut self, name: &str, start: *const T, count: u32, exclusive: bool) -> Result<*mut T> {
        if count == 0 {
            return Ok(core::ptr::dangling_mut());
        }
        let bytes = start.addr()..start.addr().saturating_add(count as usize * size_of::<T>());
        let fault = if start.is_null() {
            "is null"
        } else if !start.is_aligned() {
            "is not aligned to 4 bytes"
        } else if exclusive && self.0.iter().any(|other| other.start < bytes.end && bytes.start < other.end) {
            "overlaps another array"
        } else {
            self.0.push(bytes);
            return Ok(start.cast_mut());
        };
        Err(Error::invalid(format!("an array of {name} {fault}")))
    }

    unsafe fn input<'a, T>(&mut self, name: &str, start: *const T, count: u32) -> Result<&'a [T]> {
        Ok(core::slice::from_raw_parts(self.claim(name, start, count, false)?, count as usize))
    }

    unsafe fn output<'a, T>(&mut self, name: &str, start: *mut T, count: u32) -> Result<&'a mut [T]> {
        Ok(core::slice::from_raw_parts_mut(self.claim(name, start, count, true)?, count as usize))
    }

    unsafe fn input_or_zero<'a>(&mut self, name: &str, start: *const f32, count: u32) -> Result<&'a [f32]> {
        if start.is_null() { Ok(&[0.0]) } else { self.input(name, start, count) }
    }

    unsafe fn vectors<'a>(&mut self, name: &str, columns: *const KeelColumns, count: u32) -> Result<Vec3<&'a [f32]>> {
        let KeelColumns { x, y, z } = read(name, columns)?;
        Ok(Vec3::new(self.input(name, x, count)?, self.input(name, y, count)?, self.input(name, z, count)?))
    }

    unsafe fn vectors_or_zero<'a>(&mut self, name: &str, columns: KeelColumns, count: u32) -> Result<Vec3<&'a [f32]>> {
        let mut column = |start| self.input_or_zero(name, start, count);
        Ok(Vec3::new(column(columns.x)?, column(columns.y)?, column(columns.z)?))
    }

    unsafe fn vectors_out<'a>(
        &mut self,
        name: &str,
        columns: *const KeelColumnsOut,
        count: u32,
    ) -> Result<Vec3<&'a mut [f32]>> {
        let KeelColumnsOut { x, y, z } = read(name, columns)?;
        Ok(Vec3 { x: self.output(name, x, count)?, y: self.output(name, y, count)?, z: self.output(name, z, count)? })
    }
}

/// Writes the bounds of `count` shapes, rounded outward.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_kernel_refit_shapes(
    backend: KeelBackend,
    shapes: *const KeelPlacedShapes,
    count: u32,
    min: *const KeelColumnsOut,
    max: *const KeelColumnsOut,
) -> KeelStatus {
    boundary(|| {
        let (shapes, mut arrays) = (read("shapes", shapes)?, Arrays::default());
        let Vec3 { x, y, z } = arrays.vectors("rotation", &shapes.rotation, count)?;
        let rotation = Quat::new(x, y, z, arrays.input("rotation_w", shapes.rotation_w, count)?);
        let center = arrays.vectors_or_zero("center", shapes.center, count)?;
        let half_extents = arrays.vectors_or_zero("half_extents", shapes.half_extents, count)?;
        let radius = arrays.input_or_zero("radius", shapes.radius, count)?;
        let translation = arrays.vectors("translation", &shapes.translation, count)?;
        let bounds = Boxes { min: arrays.vectors_out("min", min, count)?, max: arrays.vectors_out("max", max, count)? };
        RoundedBoxes::new(backend_from(backend)?, count as usize, center, half_extents, radius)?.refit(
            translation,
            rotation,
            bounds,
        )
    })
}

/// Refits one level of an 8-wide tree: parent i becomes the union of children 8i to 8i + 7, or of as many as there are.
///
/// There are (child_count + 7) / 8 parents. A child that is not in use has a min of +INFINITY and a max of -INFINITY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_kernel_refit_nodes(
    backend: KeelBackend,
    child_min: *const KeelColumns,
    child_max: *const KeelColumns,
    child_count: u32,
    min: *const KeelColumnsOut,
    max: *const KeelColumnsOut,
) -> KeelStatus {
    boundary(|| {
        let (mut arrays, count) = (Arrays::default(), child_count.div_ceil(8));
        let children = Boxes {
            min: arrays.vectors("child_min", child_min, child_count)?,
            max: arrays.vectors("child_max", child_max, child_count)?,
        };
        let parents =
            Boxes { min: arrays.vectors_out("min", min, count)?, max: arrays.vectors_out("max", max, count)? };
        kernel::refit_nodes(backend_from(backend)?, &children, parents)
    })
}

/// Sorts `count` boxes, whose corners may be infinite, and finds the pairs that share a point. Any output may be null.
///
/// `axis` is the one that parts the boxes best, and `order` (uint32_t) lists them by their low ends along it. `pairs`
/// (KeelIndexPair) gets as many pairs as fit, and `pair_count` how many there are. With neither, the call only sorts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_kernel_sweep(
    backend: KeelBackend,
    min: *const KeelColumns,
    max: *const KeelColumns,
    count: u32,
    axis: *mut u32,
    order: *const KeelBuffer,
    pairs: *const KeelBuffer,
    pair_count: *mut u64,
) -> KeelStatus {
    boundary(|| {
        let (backend, mut arrays, mut sweep) = (backend_from(backend)?, Arrays::default(), Sweep::default());
        let (order, pairs) = (Output::new("order", order)?, Output::new("pairs", pairs)?);
        sweep.sort(
            backend,
            &Boxes { min: arrays.vectors("min", min, count)?, max: arrays.vectors("max", max, count)? },
        )?;
        Out::optional(axis).set(sweep.axis() as u32);
        order.fill(sweep.order().iter().copied());
        let mut found = 0;
        if pairs.len() > 0 || !pair_count.is_null() {
            sweep.for_each_pair(|[low, high]| {
                if found < pairs.len() as u64 {
                    pairs.set(found as usize, KeelIndexPair { low, high });
                }
                found += 1;
            });
        }
        Out::optional(pair_count).set(found);
        Ok(())
    })
}

/// Writes `count` support points: the point of a shape about the origin that lies farthest along a direction.
///
/// `shape_count` and `direction_count` are each `count`, or 1 to use the same for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_kernel_support(
    backend: KeelBackend,
    kind: KeelPrimitive,
    sizes: *const KeelColumns,
    shape_count: u32,
    directions: *const KeelColumns,
    direction_count: u32,
    points: *const KeelColumnsOut,
    count: u32,
) -> KeelStatus {
    boundary(|| {
        let (sizes, mut arrays) = (read("sizes", sizes)?, Arrays::default());
        let mut size = |start| arrays.input("sizes", start, shape_count);
        let shapes = match kind {
            KEEL_PRIMITIVE_SPHERE => Primitives::Spheres { radius: size(sizes.x)? },
            KEEL_PRIMITIVE_CAPSULE => Primitives::Capsules { radius: size(sizes.x)?, half_height: size(sizes.y)? },
            KEEL_PRIMITIVE_BOX => Primitives::Cuboids { half_extents: arrays.vectors("sizes", &sizes, shape_count)? },
            _ => return Err(Error::argument("kind", kind, "a KEEL_PRIMITIVE_ constant")),
        };
        let directions = arrays.vectors("directions", directions, direction_count)?;
        kernel::support_points(
            backend_from(backend)?,
            &shapes,
            directions,
            arrays.vectors_out("points", points, count)?,
        )
    })
}

/// For each of `count` directions, writes the index of the farthest vertex: the lowest on a tie.
///
/// If `starts` is null, all the vertices are one hull. Otherwise it has count + 1 entries, and direction i has a hull
/// of its own: the vertices from starts[i] up to starts[i + 1].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_kernel_support_hulls(
    backend: KeelBackend,
    vertices: *const KeelColumns,
    vertex_count: u32,
    starts: *const u32,
    directions: *const KeelColumns,
    count: u32,
    indices: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (backend, mut arrays) = (backend_from(backend)?, Arrays::default());
        let vertices = arrays.vectors("vertices", vertices, vertex_count)?;
        let directions = arrays.vectors("directions", directions, count)?;
        if starts.is_null() {
            return kernel::support_indices(backend, vertices, directions, arrays.output("indices", indices, count)?);
        }
        let starts = arrays.input("starts", starts, count.saturating_add(1))?;
        Hulls::new(backend, vertices, starts)?.support(directions, arrays.output("indices", indices, count)?)
    })
}

/// Measures a mesh below each of `planes` (KeelPlane), into `results` (KeelClipped).
///
/// `corners` points to three KeelColumns: the first, second and third corner of `count` triangles, counter-clockwise
/// from outside. The mesh must be closed below a plane, and may be open above it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_kernel_clip(
    backend: KeelBackend,
    corners: *const KeelColumns,
    count: u32,
    planes: *const KeelArray,
    results: *const KeelBuffer,
) -> KeelStatus {
    boundary(|| {
        let mut arrays = Arrays::default();
        let mut corner = |k| arrays.vectors("corners", corners.wrapping_add(k), count);
        let triangles = Triangles::new(backend_from(backend)?, [corner(0)?, corner(1)?, corner(2)?])?;
        let planes = Input::<KeelPlane>::whole("planes", planes)?;
        let results = Output::<KeelClipped>::new("results", results)?.holding("results", planes.len())?;
        results.fill(planes.collect("planes", |plane| triangles.clip(&plane.into()).map(KeelClipped::from))?);
        Ok(())
    })
}
