//! The space that a shape takes from a fluid, in the forms that the sums need. It is made once, and kept with the
//! shape.

mod resample;

use super::round::Round;
use super::settings::WaterDetail;
use super::statics::Statics;
use crate::base::error::{Error, Result};
use crate::base::id::NONE;
use crate::base::math::{Aabb, Transform, Vec3};
use crate::base::simd::{F8, LANES, Real};
use crate::geometry::cook::shell::{shells_of, trim_to_union};
use crate::geometry::shape::{Hull, Shape, ShapeKind, Solid, area_vector, corners_of};
use core::f32::consts::FRAC_1_SQRT_2;
use std::sync::OnceLock;

/// The sides of a circle, for the drag of a round shape and for its buoyancy on waves.
const ROUND_SIDES: u32 = 16;
/// In half extents: the longest edge on any water. Drag acts at each triangle's centre, which needs a few to a side.
const LONGEST_EDGE: f32 = 1.75;
/// Each level of splitting has edges √2 times shorter than the last, and about twice the triangles.
const LEVELS: usize = 16;
/// A skin with more triangles than this is split no further.
const ENOUGH_TRIANGLES: usize = 6000;
/// No edge is split below this share of the greatest coordinate, where floats could no longer halve it.
const LEAST_EDGE: f32 = 64.0 * f32::EPSILON;

#[derive(Clone, Default)]
struct ClosedMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl ClosedMesh {
    /// With only those of the vertices that the triangles use.
    fn using(all: &[Vec3], mut triangles: Vec<[u32; 3]>) -> Self {
        let (mut places, mut vertices) = (vec![NONE; all.len()], Vec::new());
        for index in triangles.as_flattened_mut() {
            let place = &mut places[*index as usize];
            if *place == NONE {
                *place = vertices.len() as u32;
                vertices.push(all[*index as usize]);
            }
            *index = *place;
        }
        Self { vertices, triangles }
    }

    fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|&triangle| corners_of(&self.vertices, triangle))
    }

    fn solid(&self) -> Solid {
        Solid::enclosed(self.vertices.first().copied().unwrap_or_default(), self.corners())
    }

    fn area(&self) -> f32 {
        self.corners().map(area).sum::<f64>() as f32
    }

    fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
    }
}

fn area(corners: [Vec3; 3]) -> f64 {
    0.5 * area_vector(corners.map(Vec3::to_f64)).length()
}

/// The indices of the three corners of eight triangles.
pub(super) type TriangleBlock = [[u32; LANES]; 3];

/// Closed surfaces in lanes. Spare lanes repeat a vertex, or hold a triangle without area.
#[derive(Default)]
pub(super) struct Skin {
    pub vertices: Vec<Vec3<F8>>,
    pub vertex_count: usize,
    pub faceted: Vec<TriangleBlock>,
    /// Those that stand for round parts.
    pub rounded: Vec<TriangleBlock>,
    pub bounds: Aabb,
}

impl Skin {
    fn new(faceted: &ClosedMesh, rounded: &ClosedMesh) -> Self {
        let vertices = [&faceted.vertices[..], &rounded.vertices].concat();
        let vertex_block = |chunk: &[Vec3]| {
            let mut block = Vec3::<F8>::default();
            (0..LANES).for_each(|lane| block.set_lane(lane, chunk[lane.min(chunk.len() - 1)]));
            block
        };
        let blocks = |mesh: &ClosedMesh, first: usize| {
            let corner = |chunk: &[[u32; 3]], lane: usize, k: usize| {
                first as u32 + chunk.get(lane).map_or(chunk[0][0], |t| t[k])
            };
            mesh.triangles
                .chunks(LANES)
                .map(|chunk| [0, 1, 2].map(|k| core::array::from_fn(|lane| corner(chunk, lane, k))))
                .collect()
        };
        Self {
            vertices: vertices.chunks(LANES).map(vertex_block).collect(),
            vertex_count: vertices.len(),
            faceted: blocks(faceted, 0),
            rounded: blocks(rounded, faceted.vertices.len()),
            bounds: Aabb::enclosing(vertices),
        }
    }
}

/// All in the shape's frame.
pub(crate) struct Displacement {
    faceted: ClosedMesh,
    /// Each part has the volume of the round one that it stands for.
    rounded: ClosedMesh,
    pub(super) rounds: Vec<Round>,
    /// The true area of the round parts over that of their triangles.
    pub(super) round_weight: f32,
    pub(super) volume: f32,
    pub(super) centroid: Vec3,
    pub(super) area: f32,
    pub(super) bounds: Aabb,
    /// Of the box that has the bounds' proportions and the true volume.
    pub(super) box_half_extents: Vec3,
    /// For each kind of detail but probes, by level. Each is made when it is first used.
    skins: [[OnceLock<Box<Skin>>; LEVELS]; 3],
    /// For the same, by the axis that points up and its sign. See `stand_in`.
    pub(super) curves: [[OnceLock<Box<[Statics]>>; 6]; 3],
}

