//! Joins triangles across their edges into sheets that are wound one way, and sheets into the groups that enclose a
//! solid.

use crate::base::id::{NONE, UnionFind};
use crate::base::math::{Position, Vec3};
use crate::geometry::shape::{area_vector, corners_of};

/// Two triangles that leave an edge within this cosine, 2.5°, lie on each other.
const FOLDED: f64 = 0.999;
/// A triangle looks for its partner among so many of the others at an edge, which bounds the work.
const CANDIDATES: usize = 16;

/// One triangle's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EdgeUse {
    /// The lower first.
    ends: [u32; 2],
    triangle: usize,
    rises: bool,
    apex: u32,
}

impl EdgeUse {
    /// The normal that its triangle has if it is wound so that the edge rises.
    fn normal(&self, vertices: &[Vec3]) -> Position {
        area_vector(corners_of(vertices, [self.ends[0], self.ends[1], self.apex]).map(Vec3::to_f64)).normalized()
    }
}

/// Within each sheet, the winding of the greater area prevails. Open sheets whose rims meet are one group.
pub(super) fn wound_groups(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec<[u32; 3]>> {
    // Item 2t is triangle t as it is, and 2t + 1 is the same turned over. A set is one way to wind a sheet.
    let (mut windings, mut rims) = (UnionFind::new(2 * triangles.len()), Vec::new());
    for edge in edge_uses(triangles).chunk_by(|a, b| a.ends == b.ends) {
        pair_up(vertices, edge, &mut windings, &mut rims);
    }
    let mut votes = vec![0.0; 2 * triangles.len()];
    for (t, &triangle) in triangles.iter().enumerate() {
        votes[windings.root(2 * t)] += area_vector(corners_of(vertices, triangle).map(Vec3::to_f64)).length();
    }
    // A sheet is named by the winding that it takes.
    let choose = |t: usize| {
        let (kept, turned) = (windings.root(2 * t), windings.root(2 * t + 1));
        if (votes[turned], turned) > (votes[kept], kept) { (turned, true) } else { (kept, false) }
    };
    let (sheets, is_turned): (Vec<_>, Vec<_>) = (0..triangles.len()).map(choose).unzip();
    // A sheet whose whole rim lies on earlier triangles is the back of those, or a copy.
    let mut is_echo = vec![false; votes.len()];
    rims.iter().for_each(|(rim, _)| is_echo[sheets[rim.triangle]] = true);
    rims.iter().for_each(|&(rim, is_repeat)| is_echo[sheets[rim.triangle]] &= is_repeat);
    rims.retain(|(rim, _)| !is_echo[sheets[rim.triangle]]);

    let mut corners: Vec<_> =
        rims.iter().flat_map(|(rim, _)| rim.ends.map(|end| (end, sheets[rim.triangle]))).collect();
    corners.sort_unstable();
    let mut joined = UnionFind::new(votes.len());
    corners.windows(2).filter(|pair| pair[0].0 == pair[1].0).for_each(|pair| joined.join(pair[0].1, pair[1].1));
    let (mut places, mut groups) = (vec![NONE; votes.len()], Vec::new());
    for (t, &[a, b, c]) in triangles.iter().enumerate().filter(|&(t, _)| !is_echo[sheets[t]]) {
        let place = &mut places[joined.root(sheets[t])];
        if *place == NONE {
            *place = groups.len() as u32;
            groups.push(Vec::new());
        }
        groups[*place as usize].push(if is_turned[t] { [c, b, a] } else { [a, b, c] });
    }
    groups
}

fn edge_uses(triangles: &[[u32; 3]]) -> Vec<EdgeUse> {
    let edges = |(triangle, &[a, b, c]): (usize, &[u32; 3])| {
        [(a, b, c), (b, c, a), (c, a, b)].map(|(from, to, apex)| EdgeUse {
            ends: [from.min(to), from.max(to)],
            triangle,
            rises: from < to,
            apex,
        })
    };
    let mut uses: Vec<_> = triangles.iter().enumerate().flat_map(edges).collect();
    uses.sort_unstable();
    uses
}

/// Exporters write one object after another, so where several meet, each triangle takes the next that agrees with it.
/// One that finds none goes to the `rims`, with whether it lies on an earlier one.
fn pair_up(vertices: &[Vec3], edge: &[EdgeUse], windings: &mut UnionFind, rims: &mut Vec<(EdgeUse, bool)>) {
    let mut left: smallvec::SmallVec<[_; 4]> = edge.iter().rev().map(|own| (own, own.normal(vertices))).collect();
    while let Some((own, normal)) = left.pop() {
        let near = (0..left.len()).rev().take(CANDIDATES).filter(|&other| left[other].1.dot(normal) < FOLDED);
        match near.min_by_key(|&other| left[other].0.rises == own.rises).map(|other| left.remove(other).0) {
            Some(other) => {
                let clash = usize::from(own.rises == other.rises);
                windings.join(2 * own.triangle, 2 * other.triangle + clash);
                windings.join(2 * own.triangle + 1, 2 * other.triangle + 1 - clash);
            }
            None => {
                let mut earlier = edge.iter().take_while(|other| *other < own).take(CANDIDATES);
                rims.push((*own, earlier.any(|other| other.normal(vertices).dot(normal) >= FOLDED)));
            }
        }
    }
}
