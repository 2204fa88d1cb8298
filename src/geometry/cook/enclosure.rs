//! Shows a tool the closed shells that cooking and buoyancy make of a mesh.

use super::enclosed::{Cavities, EnclosedPart, Enclosure, Lid, Seal};
use super::mesh_distance::MeshDistance;
use super::rims::judge_lids;
use super::shell::{Shell, for_each_exposed, has_area, lowest_first, shells_of};
use super::source;
use crate::base::error::Result;
use crate::base::math::Vec3;
use crate::base::simd::StandardFloats;
use crate::geometry::shape::Shape;

impl Shape {
    /// The solid that this shape encloses, and what had to be mended to find it.
    ///
    /// ```
    /// use keel::{Cavities, Shape, Vec3};
    ///
    /// let (vertices, mut triangles) = Shape::cuboid(Vec3::ONE)?.tessellate();
    /// triangles.pop();
    /// triangles[0].reverse();
    /// triangles.push(triangles[1]);
    /// let enclosure = Shape::mesh(&vertices, &triangles)?.enclosure(Cavities::Hollow)?;
    /// let part = &enclosure.parts[0];
    /// assert_eq!((part.lids.len(), part.flipped_triangles, enclosure.repeated_triangles), (3, 1, 1));
    /// # Ok::<(), keel::Error>(())
    /// ```
    pub fn enclosure(&self, cavities: Cavities) -> Result<Enclosure> {
        let _floats = StandardFloats::enter();
        let (mut vertices, mut given) = source(self)?;
        given.retain(|&triangle| has_area(&vertices, triangle));
        let shells = shells_of(&mut vertices, given.clone());
        let repeated_triangles = given.len() - shells.iter().map(|shell| shell.modelled).sum::<usize>();
        let (mut shells, flat): (Vec<_>, Vec<_>) =
            shells.into_iter().partition(|shell| shell.encloses_anything(&vertices));
        let sheets = flat.iter().map(|sheet| sheet.triangles[..sheet.modelled].to_vec()).collect();

        let is_cavity = match cavities {
            Cavities::Hollow => MeshDistance::cavities(&vertices, &shells)?,
            Cavities::Filled => vec![false; shells.len()],
        };
        shells.iter_mut().zip(&is_cavity).filter(|(_, is_cavity)| **is_cavity).for_each(|(shell, _)| shell.turn_over());
        given.iter_mut().for_each(|triangle| *triangle = lowest_first(*triangle));
        given.sort_unstable();
        let mut parts: Vec<_> = shells
            .iter()
            .zip(&is_cavity)
            .map(|(shell, &is_cavity)| EnclosedPart::new(shell, is_cavity, &given))
            .collect();

        let closed: Vec<_> = shells.into_iter().map(|shell| shell.triangles).collect();
        for_each_exposed(
            &mut vertices,
            &closed,
            |shell| is_cavity[shell],
            |shell, triangle, pieces| {
                let part = &mut parts[shell];
                match triangle.checked_sub(part.triangles.len()) {
                    Some(lid) => part.lids[lid].exposed.extend(pieces),
                    None => part.exposed.extend(pieces),
                }
            },
        )?;
        judge_lids(&mut parts, &vertices, &given)?;
        Ok(Enclosure { vertices, parts, sheets, repeated_triangles })
    }

    /// The ends of the edges past which water would get in: the rims of holes, but not cracks or what another part
    /// hides. Buoyancy puts a lid on each hole, so it is true to the mesh only while these are dry.
    ///
    /// ```
    /// use keel::{Shape, Vec3};
    ///
    /// let (vertices, triangles) = Shape::cuboid(Vec3::ONE)?.tessellate();
    /// assert!(Shape::mesh(&vertices, &triangles)?.open_edges()?.is_empty());
    /// assert_eq!(Shape::mesh(&vertices, &triangles[1..])?.open_edges()?.len(), 3);
    /// # Ok::<(), keel::Error>(())
    /// ```
    pub fn open_edges(&self) -> Result<Vec<[Vec3; 2]>> {
        let Enclosure { vertices, parts, .. } = self.enclosure(Cavities::Filled)?;
        let open = parts.iter().flat_map(|part| &part.lids).filter(|lid| lid.seal == Seal::Open);
        Ok(open.map(|lid| [0, 1].map(|end| vertices[lid.triangle[end] as usize])).collect())
    }
}

impl EnclosedPart {
    /// With nothing exposed yet. `given` is sorted.
    fn new(shell: &Shell, is_cavity: bool, given: &[[u32; 3]]) -> Self {
        let (triangles, lids) = shell.triangles.split_at(shell.modelled);
        let is_flipped = |triangle: &&[u32; 3]| given.binary_search(&lowest_first(**triangle)).is_err();
        // The middle of a hole was added after its rim, so it has the highest index.
        let lid = |&[a, b, c]: &[u32; 3]| Lid {
            triangle: if a > c { [b, c, a] } else { [a, b, c] },
            exposed: Vec::new(),
            seal: Seal::Open,
        };
        Self {
            triangles: triangles.to_vec(),
            exposed: Vec::new(),
            lids: lids.iter().map(lid).collect(),
            flipped_triangles: triangles.iter().filter(is_flipped).count(),
            is_cavity,
        }
    }
}
