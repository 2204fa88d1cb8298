//! Cuts away the parts of shells that lie in others, which leaves the surface of their union.
//!
//! Each shell is first swollen by a hair, and no two by the same. Faces that abut then overlap, and faces that coincide
//! no longer do, so that no case is degenerate and no tolerance is needed. The cuts are carried back to the true
//! triangles.

use crate::base::error::Result;
use crate::base::math::{Aabb, Position, Vec3};
use crate::base::simd::{Backend, Real, with_lanes};
use crate::geometry::cook::crossing::crossing;
use crate::geometry::shape::{area_vector, bounds_of, corners_of};
use crate::geometry::tree::PackedTree;

/// The least swelling, relative to the size of the whole, and to its greatest coordinate. Narrower gaps are closed.
const HAIR: f32 = 1e-5;
const ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Multiples of this, modulo one, stay far apart.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
/// In weights: a point this near to a cut is on it.
const ON_CUT: f64 = 1e-11;

/// A point of a triangle's plane, as the weights of its corners.
type Weights = Vec3<f64>;

struct SwollenShells {
    /// With the number of the shell of each.
    triangles: Vec<([Position; 3], usize)>,
    bounds: Vec<Aabb>,
    tree: PackedTree,
    order: Vec<u32>,
}

/// The shells must be closed and outward. Returns for each whether it lost anything. New vertices are added at the end,
/// and what is left has T-junctions.
pub(crate) fn trim_to_union(vertices: &mut Vec<Vec3>, shells: &mut [Vec<[u32; 3]>]) -> Result<Vec<bool>> {
    let mut is_trimmed = vec![false; shells.len()];
    if shells.len() < 2 {
        return Ok(is_trimmed);
    }
    let (swollen, mut place) = (SwollenShells::new(vertices, shells)?, 0);
    for (shell, is_trimmed) in shells.iter_mut().zip(&mut is_trimmed) {
        for triangle in core::mem::take(shell) {
            let mut facets = facets(swollen.cuts_through(place));
            let count = facets.len();
            facets.retain(|facet| !swollen.buries(place, facet));
            place += 1;
            if facets.len() == count {
                shell.push(triangle);
                continue;
            }
            *is_trimmed = true;
            let corners = corners_of(vertices, triangle).map(Vec3::to_f64);
            for facet in facets {
                let first = vertices.len() as u32;
                vertices.extend(facet.iter().map(|&weights| point_at(corners, weights).to_f32()));
                shell.extend((first + 2..vertices.len() as u32).map(|last| [first, last - 1, last]));
            }
        }
    }
    Ok(is_trimmed)
}

