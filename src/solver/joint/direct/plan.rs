//! Chooses the assemblies to solve directly, and an order of elimination that keeps their matrices sparse.
//!
//! An assembly is a set of dynamic bodies that joints connect. Taking the bodies with the fewest neighbours first costs
//! linear time for any tree, and for chains of loops such as ladders and trusses too. A wide net is left to the passes.

use crate::id::NONE;
use crate::island::JointEdge;
use smallvec::SmallVec;

/// The most neighbours that a body may have left when its turn comes.
const WIDEST: usize = 4;

type Neighbors = SmallVec<[u32; WIDEST]>;

#[derive(Clone, Copy)]
struct Node {
    /// The head of its list in `Plan::links`.
    first: u32,
    /// How many of its neighbours have not been eliminated.
    degree: u32,
    /// Its place among the pivots, once eliminated.
    rank: u32,
    is_chosen: bool,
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
pub(super) struct Plan {
    pub pivots: Vec<Pivot>,
    pub blocks: usize,
    /// By slot.
    nodes: Vec<Node>,
    /// A neighbour's slot, and the next link of the same node.
    links: Vec<[u32; 2]>,
    stack: Vec<u32>,
}

/// The slots of a joint's dynamic bodies. Any other end is 0.
fn slots(edge: &JointEdge) -> [u32; 2] {
    edge.ends.map(|end| end.slot().unwrap_or(0))
}

impl Plan {
    /// Plans every assembly that has a burdened joint and is narrow enough.
    pub fn make(&mut self, edges: &[JointEdge], bodies: usize) {
        self.nodes.clear();
        self.nodes.resize(bodies + 1, Node { first: NONE, degree: 0, rank: NONE, is_chosen: false });
        self.links.clear();
        self.pivots.clear();
        edges.iter().map(slots).filter(|slots| !slots.contains(&0)).for_each(|[a, b]| self.connect(a, b));
        for [a, b] in edges.iter().filter(|edge| edge.is_burdened).map(slots) {
            self.choose(a.max(b), true);
        }
        (1..=WIDEST as u32).for_each(|degree| self.eliminate_up_to(degree));
        for slot in 1..=bodies as u32 {
            if self.nodes[slot as usize].rank == NONE {
                self.choose(slot, false);
            }
        }
        self.number();
    }

    pub fn includes(&self, edge: &JointEdge) -> bool {
        slots(edge).iter().any(|&slot| self.nodes[slot as usize].is_chosen)
    }

    /// The pivot for the body in a slot, if it has one.
    pub fn rank(&self, slot: u32) -> Option<usize> {
        self.nodes.get(slot as usize).filter(|node| node.is_chosen).map(|node| node.rank as usize)
    }

    /// The block that couples a pivot to a later one.
    pub fn block(&self, earlier: usize, later: usize) -> usize {
        let pivot = &self.pivots[earlier];
        pivot.first_block + pivot.neighbors.iter().take_while(|&&neighbor| (neighbor as usize) < later).count()
    }

    fn neighbors(&self, slot: u32) -> impl Iterator<Item = u32> {
        let first = self.links.get(self.nodes[slot as usize].first as usize);
        core::iter::successors(first, |link| self.links.get(link[1] as usize)).map(|link| link[0])
    }

    fn connect(&mut self, a: u32, b: u32) {
        // A hub's list may be long, so the other is searched.
        let (few, many) = if self.nodes[a as usize].degree <= self.nodes[b as usize].degree { (a, b) } else { (b, a) };
        if self.neighbors(few).any(|neighbor| neighbor == many) {
            return;
        }
        for (from, to) in [(a, b), (b, a)] {
            let node = &mut self.nodes[from as usize];
            self.links.push([to, node.first]);
            (node.first, node.degree) = (self.links.len() as u32 - 1, node.degree + 1);
        }
    }

    /// Marks the whole of a body's assembly.
    fn choose(&mut self, first: u32, is_chosen: bool) {
        let mut stack = core::mem::take(&mut self.stack);
        stack.push(first);
        while let Some(slot) = stack.pop() {
            if core::mem::replace(&mut self.nodes[slot as usize].is_chosen, is_chosen) != is_chosen {
                stack.extend(self.neighbors(slot));
            }
        }
        self.stack = stack;
    }

    fn eliminate_up_to(&mut self, degree: u32) {
        self.stack.extend(1..self.nodes.len() as u32);
        while let Some(slot) = self.stack.pop() {
            let node = self.nodes[slot as usize];
            if !node.is_chosen || node.rank != NONE || node.degree > degree {
                continue;
            }
            let neighbors: Neighbors =
                self.neighbors(slot).filter(|&it| self.nodes[it as usize].rank == NONE).collect();
            for (index, &neighbor) in neighbors.iter().enumerate() {
                self.nodes[neighbor as usize].degree -= 1;
                neighbors[..index].iter().for_each(|&other| self.connect(neighbor, other));
            }
            self.stack.extend_from_slice(&neighbors);
            self.nodes[slot as usize].rank = 0;
            self.pivots.push(Pivot { slot, neighbors, first_block: 0 });
        }
    }

    /// Drops the pivots of assemblies that were too wide, and turns the others' neighbours from slots into ranks.
    fn number(&mut self) {
        self.pivots.retain(|pivot| self.nodes[pivot.slot as usize].is_chosen);
        for (rank, pivot) in self.pivots.iter().enumerate() {
            self.nodes[pivot.slot as usize].rank = rank as u32;
        }
        self.blocks = 0;
        for pivot in &mut self.pivots {
            pivot.neighbors.iter_mut().for_each(|neighbor| *neighbor = self.nodes[*neighbor as usize].rank);
            pivot.neighbors.sort_unstable();
            pivot.first_block = self.blocks;
            self.blocks += pivot.neighbors.len();
        }
    }
}
