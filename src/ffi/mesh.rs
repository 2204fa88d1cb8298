//! Shapes made of many parts: meshes, height fields, compounds and distance fields.

use super::memory::{Input, Out, init_descriptor, known_flags, read_descriptor};
use super::shape::{SHAPES, create, read_points};
use super::status::{KeelStatus, boundary};
use super::types::{KeelArray, KeelShape, KeelTransform, KeelVec3};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::geometry::shape::{FieldDef, HeightFieldDef, HeightFieldEdit, MeshDef, Shape};

/// The back of each triangle collides too.
pub const KEEL_MESH_TWO_SIDED: u32 = 1;
/// The material of a height field's cell that is not there.
pub const KEEL_HOLE: u16 = 0xFFFF;

/// A triangle mesh. It may be open, unwelded or non-manifold. Keel copies what it needs.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelMeshDef {
    pub size: u32,
    /// KEEL_MESH_ bits.
    pub flags: u32,
    /// KeelVec3.
    pub vertices: KeelArray,
    /// One record for each triangle, counter-clockwise from the front: three uint32_t (record_size 12) or three
    /// uint16_t (record_size 6). At most 67,108,864.
    pub triangles: KeelArray,
    /// A uint16_t for each triangle, or empty for all zero.
    pub materials: KeelArray,
    /// In metres: vertices this near become one.
    /// 0 means 0.1 mm, or a hundred-thousandth of the mesh's size if that is less.
    pub weld_distance: f32,
    pub reserved: u32,
}

/// What cooking found in a mesh. Edges are counted after welding. None of it stops the mesh from working.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelMeshReport {
    pub size: u32,
    /// Those that were kept.
    pub triangles: u32,
    /// Vertices that were merged into others.
    pub welded_vertices: u32,
    /// Triangles that were dropped because two corners are one vertex.
    pub degenerate_triangles: u32,
    /// Triangles too narrow to have a normal. Rays hit them, but they make no contacts.
    pub slivers: u32,
    /// Edges of one triangle.
    pub open_edges: u32,
    /// Edges of more than two triangles.
    pub non_manifold_edges: u32,
    /// Edges between two triangles that face opposite ways.
    pub inverted_edges: u32,
    /// 1 if the mesh encloses a volume, and so has mass properties.
    pub is_closed: u32,
    /// 1 if it is closed and its fronts face inward.
    pub is_inside_out: u32,
    /// The memory that it holds.
    pub bytes: u64,
}

/// Terrain that collides from above. Sample (x, z) lies at (x * spacing_x, its height, z * spacing_z).
///
/// Cell c holds triangles 2c and 2c + 1, which meet along its diagonal from (x, z) to (x + 1, z + 1).
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelHeightFieldDef {
    pub size: u32,
    /// From 2 to 65,536 each way, and at most 134,217,728 in all. There is one cell fewer each way.
    pub samples_x: u32,
    pub samples_z: u32,
    /// In metres. The default is 1.
    pub spacing_x: f32,
    pub spacing_z: f32,
    pub reserved: u32,
    /// A float for each sample, in metres, with x running fastest.
    pub heights: KeelArray,
    /// A uint16_t for each cell, with x running fastest, or empty for all zero. KEEL_HOLE makes a hole.
    pub materials: KeelArray,
}

impl Default for KeelHeightFieldDef {
    fn default() -> Self {
        let (heights, materials) = Default::default();
        Self { size: 0, samples_x: 0, samples_z: 0, spacing_x: 1.0, spacing_z: 1.0, reserved: 0, heights, materials }
    }
}

/// One part of a compound.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelChild {
    pub shape: KeelShape,
    pub transform: KeelTransform,
    pub reserved: u32,
}

/// A solid, as its signed distance at the points of a grid. Sample (x, y, z) lies at origin + (x, y, z) * cell_size.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelFieldDef {
    pub size: u32,
    /// From 3 to 65,536 each way, and at most 134,217,728 in all.
    pub samples_x: u32,
    pub samples_y: u32,
    pub samples_z: u32,
    pub origin: KeelVec3,
    pub cell_size: f32,
    /// A float for each sample, in metres, with x running fastest, then y. They are negative inside the solid, and
    /// none on the grid's border is.
    pub distances: KeelArray,
}

/// Refuses too long an array before it copies any.
unsafe fn read_values<T: Copy + Default>(name: &str, array: *const KeelArray, limit: usize) -> Result<Vec<T>> {
    let input = Input::<T>::whole(name, array)?;
    check::count(&format!("{name}.count"), input.len(), limit)?;
    input.collect(name, Ok)
}