/// The surface of the union of a shape's parts: the faceted part of it, and the round parts that no other cuts into.
fn outer_surface(shape: &Shape) -> Result<(ClosedMesh, ClosedMesh, Vec<Round>)> {
    let (mut vertices, mut shells, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
    let whole = (shape.kind() != ShapeKind::Compound).then_some((shape, &Transform::IDENTITY));
    let parts = shape.children().chain(whole);
    for (part, transform) in parts.filter(|(part, _)| !matches!(part.kind(), ShapeKind::Plane | ShapeKind::HeightField))
    {
        let (round, first) = (Round::of(part, transform), vertices.len() as u32);
        let (own, closed) = closed_shells(part, round.is_some());
        vertices.extend(own.into_iter().map(|vertex| transform.apply(vertex)));
        for shell in closed {
            shells.push(shell.into_iter().map(|triangle| triangle.map(|index| first + index)).collect());
            kinds.push(round);
        }
    }
    let is_trimmed = trim_to_union(&mut vertices, &mut shells)?;
    let (mut faceted, mut rounded, mut rounds) = (Vec::new(), Vec::new(), Vec::new());
    for ((shell, round), is_trimmed) in shells.into_iter().zip(kinds).zip(is_trimmed) {
        let round = round.filter(|_| !is_trimmed);
        if round.is_some() { &mut rounded } else { &mut faceted }.extend(shell);
        rounds.extend(round);
    }
    Ok((ClosedMesh::using(&vertices, faceted), ClosedMesh::using(&vertices, rounded), rounds))
}

/// The vertices of one part, and the triangles of each of its shells that encloses anything.
fn closed_shells(part: &Shape, is_round: bool) -> (Vec<Vec3>, Vec<Vec<[u32; 3]>>) {
    let (mut vertices, triangles) = part.tessellate_with(ROUND_SIDES);
    if is_round {
        let mesh = ClosedMesh { vertices, triangles }.fitted(part.volume(), Vec3::ZERO);
        return (mesh.vertices, vec![mesh.triangles]);
    }
    let mut shells = shells_of(&mut vertices, triangles);
    shells.retain(|shell| shell.encloses_anything(&vertices));
    (vertices, shells.into_iter().map(|shell| shell.triangles).collect())
}

impl Displacement {
    /// That of `shape`, or why it has none.
    pub fn of(shape: &Shape) -> Result<&Self> {
        shape.derived(|| Self::new(shape)).as_ref().map_err(Error::clone)
    }

    fn new(shape: &Shape) -> Result<Self> {
        let (faceted, rounded, rounds) = outer_surface(shape)?;
        let Solid { volume, centroid, .. } = Solid::joined(shape.centroid(), [faceted.solid(), rounded.solid()]);
        if volume <= 0.0 {
            return Err(Error::invalid(format!(
                "the shape, a {:?}, encloses nothing, so it cannot float",
                shape.kind()
            )));
        }
        let (round_area, half) = (rounds.iter().map(Round::area).sum::<f32>(), shape.bounds().half_extents());
        Ok(Self {
            round_weight: round_area * rounded.area().recip_or_zero(),
            area: faceted.area() + round_area,
            bounds: Aabb::enclosing(rounded.vertices.iter().copied()).union(&shape.bounds()),
            box_half_extents: half * libm::cbrtf(volume / (8.0 * half.x * half.y * half.z)),
            skins: Default::default(),
            curves: Default::default(),
            faceted,
            rounded,
            rounds,
            volume,
            centroid,
        })
    }

    /// The triangles for a `detail`, with edges no longer than `spacing` as far as their number allows.
    pub(super) fn skin(&self, detail: WaterDetail, spacing: f32) -> &Skin {
        let level = self.edges().take_while(|&edge| edge > spacing).count().min(LEVELS - 1);
        let skins = &self.skins[detail.skin_slot()];
        skins[level].get_or_init(|| Box::new(self.make_skin(detail, level)))
    }

    /// The longest edge at each level.
    fn edges(&self) -> impl Iterator<Item = f32> {
        let diagonal = 2.0 * self.bounds.half_extents().length();
        core::iter::successors(Some(diagonal), |edge| Some(edge * FRAC_1_SQRT_2)).take(LEVELS)
    }

    fn make_skin(&self, detail: WaterDetail, level: usize) -> Skin {
        let (mut faceted, half) = (self.faceted.clone(), self.bounds.half_extents());
        let (mut meshes, half) = match detail {
            WaterDetail::Exact => ([faceted, self.rounded.clone()], half),
            WaterDetail::Simplified => {
                faceted.append(&self.rounded);
                ([faceted.simplified(), ClosedMesh::default()], half)
            }
            WaterDetail::Box | WaterDetail::Probes => ([self.box_mesh(), ClosedMesh::default()], self.box_half_extents),
        };
        let least = Vec3::splat(LEAST_EDGE * self.bounds.min.abs().max(self.bounds.max.abs()).greatest());
        for limits in [half * LONGEST_EDGE].into_iter().chain(self.edges().take(level + 1).map(Vec3::splat)) {
            if meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>() > ENOUGH_TRIANGLES {
                break;
            }
            let metric = Vec3::from(limits.max(least).to_array().map(f32::recip));
            meshes.iter_mut().for_each(|mesh| mesh.split(metric));
        }
        meshes.iter_mut().for_each(|mesh| mesh.sort_into_blocks(half));
        Skin::new(&meshes[0], &meshes[1])
    }

    fn box_mesh(&self) -> ClosedMesh {
        let vertices =
            (0..8).map(|corner| self.centroid + Vec3::octant(corner).scaled(self.box_half_extents)).collect();
        let faces = Hull::CUBOID_FACES.map(|face| face.map(u32::from));
        ClosedMesh { vertices, triangles: faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect() }
    }
}
