//! Cuts away the parts of shells that lie in others, which leaves the surface of their union.
//!
//! Each shell is first swollen by a hair, and no two by the same. Faces that abut then overlap, and faces that coincide
//! no longer do, so that no case is degenerate and no tolerance is needed. The cuts are carried back to the true
//! triangles, and moved onto the true planes that made them.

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
/// Planes or lines that meet at a smaller sine than this give no firm crossing, so the swollen one stands.
const GLANCING: f64 = 0.05;

/// A point of a triangle's plane, as the weights of its corners.
type Weights = Vec3<f64>;

/// A line in a true triangle's plane: the points at `offset` along `normal`, which lies in that plane too.
#[derive(Clone, Copy)]
struct TrueLine {
    normal: Position,
    offset: f64,
}

/// A segment in a swollen triangle, and the line that it stands for.
type Cut = ([Weights; 2], Option<TrueLine>);
/// The corners of a convex polygon, each with the line of the side that leaves it.
type CutFacet = Vec<(Weights, Option<TrueLine>)>;

struct SwollenShells {
    /// The triangles as they were.
    unswollen: Vec<[Vec3; 3]>,
    /// With the number of the shell of each.
    triangles: Vec<([Position; 3], usize)>,
    bounds: Vec<Aabb>,
    tree: PackedTree,
    order: Vec<u32>,
}

/// The shells must be closed and outward. Returns for each whether it lost anything. New vertices are added at the end,
/// and what is left has T-junctions.
pub(crate) fn trim_to_union(vertices: &mut Vec<Vec3>, shells: &mut [Vec<[u32; 3]>]) -> Result<Vec<bool>> {
    let (mut kept, mut is_trimmed) = (vec![Vec::new(); shells.len()], vec![false; shells.len()]);
    for_each_exposed(
        vertices,
        shells,
        |_| false,
        |shell, triangle, pieces| {
            is_trimmed[shell] |= pieces != [shells[shell][triangle]];
            kept[shell].extend(pieces);
        },
    )?;
    shells.swap_with_slice(&mut kept);
    Ok(is_trimmed)
}

/// Visits each triangle of each shell, by their numbers, with the pieces of it that bound the union. A shell that
/// `is_cavity` faces inward, and takes its space away.
pub(crate) fn for_each_exposed(
    vertices: &mut Vec<Vec3>,
    shells: &[Vec<[u32; 3]>],
    is_cavity: impl Fn(usize) -> bool,
    mut visit: impl FnMut(usize, usize, &[[u32; 3]]),
) -> Result<()> {
    let triangles = shells.iter().enumerate().flat_map(|(shell, own)| (0..own.len()).map(move |i| (shell, i, own[i])));
    if shells.len() < 2 {
        triangles.for_each(|(shell, number, triangle)| visit(shell, number, &[triangle]));
        return Ok(());
    }
    let swollen = SwollenShells::new(vertices, shells)?;
    for (place, (shell, number, triangle)) in triangles.enumerate() {
        let corners = corners_of(vertices, triangle).map(Vec3::to_f64);
        let mut facets = facets(corners, swollen.cuts_through(place));
        let count = facets.len();
        facets.retain(|facet| swollen.winding_at(place, facet) <= i32::from(is_cavity(shell)));
        if facets.len() == count {
            visit(shell, number, &[triangle]);
            continue;
        }
        let mut pieces = Vec::new();
        for facet in facets {
            let first = vertices.len() as u32;
            let arriving = facet.iter().cycle().skip(facet.len() - 1).map(|&(_, line)| line);
            vertices.extend(facet.iter().zip(arriving).map(|(&(weights, leaving), arriving)| {
                moved_onto(point_at(corners, weights), [leaving, arriving]).to_f32()
            }));
            pieces.extend((first + 2..vertices.len() as u32).map(|last| [first, last - 1, last]));
        }
        visit(shell, number, &pieces);
    }
    Ok(())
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
        let unswollen = shells.iter().flatten().map(|&triangle| corners_of(vertices, triangle)).collect();
        Ok(Self { unswollen, triangles, bounds, tree, order })
    }

    /// Visits the places of the triangles near `bounds` that are not of the same shell as the one at `place`.
    fn for_others(&self, place: usize, bounds: &Aabb, visit: &mut dyn FnMut(usize)) {
        with_lanes!(Backend::best(), F => self.tree.overlap::<F>(bounds, |leaf| {
            let other = self.order[leaf as usize] as usize;
            if self.triangles[other].1 != self.triangles[place].1 {
                visit(other);
            }
            true
        }));
    }

    /// The segments in which other shells pass through a triangle.
    fn cuts_through(&self, place: usize) -> Vec<Cut> {
        let (own @ [a, b, c], mut cuts) = (self.triangles[place].0, Vec::new());
        let normal = area_vector(own);
        let weights_of = |point: Position| {
            let areas = [[point, b, c], [a, point, c], [a, b, point]].map(|part| area_vector(part).dot(normal));
            Vec3::from(areas) * normal.length_squared().recip_or_zero()
        };
        self.for_others(place, &self.bounds[place], &mut |other_place| {
            let other = self.triangles[other_place].0;
            let heights = other.map(|corner| (corner - a).dot(normal));
            let crossed =
                [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(i, j)| (heights[i] > 0.0) != (heights[j] > 0.0));
            let mut ends =
                crossed.map(|(i, j)| weights_of(other[i].lerp(other[j], heights[i] / (heights[i] - heights[j]))));
            let cut = ends.next().zip(ends.next()).map(<[Weights; 2]>::from);
            if let Some(cut) = (0..3).fold(cut, |cut, corner| part_above(cut?, |weights| weights[corner])) {
                let [own, other] = [place, other_place].map(|place| self.unswollen[place].map(Vec3::to_f64));
                cuts.push((cut, TrueLine::of_plane(own, other[0], area_vector(other))));
            }
        });
        cuts
    }

    /// How often other shells wind round the middle of a facet of a triangle.
    fn winding_at(&self, place: usize, facet: &CutFacet) -> i32 {
        let middle = facet.iter().fold(Vec3::zero(), |sum, &(weights, _)| sum + weights) / facet.len() as f64;
        let (point, all) = (point_at(self.triangles[place].0, middle), self.tree.bounds());
        let (axis, mut winding) = ((-all.half_extents()).greatest_axis(), 0);
        let mut ray = Aabb::new(point.to_f32(), point.to_f32());
        ray.max[axis] = all.max[axis];
        self.for_others(place, &ray, &mut |other| {
            let other = self.triangles[other].0;
            winding += crossing(other, point, axis).filter(|&(offset, _)| offset > 0.0).map_or(0, |(_, facing)| facing);
        });
        winding
    }
}

