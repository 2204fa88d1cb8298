//! How far a point is from a mesh, and whether it is inside, even if the mesh has holes or overlaps itself.

use super::crossing::crossing;
use super::for_each_triangle;
use super::shell::{Shell, shells_of};
use crate::base::error::Result;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{Backend, Lanes, Real, with_lanes};
use crate::geometry::shape::{Shape, Surface, Triangle, area_vector, corners_of, distance_squared};

/// Relative to the mesh's size: a cavity's wall is at least this thick.
const LEAST_WALL: f32 = 1e-4;

pub(super) struct MeshDistance {
    /// Its fronts face out of the solid.
    pub mesh: Shape,
    /// The same with a lid on each hole.
    closed: Shape,
}

/// Where a line along an axis passes through the mesh: the coordinate, and 1 or -1 for the way the triangle faces. It
/// may slip through a sliver, so lines along all axes vote.
pub(super) struct AxisCrossings(Vec<(f32, i32)>);

impl MeshDistance {
    /// The vertices are welded. A shell that is wound against the largest is a cavity if the solid surrounds it, and
    /// otherwise a mirrored part.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        let mut vertices = vertices.to_vec();
        let shells = shells_of(&mut vertices, triangles.to_vec());
        let largest = largest_volume(&shells);
        let (mut contrary, usual): (Vec<_>, Vec<_>) =
            shells.into_iter().partition(|shell| shell.signed_volume * largest < 0.0);
        let solid = Self::of_shells(&vertices, &usual)?;
        if contrary.is_empty() {
            return Ok(solid);
        }
        contrary.iter_mut().filter(|shell| solid.surrounds(&vertices, shell)).for_each(Shell::turn_over);
        Self::of_shells(&vertices, &[usual, contrary].concat())
    }

    /// For each shell, whether [`Self::new`] takes it for a cavity.
    pub fn cavities(vertices: &[Vec3], shells: &[Shell]) -> Result<Vec<bool>> {
        let largest = largest_volume(shells);
        let is_contrary = |shell: &Shell| shell.signed_volume * largest < 0.0;
        if !shells.iter().any(is_contrary) {
            return Ok(vec![false; shells.len()]);
        }
        let usual: Vec<_> = shells.iter().filter(|shell| !is_contrary(shell)).cloned().collect();
        let solid = Self::of_shells(vertices, &usual)?;
        Ok(shells.iter().map(|shell| is_contrary(shell) && solid.surrounds(vertices, shell)).collect())
    }

    fn of_shells(vertices: &[Vec3], shells: &[Shell]) -> Result<Self> {
        let modelled: Vec<_> = shells.iter().flat_map(|shell| &shell.triangles[..shell.modelled]).copied().collect();
        let all: Vec<_> = shells.iter().flat_map(|shell| &shell.triangles).copied().collect();
        let mesh = Shape::mesh(vertices, &modelled)?;
        Ok(Self { closed: if all.len() == modelled.len() { mesh.clone() } else { Shape::mesh(vertices, &all)? }, mesh })
    }

    fn surrounds(&self, vertices: &[Vec3], shell: &Shell) -> bool {
        shell.triangles.iter().all(|&triangle| {
            let corners @ [a, b, c] = corners_of(vertices, triangle);
            let wall = area_vector(corners).normalized() * (LEAST_WALL * self.bounds().half_extents().length());
            [a, b, c, (a + b + c) / 3.0].into_iter().all(|point| self.contains(point + wall))
        })
    }

    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds()
    }

    /// The distance to the mesh, or `limit` if that is less.
    pub fn distance(&self, point: Vec3, limit: f32) -> f32 {
        distance_to(&self.mesh, point, limit)
    }

    /// The distance to the mesh or the nearest lid.
    pub fn distance_with_lids(&self, point: Vec3) -> f32 {
        distance_to(&self.closed, point, f32::INFINITY)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let [x, y] = [0, 1].map(|axis| self.line(point, axis).is_inside(point[axis]));
        if x == y { x } else { self.line(point, 2).is_inside(point.z) }
    }

    pub fn line(&self, point: Vec3, axis: usize) -> AxisCrossings {
        let (mut bounds, mut crossings) = (Aabb::new(point, point), Vec::new());
        (bounds.min[axis], bounds.max[axis]) = (self.bounds().min[axis], self.bounds().max[axis]);
        let mut visit = |triangle: &Triangle| {
            let found = crossing(triangle.vertices.map(Vec3::to_f64), point.to_f64(), axis);
            crossings.extend(found.map(|(offset, facing)| (point[axis] + offset as f32, facing)));
        };
        for_each_triangle(surface(&self.closed), &bounds, &mut visit);
        AxisCrossings(crossings)
    }
}

impl AxisCrossings {
    /// Whether the rays both ways from this coordinate find that they began inside.
    pub fn is_inside(&self, coordinate: f32) -> bool {
        let mut windings = [0, 0];
        self.0.iter().for_each(|&(at, facing)| windings[usize::from(at > coordinate)] += facing);
        windings.into_iter().all(|winding| winding != 0)
    }
}

fn largest_volume(shells: &[Shell]) -> f32 {
    let volumes = shells.iter().map(|shell| shell.signed_volume);
    volumes.fold(0.0, |largest, volume| if volume.abs() > largest.abs() { volume } else { largest })
}

fn surface(mesh: &Shape) -> Surface<'_> {
    mesh.as_surface().expect("a mesh is a surface")
}

pub(super) fn distance_to(mesh: &Shape, point: Vec3, limit: f32) -> f32 {
    with_lanes!(Backend::best(), F => distance::<F>(surface(mesh), point, limit))
}

#[inline(always)]
fn distance<F: Lanes>(surface: Surface, point: Vec3, mut least: f32) -> f32 {
    surface.nearest::<F>(
        point,
        least,
        #[inline(always)]
        |leaf, _| {
            least =
                distance_squared(Vec3::broadcast(point), surface.leaf_corners::<F>(leaf)).least().sqrt().at_most(least);
            least
        },
    );
    least
}
