//! The hull of part of a mesh, and how far it stands out.

use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::Real;
use crate::geometry::cook::mesh_distance::MeshDistance;
use crate::geometry::shape::{MIN_SIZE, Polytope, area_vector, corners_of};

/// Hulls are compared with this many vertices at most, and reduced to the user's limit at the end.
const WORKING_VERTICES: usize = 128;
/// Half the thickness given to a piece of a sheet, as a fraction of the mesh's size.
const SHEET: f32 = 1e-3;

/// Relative to the tolerance: how far in front of a face a void is looked for.
const VOID_DISTANCE: f32 = 1.05;

/// The mesh that the pieces should follow.
pub(super) struct Target {
    pub mesh_distance: MeshDistance,
    /// Its longest side.
    pub size: f32,
    pub tolerance: f32,
    /// Points in front of its faces that no hull may hold. They show a sealed cavity, which no hull's surface enters.
    voids: Vec<Bulge>,
}

impl Target {
    pub fn new(mesh_distance: MeshDistance, size: f32, tolerance: f32) -> Self {
        let (vertices, triangles) = mesh_distance.mesh.tessellate();
        let in_front = |triangle: [u32; 3]| {
            let corners @ [a, b, c] = corners_of(&vertices, triangle);
            let point = (a + b + c) / 3.0 + area_vector(corners).normalized() * (VOID_DISTANCE * tolerance);
            Bulge { point, height: mesh_distance.distance_with_lids(point) }
        };
        let is_void = |void: &Bulge| void.height > tolerance && !mesh_distance.contains(void.point);
        let voids = triangles.into_iter().map(in_front).filter(is_void).collect();
        Self { mesh_distance, size, tolerance, voids }
    }
}

pub(super) struct HullPiece {
    pub hull: Polytope,
    pub bounds: Aabb,
    pub volume: f32,
    pub area: f32,
}

/// The point of a hull that is farthest outside the mesh.
#[derive(Clone, Copy)]
pub(super) struct Bulge {
    pub point: Vec3,
    pub height: f32,
}

impl HullPiece {
    /// There must be a point.
    pub fn around(points: &[Vec3], target: &Target) -> Result<Self> {
        let sheet = (SHEET * target.size).at_least(MIN_SIZE);
        let solid = Polytope::around(points, WORKING_VERTICES)
            .map(Self::new)
            .ok()
            .filter(|piece| piece.volume > 0.1 * sheet * piece.area);
        solid.map(Ok).unwrap_or_else(|| {
            let offsets = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| [axis * sheet, axis * -sheet]).concat();
            let thickened: Vec<_> =
                points.iter().flat_map(|&point| offsets.iter().map(move |&offset| point + offset)).collect();
            Polytope::around(&thickened, WORKING_VERTICES).map(Self::new)
        })
    }

    fn new(hull: Polytope) -> Self {
        let (mut volume, mut area) = (0.0, 0.0);
        for corners in (0..hull.triangles.len()).map(|triangle| hull.corners(triangle)) {
            volume += area_vector(corners).dot(corners[0] - hull.vertices[0]) / 6.0;
            area += area_vector(corners).length() / 2.0;
        }
        Self { bounds: Aabb::enclosing(hull.vertices.iter().copied()), hull, volume, area }
    }

    /// Halves the hull's triangles until none can hide a higher point, or one is found above `enough`.
    pub fn bulge(&self, target: &Target, enough: f32) -> Bulge {
        let mut worst = Bulge { point: self.bounds.center(), height: 0.0 };
        let mut patches: Vec<_> = (0..self.hull.triangles.len()).map(|triangle| self.hull.corners(triangle)).collect();
        let mut next = 0;
        while let Some(&[a, b, c]) = patches.get(next).filter(|_| worst.height <= enough) {
            let point = (a + b + c) / 3.0;
            let radius = Vec3::from([a, b, c].map(|corner| (corner - point).length())).greatest();
            let distance = target.mesh_distance.distance_with_lids(point);
            let height =
                if distance > worst.height.at_least(0.5 * target.tolerance) && target.mesh_distance.contains(point) {
                    -distance
                } else {
                    distance
                };
            worst = if height > worst.height { Bulge { point, height } } else { worst };
            // Distance changes no faster than position. A patch that lies on the mesh is followed less far.
            let finest = (0.25 * worst.height)
                .at_least(target.tolerance * if height > 0.25 * target.tolerance { 0.5 } else { 2.0 });
            if radius > finest && height + radius > worst.height.at_least(target.tolerance) {
                patches.extend(halved([a, b, c]));
            }
            next += 1;
        }
        let swallowed = || target.voids.iter().find(|void| self.holds(void.point));
        (worst.height <= target.tolerance).then(swallowed).flatten().copied().unwrap_or(worst)
    }

    fn holds(&self, point: Vec3) -> bool {
        let mut faces = (0..self.hull.triangles.len()).map(|triangle| self.hull.corners(triangle));
        self.bounds.overlaps(&Aabb::new(point, point))
            && faces.all(|corners| area_vector(corners).dot(point - corners[0]) < 0.0)
    }
}

/// Cut at the middle of the longest edge.
fn halved(corners: [Vec3; 3]) -> [[Vec3; 3]; 2] {
    let longest = Vec3::from([0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).length_squared())).greatest_axis();
    let [a, b, c] = [0, 1, 2].map(|step| corners[(longest + step) % 3]);
    [[a, (a + b) * 0.5, c], [(a + b) * 0.5, b, c]]
}
