//! Packs islands into groups, each of which is solved on its own.
//!
//! A group of small islands fits one core's cache and needs no synchronisation. A large island is a group by itself,
//! on which all threads work together.

use super::edges::{ContactEdge, JointEdge};
use super::{Effort, Islands};
use crate::base::id::NONE;
use crate::base::memory::footprint;
use crate::base::parallel::{Dealer, Workers};
use crate::state::joint::Pattern;
use core::cmp::Reverse;
use core::ops::Range;
use core::slice::from_ref;

/// Sizes count bodies and constraints. Below the least, lanes go empty; above the most, a group
/// leaves the L2 cache.
const LEAST_SIZE: u32 = 192;
const MOST_SIZE: u32 = 1024;
/// Between those, a step aims at this many groups, so that threads have some to share.
const GROUPS_WANTED: u32 = 8;
/// An island larger than this is worth the cost of synchronising threads within it.
const LARGE_SIZE: u32 = 1536;
/// The multiplier with which springs take about as long as the direct solver.
const DIRECT_COST: usize = 32;

/// What one end of a constraint is attached to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct End(u32);

impl End {
    /// Anything that does not move. It is slot 0 of every group.
    pub const FIXED: Self = Self(0);
    const KINEMATIC: u32 = 1 << 31;

    pub fn at(slot: u32) -> Self {
        Self(slot)
    }

    #[inline(always)]
    pub fn is_kinematic(self) -> bool {
        self.0 & Self::KINEMATIC != 0
    }

    /// The slot within its group, or the node of a moving kinematic body.
    #[inline(always)]
    pub fn slot(self) -> Result<u32, u32> {
        if self.is_kinematic() { Err(self.0 & !Self::KINEMATIC) } else { Ok(self.0) }
    }
}

/// One manifold to be solved.
#[derive(Clone, Copy, Default)]
pub(crate) struct GroupContact {
    pub contact: u32,
    pub ends: [End; 2],
    pub manifold: u16,
    /// At least as many as the manifold has.
    pub points: u8,
}

/// One joint to be solved.
#[derive(Clone, Copy, Default)]
pub(crate) struct GroupJoint {
    pub joint: u32,
    pub ends: [End; 2],
    pub pattern: Pattern,
    pub is_breakable: bool,
}

/// One pair to be collided again within the step.
#[derive(Clone, Copy, Default)]
pub(crate) struct GroupTrackedPair {
    /// Its number among the fast pairs.
    pub pair: u32,
    pub ends: [End; 2],
}

/// One link to be solved.
#[derive(Clone, Copy, Default)]
pub(crate) struct GroupLink {
    pub link: u32,
    pub ends: [End; 2],
}

#[derive(Clone)]
pub(crate) struct Group {
    /// Within [`Groups::members`]. The first is in slot 1.
    pub members: Range<usize>,
    /// Within [`Groups::edges`].
    pub edges: Range<usize>,
    /// Within [`Groups::joints`].
    pub joints: Range<usize>,
    /// Within [`Groups::tracked`].
    pub tracked: Range<usize>,
    /// Within [`Groups::links`].
    pub links: Range<usize>,
    pub effort: Effort,
    /// Whether the thread that steps leads it: since it is large, or calls the host.
    pub is_on_caller: bool,
}

#[derive(Default)]
pub(crate) struct Groups {
    pub groups: Vec<Group>,
    /// The indices of those that any thread may solve, with those first that should take longest.
    pub by_cost: Vec<u32>,
    /// Nodes, by group.
    pub members: Vec<u32>,
    pub edges: Vec<GroupContact>,
    pub joints: Vec<GroupJoint>,
    pub tracked: Vec<GroupTrackedPair>,
    pub links: Vec<GroupLink>,
    /// By island; `NONE` for one that has been solved.
    group_of: Vec<u32>,
    /// By node: its group or `NONE`, and its end there. The last is for whatever does not move.
    ends: Vec<(u32, End)>,
    /// The groups that are being filled, one of each kind.
    open: Vec<usize>,
    dealer: Dealer,
}

footprint!(Groups { groups, by_cost, members, edges, joints, tracked, links, group_of, ends, open, dealer });

impl super::Island {
    fn size(&self) -> u32 {
        self.bodies + self.manifolds + self.joints + self.tracked + self.links
    }
}

impl Group {
    fn size(&self) -> usize {
        self.members.len() + self.edges.len() + self.joints.len() + self.tracked.len() + self.links.len()
    }

    fn cost(&self) -> usize {
        self.size() * if self.effort.prefers_direct { DIRECT_COST } else { self.effort.multiplier as usize }
    }
}

impl Groups {
    pub fn build(&mut self, islands: &Islands, workers: &Workers) {
        self.assign(islands);
        self.lay_out();
        self.seat_members(islands);
        self.deal_edges(islands, workers);
        self.by_cost.clear();
        self.by_cost.extend((0..).zip(&self.groups).filter(|(_, group)| !group.is_on_caller).map(|(index, _)| index));
        self.by_cost.sort_unstable_by_key(|&group| Reverse(self.groups[group as usize].cost()));
    }

