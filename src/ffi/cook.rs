//! Makes shapes from shapes, and takes them apart. None of it needs a world.

use super::memory::{Out, Output, init_descriptor, read, read_descriptor};
use super::shape::{SHAPES, create};
use super::status::{KeelStatus, boundary};
use super::types::{KeelBuffer, KeelShape, KeelTransform, KeelVec3};
use crate::base::error::Error;
use crate::geometry::cook::DecompositionDef;
use crate::geometry::shape::ShapeKind;

/// What keel_shape_cook makes.
pub type KeelCookKind = u32;

/// A compound of hulls, which can be dynamic. Uses max_parts, max_vertices and tolerance.
pub const KEEL_COOK_DECOMPOSITION: KeelCookKind = 0;
/// One hull. Uses max_vertices.
pub const KEEL_COOK_HULL: KeelCookKind = 1;
/// A mesh with the same volume, rims and materials. Uses max_triangles.
pub const KEEL_COOK_SIMPLIFIED: KeelCookKind = 2;
/// A distance field, which can be dynamic. Uses cell_size and thickness.
pub const KEEL_COOK_FIELD: KeelCookKind = 3;
/// The smallest of the next four. Unless it is centred and unturned, each comes as the only child of a compound.
pub const KEEL_COOK_BOUNDING_PRIMITIVE: KeelCookKind = 4;
pub const KEEL_COOK_BOUNDING_SPHERE: KeelCookKind = 5;
pub const KEEL_COOK_BOUNDING_CAPSULE: KeelCookKind = 6;
pub const KEEL_COOK_BOUNDING_BOX: KeelCookKind = 7;
pub const KEEL_COOK_BOUNDING_CYLINDER: KeelCookKind = 8;

/// How to make one shape from another.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelCookDef {
    pub size: u32,
    /// The default is KEEL_COOK_DECOMPOSITION.
    pub kind: KeelCookKind,
    /// Of each hull, from 4 to 255. The default is 32.
    pub max_vertices: u32,
    /// From 1 to 256. It overrides the tolerance. The default is 32.
    pub max_parts: u32,
    /// In metres: about how far a part may stand out from the source. 0 means 2% of its longest side.
    pub tolerance: f32,
    /// The default is 1,000. A mesh keeps more if fewer would tear or fold it.
    pub max_triangles: u32,
    /// In metres. Finer detail is lost. 0 means 64 cells along the longest side.
    pub cell_size: f32,
    /// 0 fills the source, counting its holes as closed. Two cells or more, in metres, make a wall around its triangles.
    pub thickness: f32,
}

