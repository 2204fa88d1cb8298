//! The closed shells of a mesh, as a tool is shown them.

use crate::base::math::Vec3;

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
    /// How many triangles were dropped as copies or backs of others, or as walls between compartments.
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
    /// Whether water could pass it.
    pub seal: Seal,
}

/// What there is in the place of a [`Lid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Seal {
    /// Nothing: water gets in.
    Open,
    /// A crack of less than 1e-4 of the mesh's size, or the inside of another part.
    Tight,
    /// Faces of the mesh, as where two parts share one.
    OnFaces,
}
