//! Lists what acts between the awake bodies. An edge's ends are nodes, or `NONE` for a body that does not move.
//!
//! Threads look up what each edge needs, and one joins the islands: its writes are scattered, so more would only pass
//! cache lines to and fro.

use super::Islands;
use crate::base::id::{NONE, UnionFind};
use crate::base::memory::footprint;
use crate::base::parallel::Workers;
use crate::base::sift::WORD;
use crate::state::body::{Bodies, BodyType};
use crate::state::contact::{ContactHeader, Contacts, News, PairFlags};
use crate::state::joint::{JointHeader, Joints, Pattern};
use crate::state::link::Link;

/// The numbers of fast pairs in one task.
const FAST_CHUNK: usize = 8 * WORD;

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
    is_running: bool,
    are_dynamic: [bool; 2],
}

/// A fast pair.
#[derive(Clone, Copy)]
pub(super) struct FastEdge {
    /// Its number among the fast pairs.
    pub pair: u32,
    pub nodes: [u32; 2],
    contact: u32,
    are_dynamic: [bool; 2],
    pushes: bool,
    is_swept: bool,
    /// Whether it would push, and has no dynamic body that sleeps.
    is_solvable: bool,
    has_projectile: bool,
    is_modified: bool,
}

#[derive(Clone, Copy)]
pub(super) struct LinkEdge {
    pub link: u32,
    pub nodes: [u32; 2],
}

/// The edges at one node. Each counts at only one of its ends.
#[derive(Clone, Copy, Default)]
pub(super) struct EdgeTally {
    pub manifolds: u32,
    pub joints: u32,
    pub tracked: u32,
    pub links: u32,
    /// Whether any constraint may act on the node, wherever it counts.
    pub is_constrained: bool,
    /// By a moving kinematic body, or a motor.
    pub is_driven: bool,
    pub calls_host: bool,
}

/// Which nodes are tied together, and by how much.
#[derive(Default)]
pub(super) struct Ties {
    pub sets: UnionFind,
    /// By node.
    pub tallies: Vec<EdgeTally>,
}

footprint!(Ties { sets, tallies });

impl Ties {
    pub fn reset(&mut self, nodes: usize) {
        self.sets.reset(nodes);
        self.tallies.clear();
        self.tallies.resize(nodes, EdgeTally::default());
    }

    pub fn is_constrained(&self, node: u32) -> bool {
        self.tallies.get(node as usize).is_some_and(|tally| tally.is_constrained)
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
}

#[inline(always)]
fn nodes_of(node_of: &[u32], [a, b]: [u32; 2]) -> [u32; 2] {
    let node = |body: u32| node_of.get(body as usize).copied().unwrap_or(NONE);
    [node(a), node(b)]
}

impl Islands {
    pub(super) fn connect_joints(&mut self, bodies: &Bodies, joints: &Joints, workers: &Workers) {
        self.joint_edges.fill(&joints.active, workers, |active, edges| {
            active.list(edges, |joint| {
                let JointHeader { bodies: ends, pattern, is_breakable, is_running, .. } =
                    joints.headers[joint as usize];
                let (nodes, are_dynamic) = (nodes_of(&self.node_of, ends), ends.map(|body| bodies.is_dynamic(body)));
                JointEdge { joint, nodes, pattern, is_breakable, is_running, are_dynamic }
            });
        });
        self.breakable.clear();
        self.joint_edges.parts().iter().flatten().for_each(|edge| {
            let Some(tally) = self.ties.connect(edge.nodes, edge.are_dynamic) else { return };
            tally.joints += 1;
            tally.is_driven |= edge.is_running;
            if edge.is_breakable {
                self.breakable.push(edge.joint);
            }
        });
    }

    pub(super) fn connect_links(&mut self, bodies: &Bodies, links: &[Link]) {
        self.link_edges.clear();
        for (link, &Link { bodies: ends, .. }) in (0..).zip(links) {
            let nodes = nodes_of(&self.node_of, ends);
            if let Some(tally) = self.ties.connect(nodes, ends.map(|body| bodies.is_dynamic(body))) {
                tally.links += 1;
                self.link_edges.push(LinkEdge { link, nodes });
            }
        }
    }