impl Default for KeelCookDef {
    fn default() -> Self {
        let DecompositionDef { max_parts, max_vertices, .. } = DecompositionDef::default();
        Self {
            size: 0,
            kind: KEEL_COOK_DECOMPOSITION,
            max_vertices: max_vertices as u32,
            max_parts: max_parts as u32,
            tolerance: 0.0,
            max_triangles: 1000,
            cell_size: 0.0,
            thickness: 0.0,
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_cook_def_init(def: *mut KeelCookDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Makes another level of detail of `source`, which is any shape but a plane, in the same frame. It may take seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_cook(
    source: KeelShape,
    def: *const KeelCookDef,
    shape: *mut KeelShape,
) -> KeelStatus {
    use ShapeKind::{Capsule, Cuboid, Cylinder, Sphere};
    create(shape, || {
        let (source, def) = (SHAPES.get(source)?, read_descriptor("def", def)?);
        let given = |value: f32| (value != 0.0).then_some(value);
        let (max_vertices, max_parts) = (def.max_vertices as usize, def.max_parts as usize);
        match def.kind {
            KEEL_COOK_DECOMPOSITION => {
                source.decomposed(&DecompositionDef { max_parts, max_vertices, tolerance: given(def.tolerance) })
            }
            KEEL_COOK_HULL => source.to_hull(max_vertices),
            KEEL_COOK_SIMPLIFIED => source.simplified(def.max_triangles as usize),
            KEEL_COOK_FIELD if def.thickness == 0.0 => source.distance_field(given(def.cell_size)),
            KEEL_COOK_FIELD => source.shell_field(given(def.cell_size), def.thickness),
            KEEL_COOK_BOUNDING_PRIMITIVE => source.bounding_primitive(None),
            KEEL_COOK_BOUNDING_SPHERE => source.bounding_primitive(Some(Sphere)),
            KEEL_COOK_BOUNDING_CAPSULE => source.bounding_primitive(Some(Capsule)),
            KEEL_COOK_BOUNDING_BOX => source.bounding_primitive(Some(Cuboid)),
            KEEL_COOK_BOUNDING_CYLINDER => source.bounding_primitive(Some(Cylinder)),
            other => Err(Error::argument("kind", other, "a KEEL_COOK_ constant")),
        }
    })
}

/// Stretches `source` along its axes, as a collider's scale does. A negative factor mirrors it. Nothing is cooked again.
///
/// A round shape must stay round: a sphere or capsule takes one factor, and a cylinder the same along x and z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_scaled(
    source: KeelShape,
    scale: *const KeelVec3,
    shape: *mut KeelShape,
) -> KeelStatus {
    create(shape, || SHAPES.get(source)?.scaled(read("scale", scale)?.into()))
}

/// Gives a compound's child and its place. `shape` gets a new handle, which the caller destroys. Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_get_child(
    compound: KeelShape,
    index: u32,
    shape: *mut KeelShape,
    transform: *mut KeelTransform,
) -> KeelStatus {
    boundary(|| {
        let compound = SHAPES.get(compound)?;
        let refusal = || {
            Error::argument("index", index, format_args!("below the number of children, {}", compound.children().len()))
        };
        let (child, &place) = compound.child(index as usize).ok_or_else(refusal)?;
        if !shape.is_null() {
            Out::optional(shape).set(SHAPES.insert(child.clone()));
        }
        Out::optional(transform).set(place.into());
        Ok(())
    })
}

/// Gives any shape as `vertices` (KeelVec3) and `triangles` (three uint32_t each, counter-clockwise from outside).
///
/// Writes as many as fit, and counts them all, so null buffers find the room needed. A circle has 24 sides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_tessellate(
    shape: KeelShape,
    vertices: *const KeelBuffer,
    triangles: *const KeelBuffer,
    vertex_count: *mut u32,
    triangle_count: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (vertices, triangles) = (Output::new("vertices", vertices)?, Output::new("triangles", triangles)?);
        let counts = (Out::new("vertex_count", vertex_count)?, Out::new("triangle_count", triangle_count)?);
        let mesh = SHAPES.get(shape)?.try_tessellate()?;
        counts.0.set(vertices.fill(mesh.0));
        counts.1.set(triangles.fill(mesh.1));
        Ok(())
    })
}

/// Finds the edges past which water would get into a shape: the rims of holes, but not cracks or what another part hides.
///
/// Each of `edges` is two KeelVec3, and `count` counts them all. Buoyancy puts a lid on each hole, so it is true to the
/// mesh only while these are dry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_find_open_edges(
    shape: KeelShape,
    edges: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (edges, count) = (Output::new("edges", edges)?, Out::new("count", count)?);
        count.set(edges.fill(SHAPES.get(shape)?.open_edges()?));
        Ok(())
    })
}

/// Finds the triangles of two meshes or height fields that touch, with `b` placed in the frame of `a`.
///
/// Each of `pairs` is two uint32_t: a triangle of `a`, then one of `b`. They are sorted, and `count` counts them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_find_touching_triangles(
    a: KeelShape,
    b: KeelShape,
    b_in_a: *const KeelTransform,
    pairs: *const KeelBuffer,
    count: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (pairs, count) = (Output::new("pairs", pairs)?, Out::new("count", count)?);
        count.set(pairs.fill(SHAPES.get(a)?.touching_triangles(&SHAPES.get(b)?, &read("b_in_a", b_in_a)?.into())?));
        Ok(())
    })
}
