//! A packed tree as it is stored: who is whose child. Its boxes follow from its leaves'.

use super::MAX_DEPTH;
use super::node::{LEAF, Node, Nodes};
use super::packed::PackedTree;
use crate::base::error::Result;
use crate::base::id::BitSet;
use crate::base::math::Aabb;
use crate::base::simd::{LANES, gather_pages, set_bits};
use crate::base::stored::{Reader, Stored, put_list, require};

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

    /// With the order that [`PackedTree::build`] gave: then how many items each leaf has, and which.
    pub fn put_with_order(&self, order: &[u32], bytes: &mut Vec<u8>) {
        let sizes: Vec<u8> = (0..self.leaf_count() as u32).map(|leaf| self.leaf_range(leaf).len() as u8).collect();
        put_list(&sizes, bytes);
        put_list(order, bytes);
        if !order.is_empty() {
            self.put(bytes);
        }
    }

    /// Reads a tree over these boxes, in place of building one.
    pub fn take_over(from: &mut Reader, bounds: &[Aabb], max_leaf: usize) -> Result<(Self, Vec<u32>)> {
        let (sizes, order): (Vec<u8>, Vec<u32>) = from.field("tree")?;
        let (mut seen, mut rest) = (BitSet::default(), &order[..]);
        let is_sound = order.len() == bounds.len()
            && order.iter().all(|&item| (item as usize) < bounds.len() && seen.insert(item))
            && sizes.iter().all(|&size| (1..=max_leaf).contains(&size.into()))
            && sizes.iter().map(|&size| usize::from(size)).sum::<usize>() == order.len();
        require(is_sound, "the tree's leaves do not hold each item once")?;
        if order.is_empty() {
            return Self::build(&[], max_leaf);
        }
        let mut leaves = Vec::new();
        leaves.try_reserve_exact(sizes.len())?;
        for size in sizes {
            let items = rest.split_off(..size.into()).unwrap_or_default();
            leaves.push((items.iter().fold(Aabb::EMPTY, |all, &item| all.union(&bounds[item as usize])), size.into()));
        }
        Ok((Self::take(from, &leaves)?, order))
    }
}

/// Where a shape gets its tree: [`PackedTree::build`], or [`PackedTree::take_over`].
pub(crate) type TreeSource<'a> = &'a mut dyn FnMut(&[Aabb], usize) -> Result<(PackedTree, Vec<u32>)>;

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
