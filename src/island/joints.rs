//! Ties jointed bodies into islands, and gives more substeps to those whose joints are strained.
//!
//! A joint is a spring whose stiffness rises with the square of the substep rate, as a contact is. The solver tells how
//! far each one's load would stretch it at the usual rate, and an island takes the rate that brings that within bounds.
//! Where that would be many times the usual, the joint is *burdened*, and is solved directly instead if it can be.

use super::{Island, Islands, LoadLimits};
use crate::body::Bodies;
use crate::contact::Contacts;
use crate::id::NONE;
use crate::joint::{Joints, Pattern};
use crate::math::Vec3;
use crate::simd::Real;

/// The strain that is let pass: where masses differ greatly; else where something hangs from the world; else anywhere.
/// The last is loose because the load on a ragdoll or a fallen chain comes in blows, and does not stay.
const TOLERANCES: [f32; 3] = [0.0007, 0.004, 0.05];
/// A ratio of masses that counts as great.
const GREAT_RATIO: f32 = 50.0;
/// Where something hangs from the world, this ratio is enough to whip the lighter bodies about.
const HANGING_RATIO: f32 = 4.0;
/// The tolerance grows in proportion for an island of more bodies than this, since all of them pay for the substeps.
const SMALL_ISLAND: f32 = 128.0;
/// The square of the level past which solving directly is the cheaper.
const BURDENED: f32 = 9.0;
/// Solved directly, a joint does not stretch. But past this strain its links are pulled straight faster than a substep
/// can follow, and have to be damped; so it takes up to four times the usual substeps.
const BRACED_TOLERANCE: f32 = 0.07;
const MOST_BRACED_DEMAND: f32 = 16.0;

/// A joint that acts. Its ends are nodes, or `NONE` for a body that does not move.
#[derive(Clone, Copy)]
pub(super) struct JointTie {
    pub joint: u32,
    pub nodes: [u32; 2],
    pub pattern: Pattern,
    pub is_burdened: bool,
    is_running: bool,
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
            self.joint_ties.push(JointTie {
                joint,
                nodes,
                pattern: link.pattern,
                is_burdened: false,
                is_running: link.is_running,
            });
            if link.is_breakable {
                self.breakable.push(joint);
            }
        });
    }

    pub(super) fn count_joints(&mut self) {
        for tie in &self.joint_ties {
            let (index, is_driven) = self.island_between(tie.nodes);
            let island = &mut self.islands[index];
            island.joints += 1;
            island.is_restless |= is_driven || tie.is_running;
            island.is_anchored |= is_driven || tie.nodes.contains(&NONE);
        }
    }

    /// A *demand* is the square of a level. A great ratio makes one before any load shows, as a chain may snap taut.
    pub(super) fn stiffen_joints(&mut self, bodies: &Bodies, joints: &Joints, limits: LoadLimits) {
        for slot in 0..self.joint_ties.len() {
            let (link, nodes) = (&joints.links[self.joint_ties[slot].joint as usize], self.joint_ties[slot].nodes);
            let (index, is_driven) = self.island_between(nodes);
            let island = &mut self.islands[index];
            let (mut ratio, crowd) = (0.0, (island.bodies as f32 * (1.0 / SMALL_ISLAND)).at_least(1.0));
            if island.has_great_ratio() && !is_driven && !nodes.contains(&NONE) {
                let [a, b] = link.bodies.map(|body| bodies.summaries[body as usize].mass);
                ratio = a.at_least(b) / a.at_most(b);
            }
            let demand =
                (link.strain / island.tolerance()).at_least(link.tension).at_least(ratio * (1.0 / GREAT_RATIO));
            let is_burdened = demand > BURDENED * if ratio > GREAT_RATIO { 1.0 } else { crowd };
            let demand = if link.is_braced {
                (link.strain / BRACED_TOLERANCE).at_least(link.tension).at_most(MOST_BRACED_DEMAND)
            } else {
                demand
            };
            if demand > crowd {
                island.level = island.level.max(limits.level((demand / crowd).sqrt()));
            }
            self.joint_ties[slot].is_burdened = is_burdened;
        }
    }

    /// Names, perhaps more than once, each island that a kinematic body, a moving surface or a spring can do work on.
    pub fn for_each_powered(&self, contacts: &Contacts, joints: &Joints, mut visit: impl FnMut(usize)) {
        let has_belt = |contact: u32| {
            contacts.items[contact as usize].patches.iter().any(|it| it.surface.target_velocity != Vec3::ZERO)
        };
        let has_spring =
            |joint: u32| joints.items[joint as usize].rows.iter().any(|row| row.stiffness > 0.0 || row.speed != 0.0);
        let by_contacts = self.ties.iter().map(|tie| (tie.nodes, has_belt(tie.contact)));
        for (nodes, is_powered) in
            by_contacts.chain(self.joint_ties.iter().map(|tie| (tie.nodes, has_spring(tie.joint))))
        {
            let (island, is_driven) = self.island_between(nodes);
            if is_powered || is_driven {
                visit(island);
            }
        }
    }
}

impl Island {
    /// See `solver::audit`.
    pub fn can_overshoot(&self) -> bool {
        self.joints > 0 && (self.is_uneven() || self.level > 1)
    }

    fn has_great_ratio(&self) -> bool {
        self.heaviest > GREAT_RATIO * self.lightest
    }

    fn tolerance(&self) -> f32 {
        let hangs_a_load = self.is_anchored && self.heaviest > HANGING_RATIO * self.lightest;
        TOLERANCES[if self.has_great_ratio() || hangs_a_load { 0 } else { 2 - usize::from(self.is_anchored) }]
    }
}
