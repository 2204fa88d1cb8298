//! The solid that a mesh stands for, and the faults that would make its figures wrong.

mod basins;
mod distance;
mod holes;
mod mass;
mod parts;
mod tangles;

pub use distance::{Ruler, Sign};
pub use holes::OpenEdge;
pub use mass::Moments;
pub use parts::{Note, Part};
pub use tangles::Tangles;

use crate::geometry::{Triangle, corners};
use crate::model::{FLOAT_DIGITS, Frame, Model};
use crate::output::progress;
use anyhow::Result;
use keel::{Cavities, EnclosedPart, Enclosure};

/// Where parts are joined, each cut is rounded on its own.
const JOINED_DIGITS: i32 = 6;

pub struct Solid {
    pub enclosure: Enclosure,
    /// Closed and outward, without hidden faces. What was modelled comes first, and then the lids of holes.
    pub surface: Vec<Triangle>,
    pub modelled: usize,
    /// Those that the solid's figures depend on: not cracks, and not hidden in another part.
    pub open_edges: Vec<OpenEdge>,
    /// The model's, with fewer digits if parts had to be joined.
    pub frame: Frame,
}

impl Solid {
    pub fn of(model: &Model, cavities: Cavities) -> Result<Self> {
        let enclosure = progress::during("joining parts", || model.shape.enclosure(cavities))?;
        let Enclosure { vertices, parts, .. } = &enclosure;
        let skin = parts.iter().flat_map(|part| &part.exposed).map(|&triangle| corners(vertices, triangle));
        let holes::Holes { covered, bare, open_edges } = holes::Holes::of(&enclosure, model);
        let mut surface: Vec<_> = skin.chain(covered).collect();
        let modelled = surface.len();
        surface.extend(bare);
        let digits = if parts.iter().any(is_overlapped) { JOINED_DIGITS } else { FLOAT_DIGITS };
        Ok(Self {
            enclosure,
            surface,
            modelled,
            open_edges,
            frame: Frame::new(model.frame.origin, model.frame.size, digits),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.enclosure.parts.is_empty()
    }

    pub fn moments(&self) -> Moments {
        Moments::of(self.surface.iter().copied())
    }
}

fn closed_triangles(part: &EnclosedPart) -> impl Iterator<Item = [u32; 3]> + Clone {
    part.triangles.iter().copied().chain(part.lids.iter().map(|lid| lid.triangle))
}

/// Whether another part hides any of it.
fn is_overlapped(part: &EnclosedPart) -> bool {
    part.exposed != part.triangles || part.lids.iter().any(|lid| lid.exposed != [lid.triangle])
}
