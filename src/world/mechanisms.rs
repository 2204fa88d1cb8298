//! Makes, changes and reads mechanisms.

use super::World;
use crate::base::error::{Error, Result};
use crate::base::id::{MechanismId, NONE};
use crate::base::math::Pose;
use crate::base::simd::StandardFloats;
use crate::state::mechanism::{Mechanism, MechanismDef, MechanismKind, MechanismMotion, MechanismState, MechanismStep};

impl World {
    /// Adds a mechanism as its bodies now stand, and wakes them. It is destroyed with any of its bodies or joints.
    pub fn create_mechanism(&mut self, def: &MechanismDef) -> Result<MechanismId> {
        let (_floats, def) = (StandardFloats::enter(), def.checked()?);
        let mechanism = self.started(def)?;
        self.mechanisms.reserve(1)?;
        let index = self.mechanisms.insert(mechanism);
        self.rouse_mechanism(index);
        Ok(self.mechanisms.handle(index))
    }

    /// Removes a mechanism, and wakes its bodies.
    pub fn destroy_mechanism(&mut self, mechanism: MechanismId) -> Result<()> {
        let (_floats, index) = (StandardFloats::enter(), self.live_mechanism(mechanism)?);
        self.rouse_mechanism(index);
        self.mechanisms.remove(index);
        Ok(())
    }

    /// Every mechanism.
    pub fn mechanisms(&self) -> impl Iterator<Item = MechanismId> {
        self.mechanisms
            .iter()
            .map(|(index, _)| self.mechanisms.handle(index))
            .filter(|&it| self.live_mechanism(it).is_ok())
    }

    /// A mechanism's description. One that has broken is not `enabled`.
    pub fn mechanism(&self, mechanism: MechanismId) -> Result<MechanismDef> {
        Ok(self.mechanisms[self.live_mechanism(mechanism)?].def.clone())
    }

    /// Replaces a mechanism's description, and wakes its bodies. If it ties other things, has another ratio or is
    /// enabled again, its position starts afresh.
    pub fn set_mechanism(&mut self, mechanism: MechanismId, def: &MechanismDef) -> Result<()> {
        let (_floats, index, def) = (StandardFloats::enter(), self.live_mechanism(mechanism)?, def.checked()?);
        let old = &self.mechanisms[index];
        if old.def == def {
            return Ok(());
        }
        let goes_on = def.has_geometry_of(&old.def) && old.def.enabled;
        // Its rows may be others, and are then not to be given these forces.
        let has_same_rows = (def.alignment, def.axis.motion) == (old.def.alignment, old.def.axis.motion);
        let motion = if has_same_rows {
            old.motion
        } else {
            MechanismMotion { progress: old.motion.progress, ..Default::default() }
        };
        let new = if goes_on { Mechanism { def, origin: old.origin, motion } } else { self.started(def)? };
        self.rouse_mechanism(index);
        self.mechanisms[index] = new;
        self.rouse_mechanism(index);
        Ok(())
    }

    /// Where a mechanism stands, and what it bears.
    pub fn mechanism_state(&self, mechanism: MechanismId) -> Result<MechanismState> {
        let (_floats, mechanism) = (StandardFloats::enter(), &self.mechanisms[self.live_mechanism(mechanism)?]);
        let (step, MechanismMotion { mut progress, force, torque, .. }) =
            (self.mechanism_step(&mechanism.def)?, mechanism.motion);
        let row =
            step.measure((&mechanism.def, mechanism.origin), &step.members(&self.bodies), &mut progress, 1.0).position;
        let length = mechanism.def.path.as_ref().map_or(0.0, |path| path.length());
        Ok(MechanismState {
            position: row.value,
            length,
            velocity: row.speed(&step.velocities(&self.bodies)),
            force,
            torque,
        })
    }

    /// One that has lost a part keeps its slot until the next step, but is as good as destroyed.
    fn live_mechanism(&self, mechanism: MechanismId) -> Result<u32> {
        let index = self.mechanisms.resolve(mechanism)?;
        self.mechanism_step(&self.mechanisms[index].def).map(|_| index)
    }

    fn started(&self, def: MechanismDef) -> Result<Mechanism> {
        let step = self.mechanism_step(&def)?;
        if step.bodies[0] == step.bodies[1] {
            return Err(Error::invalid("the two things that a mechanism moves are the same one"));
        }
        let members = step.members(&self.bodies);
        let mut progress = step.start(&def, &members);
        let position = step.measure((&def, 0.0), &members, &mut progress, 1.0).position.value;
        let origin = if def.kind == MechanismKind::Path { 0.0 } else { position };
        Ok(Mechanism { def, origin, motion: MechanismMotion { progress, ..Default::default() } })
    }

    /// Its bodies and frames, unless one of its parts is gone.
    pub(crate) fn mechanism_step(&self, def: &MechanismDef) -> Result<MechanismStep> {
        let (bodies, frames) = match def.kind {
            MechanismKind::Gear | MechanismKind::RackAndPinion => {
                let joints = [self.joints.defs.resolve(def.joints[0])?, self.joints.defs.resolve(def.joints[1])?];
                let ([a, b], [own, other]) = (
                    joints.map(|it| self.joints.headers[it as usize].bodies),
                    joints.map(|it| self.joints.items[it as usize].frames),
                );
                ([a[1], b[1], a[0], b[0]], [own[1], other[1], own[0], other[0]])
            }
            MechanismKind::Pulley => {
                let ([a, b], [carrier, _]) = (self.resolve_ends(def.bodies)?, self.resolve_ends([def.carrier; 2])?);
                (
                    [a, b, carrier, carrier],
                    [def.anchors[0], def.anchors[1], Pose::at(def.pulleys[0]), Pose::at(def.pulleys[1])],
                )
            }
            MechanismKind::Path => {
                let [carrier, body] = self.resolve_ends([def.carrier, def.bodies[1]])?;
                ([carrier, body, NONE, NONE], [Pose::IDENTITY, def.anchors[1], Pose::IDENTITY, Pose::IDENTITY])
            }
        };
        Ok(MechanismStep { mechanism: NONE, bodies, frames })
    }

    /// Of those that are left.
    pub(super) fn rouse_mechanism(&mut self, index: u32) {
        let def = self.mechanisms[index].def.clone();
        let joints = def.joints.into_iter().filter_map(|joint| self.joints.defs.find(joint));
        let jointed: smallvec::SmallVec<[u32; 4]> =
            joints.flat_map(|joint| self.joints.headers[joint as usize].bodies).collect();
        let own = [def.bodies[0], def.bodies[1], def.carrier].map(|body| self.bodies.items.find(body).unwrap_or(NONE));
        jointed.into_iter().chain(own).filter(|&body| body != NONE).for_each(|body| self.rouse(body));
    }
}
