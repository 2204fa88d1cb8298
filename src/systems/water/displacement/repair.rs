//! Makes a closed, outward surface of whatever triangles a modeller left.

use super::ClosedMesh;
use crate::base::id::UnionFind;
use crate::base::math::Position;
use crate::geometry::shape::rim_edges;
use std::collections::BTreeMap;

/// A triangle whose area is less than this share of the squares of two edges has none but for rounding.
const NEEDLE: f64 = 1e-6;

/// One triangle's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EdgeUse {
    /// The lower first.
    ends: [u32; 2],
    triangle: usize,
    rises: bool,
}

impl ClosedMesh {
    /// Turns stray triangles to match their neighbours, covers holes, and turns the whole outward.
    pub(super) fn repair(&mut self) {
        self.drop_needles();
        self.wind_alike();
        self.cover_holes();
        if self.solid().volume < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
    }

    /// They hold nothing, but would hide which triangles are neighbours.
    fn drop_needles(&mut self) {
        self.triangles.retain(|triangle| {
            let corners @ [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            super::area(corners) > NEEDLE * f64::from((b - a).length_squared() + (c - a).length_squared())
        });
    }

    fn edge_uses(&self) -> Vec<EdgeUse> {
        let edges = |(triangle, &[a, b, c]): (usize, &[u32; 3])| {
            [(a, b), (b, c), (c, a)].map(|(from, to)| EdgeUse {
                ends: [from.min(to), from.max(to)],
                triangle,
                rises: from < to,
            })
        };
        let mut uses: Vec<_> = self.triangles.iter().enumerate().flat_map(edges).collect();
        uses.sort_unstable();
        uses
    }

    /// Within each sheet of joined triangles, the winding of the greater area prevails.
    fn wind_alike(&mut self) {
        // Item 2t is triangle t as it is, and 2t + 1 is the same turned over. A set is one way to wind a sheet.
        let mut windings = UnionFind::new(2 * self.triangles.len());
        for edge in self.edge_uses().chunk_by(|a, b| a.ends == b.ends) {
            if let [a, b] = edge {
                let clash = usize::from(a.rises == b.rises);
                windings.join(2 * a.triangle, 2 * b.triangle + clash);
                windings.join(2 * a.triangle + 1, 2 * b.triangle + 1 - clash);
            }
        }
        let mut votes = vec![0.0; 2 * self.triangles.len()];
        for (t, corners) in self.corners().enumerate() {
            votes[windings.root(2 * t)] += super::area(corners);
        }
        for (t, triangle) in self.triangles.iter_mut().enumerate() {
            let (kept, turned) = (windings.root(2 * t), windings.root(2 * t + 1));
            if (votes[turned], turned) > (votes[kept], kept) {
                triangle.reverse();
            }
        }
    }

    /// Fans the rim of each hole to its middle.
    fn cover_holes(&mut self) {
        let open = rim_edges(&self.triangles, true).into_iter().map(|[from, to]| [to, from]).collect();
        for rim in loops(open) {
            let sum = rim.iter().fold(Position::ORIGIN, |sum, &vertex| sum.offset(self.vertices[vertex as usize]));
            let middle = self.vertices.len() as u32;
            self.vertices.push((sum / rim.len() as f64).to_f32());
            self.triangles.extend((0..rim.len()).map(|i| [rim[i], rim[(i + 1) % rim.len()], middle]));
        }
    }
}

/// Cuts edges, of which as many enter each vertex as leave it, into loops that pass no vertex twice. So a crack that
/// touches the rim of a deck stays a hole of its own.
fn loops(edges: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    let mut exits = BTreeMap::<u32, Vec<u32>>::new();
    edges.iter().for_each(|&[from, to]| exits.entry(from).or_default().push(to));
    let (mut loops, mut path, mut places) = (Vec::new(), Vec::new(), BTreeMap::new());
    for [mut vertex, _] in edges {
        while let Some(next) = exits.get_mut(&vertex).and_then(Vec::pop) {
            places.insert(vertex, path.len());
            path.push(vertex);
            if let Some(&place) = places.get(&next) {
                path[place..].iter().for_each(|passed| _ = places.remove(passed));
                loops.push(path.split_off(place));
            }
            vertex = next;
        }
    }
    loops
}