    /// Gives each island a group. The groups' ranges start at zero for now, and so count their contents.
    fn assign(&mut self, islands: &Islands) {
        let total: u32 = islands.islands.iter().filter(|island| island.is_pending).map(super::Island::size).sum();
        let full = (total / GROUPS_WANTED).clamp(LEAST_SIZE, MOST_SIZE) as usize;
        self.groups.clear();
        self.group_of.clear();
        self.open.clear();
        for island in &islands.islands {
            if !island.is_pending {
                self.group_of.push(NONE);
                continue;
            }
            let (effort, is_large) = (&island.effort, island.size() > LARGE_SIZE);
            let (is_alone, is_on_caller) = (is_large || effort.prefers_direct, is_large || island.calls_host);
            let suits =
                |&open: &usize| self.groups[open].effort == *effort && self.groups[open].is_on_caller == is_on_caller;
            let open = self.open.iter().position(suits).filter(|_| !is_alone);
            let index = open.map_or(self.groups.len(), |open| self.open.swap_remove(open));
            if index == self.groups.len() {
                self.groups.push(Group {
                    members: 0..0,
                    edges: 0..0,
                    joints: 0..0,
                    tracked: 0..0,
                    links: 0..0,
                    effort: *effort,
                    is_on_caller,
                });
            }
            let group = &mut self.groups[index];
            group.members.end += island.bodies as usize;
            group.edges.end += island.manifolds as usize;
            group.joints.end += island.joints as usize;
            group.tracked.end += island.tracked as usize;
            group.links.end += island.links as usize;
            if !is_alone && group.size() < full {
                self.open.push(index);
            }
            self.group_of.push(index as u32);
        }
    }

    /// Turns each count into the range where the group's contents will go.
    fn lay_out(&mut self) {
        let mut totals = [0; 5];
        for Group { members, edges, joints, tracked, links, .. } in &mut self.groups {
            for (range, total) in [members, edges, joints, tracked, links].into_iter().zip(&mut totals) {
                (*range, *total) = (*total..*total + range.end, *total + range.end);
            }
        }
        self.members.resize(totals[0], NONE);
        self.edges.resize(totals[1], GroupContact::default());
        self.joints.resize(totals[2], GroupJoint::default());
        self.tracked.resize(totals[3], GroupTrackedPair::default());
        self.links.resize(totals[4], GroupLink::default());
    }

    fn seat_members(&mut self, islands: &Islands) {
        self.groups.iter_mut().for_each(|group| group.members.end = group.members.start);
        self.ends.clear();
        self.ends.extend((0..).zip(&islands.island_of).map(|(node, &island)| {
            let group = self.group_of.get(island as usize).copied().unwrap_or(NONE);
            let Some(Group { members, .. }) = self.groups.get_mut(group as usize) else {
                return (NONE, End(End::KINEMATIC | node));
            };
            self.members[members.end] = node;
            members.end += 1;
            (group, End(members.len() as u32))
        }));
        self.ends.push((NONE, End::FIXED));
    }

    fn deal_edges(&mut self, islands: &Islands, workers: &Workers) {
        let (dealer, groups, ends, last) = (&mut self.dealer, &self.groups, &self.ends[..], self.ends.len() - 1);
        let place = |nodes: [u32; 2]| {
            let [a, b] = nodes.map(|node| ends[(node as usize).min(last)]);
            (a.0.min(b.0), [a.1, b.1])
        };
        dealer.deal(
            workers,
            islands.edges.parts(),
            (groups.iter().map(|group| group.edges.clone()), &mut self.edges),
            (|edge| place(edge.nodes), |edge| edge.manifolds.into()),
            |&ContactEdge { contact, points, .. }, ends, slots| {
                (0..).zip(slots).for_each(|(manifold, slot)| *slot = GroupContact { contact, ends, manifold, points });
            },
        );
        dealer.deal(
            workers,
            islands.joint_edges.parts(),
            (groups.iter().map(|group| group.joints.clone()), &mut self.joints),
            (|edge| place(edge.nodes), |_| 1),
            |&JointEdge { joint, pattern, is_breakable, .. }, ends, slots| {
                slots[0] = GroupJoint { joint, ends, pattern, is_breakable };
            },
        );
        dealer.deal(
            workers,
            from_ref(&islands.tracked_edges),
            (groups.iter().map(|group| group.tracked.clone()), &mut self.tracked),
            (|edge| place(edge.nodes), |_| 1),
            |edge, ends, slots| slots[0] = GroupTrackedPair { pair: edge.pair, ends },
        );
        dealer.deal(
            workers,
            from_ref(&islands.link_edges),
            (groups.iter().map(|group| group.links.clone()), &mut self.links),
            (|edge| place(edge.nodes), |_| 1),
            |edge, ends, slots| slots[0] = GroupLink { link: edge.link, ends },
        );
    }
}
