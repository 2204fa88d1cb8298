//! What there is to say of each closed part.

use super::{Moments, Solid, closed_triangles, is_overlapped};
use crate::geometry::{Bounds, corners};
use keel::Position;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Note {
    Open,
    InsideOut,
    PartlyFlipped,
    Overlapping,
    Cavity,
    /// It is an earlier part again, or the back of one, cut into other triangles.
    Duplicate,
}

impl Note {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::InsideOut => "inside-out",
            Self::PartlyFlipped => "partly-flipped",
            Self::Overlapping => "overlapping",
            Self::Cavity => "cavity",
            Self::Duplicate => "duplicate",
        }
    }
}

pub struct Part {
    pub triangles: usize,
    pub flipped_triangles: usize,
    /// Negative for a cavity.
    pub volume: f64,
    pub center: Position,
    pub notes: Vec<Note>,
}

impl Part {
    pub fn all_of(Solid { enclosure, open_edges, frame, .. }: &Solid) -> Vec<Self> {
        let open: HashSet<_> = open_edges.iter().map(|edge| edge.part).collect();
        let (mut parts, mut originals) = (Vec::<Self>::new(), HashMap::new());
        for (number, part) in enclosure.parts.iter().enumerate() {
            let surface = closed_triangles(part).map(|triangle| corners(&enclosure.vertices, triangle));
            let (moments, bounds) = (Moments::of(surface.clone()), Bounds::of(surface.flatten()));
            let (triangles, mut flipped_triangles) = (part.triangles.len(), part.flipped_triangles);
            let facts = [
                (Note::Open, open.contains(&number)),
                (Note::InsideOut, flipped_triangles == triangles),
                (Note::PartlyFlipped, (1..triangles).contains(&flipped_triangles)),
                (Note::Overlapping, is_overlapped(part)),
                (Note::Cavity, part.is_cavity),
            ];
            let mut notes: Vec<_> = facts.into_iter().filter_map(|(note, holds)| holds.then_some(note)).collect();

            let figures = [frame.point(bounds.min), frame.point(bounds.max), frame.point(moments.center())];
            let likeness = (figures.map(|point| point.spelled()), frame.figure(moments.volume).spelled());
            let original = *originals.entry(likeness).or_insert(number);
            if original != number {
                // One of the two hides the other, so only what both have lost is lost to a third.
                parts[original].notes.retain(|note| *note != Note::Overlapping || is_overlapped(part));
                (notes, flipped_triangles) = (vec![Note::Duplicate], 0);
            }
            parts.push(Self { triangles, flipped_triangles, volume: moments.volume, center: moments.center(), notes });
        }
        parts
    }
}
