//! Shows a tool the closed shells that cooking and buoyancy make of a mesh.

use super::mesh_distance::MeshDistance;
use super::shell::{Shell, for_each_exposed, has_area, lowest_first, shells_of};
use super::source;
use crate::base::error::Result;
use crate::base::math::Vec3;
use crate::base::simd::StandardFloats;
use crate::geometry::shape::Shape;

/// What becomes of a shell that is wound inward and lies wholly in the solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cavities {
    /// It is empty, as in a distance field.
    Hollow,
    /// It is solid, as in buoyancy.
    Filled,
}

/// The solid that a shape's triangles enclose. Triangles are counter-clockwise as seen from outside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Enclosure {
    /// The shape's own, welded, and then those of lids and cuts.
    pub vertices: Vec<Vec3>,
    /// They may overlap.
    pub parts: Vec<EnclosedPart>,
    /// The triangles of each flat piece, which encloses nothing.
    pub sheets: Vec<Vec<[u32; 3]>>,
    /// How many triangles were dropped as copies or backs of others.
    pub repeated_triangles: usize,
}

/// One closed shell of an [`Enclosure`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EnclosedPart {
    /// Those that the shape has.
    pub triangles: Vec<[u32; 3]>,
    /// What other parts leave of them. With the same of all parts and lids, this is the solid's surface. It has
    /// T-junctions. Where faces meet at a glancing angle, cuts may be a hundred-thousandth of its size out.
    pub exposed: Vec<[u32; 3]>,
    /// One for each open edge.
    pub lids: Vec<Lid>,
    /// How many of the triangles the shape has only the other way round.
    pub flipped_triangles: usize,
    /// Whether it takes space away from the solid.
    pub is_cavity: bool,
}

/// A triangle that was added to cover a hole.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lid {
    /// The ends of the open edge, and then the middle of the hole, which the hole's other lids share.
    pub triangle: [u32; 3],
    /// What other parts leave of it.
    pub exposed: Vec<[u32; 3]>,
}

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
        Ok(Enclosure { vertices, parts, sheets, repeated_triangles })
    }
}

impl EnclosedPart {
    /// With nothing exposed yet. `given` is sorted.
    fn new(shell: &Shell, is_cavity: bool, given: &[[u32; 3]]) -> Self {
        let (triangles, lids) = shell.triangles.split_at(shell.modelled);
        let is_flipped = |triangle: &&[u32; 3]| given.binary_search(&lowest_first(**triangle)).is_err();
        // The middle of a hole was added after its rim, so it has the highest index.
        let lid =
            |&[a, b, c]: &[u32; 3]| Lid { triangle: if a > c { [b, c, a] } else { [a, b, c] }, exposed: Vec::new() };
        Self {
            triangles: triangles.to_vec(),
            exposed: Vec::new(),
            lids: lids.iter().map(lid).collect(),
            flipped_triangles: triangles.iter().filter(is_flipped).count(),
            is_cavity,
        }
    }
}
