//! The solid that a mesh stands for, and the faults that would make its figures wrong.

mod basins;
mod distance;
mod mass;
mod parts;
mod tangles;

pub use distance::{Ruler, Sign};
pub use mass::Moments;
pub use parts::{Note, Part};
pub use tangles::Tangles;

use crate::geometry::{Triangle, corners};
use crate::model::{FLOAT_DIGITS, Frame, Model};
use crate::output::progress;
use anyhow::Result;
use keel::{Cavities, EnclosedPart, Enclosure, Position, Seal};

/// Where parts are joined, each cut is rounded on its own.
const JOINED_DIGITS: i32 = 6;

#[derive(Clone, Copy)]
pub struct OpenEdge {
    pub ends: [Position; 2],
    pub part: usize,
    /// The same for all edges of one hole.
    pub hole: u32,
}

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
        let lids = || parts.iter().enumerate().flat_map(|(part, own)| own.lids.iter().map(move |lid| (part, lid)));
        let (covered, bare): (Vec<_>, Vec<_>) = lids().map(|(_, lid)| lid).partition(|lid| lid.seal == Seal::OnFaces);
        let skin = parts.iter().map(|part| &part.exposed).chain(covered.iter().map(|lid| &lid.exposed));
        let mut surface: Vec<_> = skin.flatten().map(|&triangle| corners(vertices, triangle)).collect();
        let modelled = surface.len();
        surface.extend(bare.iter().flat_map(|lid| &lid.exposed).map(|&triangle| corners(vertices, triangle)));
        let open_edges = lids().filter(|(_, lid)| lid.seal == Seal::Open).map(|(part, lid)| {
            let [from, to, _] = corners(vertices, lid.triangle);
            OpenEdge { ends: [from, to], part, hole: lid.triangle[2] }
        });
        let open_edges = open_edges.collect();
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
