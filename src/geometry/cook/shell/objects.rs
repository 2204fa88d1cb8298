//! Finds the closed objects that a file lists one after another. Once welded, parts that share faces and edges could be
//! told apart in no other way.

use super::sheets::is_closed;
use crate::base::id::NONE;
use crate::base::math::Vec3;
use std::collections::{HashMap, HashSet};
use twox_hash::XxHash3_128;

/// For each triangle, the number of the closed run that it lies in. It is `NONE` outside any, and in a run that only
/// repeats an earlier one.
pub(super) fn objects_of(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<u32> {
    let hash = |indices: &[u32]| {
        let key = indices.iter().fold(0u128, |key, &index| key << 32 | u128::from(index));
        XxHash3_128::oneshot(&key.to_le_bytes()) as u64
    };
    // An edge adds to a sum what its reverse takes away, so a run is closed if the sum is the same at both its ends.
    let edge = |from: u32, to: u32| if from < to { hash(&[from, to]) } else { hash(&[to, from]).wrapping_neg() };
    let (mut sum, mut starts) = (0u64, HashMap::from([(0, 0)]));
    let (mut objects, mut seen) = (vec![NONE; triangles.len()], HashSet::new());
    for (end, &[a, b, c]) in (1..triangles.len() + 1).zip(triangles) {
        sum = sum.wrapping_add(edge(a, b)).wrapping_add(edge(b, c)).wrapping_add(edge(c, a));
        let Some(start) = starts.insert(sum, end) else { continue };
        starts = HashMap::from([(sum, end)]);
        let run = &triangles[start..end];
        let contents = run.iter().copied().fold(0u64, |contents, mut corners| {
            corners.sort_unstable();
            contents.wrapping_add(hash(&corners))
        });
        // The two sides of a sheet cancel too.
        if run.len() < triangles.len() && seen.insert(contents) && is_closed(vertices, run) {
            objects[start..end].fill(start as u32);
        }
    }
    objects
}
