//! Quickhull (Barber, Dobkin and Huhdanpaa, 1996), farthest point first, so that it can stop at a vertex limit.
//!
//! Which side of a face a point lies on is decided exactly, in integers. No input can then fold or tear the surface.

use crate::base::error::{Error, Result};
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;
use crate::geometry::shape::{MIN_SIZE, try_collect};

/// Detail below this fraction of the cloud's thickness is noise: models are often stored to four or five digits.
const DETAIL: f32 = 1e-4;
/// So is detail below this fraction of the greatest coordinate, which is a few roundings.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// Coordinates become integers of this many bits, so that a product of three differences fits an `i128`.
const GRID_BITS: i32 = 38;

/// A convex solid bounded by triangles.
#[derive(Clone)]
pub(crate) struct Polytope {
    pub vertices: Vec<Vec3>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[usize; 3]>,
    /// For each triangle, the one across the edge from corner i to the next.
    pub neighbors: Vec<[usize; 3]>,
    /// In metres: the height below which a bump is noise.
    pub tolerance: f32,
}

impl Polytope {
    /// The hull of at most `max_vertices` of the points, which are finite.
    pub fn around(points: &[Vec3], max_vertices: usize) -> Result<Self> {
        if points.len() < 4 {
            return Err(Error::argument("the number of points", points.len(), "at least 4"));
        }
        let bounds = Aabb::enclosing(points.iter().copied());
        let reach = bounds.min.abs().max(bounds.max.abs()).greatest();
        let (corners, thickness) =
            wide_tetrahedron(points, &bounds, (4.0 * ROUNDING * reach).at_least(0.1 * MIN_SIZE))?;
        let tolerance = (DETAIL * thickness).at_least(ROUNDING * reach);
        let mut builder = Quickhull::new(points, reach, corners)?;
        // Beyond a sharp edge a point is farther from the hull than from any face's plane, hence the spare factor.
        let least_height = f64::from(tolerance) / 8.0 * builder.cells_per_meter;
        // A closed surface of triangles has 2v - 4 of them.
        while builder.live.len() + 4 < 2 * max_vertices && builder.add_farthest_point(least_height)? {}
        Ok(builder.finish(points, tolerance))
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex])
    }
}

/// Four points far apart, the last below the other three, and its distance from them.
fn wide_tetrahedron(points: &[Vec3], bounds: &Aabb, least_width: f32) -> Result<([usize; 4], f32)> {
    let farthest = |distance: &dyn Fn(Vec3<f64>) -> f64| {
        let distances = points.iter().map(|point| distance(point.to_f64())).enumerate();
        distances.fold((0, f64::MIN), |best, next| if next.1 > best.1 { next } else { best })
    };
    let spanning = |fault: &str, distance: &dyn Fn(Vec3<f64>) -> f64| match farthest(distance) {
        (index, width) if width > least_width.into() => Ok((index, width)),
        _ => Err(Error::invalid(format!("the points {fault}, to within {least_width:e} m; a hull needs a volume"))),
    };
    let center = bounds.center().to_f64();
    let (a, _) = farthest(&|point| (point - center).length_squared());
    let origin = points[a].to_f64();
    let (b, _) = spanning("coincide", &|point| (point - origin).length())?;
    let axis = (points[b].to_f64() - origin).normalized();
    let (c, _) = spanning("are collinear", &|point| axis.cross(point - origin).length())?;
    let normal = axis.cross(points[c].to_f64() - origin).normalized();
    let (d, thickness) = spanning("are coplanar", &|point| normal.dot(point - origin).abs())?;
    let is_below = normal.dot(points[d].to_f64() - origin) < 0.0;
    Ok((if is_below { [a, b, c, d] } else { [a, c, b, d] }, thickness as f32))
}

type Cell = [i64; 3];

struct QuickhullFace {
    corners: [usize; 3],
    neighbors: [usize; 3],
    origin: Cell,
    normal: [i128; 3],
    unit_normal: Vec3<f64>,
    /// The points that are higher above this face than above any made with it.
    outside: Vec<u32>,
    /// The highest of them, and its height in cells.
    peak: (usize, f64),
    is_covered: bool,
}

impl QuickhullFace {
    fn new(cells: &[Cell], corners: [usize; 3], neighbors: [usize; 3]) -> Self {
        let origin = cells[corners[0]];
        let [u, v] = [1, 2].map(|i| difference(cells[corners[i]], origin).map(i128::from));
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let unit_normal = Vec3::from(normal.map(|n| n as f64)).normalized();
        Self { corners, neighbors, origin, normal, unit_normal, outside: Vec::new(), peak: (0, 0.0), is_covered: false }
    }

    fn is_below(&self, point: Cell) -> bool {
        let offset = difference(point, self.origin);
        (0..3).map(|axis| self.normal[axis] * i128::from(offset[axis])).sum::<i128>() > 0
    }

    /// Right to far less than a cell, so a point at a height of one is certainly above.
    fn height(&self, point: Cell) -> f64 {
        self.unit_normal.dot(difference(point, self.origin).map(|offset| offset as f64).into())
    }
}

