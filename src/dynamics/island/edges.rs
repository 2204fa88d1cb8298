//! Lists what acts between the awake bodies. An edge's ends are nodes, or `NONE` for a body that does not move.

use super::{EdgeTally, Islands};
use crate::base::id::NONE;
use crate::base::sift::{WORD, bits_where, extend_by_bits};
use crate::state::body::{Bodies, BodyType};
use crate::state::contact::{ContactHeader, Contacts, FastPair, PairFlags};
use crate::state::joint::{Joints, Pattern};
use crate::state::link::Link;

/// A contact whose manifolds hold for the step.
#[derive(Clone, Copy)]
pub(super) struct ContactEdge {
    pub contact: u32,
    pub nodes: [u32; 2],
    pub manifolds: u16,
    pub points: u8,
    are_dynamic: [bool; 2],
}

#[derive(Clone, Copy)]
pub(super) struct JointEdge {
    pub joint: u32,
    pub nodes: [u32; 2],
    pub pattern: Pattern,
    pub is_breakable: bool,
}

#[derive(Clone, Copy)]
pub(super) struct TrackedEdge {
    /// Its place among the fast pairs.
    pub pair: u32,
    pub nodes: [u32; 2],
}

#[derive(Clone, Copy)]
pub(super) struct LinkEdge {
    pub link: u32,
    pub nodes: [u32; 2],
}

impl Islands {
    #[inline(always)]
    fn nodes_of(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        [self.node_of(a), self.node_of(b)]
    }

    /// Returns the tally that the edge counts in, unless neither end can be pushed.
    #[inline(always)]
    fn connect(&mut self, nodes: [u32; 2], is_dynamic: [bool; 2]) -> Option<&mut EdgeTally> {
        let pushed = |side: usize| if is_dynamic[side] { nodes[side] } else { NONE };
        let (first, second) = (pushed(0).min(pushed(1)), pushed(0).max(pushed(1)));
        if second != NONE {
            self.sets.join(first as usize, second as usize);
            self.tallies[second as usize].is_constrained = true;
        }
        let tally = self.tallies.get_mut(first as usize)?;
        tally.is_constrained = true;
        tally.is_driven |= (second == NONE) & !nodes.contains(&NONE);
        Some(tally)
    }

    pub(super) fn connect_joints(&mut self, bodies: &Bodies, joints: &Joints) {
        self.joint_edges.clear();
        self.breakable.clear();
        joints.active.iter().for_each(|joint| {
            let header = &joints.headers[joint as usize];
            let nodes = self.nodes_of(header.bodies);
            if let Some(tally) = self.connect(nodes, header.bodies.map(|body| bodies.is_dynamic(body))) {
                tally.joints += 1;
                tally.is_driven |= header.is_running;
                let (pattern, is_breakable) = (header.pattern, header.is_breakable);
                self.joint_edges.push(JointEdge { joint, nodes, pattern, is_breakable });
                self.breakable.extend(is_breakable.then_some(joint));
            }
        });
    }

    pub(super) fn connect_links(&mut self, bodies: &Bodies, links: &[Link]) {
        self.link_edges.clear();
        for (link, &Link { bodies: ends, .. }) in (0..).zip(links) {
            let nodes = self.nodes_of(ends);
            if let Some(tally) = self.connect(nodes, ends.map(|body| bodies.is_dynamic(body))) {
                tally.links += 1;
                self.link_edges.push(LinkEdge { link, nodes });
            }
        }
    }

    pub(super) fn connect_contacts(&mut self, contacts: &Contacts, active: &[u32], fast: &[FastPair]) {
        self.tracked_edges.clear();
        self.tracked.clear();
        self.left_to_sweep.clear();
        for (index, pair) in
            fast.iter().enumerate().filter(|(_, pair)| contacts.headers[pair.contact as usize].pushes())
        {
            self.track(index, pair, &contacts.headers[pair.contact as usize]);
        }

        let (mut edges, headers) = (core::mem::take(&mut self.edges), &contacts.headers[..]);
        edges.clear();
        for pairs in active.chunks(WORD) {
            let kept = bits_where(pairs, |&pair| headers[pair as usize].pushes() & !self.tracked.contains(pair));
            extend_by_bits(&mut edges, kept, |place| {
                let (contact, header) = (pairs[place], &headers[pairs[place] as usize]);
                let (nodes, are_dynamic) = (self.nodes_of(header.bodies), header.are_dynamic());
                ContactEdge { contact, nodes, manifolds: header.manifolds, points: header.points, are_dynamic }
            });
        }
        edges.retain(|edge| {
            let tally = self.connect(edge.nodes, edge.are_dynamic);
            tally.map(|tally| tally.manifolds += u32::from(edge.manifolds)).is_some()
        });
        self.edges = edges;
        self.track_approaches(contacts, fast);
    }

    /// A projectile that nothing holds, and that meets only the like or the scenery, is left to the sweep: that follows
    /// it through any number of bounces. Every other impact is the solver's, so that it acts through joints and
    /// contacts.
    fn track_approaches(&mut self, contacts: &Contacts, fast: &[FastPair]) {
        // A projectile that the first round connects brings its other pairs with it in the second.
        for is_last in [false, true] {
            for (index, pair) in fast.iter().enumerate() {
                if self.tracked.contains(pair.contact) || !pair.is_swept() {
                    continue;
                }
                let header = &contacts.headers[pair.contact as usize];
                let (nodes, is_dynamic) = (self.nodes_of(header.bodies), header.are_dynamic());
                let sleeps = (0..2).any(|side| is_dynamic[side] && nodes[side] == NONE);
                if !sleeps
                    && header.flags.contains(PairFlags::SOLVE)
                    && (!pair.has_projectile
                        || nodes.iter().any(|&it| self.tallies.get(it as usize).is_some_and(|it| it.is_constrained)))
                {
                    self.track(index, pair, header);
                } else if is_last {
                    header.bodies.into_iter().for_each(|body| _ = self.left_to_sweep.insert(body));
                }
            }
        }
    }

    fn track(&mut self, index: usize, pair: &FastPair, header: &ContactHeader) {
        let nodes = self.nodes_of(header.bodies);
        if let Some(tally) = self.connect(nodes, header.are_dynamic()) {
            tally.tracked += 1;
            tally.calls_host |= pair.is_modified;
            self.tracked.insert(pair.contact);
            self.tracked_edges.push(TrackedEdge { pair: index as u32, nodes });
        }
    }
}

impl ContactHeader {
    #[inline(always)]
    fn are_dynamic(&self) -> [bool; 2] {
        self.body_types.map(|body_type| body_type == BodyType::Dynamic)
    }
}
