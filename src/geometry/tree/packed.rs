use super::MAX_DEPTH;
use super::build::TreeBuilder;
use super::node::{LEAF, Node, Nodes, ROOT};
use super::split::Item;
use crate::base::error::{Result, check};
use crate::base::id::Journaled;
use crate::base::math::Aabb;
use crate::base::memory::Footprint;
use crate::base::simd::gather_pages;
use core::ops::{Deref, Range};

/// A tree that never changes. Its leaves are numbered runs of items; [`Nodes`] has the queries.
#[derive(Clone, Debug)]
pub(crate) struct PackedTree {
    pub(super) nodes: Nodes,
    /// Where each leaf starts in the order of the items, and where the last ends.
    pub(super) leaf_starts: Vec<u32>,
}

impl PackedTree {
    /// Builds over finite boxes, with up to `max_leaf` in a leaf. Also returns their indices in the order of the
    /// leaves.
    pub fn build(bounds: &[Aabb], max_leaf: usize) -> Result<(PackedTree, Vec<u32>)> {
        let count = check::count("the number of boxes in a tree", bounds.len(), LEAF as usize - 1)? as u32;
        let (mut builder, mut nodes) = (TreeBuilder::default(), Journaled::from(vec![Node::EMPTY]));
        builder.items.try_reserve_exact(bounds.len())?;
        check::room(bounds.len().saturating_mul(2 * size_of::<Node>() / max_leaf.max(1) + size_of::<Item>()))?;
        builder.items.extend((0..).zip(bounds).map(|(id, &bounds)| Item::new(id, bounds)));
        if count > 0 {
            builder.build(max_leaf.max(1), MAX_DEPTH, &mut nodes, &mut Vec::new(), ROOT);
        }
        let mut leaf_starts = if max_leaf > 1 { builder.leaf_starts } else { (0..count).collect() };
        leaf_starts.push(count);
        leaf_starts.shrink_to_fit();
        nodes.trim(usize::MAX);
        gather_pages(&nodes);
        Ok((PackedTree { nodes: Nodes(nodes), leaf_starts }, builder.items.iter().map(Item::id).collect()))
    }

    pub fn leaf_count(&self) -> usize {
        self.leaf_starts.len() - 1
    }

    /// The leaf's part of the order that [`PackedTree::build`] returned.
    #[inline(always)]
    pub fn leaf_range(&self, leaf: u32) -> Range<usize> {
        self.leaf_starts[leaf as usize] as usize..self.leaf_starts[leaf as usize + 1] as usize
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaf_starts.bytes()
    }
}

impl Deref for PackedTree {
    type Target = Nodes;

    #[inline(always)]
    fn deref(&self) -> &Nodes {
        &self.nodes
    }
}