fn difference(a: Cell, b: Cell) -> Cell {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

struct Quickhull {
    cells: Vec<Cell>,
    cells_per_meter: f64,
    faces: Vec<QuickhullFace>,
    /// The faces that are on the surface.
    live: Vec<usize>,
}

impl Quickhull {
    fn new(points: &[Vec3], reach: f32, [a, b, c, d]: [usize; 4]) -> Result<Self> {
        // A power of two moves no coordinate but those far smaller than the greatest.
        let cells_per_meter = libm::scalbn(1.0, GRID_BITS - libm::frexpf(reach).1);
        let cells =
            try_collect(points.iter().map(|point| (point.to_f64() * cells_per_meter).to_array().map(|c| c as i64)))?;
        let sides = [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])];
        let faces = sides.map(|(corners, neighbors)| QuickhullFace::new(&cells, corners, neighbors)).into();
        let mut builder = Self { cells, cells_per_meter, faces, live: vec![0, 1, 2, 3] };
        builder.share_out(0..points.len() as u32, 0)?;
        Ok(builder)
    }

    /// Gives each point to the face, from `first_face` on, that it is highest above.
    fn share_out(&mut self, points: impl IntoIterator<Item = u32>, first_face: usize) -> Result<()> {
        for point in points {
            let (mut owner, mut greatest) = (None, 1.0);
            for face in &mut self.faces[first_face..] {
                let height = face.height(self.cells[point as usize]);
                if height > greatest {
                    (owner, greatest) = (Some(face), height);
                }
            }
            if let Some(face) = owner {
                face.outside.try_reserve(1)?;
                face.outside.push(point);
                if greatest > face.peak.1 {
                    face.peak = (point as usize, greatest);
                }
            }
        }
        Ok(())
    }

    /// Returns false if no point is more than `least_height` outside.
    fn add_farthest_point(&mut self, least_height: f64) -> Result<bool> {
        let height = |face: usize| self.faces[face].peak.1;
        let top = self.live.iter().fold(self.live[0], |top, &face| if height(face) > height(top) { face } else { top });
        let (apex, height) = self.faces[top].peak;
        if height <= least_height {
            return Ok(false);
        }
        let (covered, first_new) = (self.cover(top, apex), self.faces.len());
        self.raise_cone(&covered, apex);
        for face in covered {
            let orphans = core::mem::take(&mut self.faces[face].outside);
            self.share_out(orphans, first_new)?;
        }
        self.live.retain(|&face| !self.faces[face].is_covered);
        self.live.extend(first_new..self.faces.len());
        Ok(true)
    }

    /// Marks and lists the faces that `apex` is above, of which `first` is one.
    fn cover(&mut self, first: usize, apex: usize) -> Vec<usize> {
        self.faces[first].is_covered = true;
        let (mut covered, mut next) = (vec![first], 0);
        while let Some(&face) = covered.get(next) {
            for neighbor in self.faces[face].neighbors {
                if !self.faces[neighbor].is_covered && self.faces[neighbor].is_below(self.cells[apex]) {
                    self.faces[neighbor].is_covered = true;
                    covered.push(neighbor);
                }
            }
            next += 1;
        }
        covered
    }

    /// Joins the rim of the covered faces to `apex`.
    fn raise_cone(&mut self, covered: &[usize], apex: usize) {
        let first_new = self.faces.len();
        for (&face, side) in covered.iter().flat_map(|face| [(face, 0), (face, 1), (face, 2)]) {
            let QuickhullFace { corners, neighbors, .. } = self.faces[face];
            let (kept, new) = (neighbors[side], self.faces.len());
            if !self.faces[kept].is_covered {
                let (from, to) = (corners[side], corners[(side + 1) % 3]);
                let kept_side = (0..3).find(|&i| self.faces[kept].corners[i] == to).expect("neighbours share an edge");
                self.faces[kept].neighbors[kept_side] = new;
                self.faces.push(QuickhullFace::new(&self.cells, [from, to, apex], [kept; 3]));
            }
        }
        let cone = first_new..self.faces.len();
        for face in cone.clone() {
            let end = self.faces[face].corners[1];
            let next = cone.clone().find(|&next| self.faces[next].corners[0] == end).expect("the rim is a loop");
            self.faces[face].neighbors[1] = next;
            self.faces[next].neighbors[2] = face;
        }
    }

    fn finish(self, points: &[Vec3], tolerance: f32) -> Polytope {
        let faces = || self.live.iter().map(|&face| &self.faces[face]);
        let mut used: Vec<usize> = faces().flat_map(|face| face.corners).collect();
        used.sort_unstable();
        used.dedup();
        let rank = |sorted: &[usize], item: usize| sorted.partition_point(|&other| other < item);
        Polytope {
            vertices: used.iter().map(|&point| points[point]).collect(),
            triangles: faces().map(|face| face.corners.map(|point| rank(&used, point))).collect(),
            neighbors: faces().map(|face| face.neighbors.map(|face| rank(&self.live, face))).collect(),
            tolerance,
        }
    }
}
