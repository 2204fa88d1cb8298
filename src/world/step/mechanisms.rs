//! The mechanisms' part in a step.

use crate::base::id::{BodyId, JointId, NONE};
use crate::state::body::Bodies;
use crate::state::event::{JointEvent, JointEventKind};
use crate::state::mechanism::{MechanismMotion, MechanismStep};
use crate::world::World;

impl World {
    /// Lists those that have a body awake, and wakes the rest of their bodies.
    pub(super) fn link_mechanisms(&mut self) {
        self.scratch.links.mechanisms.clear();
        for index in 0..self.mechanisms.slots().len() as u32 {
            let Some(step) = self.live_step(index) else { continue };
            let drive = self.mechanisms[index].def.axis.drive;
            if drive.target_velocity != 0.0 && drive.spring.acts() && drive.max_force > 0.0 {
                self.rouse_mechanism(index);
            }
            self.scratch.links.mechanisms.push(step);
        }
        let is_awake = |bodies: &Bodies, body: u32| body != NONE && bodies.awake.contains(body);
        let (bodies, steps) = (&self.bodies, &self.scratch.links.mechanisms);
        let ends = steps.iter().flat_map(|step| step.bodies.map(|from| step.bodies.map(|to| [from, to]))).flatten();
        let sleepers = ends.filter(|&[from, to]| from != NONE && bodies.is_dynamic(to) && !is_awake(bodies, to));
        let mut woken: Vec<_> = sleepers.clone().map(|[from, _]| from).filter(|&from| is_awake(bodies, from)).collect();
        let mut links: Vec<_> = if woken.is_empty() { Vec::new() } else { sleepers.collect() };
        links.sort_unstable();
        while let Some(body) = woken.pop() {
            let first = links.partition_point(|&[from, _]| from < body);
            for &[_, to] in links[first..].iter().take_while(|&&[from, _]| from == body) {
                self.wake_island(to, |body| woken.push(body));
            }
        }
        self.scratch.links.mechanisms.retain(|step| step.bodies.iter().any(|&body| is_awake(&self.bodies, body)));
    }

    /// For a mechanism that can act. One that has lost a part goes too.
    fn live_step(&mut self, index: u32) -> Option<MechanismStep> {
        let def = &self.mechanisms.contains(index).then(|| &self.mechanisms[index])?.def;
        let Ok(step) = self.mechanism_step(def) else {
            self.rouse_mechanism(index);
            self.mechanisms.remove(index);
            return None;
        };
        let is_enabled = |&body: &u32| body == NONE || self.bodies[body].def.enabled;
        let can_move = step.bodies[0] != step.bodies[1] && step.bodies.iter().any(|&body| self.bodies.is_dynamic(body));
        (def.enabled && can_move && step.bodies.iter().all(is_enabled))
            .then_some(MechanismStep { mechanism: index, ..step })
    }

    pub(super) fn finish_mechanisms(&mut self) {
        for (step, motion) in self.scratch.links.mechanisms.iter().zip(&self.scratch.solver.links.mechanisms) {
            let (handle, mechanism) = (self.mechanisms.handle(step.mechanism), &mut self.mechanisms[step.mechanism]);
            let MechanismMotion { progress, force, torque, has_broken, .. } = *motion;
            let is_sound = (force + torque).is_finite() && progress.iter().all(|it| it.is_finite());
            mechanism.motion = if is_sound {
                *motion
            } else {
                MechanismMotion { progress: mechanism.motion.progress, ..Default::default() }
            };
            if has_broken {
                let bodies = [0, 1].map(|side| {
                    if step.bodies[side] == NONE { BodyId::NONE } else { self.bodies.items.handle(step.bodies[side]) }
                });
                let (kind, joint, user_data) = (JointEventKind::Break, JointId::NONE, mechanism.def.user_data);
                self.pending.joints.push(JointEvent {
                    kind,
                    joint,
                    mechanism: handle,
                    bodies,
                    user_data,
                    force,
                    torque,
                });
                (mechanism.def.enabled, mechanism.motion) = (false, MechanismMotion { progress, ..Default::default() });
            }
        }
    }
}
