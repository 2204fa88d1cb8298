//! Packs islands into groups, each of which is solved on its own.
//!
//! A group of small islands fits one core's cache and needs no synchronisation. A large island is a group by itself,
//! on which all threads work together.

use super::Islands;
use crate::id::NONE;
use crate::joint::Pattern;
use core::ops::Range;

/// Sizes count bodies, patches and joints. Below the least, lanes go empty; above the most, a group leaves the L2 cache.
const LEAST_SIZE: u32 = 192;
const MOST_SIZE: u32 = 1024;
/// Between those, a step aims at this many groups, so that threads have some to share.
const GROUPS_WANTED: u32 = 8;
/// An island larger than this is worth the cost of synchronising threads within it.
const LARGE_SIZE: u32 = 1536;

/// What one end of a constraint is tied to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct End(u32);

impl End {
    /// Anything that does not move. It is slot 0 of every group.
    pub const FIXED: Self = Self(0);
    const KINEMATIC: u32 = 1 << 31;

    /// The slot within its group, or the node of a moving kinematic body.
    #[inline(always)]
    pub fn slot(self) -> Result<u32, u32> {
        if self.0 & Self::KINEMATIC == 0 { Ok(self.0) } else { Err(self.0 & !Self::KINEMATIC) }
    }
}

/// One patch to be solved.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edge {
    pub contact: u32,
    pub ends: [End; 2],
    pub patch: u16,
    /// At least as many as the patch has.
    pub points: u8,
}

/// One joint to be solved.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointEdge {
    pub joint: u32,
    pub ends: [End; 2],
    pub pattern: Pattern,
    /// Whether it, and all that it is jointed to, should be solved directly.
    pub is_burdened: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Group {
    /// Within [`Groups::members`]. The first is in slot 1.
    pub members: Range<usize>,
    /// Within [`Groups::edges`].
    pub edges: Range<usize>,
    /// Within [`Groups::joints`].
    pub joints: Range<usize>,
    /// How many times the usual number of substeps it takes.
    pub level: u32,
    pub is_large: bool,
}

#[derive(Default)]
pub(crate) struct Groups {
    pub groups: Vec<Group>,
    /// Nodes, by group.
    pub members: Vec<u32>,
    pub edges: Vec<Edge>,
    pub joints: Vec<JointEdge>,
    /// By island.
    group_of: Vec<u32>,
    /// By node.
    ends: Vec<End>,
    /// For each level, the group that is being filled.
    open: Vec<(u32, usize)>,
}

impl super::Island {
    fn size(&self) -> u32 {
        self.bodies + self.ties + self.joints
    }
}

impl Groups {
    pub fn build(&mut self, islands: &Islands) {
        self.assign(islands);
        self.lay_out();
        self.fill(islands);
    }

    /// Gives each island a group. The groups' ranges start at zero for now, and so count their contents.
    fn assign(&mut self, islands: &Islands) {
        let total: u32 = islands.islands.iter().map(super::Island::size).sum();
        let full = (total / GROUPS_WANTED).clamp(LEAST_SIZE, MOST_SIZE) as usize;
        self.groups.clear();
        self.group_of.clear();
        self.open.clear();
        for island in &islands.islands {
            let (level, is_large) = (island.level, island.size() > LARGE_SIZE);
            let open = self.open.iter().position(|open| open.0 == level && !is_large);
            let index = open.map_or(self.groups.len(), |open| self.open.swap_remove(open).1);
            if index == self.groups.len() {
                self.groups.push(Group { level, is_large, ..Group::default() });
            }
            let group = &mut self.groups[index];
            group.members.end += island.bodies as usize;
            group.edges.end += island.ties as usize;
            group.joints.end += island.joints as usize;
            if group.members.end + group.edges.end + group.joints.end < full {
                self.open.push((level, index));
            }
            self.group_of.push(index as u32);
        }
    }

    /// Turns each count into an empty range at the place where the group's contents will go.
    fn lay_out(&mut self) {
        let (mut members, mut edges, mut joints) = (0, 0, 0);
        for group in &mut self.groups {
            let counts = (group.members.end, group.edges.end, group.joints.end);
            (group.members, group.edges, group.joints) = (members..members, edges..edges, joints..joints);
            (members, edges, joints) = (members + counts.0, edges + counts.1, joints + counts.2);
        }
        self.members.resize(members, NONE);
        self.edges.resize(edges, Edge::default());
        self.joints.resize(joints, JointEdge::default());
    }

    fn fill(&mut self, islands: &Islands) {
        self.ends.clear();
        for (node, &island) in islands.island_of.iter().enumerate() {
            let Some(&group) = self.group_of.get(island as usize) else {
                self.ends.push(End(End::KINEMATIC | node as u32));
                continue;
            };
            let members = &mut self.groups[group as usize].members;
            self.members[members.end] = node as u32;
            members.end += 1;
            self.ends.push(End(members.len() as u32));
        }
        for tie in &islands.ties {
            let ends = tie.nodes.map(|node| self.end_of(node));
            let edges = &mut self.groups[self.group_of[islands.island_between(tie.nodes).0] as usize].edges;
            for patch in 0..tie.patches {
                self.edges[edges.end] = Edge { contact: tie.contact, ends, patch, points: tie.points };
                edges.end += 1;
            }
        }
        for tie in &islands.joint_ties {
            let ends = tie.nodes.map(|node| self.end_of(node));
            let joints = &mut self.groups[self.group_of[islands.island_between(tie.nodes).0] as usize].joints;
            self.joints[joints.end] =
                JointEdge { joint: tie.joint, ends, pattern: tie.pattern, is_burdened: tie.is_burdened };
            joints.end += 1;
        }
    }

    /// For a node, or for `NONE`.
    #[inline(always)]
    fn end_of(&self, node: u32) -> End {
        self.ends.get(node as usize).copied().unwrap_or(End::FIXED)
    }
}
