//! Finds an order of elimination that keeps an island's matrix sparse.
//!
//! Taking the bodies with the fewest neighbours first costs linear time for any tree, and for chains of loops such as
//! ladders, trusses and loaded bridges too. A net or a heap is left to the passes.

use crate::base::id::NONE;
use crate::base::memory::footprint;
use smallvec::SmallVec;

/// The most neighbours that a body may have left when its turn comes.
const WIDEST: usize = 12;
/// An island is narrow if its factors have no more blocks than this for each body, and this many besides.
const BLOCKS_PER_BODY: usize = 4;
const SPARE_BLOCKS: usize = 64;

type Neighbors = SmallVec<[u32; WIDEST]>;

#[derive(Clone, Copy)]
struct EliminationNode {
    /// The head of its list in `Plan::adjacencies`.
    first: u32,
    /// How many of its neighbours have not been eliminated.
    degree: u32,
    /// Its place among the pivots, once eliminated.
    rank: u32,
}

/// A body, in its turn.
pub(super) struct Pivot {
    pub slot: u32,
    /// The later pivots that it is coupled to, in order.
    pub neighbors: Neighbors,
    /// The blocks that couple it to them start here.
    pub first_block: usize,
}

#[derive(Default)]
pub(super) struct EliminationPlan {
    pub pivots: Vec<Pivot>,
    pub blocks: usize,
    /// By slot.
    nodes: Vec<EliminationNode>,
    /// A neighbour's slot, and the next entry of the same node.
    adjacencies: Vec<[u32; 2]>,
    stack: Vec<u32>,
}

footprint!(EliminationPlan { pivots, nodes, adjacencies, stack });

impl EliminationPlan {
    /// Returns whether the island is narrow. Its `bodies` have the slots from 1 on; any other slot cannot be pushed.
    pub fn make(&mut self, bodies: usize, pairs: impl Iterator<Item = [u32; 2]>) -> bool {
        self.nodes.clear();
        self.nodes.resize(bodies + 1, EliminationNode { first: NONE, degree: 0, rank: NONE });
        self.adjacencies.clear();
        self.pivots.clear();
        self.blocks = 0;
        let budget = BLOCKS_PER_BODY * bodies + SPARE_BLOCKS;
        for [a, b] in pairs.filter(|slots| slots.iter().all(|&slot| (1..=bodies).contains(&(slot as usize)))) {
            self.connect(a, b);
            if self.adjacencies.len() > 2 * budget {
                return false;
            }
        }
        for degree in 1..=WIDEST as u32 {
            if self.pivots.len() < bodies && self.blocks <= budget {
                self.eliminate_up_to(degree, budget);
            }
        }
        for pivot in &mut self.pivots {
            pivot.neighbors.iter_mut().for_each(|neighbor| *neighbor = self.nodes[*neighbor as usize].rank);
            pivot.neighbors.sort_unstable();
        }
        self.pivots.len() == bodies
    }

    /// The pivot for the body in a slot, if it has one.
    pub fn rank(&self, slot: u32) -> Option<usize> {
        self.nodes.get(slot as usize).filter(|node| node.rank != NONE).map(|node| node.rank as usize)
    }

    /// The block that couples a pivot to a later one.
    pub fn block(&self, earlier: usize, later: usize) -> usize {
        let pivot = &self.pivots[earlier];
        pivot.first_block + pivot.neighbors.iter().take_while(|&&neighbor| (neighbor as usize) < later).count()
    }

    fn neighbors(&self, slot: u32) -> impl Iterator<Item = u32> {
        let first = self.adjacencies.get(self.nodes[slot as usize].first as usize);
        core::iter::successors(first, |adjacency| self.adjacencies.get(adjacency[1] as usize))
            .map(|adjacency| adjacency[0])
    }

    fn connect(&mut self, a: u32, b: u32) {
        // A hub's list may be long, so the other is searched.
        let (few, many) = if self.nodes[a as usize].degree <= self.nodes[b as usize].degree { (a, b) } else { (b, a) };
        if self.neighbors(few).any(|neighbor| neighbor == many) {
            return;
        }
        for (from, to) in [(a, b), (b, a)] {
            let node = &mut self.nodes[from as usize];
            self.adjacencies.push([to, node.first]);
            (node.first, node.degree) = (self.adjacencies.len() as u32 - 1, node.degree + 1);
        }
    }

    fn eliminate_up_to(&mut self, degree: u32, budget: usize) {
        self.stack.extend(1..self.nodes.len() as u32);
        while let Some(slot) = self.stack.pop() {
            let node = self.nodes[slot as usize];
            if node.rank != NONE || node.degree > degree || self.blocks > budget {
                continue;
            }
            let neighbors: Neighbors =
                self.neighbors(slot).filter(|&it| self.nodes[it as usize].rank == NONE).collect();
            for (index, &neighbor) in neighbors.iter().enumerate() {
                self.nodes[neighbor as usize].degree -= 1;
                neighbors[..index].iter().for_each(|&other| self.connect(neighbor, other));
            }
            self.stack.extend_from_slice(&neighbors);
            self.nodes[slot as usize].rank = self.pivots.len() as u32;
            let first_block = self.blocks;
            self.blocks += neighbors.len();
            self.pivots.push(Pivot { slot, neighbors, first_block });
        }
    }
}
