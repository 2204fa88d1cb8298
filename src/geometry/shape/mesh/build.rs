//! Cooks a mesh: checks it, welds it, drops what has no area, counts its faults and packs it under a tree.

use super::leaf::{LeafTriangle, MeshLeaves};
use super::{CookedMesh, Mesh, MeshReport, edges, weld};
use crate::base::error::{Error, Result, check};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{LANES, Real, StandardFloats};
use crate::geometry::shape::mass::Solid;
use crate::geometry::shape::triangle::{area_vector, bounds_of};
use crate::geometry::shape::{Geometry, MAX_SIZE, Scale, Shape, check_points, try_collect};
use crate::geometry::tree::PackedTree;
use std::sync::Arc;

/// In metres: the default weld distance. Models are often stored to four decimal places.
const WELD_DISTANCE: f32 = 1e-4;
/// The default for a small mesh is no more than this fraction of its size.
const WELD_FRACTION: f32 = 1e-5;
/// No weld distance is less than this fraction of the greatest coordinate, which is one rounding.
const ROUNDING: f32 = f32::EPSILON;
/// A triangle is a sliver if it is narrower than the weld distance, and this many times as long as it is wide.
const SLIVER_ASPECT: f64 = 16.0;

/// The input of [`Shape::mesh_with`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MeshDef<'a> {
    /// Those that no triangle uses must be finite too.
    pub vertices: &'a [Vec3],
    /// Indices of vertices, counter-clockwise from the front.
    pub triangles: &'a [[u32; 3]],
    /// One for each triangle, or none for all zero.
    pub materials: &'a [u16],
    /// Whether the back collides too.
    pub two_sided: bool,
    /// In metres: vertices this near become one.
    /// `None` is 0.1 mm, or a hundred-thousandth of the mesh's size if that is less.
    pub weld_distance: Option<f32>,
}

impl<'a> MeshDef<'a> {
    /// A one-sided mesh without materials.
    pub fn new(vertices: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        Self { vertices, triangles, materials: &[], two_sided: false, weld_distance: None }
    }

    fn check(&self) -> Result<()> {
        let count = check::count("the number of triangles", self.triangles.len(), Shape::MAX_TRIANGLES)?;
        check::count("the number of vertices", self.vertices.len(), 3 * Shape::MAX_TRIANGLES)?;
        if count == 0 {
            return Err(Error::invalid("triangles is empty; a mesh needs at least one"));
        }
        if ![0, count].contains(&self.materials.len()) {
            return Err(Error::argument("the number of materials", self.materials.len(), format_args!("0 or {count}")));
        }
        check::between("weld_distance", self.weld_distance.unwrap_or(0.0), 0.0, MAX_SIZE)?;
        check_points("vertices", self.vertices)?;
        let end = self.vertices.len();
        match self.triangles.iter().position(|triangle| triangle.iter().any(|&vertex| vertex as usize >= end)) {
            Some(i) => Err(Error::argument(
                &format!("triangles[{i}]"),
                self.triangles[i],
                format_args!("indices below the number of vertices, {end}"),
            )),
            None => Ok(()),
        }
    }

    fn chosen_weld_distance(&self) -> f32 {
        let bounds =
            Aabb::enclosing(self.triangles.as_flattened().iter().map(|&vertex| self.vertices[vertex as usize]));
        let default = WELD_DISTANCE.at_most(WELD_FRACTION * (bounds.max - bounds.min).length());
        let rounding = ROUNDING * bounds.min.abs().max(bounds.max.abs()).greatest();
        self.weld_distance.unwrap_or(default).at_least(rounding).at_least(f32::MIN_POSITIVE)
    }
}

impl Shape {
    /// The most triangles in a mesh: 67 million.
    pub const MAX_TRIANGLES: usize = 1 << 26;

    /// A one-sided triangle mesh, for static and kinematic bodies. It may be open, unwelded or non-manifold.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::mesh_with(&MeshDef::new(vertices, triangles))
    }

    /// A triangle mesh with materials, two sides or a weld distance.
    pub fn mesh_with(def: &MeshDef) -> Result<Self> {
        let _floats = StandardFloats::enter();
        def.check()?;
        let (vertices, distance, mut report) = (def.vertices, def.chosen_weld_distance(), MeshReport::default());
        let faces = welded_faces(def, distance, &mut report)?;
        edges::count_faults(&faces, vertices.len(), &mut report)?;
        let (tree, leaves) = pack(&faces, def)?;

        let surface = faces.iter().filter(|_| report.is_closed).map(|face| face.corners(vertices));
        let solid = Solid::enclosed(tree.bounds().center(), surface);
        report.is_inside_out = solid.volume < 0.0;
        report.bytes = size_of::<CookedMesh>() + tree.bytes() + leaves.bytes();
        let solid = Solid { volume: solid.volume.abs(), ..solid };
        let cooked = Arc::new(CookedMesh { tree, leaves, two_sided: def.two_sided, solid, report });
        Ok(Self::new(Geometry::Mesh(Mesh { cooked, scale: Scale::new(Vec3::ONE) })))
    }

    /// What cooking found, if this is a mesh.
    pub fn mesh_report(&self) -> Option<MeshReport> {
        if let Geometry::Mesh(mesh) = self.geometry() { Some(mesh.cooked.report) } else { None }
    }
}

fn welded_faces(def: &MeshDef, distance: f32, report: &mut MeshReport) -> Result<Vec<LeafTriangle>> {
    let welded = weld::representatives(def.vertices, distance)?;
    let mut faces = Vec::new();
    faces.try_reserve_exact(def.triangles.len())?;
    for (index, triangle) in (0..).zip(def.triangles) {
        let vertices @ [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
        if a != b && b != c && c != a {
            let is_sliver = is_sliver(vertices.map(|vertex| def.vertices[vertex as usize]), distance);
            faces.push(LeafTriangle { vertices, index, is_sliver });
        }
    }
    report.triangles = faces.len() as u32;
    report.welded_vertices = (0..).zip(&welded).filter(|&(index, &kept)| index != kept).count() as u32;
    report.degenerate_triangles = (def.triangles.len() - faces.len()) as u32;
    report.slivers = faces.iter().filter(|face| face.is_sliver).count() as u32;
    if report.slivers == report.triangles {
        return Err(Error::invalid(format!(
            "no triangle is wider than the weld distance, {distance:e} m; a mesh needs one"
        )));
    }
    Ok(faces)
}

fn is_sliver(corners: [Vec3; 3], weld_distance: f32) -> bool {
    let [a, b, c] = corners.map(Vec3::to_f64);
    let length_squared = Vec3::from([b - a, c - b, a - c].map(Vec3::length_squared)).greatest();
    let area_squared = area_vector([a, b, c]).length_squared();
    let least_width_squared =
        f64::from(weld_distance * weld_distance).at_most(length_squared / (SLIVER_ASPECT * SLIVER_ASPECT));
    area_squared <= least_width_squared * length_squared || !(area_squared as f32).is_normal()
}

fn pack(faces: &[LeafTriangle], def: &MeshDef) -> Result<(PackedTree, MeshLeaves)> {
    let bounds = try_collect(faces.iter().map(|face| bounds_of(face.corners(def.vertices))))?;
    let (tree, order) = PackedTree::build(&bounds, LANES)?;
    drop(bounds);
    let sorted = try_collect(order.into_iter().map(|face| faces[face as usize]))?;
    let groups = (0..tree.leaf_count() as u32).map(|leaf| &sorted[tree.leaf_range(leaf)]);
    let leaves = MeshLeaves::pack(groups, def.vertices, def.materials)?;
    Ok((tree, leaves))
}