impl SwollenShells {
    fn new(vertices: &[Vec3], shells: &[Vec<[u32; 3]>]) -> Result<Self> {
        let Aabb { min, max } = Aabb::enclosing(vertices.iter().copied());
        let hair = (HAIR * (max - min).greatest()).at_least(ROUNDING * min.abs().max(max.abs()).greatest());
        let (mut normals, mut triangles) = (vec![Position::ORIGIN; vertices.len()], Vec::new());
        for (number, shell) in shells.iter().enumerate() {
            shell.as_flattened().iter().for_each(|&vertex| normals[vertex as usize] = Position::ORIGIN);
            // Weighted by angle, a vertex's normal leads out of all its faces (Thürmer and Wüthrich, 1998).
            for triangle in shell.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
                let corners @ [a, b, c] = corners_of(vertices, triangle).map(Vec3::to_f64);
                let area = area_vector(corners);
                normals[triangle[0] as usize] += area.normalized() * libm::atan2(area.length(), (b - a).dot(c - a));
            }
            let swelling = f64::from(hair) * (1.0 + (number as f64 * GOLDEN_RATIO).fract());
            let moved =
                |vertex: u32| vertices[vertex as usize].to_f64() + normals[vertex as usize].normalized() * swelling;
            triangles.extend(shell.iter().map(|triangle| (triangle.map(moved), number)));
        }
        let around = |(corners, _): &([Position; 3], usize)| bounds_of(corners.map(Vec3::to_f32)).inflated(hair);
        let bounds: Vec<_> = triangles.iter().map(around).collect();
        let (tree, order) = PackedTree::build(&bounds, 1)?;
        Ok(Self { triangles, bounds, tree, order })
    }

    /// Visits the triangles near `bounds` that are not of the same shell as the one at `place`.
    fn for_others(&self, place: usize, bounds: &Aabb, visit: &mut dyn FnMut([Position; 3])) {
        with_lanes!(Backend::best(), F => self.tree.overlap::<F>(bounds, |leaf| {
            let (corners, shell) = self.triangles[self.order[leaf as usize] as usize];
            if shell != self.triangles[place].1 {
                visit(corners);
            }
            true
        }));
    }

    /// The segments in which other shells pass through a triangle.
    fn cuts_through(&self, place: usize) -> Vec<[Weights; 2]> {
        let (own @ [a, b, c], mut cuts) = (self.triangles[place].0, Vec::new());
        let normal = area_vector(own);
        let weights_of = |point: Position| {
            let areas = [[point, b, c], [a, point, c], [a, b, point]].map(|part| area_vector(part).dot(normal));
            Vec3::from(areas) * normal.length_squared().recip_or_zero()
        };
        self.for_others(place, &self.bounds[place], &mut |other| {
            let heights = other.map(|corner| (corner - a).dot(normal));
            let crossed =
                [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(i, j)| (heights[i] > 0.0) != (heights[j] > 0.0));
            let mut ends =
                crossed.map(|(i, j)| weights_of(other[i].lerp(other[j], heights[i] / (heights[i] - heights[j]))));
            let cut = ends.next().zip(ends.next()).map(<[Weights; 2]>::from);
            cuts.extend((0..3).fold(cut, |cut, corner| part_above(cut?, |weights| weights[corner])));
        });
        cuts
    }

    /// Whether other shells wind round the middle of a facet of a triangle.
    fn buries(&self, place: usize, facet: &[Weights]) -> bool {
        let middle = facet.iter().fold(Vec3::zero(), |sum, &weights| sum + weights) / facet.len() as f64;
        let (point, all) = (point_at(self.triangles[place].0, middle), self.tree.bounds());
        let (axis, mut winding) = ((-all.half_extents()).greatest_axis(), 0);
        let mut ray = Aabb::new(point.to_f32(), point.to_f32());
        ray.max[axis] = all.max[axis];
        self.for_others(place, &ray, &mut |other| {
            winding += crossing(other, point, axis).filter(|&(offset, _)| offset > 0.0).map_or(0, |(_, facing)| facing);
        });
        winding > 0
    }
}

fn point_at([a, b, c]: [Position; 3], weights: Weights) -> Position {
    a + (b - a) * weights.y + (c - a) * weights.z
}

/// Splits a triangle into convex facets that no cut passes through.
fn facets(cuts: Vec<[Weights; 2]>) -> Vec<Vec<Weights>> {
    let (mut pending, mut facets) = (vec![([Vec3::X, Vec3::Y, Vec3::Z].map(Vec3::to_f64).to_vec(), cuts)], Vec::new());
    while let Some((facet, mut cuts)) = pending.pop() {
        if cuts.is_empty() {
            facets.push(facet);
            continue;
        }
        // Cuts come in order along a curve, so the middle one halves the rest.
        let [from, to] = cuts.swap_remove(cuts.len() / 2);
        let line = from.cross(to - from).normalized();
        let heights = Vec::from_iter(facet.iter().map(|corner| corner.dot(line)));
        if !(heights.iter().any(|&height| height > ON_CUT) && heights.iter().any(|&height| height < -ON_CUT)) {
            pending.push((facet, cuts));
            continue;
        }
        for line in [line, -line] {
            let height = |point: Weights| point.dot(line);
            let edges = (0..facet.len()).map(|i| [facet[i], facet[(i + 1) % facet.len()]]);
            let mut side: Vec<_> = edges.filter_map(|edge| part_above(edge, height)).flatten().collect();
            side.dedup();
            side.truncate(side.len() - usize::from(side.first() == side.last()));
            pending.push((side, cuts.iter().filter_map(|&cut| part_above(cut, height)).collect()));
        }
    }
    facets
}

/// The part of a segment at which `height` is positive, unless that is only an end.
fn part_above([from, to]: [Weights; 2], height: impl Fn(Weights) -> f64) -> Option<[Weights; 2]> {
    let (start, end) = (height(from), height(to));
    let kept = |point: Weights, own: f64| if own >= -ON_CUT { point } else { from.lerp(to, start / (start - end)) };
    (start > ON_CUT || end > ON_CUT).then(|| [kept(from, start), kept(to, end)])
}
