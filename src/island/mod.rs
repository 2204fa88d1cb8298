//! Islands: the sets of awake dynamic bodies that contacts and joints tie together.
//!
//! They are found afresh in each step, which costs a few nanoseconds a tie and leaves nothing to split or repair.

mod column;
mod group;
mod joints;
mod load;

pub(crate) use group::{Edge, End, Group, Groups, JointEdge};
pub(crate) use load::LoadLimits;

use crate::body::{Bodies, BodyType};
use crate::contact::{Contacts, Patch};
use crate::id::NONE;
use crate::joint::Joints;
use crate::simd::Real;

/// A contact that pushes. Its ends are nodes, or `NONE` for a body that does not move.
#[derive(Clone, Copy)]
struct Tie {
    contact: u32,
    nodes: [u32; 2],
    patches: u16,
    points: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Island {
    bodies: u32,
    ties: u32,
    /// Those with three points or more.
    flat_ties: u32,
    joints: u32,
    /// Whether a joint ties it to something that it cannot move.
    is_anchored: bool,
    lightest: f32,
    heaviest: f32,
    load: f32,
    /// How many times the usual number of substeps it needs.
    level: u32,
    /// Whether something in it, or pushing it, has moved too lately for it to sleep.
    pub is_restless: bool,
}

impl Island {
    const EMPTY: Self = Self {
        bodies: 0,
        ties: 0,
        flat_ties: 0,
        joints: 0,
        is_anchored: false,
        lightest: f32::INFINITY,
        heaviest: 0.0,
        load: 0.0,
        level: 1,
        is_restless: false,
    };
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
    /// By body. Only the entries of awake bodies mean anything.
    node_of: Vec<u32>,
    /// A union-find forest in which a parent never comes after its child.
    parents: Vec<u32>,
    pushing: Vec<u32>,
    ties: Vec<Tie>,
    joint_ties: Vec<joints::JointTie>,
    columns: Vec<column::Column>,
}

impl Islands {
    /// Finds the islands. `active` lists at least every pair with an awake body.
    pub fn build(&mut self, bodies: &Bodies, contacts: &Contacts, joints: &Joints, active: &[u32]) {
        bodies.awake.list_into(&mut self.nodes);
        self.node_of.resize(bodies.summaries.len(), NONE);
        for (node, &body) in self.nodes.iter().enumerate() {
            self.node_of[body as usize] = node as u32;
        }
        self.parents.clear();
        self.parents.extend(0..self.nodes.len() as u32);
        self.tie_joints(bodies, joints);
        self.tie_contacts(bodies, contacts, active);
        self.number_islands(bodies);
        self.count_joints();
    }

    /// The node of an awake body.
    #[inline(always)]
    pub fn node_of(&self, body: u32) -> u32 {
        self.node_of[body as usize]
    }

    fn tie_contacts(&mut self, bodies: &Bodies, contacts: &Contacts, active: &[u32]) {
        self.ties.clear();
        // Which pairs push is unpredictable, so they are picked out first, without a branch.
        let (mut pushing, mut count) = (core::mem::take(&mut self.pushing), 0);
        pushing.resize(active.len(), 0);
        for &contact in active {
            pushing[count] = contact;
            count += usize::from(contacts.links[contact as usize].pushes());
        }
        for &contact in &pushing[..count] {
            let link = &contacts.links[contact as usize];
            let nodes = link.bodies.map(|body| if bodies.awake.contains(body) { self.node_of(body) } else { NONE });
            match [0, 1].map(|side| nodes[side] != NONE && link.body_types[side] == BodyType::Dynamic) {
                [true, true] => self.unite(nodes),
                [false, false] => continue,
                _ => {}
            }
            self.ties.push(Tie { contact, nodes, patches: link.patches, points: link.points });
        }
        self.pushing = pushing;
    }

    #[inline(always)]
    fn unite(&mut self, nodes: [u32; 2]) {
        let (a, b) = (self.root(nodes[0]), self.root(nodes[1]));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    #[inline(always)]
    fn root(&mut self, mut node: u32) -> u32 {
        loop {
            let parent = self.parents[node as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[node as usize] = grandparent;
            node = grandparent;
        }
    }

    fn number_islands(&mut self, bodies: &Bodies) {
        self.islands.clear();
        self.island_of.clear();
        for (node, (&body, &parent)) in self.nodes.iter().zip(&self.parents).enumerate() {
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
            let island = &mut self.islands[index as usize];
            island.bodies += 1;
            island.lightest = island.lightest.at_most(summary.mass);
            island.heaviest = island.heaviest.at_least(summary.mass);
            island.load = island.load.at_least(summary.load);
        }
        for tie in &self.ties {
            let (index, is_driven) = self.island_between(tie.nodes);
            let island = &mut self.islands[index];
            island.ties += u32::from(tie.patches);
            island.flat_ties += u32::from(tie.points >= Patch::FLAT);
            island.is_restless |= is_driven;
        }
    }

    /// The island of a tie between these nodes, and whether a moving kinematic body is at one end.
    #[inline(always)]
    fn island_between(&self, nodes: [u32; 2]) -> (usize, bool) {
        let [a, b] = nodes.map(|node| self.island_of.get(node as usize).copied());
        (a.unwrap_or(NONE).min(b.unwrap_or(NONE)) as usize, a == Some(NONE) || b == Some(NONE))
    }
}
