//! The signed distance from a point to a mesh.

use super::{Solid, closed_triangles, is_overlapped};
use crate::geometry::{area_vector, corners};
use crate::model::Model;
use crate::scene::{Scene, distance_from};
use anyhow::{Context, Result};
use keel::{Hit, Position, Query, Shape, Vec3};

/// Rays along these vote, since one that meets an edge may count both its triangles. They lie along no likely face.
const PROBES: [Vec3; 3] =
    [Vec3::new(0.607, 0.433, 0.666), Vec3::new(-0.539, -0.781, 0.315), Vec3::new(0.271, 0.349, -0.897)];
/// As shares of the mesh's size: the step that takes a point off a face between two parts, and the distance within
/// which a nearest point is at an edge or a corner.
const OFF_FACE: f64 = 1e-10;
const SAME_POINT: f64 = 1e-6;

/// Where distances are negative.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    /// In the solid, once its holes have lids.
    Solid,
    /// Behind the nearest face.
    Faces,
}

pub struct Ruler {
    pub model: Model,
    scene: Scene,
    /// With none, the faces give the sign.
    inside: Option<Inside>,
}

struct Inside {
    vertices: Vec<Vec3>,
    /// Every part, with its lids.
    triangles: Vec<[u32; 3]>,
    parts: Scene,
    /// The surface without the faces that are hidden, if any are.
    exposed: Option<Scene>,
}

impl Ruler {
    /// With no solid, or an empty one, the faces give the sign.
    pub fn new(model: Model, solid: Option<&Solid>) -> Result<Self> {
        let inside = solid.filter(|solid| !solid.is_empty()).map(Inside::of).transpose()?;
        Ok(Self { scene: Scene::of(&model.shape)?, model, inside })
    }

    /// The nearest point, with a signed distance. `hits` is room to work in.
    pub fn nearest(&self, point: Position, hits: &mut Vec<Hit>) -> Result<Hit> {
        let nearest_on =
            |scene: &Scene, point| scene.0.query(&distance_from(point))?.context("the mesh has no surface");
        let mut hit = nearest_on(&self.scene, point)?;
        let is_inside = match &self.inside {
            Some(inside) => inside.contains(point + PROBES[0].to_f64() * (OFF_FACE * self.model.frame.size), hits)?,
            None => self.is_behind(point, &hit, hits)?,
        };
        if let Some(exposed) = self.inside.as_ref().and_then(|inside| inside.exposed.as_ref()).filter(|_| is_inside) {
            hit = nearest_on(exposed, point)?;
            hit.triangle = nearest_on(&self.scene, hit.point)?.triangle;
        }
        hit.distance *= if is_inside { -1.0 } else { 1.0 };
        Ok(hit)
    }

    /// At an edge or a corner, each face counts by its angle there (Bærentzen and Aanæs, 2005).
    fn is_behind(&self, point: Position, nearest: &Hit, hits: &mut Vec<Hit>) -> Result<bool> {
        let near = SAME_POINT * self.model.frame.size;
        let faces = self.scene.all_hits(distance_from(nearest.point).within(near as f32), hits)?;
        let weighted_normal = |triangle @ [a, b, c]: [Position; 3]| {
            let corner =
                [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(|[tip, ..]| (*tip - nearest.point).length() <= near);
            let area = area_vector(triangle);
            let angle = corner.map(|[tip, from, to]| (2.0 * area.length()).atan2((from - tip).dot(to - tip)));
            area.normalized() * angle.unwrap_or(std::f64::consts::PI)
        };
        let normals =
            faces.iter().filter_map(|hit| hit.triangle).map(|face| weighted_normal(self.model.triangle(face)));
        Ok(normals.map(|normal| normal.dot(point - nearest.point)).sum::<f64>() < 0.0)
    }
}

impl Inside {
    fn of(solid: &Solid) -> Result<Self> {
        let (vertices, parts) = (solid.enclosure.vertices.clone(), &solid.enclosure.parts);
        let scene_of = |triangles: &[[u32; 3]]| Scene::of(&Shape::mesh(&vertices, triangles)?);
        let triangles: Vec<_> = parts.iter().flat_map(closed_triangles).collect();
        let hides_faces = parts.iter().any(is_overlapped) || !solid.enclosure.sheets.is_empty();
        let exposed =
            hides_faces.then(|| scene_of(&Vec::from_iter(parts.iter().flat_map(|part| &part.exposed).copied())));
        Ok(Self { parts: scene_of(&triangles)?, exposed: exposed.transpose()?, vertices, triangles })
    }

    /// A ray from inside leaves parts more often than it enters them.
    fn contains(&self, point: Position, hits: &mut Vec<Hit>) -> Result<bool> {
        let mut vote = |direction: Vec3| {
            let mut ray = Query::ray(point, direction);
            ray.filter.back_faces = true;
            let faces = self.parts.all_hits(ray, hits)?.iter().filter_map(|hit| hit.triangle);
            let leaves =
                |face: u32| area_vector(corners(&self.vertices, self.triangles[face as usize])).dot(direction.to_f64());
            anyhow::Ok(faces.map(|face| leaves(face).signum()).sum::<f64>() > 0.0)
        };
        let first = vote(PROBES[0])?;
        if first == vote(PROBES[1])? { Ok(first) } else { vote(PROBES[2]) }
    }
}