impl TrueLine {
    /// Where a plane crosses that of a triangle.
    fn of_plane(triangle: [Position; 3], point: Position, normal: Position) -> Option<Self> {
        let (up, normal) = (area_vector(triangle).normalized(), normal.normalized());
        let level = normal - up * up.dot(normal);
        let (sine, offset) = (level.length(), normal.dot(point - triangle[0]) + level.dot(triangle[0]));
        (sine > GLANCING).then(|| Self { normal: level / sine, offset: offset / sine })
    }
}

/// Onto the first line, and then along that to the second.
fn moved_onto(mut point: Position, lines: [Option<TrueLine>; 2]) -> Position {
    let mut held = Position::ORIGIN;
    for TrueLine { normal, offset } in lines.into_iter().flatten() {
        let free = normal - held * held.dot(normal);
        if free.length() > GLANCING {
            point += free * ((offset - normal.dot(point)) / free.length_squared());
        }
        held = normal;
    }
    point
}

fn point_at([a, b, c]: [Position; 3], weights: Weights) -> Position {
    a + (b - a) * weights.y + (c - a) * weights.z
}

/// Splits a triangle into convex facets that no cut passes through.
fn facets(triangle: [Position; 3], cuts: Vec<Cut>) -> Vec<CutFacet> {
    let corner = |i: usize| {
        let across = (triangle[(i + 1) % 3] - triangle[i]).cross(area_vector(triangle));
        ([Vec3::X, Vec3::Y, Vec3::Z][i].to_f64(), TrueLine::of_plane(triangle, triangle[i], across))
    };
    let (mut pending, mut facets) = (vec![(Vec::from_iter((0..3).map(corner)), cuts)], Vec::new());
    while let Some((facet, mut cuts)) = pending.pop() {
        if cuts.is_empty() {
            facets.push(facet);
            continue;
        }
        // Cuts come in order along a curve, so the middle one halves the rest.
        let ([from, to], true_line) = cuts.swap_remove(cuts.len() / 2);
        let line = from.cross(to - from).normalized();
        let heights = Vec::from_iter(facet.iter().map(|(corner, _)| corner.dot(line)));
        if !(heights.iter().any(|&height| height > ON_CUT) && heights.iter().any(|&height| height < -ON_CUT)) {
            pending.push((facet, cuts));
            continue;
        }
        for line in [line, -line] {
            let height = |point: Weights| point.dot(line);
            let above = |(ends, own): Cut| Some((part_above(ends, height)?, own));
            let edges = (0..facet.len()).map(|i| ([facet[i].0, facet[(i + 1) % facet.len()].0], facet[i].1));
            let (kept, mut side) = (Vec::from_iter(edges.filter_map(above)), Vec::new());
            for (i, &([start, end], own)) in kept.iter().enumerate() {
                side.push((start, own));
                side.extend((end != kept[(i + 1) % kept.len()].0[0]).then_some((end, true_line)));
            }
            pending.push((side, cuts.iter().copied().filter_map(above).collect()));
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
