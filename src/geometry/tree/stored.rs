//! A packed tree as it is stored: who is whose child. Its boxes follow from its leaves'.

use super::MAX_DEPTH;
use super::node::{LEAF, Node, Nodes};
use super::packed::PackedTree;
use crate::base::error::Result;
use crate::base::math::Aabb;
use crate::base::simd::{LANES, gather_pages, set_bits};
use crate::base::stored::{Reader, Stored, require};

impl PackedTree {
    /// For each node, root first: a bit for each lane that it uses, and then the child in each of those.
    pub fn put(&self, bytes: &mut Vec<u8>) {
        (self.nodes.0.len() as u32).put(bytes);
        for node in self.nodes.0.iter() {
            (node.used() as u8).put(bytes);
            set_bits(node.used()).for_each(|lane| node.children[lane].put(bytes));
        }
    }

    /// Each of `leaves` is a box, and how many items are in it.
    pub fn take(from: &mut Reader, leaves: &[(Aabb, u32)]) -> Result<Self> {
        let (count, mut nodes) = (from.count()?, Vec::new());
        require((1..=leaves.len()).contains(&count), "the tree has no nodes, or too many")?;
        nodes.try_reserve_exact(count)?;
        for _ in 0..count {
            let mut node = Node::EMPTY;
            for lane in set_bits(from.take::<u8>()?.into()) {
                node.fill(lane, from.take()?, Aabb::EMPTY);
            }
            nodes.push(node);
        }
        let mut loom = Loom { nodes, leaves, is_reached: vec![false; count + leaves.len()] };
        loom.fit(0, 0)?;
        require(loom.is_reached.iter().all(|&it| it), "the tree leaves something out")?;
        gather_pages(&loom.nodes);
        let ends = leaves.iter().scan(0, |end, leaf| Some(*end + leaf.1).inspect(|&next| *end = next));
        let mut leaf_starts = Vec::new();
        leaf_starts.try_reserve_exact(leaves.len() + 1)?;
        leaf_starts.extend([0].into_iter().chain(ends));
        Ok(Self { nodes: Nodes(loom.nodes.into()), leaf_starts })
    }
}

struct Loom<'a> {
    nodes: Vec<Node>,
    leaves: &'a [(Aabb, u32)],
    /// For the nodes, and then the leaves.
    is_reached: Vec<bool>,
}

impl Loom<'_> {
    /// Gives a node or a leaf its boxes, and returns the one around them.
    fn fit(&mut self, child: u32, depth: usize) -> Result<Aabb> {
        let (index, is_leaf) = ((child & !LEAF) as usize, child & LEAF != 0);
        let (first, count) = if is_leaf { (self.nodes.len(), self.leaves.len()) } else { (0, self.nodes.len()) };
        let is_new = index < count && !core::mem::replace(&mut self.is_reached[first + index], true);
        require(is_new && depth <= MAX_DEPTH, "the tree names a child twice or wrongly, or is too deep")?;
        if is_leaf {
            return Ok(self.leaves[index].0);
        }
        let (used, children, mut all): (_, [u32; LANES], _) =
            (self.nodes[index].used(), self.nodes[index].children, Aabb::EMPTY);
        require(used != 0, "the tree has an empty node")?;
        for lane in set_bits(used) {
            let bounds = self.fit(children[lane], depth + 1)?;
            self.nodes[index].bounds.set_lane(lane, bounds);
            all = all.union(&bounds);
        }
        Ok(all)
    }
}
