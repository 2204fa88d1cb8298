//! Chooses the plane that removes most empty space from a hull.

use super::piece::{Bulge, HullPiece, Target};
use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;
use crate::geometry::shape::{area_vector, corners_of};
use smallvec::SmallVec;

/// A vertex this near a plane is on it, as a fraction of the mesh's size.
const ON_PLANE: f32 = 1e-4;
/// Along each axis, so many evenly spread planes are tried, and so many of the largest faces.
const EVEN_PLANES: usize = 7;
const FACE_PLANES: usize = 6;
/// The best plane is then nudged this many times, by half as far each time.
const REFINEMENTS: usize = 4;
/// The cost of missing the bulge by the region's longest side, as a fraction of its volume.
const AIM: f32 = 0.05;
/// What the next cut would remove counts for this much. A pipe's hull shrinks only at the second cut along it.
const FORESIGHT: f32 = 0.5;

type CutPolygon = SmallVec<[Vec3; 5]>;

/// The part of the mesh within a box.
pub(super) struct MeshRegion {
    cell: Aabb,
    /// Counter-clockwise from outside.
    polygons: Vec<CutPolygon>,
    pub piece: HullPiece,
    pub bulge: Bulge,
}

#[derive(Clone, Copy)]
struct CuttingPlane {
    axis: usize,
    at: f32,
}

impl MeshRegion {
    pub fn whole(target: &Target) -> Result<Self> {
        let (vertices, triangles) = target.mesh_distance.mesh.tessellate();
        let polygons = triangles.iter().map(|&triangle| CutPolygon::from_slice(&corners_of(&vertices, triangle)));
        Self::new(target, target.mesh_distance.bounds(), polygons.collect())
    }

    fn new(target: &Target, cell: Aabb, polygons: Vec<CutPolygon>) -> Result<Self> {
        let piece = enclose(target, &cell, &polygons)?;
        Ok(Self { cell, polygons, bulge: piece.bulge(target, f32::INFINITY), piece })
    }

    /// The two sides of the best cut, unless the region is too small to have one.
    pub fn cut(&self, target: &Target) -> Result<Option<[Self; 2]>> {
        let extent = self.piece.bounds.max - self.piece.bounds.min;
        let stops = [0, 1, 2].map(|axis| self.stops(axis));
        let try_cut = |cut: CuttingPlane, best: &mut (f32, CuttingPlane)| -> Result<()> {
            let cost = self.cost(target, cut)?;
            *best = if cost < best.0 { (cost, cut) } else { *best };
            Ok(())
        };
        let (mut best, mut least) = ((f32::INFINITY, CuttingPlane { axis: 0, at: 0.0 }), f32::INFINITY);
        for axis in 0..3 {
            let (step, mut own) = (extent[axis] / (EVEN_PLANES + 1) as f32, (f32::INFINITY, best.1));
            let even = (1..=EVEN_PLANES)
                .map(|i| snapped(&stops[axis], self.piece.bounds.min[axis] + i as f32 * step, step / 2.0));
            for at in self.face_planes(axis, target).into_iter().chain(even).chain([self.bulge.point[axis]]) {
                try_cut(CuttingPlane { axis, at }, &mut own)?;
            }
            let prospect =
                if own.0 < f32::INFINITY { own.0 - FORESIGHT * self.next_saving(target, own.1)? } else { own.0 };
            (best, least) = if prospect < least { (own, prospect) } else { (best, least) };
        }
        let axis = best.1.axis;
        for step in (1..=REFINEMENTS).map(|round| extent[axis] / ((EVEN_PLANES + 1) << round) as f32) {
            for at in [best.1.at - step, best.1.at + step] {
                try_cut(CuttingPlane { axis, at: snapped(&stops[axis], at, step) }, &mut best)?;
            }
        }
        if best.0 == f32::INFINITY {
            return Ok(None);
        }
        let [low, high] = self.sides(target, best.1).map(|(cell, polygons)| Self::new(target, cell, polygons));
        Ok(Some([low?, high?]))
    }

    fn cost(&self, target: &Target, cut @ CuttingPlane { axis, at }: CuttingPlane) -> Result<f32> {
        let (bounds, least) = (&self.piece.bounds, 0.25 * target.tolerance);
        if at < bounds.min[axis] + least || at > bounds.max[axis] - least {
            return Ok(f32::INFINITY);
        }
        let miss = (at - self.bulge.point[axis]).abs() / (bounds.max - bounds.min).greatest();
        // Among equals, a cut across the longest side is best.
        let thinness = 1.0 - bounds.half_extents()[axis] / bounds.half_extents().greatest();
        Ok(AIM * (miss + 0.5 * thinness) * self.piece.volume + self.volume_after(target, cut)?)
    }

