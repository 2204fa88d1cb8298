//! A digest of a world's state.

use super::World;
use crate::state::body::DemandHistory;
use crate::systems::character::Gait;

impl World {
    /// A hash of the time, of how many things of each kind there are, and of every body's motion, mass, loads and
    /// sleep.
    ///
    /// With one version of Keel, the same calls give the same hash on every CPU, back end and number of threads.
    pub fn state_hash(&self) -> u64 {
        let mut hash = self.time.to_bits();
        let mut mix = |word: u64| hash = (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let counts = [
            self.colliders.items.len(),
            self.joints.defs.len(),
            self.characters.len(),
            self.rigs.len(),
            self.water.fluids.len(),
        ];
        counts.into_iter().for_each(|count| mix(count as u64));
        for (index, body) in self.bodies.items.iter() {
            let (state, rotation) = (&body.def.state, body.pose().rotation);
            mix(u64::from(index) << 2
                | u64::from(self.bodies.awake.contains(index)) << 1
                | u64::from(body.def.enabled));
            state.pose.position.to_array().into_iter().for_each(|coordinate| mix(coordinate.to_bits()));
            let vectors = [rotation.vector(), state.linear_velocity, state.angular_velocity, body.force, body.torque];
            let values = vectors.iter().flat_map(|v| v.to_array()).chain([rotation.w, body.mass.value, body.rest_time]);
            let DemandHistory { recent, settled, held, .. } = self.bodies.summaries[index as usize].history;
            let values = values.chain([recent, settled, held, body.trend.size]);
            values.for_each(|value| mix(value.to_bits().into()));
        }
        for (_, character) in self.characters.iter() {
            let Gait { rise, slip, unpaid, .. } = character.gait;
            [rise, slip.length(), unpaid.length()].into_iter().for_each(|value| mix(value.to_bits().into()));
        }
        self.rigs
            .iter()
            .for_each(|(_, rig)| mix((rig.drive.mode as u64) << 32 | u64::from(rig.drive.weight.to_bits())));
        for (_, vehicle) in self.vehicles.iter() {
            let spins = vehicle.wheels.iter().map(|wheel| wheel.motion.spin);
            spins
                .chain([vehicle.drivetrain.engine_speed, vehicle.gear as f32])
                .for_each(|value| mix(value.to_bits().into()));
        }
        for (_, mechanism) in self.mechanisms.iter() {
            mix(mechanism.origin.to_bits() ^ mechanism.motion.progress[0].to_bits() ^ u64::from(mechanism.def.enabled));
        }
        hash ^ hash >> 32
    }
}
