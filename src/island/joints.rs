//! Ties jointed bodies into islands, and gives more substeps to those whose joints are strained.
//!
//! A joint is a spring whose stiffness rises with the square of the substep rate, as a contact is. The solver tells how
//! far each one's load would stretch it at the usual rate, and an island takes the rate that brings that within bounds.

use super::{Island, Islands, LoadLimits};
use crate::body::Bodies;
use crate::id::NONE;
use crate::joint::{Joints, Pattern};
use crate::simd::Real;

/// The strain that is let pass: where masses differ greatly; else where something hangs from the world; else anywhere.
/// The last is loose because the load on a ragdoll or a fallen chain comes in blows, and does not stay.
const TOLERANCES: [f32; 3] = [0.0007, 0.004, 0.05];
/// A ratio of masses that counts as great.
const GREAT_RATIO: f32 = 50.0;
/// The tolerance grows in proportion for an island of more bodies than this, since all of them pay for the substeps.
const SMALL_ISLAND: f32 = 128.0;

/// A joint that acts. Its ends are nodes, or `NONE` for a body that does not move.
#[derive(Clone, Copy)]
pub(super) struct JointTie {
    pub joint: u32,
    pub nodes: [u32; 2],
    pub pattern: Pattern,
}

/// What an island's joints bear.
#[derive(Clone, Copy)]
pub(super) struct Burden {
    strain: f32,
    /// The greatest ratio of masses across one joint.
    ratio: f32,
    is_anchored: bool,
}

impl Burden {
    pub const NONE: Self = Self { strain: 0.0, ratio: 0.0, is_anchored: false };
}

impl Islands {
    pub(super) fn tie_joints(&mut self, bodies: &Bodies, joints: &Joints) {
        self.joint_ties.clear();
        self.breakable.clear();
        joints.active.iter().for_each(|joint| {
            let link = &joints.links[joint as usize];
            let nodes = link.bodies.map(|body| if bodies.awake.contains(body) { self.node_of(body) } else { NONE });
            match [0, 1].map(|side| nodes[side] != NONE && bodies.summaries[link.bodies[side] as usize].mass > 0.0) {
                [true, true] => self.unite(nodes),
                [false, false] => return,
                _ => {}
            }
            self.joint_ties.push(JointTie { joint, nodes, pattern: link.pattern });
            if link.is_breakable {
                self.breakable.push(joint);
            }
        });
    }

    pub(super) fn count_joints(&mut self, bodies: &Bodies, joints: &Joints) {
        for tie in &self.joint_ties {
            let (link, (index, is_driven)) = (&joints.links[tie.joint as usize], self.island_between(tie.nodes));
            let island = &mut self.islands[index];
            island.joints += 1;
            island.is_restless |= is_driven || link.is_running;
            island.burden.strain = island.burden.strain.at_least(link.strain);
            if is_driven || tie.nodes.contains(&NONE) {
                island.burden.is_anchored = true;
            } else if island.has_great_ratio() {
                let [a, b] = link.bodies.map(|body| bodies.summaries[body as usize].mass);
                island.burden.ratio = island.burden.ratio.at_least(a.at_least(b) / a.at_most(b));
            }
        }
    }

    pub(super) fn stiffen_joints(&mut self, limits: LoadLimits) {
        for island in self.islands.iter_mut().filter(|island| island.joints > 0) {
            island.level = island.level.max(limits.level(island.joint_demand().sqrt()));
        }
    }
}

impl Island {
    fn has_great_ratio(&self) -> bool {
        self.heaviest > GREAT_RATIO * self.lightest
    }

    /// The square of the level that its joints need. A great ratio counts before any load shows, as a chain may snap taut.
    fn joint_demand(&self) -> f32 {
        let class = if self.has_great_ratio() { 0 } else { 2 - usize::from(self.burden.is_anchored) };
        let demand = (self.burden.strain / TOLERANCES[class]).at_least(self.burden.ratio / GREAT_RATIO);
        demand / (self.bodies as f32 / SMALL_ISLAND).at_least(1.0)
    }
}
