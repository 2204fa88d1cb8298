//! Triangles as a file has them, and the cutting of its polygons.

use crate::geometry::area_vector;
use anyhow::{Result, bail, ensure};
use earcut::Earcut;
use keel::Position;

#[derive(Default)]
pub struct Soup {
    pub format: String,
    pub vertices: Vec<Position>,
    pub triangles: Vec<[u32; 3]>,
    /// Whether the coordinates were stored as 32-bit floats just as they stand here.
    pub is_single_precision: bool,
    /// The kind of surface that the file has and these triangles lack.
    pub unread: Option<String>,
}

impl Soup {
    pub fn new(format: impl Into<String>) -> Self {
        Self { format: format.into(), ..Self::default() }
    }

    /// Its vertices must have been added. With under three corners it is a line or a point, and adds nothing.
    pub fn add_polygon(&mut self, corners: &[u32]) -> Result<()> {
        let count = self.vertices.len();
        if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
            bail!("a face names vertex {corner}, counted from 0, but there are only {count}");
        }
        let fan = (2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]]);
        let area_of = |triangle: [u32; 3]| area_vector(triangle.map(|corner| self.vertices[corner as usize]));
        let normal = fan.clone().map(area_of).fold(Position::ORIGIN, |sum, area| sum + area);
        if !fan.clone().any(|triangle| area_of(triangle).dot(normal) < 0.0) {
            self.triangles.extend(fan);
            return Ok(());
        }

        let first = self.vertices[corners[0] as usize];
        let outline: Vec<_> =
            corners.iter().map(|&corner| (self.vertices[corner as usize] - first).to_array()).collect();
        let (mut flat, mut ears) = (Vec::new(), Vec::<u32>::new());
        earcut::utils3d::project3d_to_2d(&outline, outline.len(), &mut flat);
        Earcut::new().earcut(flat, &[], &mut ears);
        for ear in ears.as_chunks().0 {
            let triangle @ [a, b, c] = ear.map(|place| corners[place as usize]);
            self.triangles.push(if area_of(triangle).dot(normal) < 0.0 { [c, b, a] } else { triangle });
        }
        Ok(())
    }

    /// With only the vertices that triangles use, so that a stray one moves nothing.
    pub(super) fn checked(mut self) -> Result<Self> {
        match &self.unread {
            Some(kind) if self.triangles.is_empty() => {
                bail!("it has only {kind}, which are not read; export plain triangles")
            }
            _ => ensure!(!self.triangles.is_empty(), "it has no faces; points and lines are not a surface"),
        }
        let (mut places, mut used) = (vec![None; self.vertices.len()], Vec::new());
        for corner in self.triangles.as_flattened_mut() {
            let vertex = self.vertices[*corner as usize];
            ensure!(
                vertex.to_array().iter().all(|part| part.is_finite()),
                "a vertex of a face is not finite: {:?}",
                vertex.to_array()
            );
            *corner = *places[*corner as usize].get_or_insert_with(|| {
                used.push(vertex);
                used.len() as u32 - 1
            });
        }
        Ok(Self { vertices: used, ..self })
    }
}
