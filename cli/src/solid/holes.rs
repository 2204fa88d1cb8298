//! Tells the open edges that let water in from those that do not.

use crate::geometry::{Triangle, area, corners, range};
use crate::model::Model;
use crate::scene::distance_from;
use keel::{Enclosure, Pose, Position};

/// As a share of the mesh's size: a narrower gap is a crack between patches, and holds water out.
const WIDEST_CRACK: f64 = 1e-4;
/// Edges are sorted along it. No rim is likely to lie square to it.
const SKEW: Position = Position::new(0.607, 0.433, 0.666);

#[derive(Clone, Copy)]
pub struct OpenEdge {
    pub ends: [Position; 2],
    pub part: usize,
    /// The same for all edges of one hole.
    pub hole: u32,
}

#[derive(Default)]
pub(super) struct Holes {
    /// The lids that lie on faces of the mesh, as where two parts share a face.
    pub covered: Vec<Triangle>,
    /// What no part hides of the other lids.
    pub bare: Vec<Triangle>,
    pub open_edges: Vec<OpenEdge>,
}

struct Rim {
    edge: OpenEdge,
    /// What no part hides of its lid.
    pieces: Vec<Triangle>,
    is_crack: bool,
}

impl Holes {
    pub fn of(Enclosure { vertices, parts, .. }: &Enclosure, model: &Model) -> Self {
        let (crack, mut rims, mut holes) = (WIDEST_CRACK * model.frame.size, Vec::new(), Self::default());
        for (part, lid) in parts.iter().enumerate().flat_map(|(part, own)| own.lids.iter().map(move |lid| (part, lid)))
        {
            let ([from, to, _], hole) = (corners(vertices, lid.triangle), lid.triangle[2]);
            let pieces = lid.exposed.iter().map(|&piece| corners(vertices, piece)).collect();
            rims.push(Rim { edge: OpenEdge { ends: [from, to], part, hole }, pieces, is_crack: false });
        }
        mark_cracks(&mut rims, crack);
        rims.sort_by_key(|rim| rim.edge.hole);

        let is_on_mesh = |&[a, b, c]: &Triangle| {
            let query = distance_from((a + b + c) / 3.0).within(crack as f32);
            matches!(model.shape.query(&Pose::IDENTITY, &query), Ok(Some(_)))
        };
        let is_open = |Rim { edge: OpenEdge { ends: [from, to], .. }, pieces, is_crack }: &&Rim| {
            !is_crack && pieces.iter().copied().map(area).sum::<f64>() > crack * (*to - *from).length() / 2.0
        };
        for hole in rims.chunk_by(|a, b| a.edge.hole == b.edge.hole) {
            let pieces = hole.iter().flat_map(|rim| &rim.pieces);
            if hole.iter().any(|rim| is_open(&rim)) && pieces.clone().all(is_on_mesh) {
                holes.covered.extend(pieces);
            } else {
                holes.bare.extend(pieces);
                holes.open_edges.extend(hole.iter().filter(is_open).map(|rim| rim.edge));
            }
        }
        holes
    }
}

/// An edge is one lip of a crack if another runs back past its middle.
fn mark_cracks(rims: &mut [Rim], crack: f64) {
    let middle = |rim: &Rim| (rim.edge.ends[0] + rim.edge.ends[1]) / 2.0;
    rims.sort_by(|a, b| middle(a).dot(SKEW).total_cmp(&middle(b).dot(SKEW)));
    for other in 0..rims.len() {
        let [from, to] = rims[other].edge.ends;
        let [low, high] = range([from.dot(SKEW), to.dot(SKEW)]);
        let [first, last] =
            [low - crack, high + crack].map(|end| rims.partition_point(|rim| middle(rim).dot(SKEW) < end));
        for rim in rims[first..last].iter_mut().filter(|rim| !rim.is_crack) {
            let (along, offset) = (to - from, middle(rim) - from);
            let gap = offset - along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            rim.is_crack = along.dot(rim.edge.ends[1] - rim.edge.ends[0]) < 0.0 && gap.length() <= crack;
        }
    }
}