unsafe fn read_triangles(array: &KeelArray) -> Result<Vec<[u32; 3]>> {
    check::count("triangles.count", array.count as usize, Shape::MAX_TRIANGLES)?;
    match array.record_size {
        6 => Input::<[u16; 3]>::whole("triangles", array)?.collect("triangles", |corners| Ok(corners.map(u32::from))),
        size if size == 12 || array.count == 0 => read_values("triangles", array, Shape::MAX_TRIANGLES),
        size => {
            Err(Error::argument("triangles.record_size", size, "12 for three 32-bit indices, or 6 for 16-bit ones"))
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_mesh_def_init(def: *mut KeelMeshDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Cooks a mesh, for static and kinematic bodies. Hits and contacts name triangles by their place in `def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_mesh(def: *const KeelMeshDef, shape: *mut KeelShape) -> KeelStatus {
    create(shape, || {
        let def = read_descriptor("def", def)?;
        let two_sided = known_flags("flags", def.flags, KEEL_MESH_TWO_SIDED)? != 0;
        Shape::mesh_with(&MeshDef {
            triangles: &read_triangles(&def.triangles)?,
            vertices: &read_points("vertices", &def.vertices)?,
            materials: &read_values("materials", &def.materials, Shape::MAX_TRIANGLES)?,
            two_sided,
            weld_distance: (def.weld_distance != 0.0).then_some(def.weld_distance),
        })
    })
}

/// Reports what cooking found in a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_get_mesh_report(mesh: KeelShape, report: *mut KeelMeshReport) -> KeelStatus {
    boundary(|| {
        let (shape, out) = (SHAPES.get(mesh)?, Out::descriptor("report", report)?);
        let refusal = || {
            Error::new(ErrorKind::Unsupported, format!("the shape is a {:?}; only a mesh has a report", shape.kind()))
        };
        let report = shape.mesh_report().ok_or_else(refusal)?;
        out.set(KeelMeshReport {
            size: 0,
            triangles: report.triangles,
            welded_vertices: report.welded_vertices,
            degenerate_triangles: report.degenerate_triangles,
            slivers: report.slivers,
            open_edges: report.open_edges,
            non_manifold_edges: report.non_manifold_edges,
            inverted_edges: report.inverted_edges,
            is_closed: report.is_closed.into(),
            is_inside_out: report.is_inside_out.into(),
            bytes: report.bytes as u64,
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_height_field_def_init(def: *mut KeelHeightFieldDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Makes a height field, for static and kinematic bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_height_field(
    def: *const KeelHeightFieldDef,
    shape: *mut KeelShape,
) -> KeelStatus {
    create(shape, || {
        let def = read_descriptor("def", def)?;
        Shape::height_field(&HeightFieldDef {
            samples: [def.samples_x, def.samples_z],
            spacing: [def.spacing_x, def.spacing_z],
            heights: &read_values("heights", &def.heights, Shape::MAX_SAMPLES)?,
            materials: &read_values("materials", &def.materials, Shape::MAX_SAMPLES)?,
        })
    })
}

/// Makes a copy of a height field with `patch` laid over it from sample (x, z). The two share what is unchanged, and
/// swapping one for the other on a collider wakes only the bodies over the change.
///
/// The patch's spacing is ignored, it may be one sample wide, and an empty array keeps what was there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_edit_height_field(
    source: KeelShape,
    x: u32,
    z: u32,
    patch: *const KeelHeightFieldDef,
    shape: *mut KeelShape,
) -> KeelStatus {
    create(shape, || {
        let patch = read_descriptor("patch", patch)?;
        SHAPES.get(source)?.edited(&HeightFieldEdit {
            first: [x, z],
            samples: [patch.samples_x, patch.samples_z],
            heights: &read_values("heights", &patch.heights, Shape::MAX_SAMPLES)?,
            materials: &read_values("materials", &patch.materials, Shape::MAX_SAMPLES)?,
        })
    })
}

/// Joins `children` (KeelChild) of any kind but the plane. A nested compound is replaced by its children, in order,
/// and there may be 1,048,576 in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_compound(children: *const KeelArray, shape: *mut KeelShape) -> KeelStatus {
    create(shape, || {
        let children = Input::<KeelChild>::new("children", children)?;
        check::count("children.count", children.len(), Shape::MAX_CHILDREN)?;
        Shape::compound(&children.collect("children", |child| Ok((SHAPES.get(child.shape)?, child.transform.into())))?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_field_def_init(def: *mut KeelFieldDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Makes a distance field, which can be dynamic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_create_field(def: *const KeelFieldDef, shape: *mut KeelShape) -> KeelStatus {
    create(shape, || {
        let def = read_descriptor("def", def)?;
        let samples = [def.samples_x, def.samples_y, def.samples_z];
        let distances = read_values("distances", &def.distances, Shape::MAX_SAMPLES)?;
        Shape::field(&FieldDef::new(samples, def.origin.into(), def.cell_size, &distances))
    })
}
