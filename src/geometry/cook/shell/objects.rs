//! Finds the objects among welded triangles, so that parts which share faces and edges are told apart.

use super::peel::{Bend, Peel, peels};
use super::sheets::{edge_uses, is_closed};
use crate::base::id::{NONE, UnionFind};
use crate::base::math::Vec3;
use core::cmp::Reverse;
use core::ops::Range;
use std::collections::{HashMap, HashSet};
use twox_hash::XxHash3_128;

/// The triangles that bound something, each with the number of its object. That is `NONE` for those that need no
/// telling apart. Repeats are left out, and so are the walls inside an object.
pub(super) fn in_objects(vertices: &[Vec3], triangles: &[[u32; 3]]) -> (Vec<[u32; 3]>, Vec<u32>) {
    // A file that lists objects one after another settles what their shapes may leave open.
    let runs = closed_runs(vertices, triangles);
    let mut objects = vec![Some(NONE); triangles.len()];
    runs.iter().for_each(|run| objects[run.clone()].fill(None));
    let mixed = Vec::from_iter((0..triangles.len()).filter(|&t| objects[t].is_some()));
    let mut found = Vec::from_iter(runs.into_iter().map(Vec::from_iter));
    if let Some(sorted_out) = sort_out(vertices, &Vec::from_iter(mixed.iter().map(|&t| triangles[t]))) {
        objects.fill(None);
        found.extend(sorted_out.into_iter().map(|peel| peel.triangles.into_iter().map(|t| mixed[t]).collect()));
    }
    let mut seen = HashSet::new();
    for members in found {
        if seen.insert(members.iter().fold(0u64, |sum, &t| sum.wrapping_add(hash(&unwound(triangles[t]))))) {
            members.iter().for_each(|&t| objects[t] = Some(members[0] as u32));
        }
    }
    triangles.iter().zip(objects).filter_map(|(&triangle, object)| Some((triangle, object?))).unzip()
}

/// The objects by their shapes, unless no edge has more than two triangles.
fn sort_out(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Option<Vec<Peel>> {
    let uses = edge_uses(triangles);
    uses.windows(3).find(|three| three[0].ends == three[2].ends)?;
    let mut parts = peels(vertices, &uses, Bend::ThroughSolid);
    // An open part with no triangle of its own repeats a piece of another.
    parts.sort_by_key(|part| (!part.is_closed, Reverse(part.triangles.len())));
    let mut known = HashSet::new();
    parts.retain(|part| {
        part.triangles.iter().filter(|&&t| known.insert(unwound(triangles[t]))).count() > 0 || part.is_closed
    });
    if parts.iter().all(|part| part.is_closed) {
        return Some(parts);
    }

    // Compartments with one wall between them cannot all be closed, but the skin round their cluster is.
    let mut joined = UnionFind::new(triangles.len());
    uses.windows(2)
        .filter(|two| two[0].ends == two[1].ends)
        .for_each(|two| joined.join(two[0].triangle, two[1].triangle));
    let mut cluster = |peel: &Peel| joined.root(peel.triangles[0]);
    let mut open: HashSet<_> = parts.iter().filter(|part| !part.is_closed).map(&mut cluster).collect();
    let mut skins = peels(vertices, &uses, Bend::ThroughAir);
    skins.retain(|skin| open.remove(&cluster(skin)) && skin.is_closed);
    let skinned: HashSet<_> = skins.iter().map(&mut cluster).collect();
    parts.retain(|part| !skinned.contains(&cluster(part)));
    Some(parts.into_iter().chain(skins).collect())
}

fn unwound(mut triangle: [u32; 3]) -> [u32; 3] {
    triangle.sort_unstable();
    triangle
}

fn closed_runs(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Range<usize>> {
    // An edge adds to a sum what its reverse takes away, so a run is closed if the sum is the same at both its ends.
    let edge = |from: u32, to: u32| if from < to { hash(&[from, to]) } else { hash(&[to, from]).wrapping_neg() };
    let (mut sum, mut starts, mut runs) = (0u64, HashMap::from([(0, 0)]), Vec::new());
    for (end, &[a, b, c]) in (1..triangles.len() + 1).zip(triangles) {
        sum = sum.wrapping_add(edge(a, b)).wrapping_add(edge(b, c)).wrapping_add(edge(c, a));
        let Some(start) = starts.insert(sum, end) else { continue };
        starts = HashMap::from([(sum, end)]);
        // The two sides of a sheet cancel too, and so do several objects that are mixed.
        runs.extend(is_closed(vertices, &triangles[start..end]).then_some(start..end));
    }
    runs
}

fn hash(indices: &[u32]) -> u64 {
    let key = indices.iter().fold(0u128, |key, &index| key << 32 | u128::from(index));
    XxHash3_128::oneshot(&key.to_le_bytes()) as u64
}