    pub(super) fn connect_contacts(&mut self, contacts: &Contacts, news: News, workers: &Workers) {
        self.tracked_edges.clear();
        self.tracked.clear();
        self.left_to_sweep.clear();
        let (mut parts, headers) = (core::mem::take(&mut self.fast_edges), &contacts.headers[..]);
        let fast = workers.for_each_part(&mut parts, news.fast_end().div_ceil(FAST_CHUNK), |part, edges| {
            self.list_fast(news, part * FAST_CHUNK, headers, edges);
        });
        fast.iter().flatten().filter(|edge| edge.pushes).for_each(|edge| self.track(edge));

        self.edges.fill(&contacts.active, workers, |active, edges| {
            let [kept] = active.without(&self.tracked).sift(|pair| [headers[pair as usize].pushes()]);
            kept.list(edges, |contact| {
                let header = &headers[contact as usize];
                let (nodes, are_dynamic) = (nodes_of(&self.node_of, header.bodies), header.are_dynamic());
                ContactEdge { contact, nodes, manifolds: header.manifolds, points: header.points, are_dynamic }
            });
        });
        self.edges.parts().iter().flatten().for_each(|edge| {
            if let Some(tally) = self.ties.connect(edge.nodes, edge.are_dynamic) {
                tally.manifolds += u32::from(edge.manifolds);
            }
        });
        self.track_approaches(fast, headers);
        self.fast_edges = parts;
    }

    fn list_fast(&self, news: News, first: usize, headers: &[ContactHeader], edges: &mut Vec<FastEdge>) {
        edges.clear();
        edges.reserve(FAST_CHUNK);
        news.fast_within(first..first + FAST_CHUNK).for_each(|(pair, fast)| {
            let header = &headers[fast.contact as usize];
            let (nodes, are_dynamic) = (nodes_of(&self.node_of, header.bodies), header.are_dynamic());
            let sleeps = |side: usize| are_dynamic[side] & (nodes[side] == NONE);
            edges.push(FastEdge {
                pair,
                nodes,
                contact: fast.contact,
                are_dynamic,
                pushes: header.pushes(),
                is_swept: fast.is_swept(),
                is_solvable: header.flags.contains(PairFlags::SOLVE) & !sleeps(0) & !sleeps(1),
                has_projectile: fast.has_projectile,
                is_modified: fast.is_modified,
            });
        });
    }

    /// A projectile that nothing holds, and that meets only the like or the scenery, is left to the sweep: that follows
    /// it through any number of bounces. Every other impact is the solver's, so that it acts through joints and
    /// contacts.
    fn track_approaches(&mut self, fast: &[Vec<FastEdge>], headers: &[ContactHeader]) {
        // A projectile that the first round connects brings its other pairs with it in the second.
        for is_last in [false, true] {
            let mut is_any_left = false;
            fast.iter().flatten().filter(|edge| edge.is_swept).for_each(|edge| {
                if self.tracked.contains(edge.contact) {
                    return;
                }
                let is_held = || edge.nodes.iter().any(|&node| self.ties.is_constrained(node));
                if edge.is_solvable && (!edge.has_projectile || is_held()) {
                    self.track(edge);
                } else if is_last {
                    headers[edge.contact as usize].bodies.into_iter().for_each(|it| _ = self.left_to_sweep.insert(it));
                } else {
                    is_any_left = true;
                }
            });
            if !is_any_left {
                break;
            }
        }
    }

    #[inline(always)]
    fn track(&mut self, edge: &FastEdge) {
        if let Some(tally) = self.ties.connect(edge.nodes, edge.are_dynamic) {
            tally.tracked += 1;
            tally.calls_host |= edge.is_modified;
            self.tracked.insert(edge.contact);
            self.tracked_edges.push(*edge);
        }
    }
}

impl ContactHeader {
    #[inline(always)]
    fn are_dynamic(&self) -> [bool; 2] {
        self.body_types.map(|body_type| body_type == BodyType::Dynamic)
    }
}
