//! Joins triangles across their edges into sheets that are wound one way, and sheets into the groups that enclose a
//! solid.

use crate::base::id::{NONE, UnionFind};
use crate::base::math::{Aabb, Position, Vec3};
use crate::geometry::shape::{area_vector, bounds_of, corners_of};
use std::collections::BTreeMap;

/// Two triangles that leave an edge within this cosine, 2.5°, lie on each other.
pub(super) const FOLDED: f64 = 0.999;
/// A triangle looks for its partner among so many of the others at an edge, which bounds the work.
const CANDIDATES: usize = 16;

/// One triangle's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeUse {
    /// The lower first.
    pub ends: [u32; 2],
    pub triangle: usize,
    pub rises: bool,
    apex: u32,
}

/// An edge with no partner, and an earlier triangle that its own lies on.
type Rim = (EdgeUse, Option<usize>);

impl EdgeUse {
    /// The normal that its triangle has if it is wound so that the edge rises.
    pub fn normal(&self, vertices: &[Vec3]) -> Position {
        area_vector(corners_of(vertices, [self.ends[0], self.ends[1], self.apex]).map(Vec3::to_f64)).normalized()
    }
}

/// Whether each edge has two triangles, which do not lie on each other.
pub(super) fn is_closed(vertices: &[Vec3], triangles: &[[u32; 3]]) -> bool {
    let is_paired = |edge: &[EdgeUse]| matches!(edge, [a, b] if a.normal(vertices).dot(b.normal(vertices)) < FOLDED);
    edge_uses(triangles).chunk_by(|a, b| a.ends == b.ends).all(is_paired)
}

/// Within each sheet, the winding of the greater area prevails. Open sheets whose rims meet are one group. Triangles
/// of different `objects` are never joined.
pub(super) fn wound_groups(vertices: &[Vec3], triangles: &[[u32; 3]], objects: &[u32]) -> Vec<Vec<[u32; 3]>> {
    let (mut windings, mut rims) = paired(vertices, triangles, objects);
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
    let is_echo = echoes(vertices, triangles, &sheets, &rims);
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

/// For each sheet, whether it is the back of earlier triangles, or a copy: its whole rim lies on them, and it reaches
/// no farther. One that does is a part of its own, which shared a face with them and lost that as a repeat.
fn echoes(vertices: &[Vec3], triangles: &[[u32; 3]], sheets: &[usize], rims: &[Rim]) -> Vec<bool> {
    let mut is_echo = vec![false; 2 * sheets.len()];
    rims.iter().for_each(|(rim, _)| is_echo[sheets[rim.triangle]] = true);
    rims.iter().for_each(|(rim, beneath)| is_echo[sheets[rim.triangle]] &= beneath.is_some());
    if !is_echo.contains(&true) {
        return is_echo;
    }
    let (mut bounds, mut first_users) = (BTreeMap::<usize, Aabb>::new(), vec![None; vertices.len()]);
    for (&triangle, &sheet) in triangles.iter().zip(sheets) {
        let own = bounds.entry(sheet).or_default();
        *own = own.union(&bounds_of(corners_of(vertices, triangle)));
        triangle.into_iter().for_each(|vertex| _ = first_users[vertex as usize].get_or_insert(sheet));
    }
    let mut covered = BTreeMap::<usize, Aabb>::new();
    for (sheet, beneath) in rims.iter().filter_map(|&(rim, beneath)| Some((sheets[rim.triangle], sheets[beneath?]))) {
        let own = covered.entry(sheet).or_default();
        *own = own.union(&bounds[&beneath]);
    }
    for (&vertex, sheet) in vertices.iter().zip(first_users) {
        if let Some((&sheet, covered)) = sheet.and_then(|sheet| covered.get_key_value(&sheet)) {
            is_echo[sheet] &= covered.contains(&Aabb::new(vertex, vertex));
        }
    }
    is_echo
}

/// Item 2t of the sets is triangle t as it is, and 2t + 1 is the same turned over. A set is one way to wind a sheet.
fn paired(vertices: &[Vec3], triangles: &[[u32; 3]], objects: &[u32]) -> (UnionFind, Vec<Rim>) {
    let (mut windings, mut rims) = (UnionFind::new(2 * triangles.len()), Vec::new());
    for edge in edge_uses(triangles).chunk_by(|a, b| a.ends == b.ends) {
        pair_up(vertices, edge, objects, &mut windings, &mut rims);
    }
    (windings, rims)
}

pub(super) fn edge_uses(triangles: &[[u32; 3]]) -> Vec<EdgeUse> {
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
/// One that finds none goes to the `rims`, with any earlier one that it lies on.
fn pair_up(vertices: &[Vec3], edge: &[EdgeUse], objects: &[u32], windings: &mut UnionFind, rims: &mut Vec<Rim>) {
    let mut left: smallvec::SmallVec<[_; 4]> = edge.iter().rev().map(|own| (own, own.normal(vertices))).collect();
    while let Some((own, normal)) = left.pop() {
        let near = (0..left.len()).rev().take(CANDIDATES).filter(|&other| left[other].1.dot(normal) < FOLDED);
        let near = near.filter(|&other| objects[left[other].0.triangle] == objects[own.triangle]);
        match near.min_by_key(|&other| left[other].0.rises == own.rises).map(|other| left.remove(other).0) {
            Some(other) => {
                let clash = usize::from(own.rises == other.rises);
                windings.join(2 * own.triangle, 2 * other.triangle + clash);
                windings.join(2 * own.triangle + 1, 2 * other.triangle + 1 - clash);
            }
            None => {
                let mut earlier = edge.iter().take_while(|other| *other < own).take(CANDIDATES);
                rims.push((
                    *own,
                    earlier.find(|other| other.normal(vertices).dot(normal) >= FOLDED).map(|other| other.triangle),
                ));
            }
        }
    }
}
