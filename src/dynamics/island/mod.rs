//! Islands: the sets of awake dynamic bodies that contacts and joints tie together.
//!
//! They are found afresh in each step, which costs a few nanoseconds an edge and leaves nothing to split or repair.

mod edges;
mod effort;
mod group;

pub(crate) use effort::{Demand, Effort};
pub(crate) use group::{End, Group, GroupContact, GroupJoint, GroupLink, GroupTrackedPair, Groups};

use crate::base::id::{BitSet, Listing, NONE};
use crate::base::memory::footprint;
use crate::base::parallel::Workers;
use crate::base::simd::Real;
use crate::state::body::{Bodies, DemandHistory};
use crate::state::contact::{Contacts, News};
use crate::state::joint::Joints;
use crate::state::link::Link;
use edges::{ContactEdge, FastEdge, JointEdge, LinkEdge, Ties};

#[derive(Clone, Copy)]
pub(crate) struct Island {
    pub bodies: u32,
    manifolds: u32,
    joints: u32,
    tracked: u32,
    links: u32,
    pub mass: f32,
    /// The least and the greatest of its bodies'.
    altitudes: [f32; 2],
    history: DemandHistory,
    /// That of its fast bodies, among those that have a history.
    fast_mass: f32,
    pub effort: Effort,
    is_pending: bool,
    /// Whether solving it may call the contact modifier.
    calls_host: bool,
    /// Whether something in it, or pushing it, has moved too lately for it to sleep.
    pub is_restless: bool,
}

impl Island {
    const EMPTY: Self = Self {
        bodies: 0,
        manifolds: 0,
        joints: 0,
        tracked: 0,
        links: 0,
        mass: 0.0,
        altitudes: [f32::MAX, f32::MIN],
        history: DemandHistory::NONE,
        fast_mass: 0.0,
        effort: Effort::USUAL,
        is_pending: true,
        calls_host: false,
        is_restless: false,
    };

    #[inline(always)]
    pub fn height(&self) -> f32 {
        self.altitudes[1] - self.altitudes[0]
    }
}

#[derive(Default)]
pub(crate) struct Islands {
    /// The awake bodies. A body's place in this list is its node.
    pub nodes: Vec<u32>,
    /// For each node its island, or `NONE` if it is kinematic.
    pub island_of: Vec<u32>,
    pub islands: Vec<Island>,
    /// The joints that act in this step, and can break.
    pub breakable: Vec<u32>,
    /// The fast pairs that the solver collides again within the step.
    pub tracked: BitSet,
    /// The bodies of the other fast pairs.
    pub left_to_sweep: BitSet,
    /// By body; `NONE` for one that was not awake.
    node_of: Vec<u32>,
    ties: Ties,
    /// The nodes that remember a demand.
    demanding: Vec<u32>,
    edges: Listing<Vec<ContactEdge>>,
    joint_edges: Listing<Vec<JointEdge>>,
    fast_edges: Vec<Vec<FastEdge>>,
    tracked_edges: Vec<FastEdge>,
    link_edges: Vec<LinkEdge>,
}

footprint! {
    Islands {
        nodes, island_of, islands, breakable, tracked, left_to_sweep, node_of, ties, demanding, edges, joint_edges,
        tracked_edges, link_edges
    } each { fast_edges }
}

impl Islands {
    pub fn build(
        &mut self,
        bodies: &Bodies,
        (contacts, joints, links): (&Contacts, &Joints, &[Link]),
        news: News,
        workers: &Workers,
    ) {
        self.nodes.iter().for_each(|&body| self.node_of[body as usize] = NONE);
        bodies.awake.list_into(&mut self.nodes);
        self.node_of.resize(bodies.summaries.len(), NONE);
        for (node, &body) in self.nodes.iter().enumerate() {
            self.node_of[body as usize] = node as u32;
        }
        self.ties.reset(self.nodes.len());
        self.connect_joints(bodies, joints, workers);
        self.connect_links(bodies, links);
        self.connect_contacts(contacts, news, workers);
        self.number_islands(bodies);
    }

    /// `NONE` for a body that was not awake.
    #[inline(always)]
    pub fn node_of(&self, body: u32) -> u32 {
        self.node_of.get(body as usize).copied().unwrap_or(NONE)
    }

    /// Whether the solver had a constraint on a body that was awake.
    pub fn is_constrained(&self, body: u32) -> bool {
        self.ties.is_constrained(self.node_of(body))
    }

    pub fn is_in_crowd(&self, body: u32) -> bool {
        let island = self.island_of.get(self.node_of(body) as usize);
        island.and_then(|&island| self.islands.get(island as usize)).is_some_and(Island::is_crowd)
    }

    fn number_islands(&mut self, bodies: &Bodies) {
        self.islands.clear();
        self.island_of.clear();
        self.demanding.clear();
        self.demanding.reserve(self.nodes.len());
        for (node, (&body, &parent)) in self.nodes.iter().zip(self.ties.sets.parents()).enumerate() {
            let summary = &bodies.summaries[body as usize];
            if summary.mass == 0.0 {
                self.island_of.push(NONE);
                continue;
            }
            let index = if parent as usize == node {
                self.islands.push(Island::EMPTY);
                self.islands.len() as u32 - 1
            } else {
                self.island_of[parent as usize]
            };
            self.island_of.push(index);
            if summary.history.bodies > 0.0 {
                self.demanding.push(node as u32);
            }
            let island = &mut self.islands[index as usize];
            island.bodies += 1;
            island.mass += summary.mass;
            let [low, high] = island.altitudes;
            island.altitudes = [low.at_most(summary.altitude), high.at_least(summary.altitude)];
            let tally = &self.ties.tallies[node];
            island.manifolds += tally.manifolds;
            island.joints += tally.joints;
            island.tracked += tally.tracked;
            island.links += tally.links;
            island.is_restless |= tally.is_driven;
            island.calls_host |= tally.calls_host;
        }
    }
}