    /// The volume that halving each side of a cut would then remove.
    fn next_saving(&self, target: &Target, cut: CuttingPlane) -> Result<f32> {
        let mut saving = 0.0;
        for (cell, polygons) in self.sides(target, cut) {
            let (piece, mut most) = (enclose(target, &cell, &polygons)?, 0.0);
            let side = Self { cell, polygons, piece, bulge: self.bulge };
            for axis in 0..3 {
                let left = side.volume_after(target, CuttingPlane { axis, at: side.piece.bounds.center()[axis] })?;
                most = (side.piece.volume - left).at_least(most);
            }
            saving += most;
        }
        Ok(saving)
    }

    fn volume_after(&self, target: &Target, cut: CuttingPlane) -> Result<f32> {
        let volume = |(cell, polygons): (Aabb, Vec<CutPolygon>)| {
            Ok(if polygons.is_empty() { f32::INFINITY } else { enclose(target, &cell, &polygons)?.volume })
        };
        self.sides(target, cut).into_iter().map(volume).sum()
    }

    /// The coordinates of the vertices, sorted.
    fn stops(&self, axis: usize) -> Vec<f32> {
        let mut stops: Vec<_> = self.polygons.iter().flatten().map(|vertex| vertex[axis]).collect();
        stops.sort_unstable_by(f32::total_cmp);
        stops
    }

    /// Where most area lies square to the axis.
    fn face_planes(&self, axis: usize, target: &Target) -> Vec<f32> {
        let slack = ON_PLANE * target.size;
        let square = self
            .polygons
            .iter()
            .filter(|polygon| polygon.iter().all(|vertex| (vertex[axis] - polygon[0][axis]).abs() <= slack));
        let mut faces: Vec<_> = square.map(|polygon| (polygon[0][axis], area(polygon)[axis].abs())).collect();
        faces.sort_by(|a, b| a.0.total_cmp(&b.0));
        let planes =
            faces.chunk_by(|a, b| b.0 - a.0 <= slack).map(|run| (run[0].0, run.iter().map(|face| face.1).sum::<f32>()));
        let mut planes: Vec<_> = planes.collect();
        planes.sort_by(|a, b| b.1.total_cmp(&a.1));
        planes.into_iter().take(FACE_PLANES).map(|plane| plane.0).collect()
    }

    fn sides(&self, target: &Target, CuttingPlane { axis, at }: CuttingPlane) -> [(Aabb, Vec<CutPolygon>); 2] {
        let mut sides = [(self.cell, Vec::new()), (self.cell, Vec::new())];
        (sides[0].0.max[axis], sides[1].0.min[axis]) = (at, at);
        let height = |vertex: Vec3| (vertex[axis] - at).masked((vertex[axis] - at).abs() > ON_PLANE * target.size);
        for polygon in &self.polygons {
            match [-1.0, 1.0].map(|sign| polygon.iter().any(|&vertex| sign * height(vertex) > 0.0)) {
                [true, true] => {
                    sides[0].1.push(below(polygon, height));
                    sides[1].1.push(below(polygon, |vertex| -height(vertex)));
                }
                // A face in the plane goes with the solid behind it.
                [false, false] => sides[usize::from(area(polygon)[axis] < 0.0)].1.push(polygon.clone()),
                [_, is_above] => sides[usize::from(is_above)].1.push(polygon.clone()),
            }
        }
        sides
    }
}

/// The hull of the solid within a cell: of its surface, and of those corners of the cell that are buried in it.
fn enclose(target: &Target, cell: &Aabb, polygons: &[CutPolygon]) -> Result<HullPiece> {
    let (mut points, inset) =
        (polygons.iter().flatten().copied().collect::<Vec<_>>(), cell.inflated(-2.0 * ON_PLANE * target.size));
    let corner =
        |cell: &Aabb, bits: usize| Vec3::from([0, 1, 2].map(|axis| [cell.min, cell.max][bits >> axis & 1][axis]));
    points.extend(
        (0..8).filter(|&bits| target.mesh_distance.contains(corner(&inset, bits))).map(|bits| corner(cell, bits)),
    );
    HullPiece::around(&points, target)
}

/// The stop nearest to `at`, if it is within `reach`. Hulls shrink most where a cut passes a corner.
fn snapped(stops: &[f32], at: f32, reach: f32) -> f32 {
    let above = stops.partition_point(|&stop| stop < at).min(stops.len() - 1);
    let nearest = stops[if above > 0 && at - stops[above - 1] < stops[above] - at { above - 1 } else { above }];
    if (nearest - at).abs() < reach { nearest } else { at }
}

fn area(polygon: &CutPolygon) -> Vec3 {
    polygon[1..].windows(2).fold(Vec3::ZERO, |sum, pair| sum + area_vector([polygon[0], pair[0], pair[1]]))
}

fn below(polygon: &CutPolygon, height: impl Fn(Vec3) -> f32) -> CutPolygon {
    let mut kept = CutPolygon::new();
    for (i, &from) in polygon.iter().enumerate() {
        let to = polygon[(i + 1) % polygon.len()];
        let (start, end) = (height(from), height(to));
        kept.extend((start <= 0.0).then_some(from));
        kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}
