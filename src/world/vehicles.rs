//! Makes, changes, drives and reads vehicles.

use super::World;
use super::rigs::Listed;
use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, VehicleId};
use crate::base::math::{Aabb, Quat, Transform, Vec3};
use crate::base::simd::StandardFloats;
use crate::state::vehicle::{
    FittedWheel, Vehicle, VehicleDef, VehicleInput, VehicleKind, VehicleState, Wheel, WheelDef, WheelState,
    check_wheels,
};

impl World {
    /// Describes a vehicle of a named kind, fitted to the mass of a chassis and to the bounds of its colliders.
    ///
    /// ```
    /// use keel::*;
    ///
    /// let mut world = World::new(&Default::default())?;
    /// let ground = world.create_body(&BodyDef::default())?;
    /// world.create_collider(ground, &Shape::plane()?, &ColliderDef::default())?;
    /// let mut chassis = BodyDef::new(BodyType::Dynamic, Position::new(0.0, 0.6, 0.0));
    /// chassis.mass.mass = Some(1400.0);
    /// let chassis = world.create_body(&chassis)?;
    /// world.create_collider(chassis, &Shape::cuboid(Vec3::new(0.9, 0.25, 2.1))?, &ColliderDef::default())?;
    /// let (def, wheels) = world.vehicle_preset(VehicleKind::Car, chassis)?;
    /// let mut input = VehicleInput::new(world.create_vehicle(&def, &wheels)?);
    ///
    /// input.throttle = 1.0;
    /// world.set_vehicle_inputs(&[input], &[])?;
    /// for _ in 0..300 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// assert!(world.vehicle_state(input.vehicle)?.speed > 18.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn vehicle_preset(&self, kind: VehicleKind, chassis: BodyId) -> Result<(VehicleDef, Vec<WheelDef>)> {
        let (_floats, mass) = (StandardFloats::enter(), self.body_mass(chassis)?.mass);
        let colliders =
            self.colliders.of(&self.bodies[self.bodies.items.resolve(chassis)?]).map(|index| &self.colliders[index]);
        let solid = colliders.filter(|collider| !collider.def.is_trigger);
        let bounds =
            solid.map(|it| it.shape().bounds().transformed(&it.def.transform)).reduce(|all: Aabb, it| all.union(&it));
        let bounds = bounds.ok_or_else(|| Error::invalid("the chassis has no solid collider to fit wheels to"))?;
        check::between("the chassis' length", 2.0 * bounds.half_extents().z, 0.01, 1e3)?;
        let (def, wheels) = kind.def(mass, &bounds);
        Ok((VehicleDef { chassis, ..def }, wheels))
    }

    /// Puts wheels under a body. Their springs are fitted to its mass, and to gravity, as those are now.
    pub fn create_vehicle(&mut self, def: &VehicleDef, wheels: &[WheelDef]) -> Result<VehicleId> {
        let (_floats, def) = (StandardFloats::enter(), self.check_vehicle(def, wheels)?);
        self.vehicles.reserve(1)?;
        let index = self.vehicles.insert(Vehicle::default());
        self.vehicles[index].input.vehicle = self.vehicles.handle(index);
        self.fit_vehicle(index, &def, wheels).map(|()| self.vehicles.handle(index))
    }

    /// Takes the wheels from under a chassis, and leaves that.
    pub fn destroy_vehicle(&mut self, vehicle: VehicleId) -> Result<()> {
        let chassis = self.vehicles.remove(self.live_vehicle(vehicle)?).def.chassis;
        self.bodies.items.find(chassis).into_iter().for_each(|body| self.rouse(body));
        Ok(())
    }

    /// Every vehicle.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleId> {
        self.vehicles.iter().map(|(index, _)| self.vehicles.handle(index)).filter(|&it| self.live_vehicle(it).is_ok())
    }

    /// A vehicle's description.
    pub fn vehicle(&self, vehicle: VehicleId) -> Result<VehicleDef> {
        Ok(self.vehicles[self.live_vehicle(vehicle)?].def)
    }

    /// Its wheels' descriptions.
    pub fn vehicle_wheels(&self, vehicle: VehicleId) -> Result<impl ExactSizeIterator<Item = WheelDef>> {
        Ok(self.vehicles[self.live_vehicle(vehicle)?].fitted.iter().map(|wheel| wheel.def))
    }

    /// Replaces a vehicle's description and its wheels', and fits their springs again. It keeps its motion.
    pub fn set_vehicle(&mut self, vehicle: VehicleId, def: &VehicleDef, wheels: &[WheelDef]) -> Result<()> {
        let (_floats, index) = (StandardFloats::enter(), self.live_vehicle(vehicle)?);
        let (def, old) = (self.check_vehicle(def, wheels)?, self.vehicles[index].def.chassis);
        self.bodies.items.find(old).into_iter().for_each(|body| self.rouse(body));
        self.fit_vehicle(index, &def, wheels)
    }

    /// One whose chassis is gone keeps its slot until the next step, but is as good as destroyed.
    fn live_vehicle(&self, vehicle: VehicleId) -> Result<u32> {
        let index = self.vehicles.resolve(vehicle)?;
        self.bodies.items.resolve(self.vehicles[index].def.chassis).map(|_| index)
    }

    fn check_vehicle(&self, def: &VehicleDef, wheels: &[WheelDef]) -> Result<VehicleDef> {
        self.free_standing_body(def.chassis)?;
        check_wheels(wheels).and_then(|()| def.checked())
    }

    fn fit_vehicle(&mut self, index: u32, def: &VehicleDef, wheels: &[WheelDef]) -> Result<()> {
        let (chassis, mass) = (self.bodies.items.resolve(def.chassis)?, self.body_mass(def.chassis)?);
        let (vehicle, body) = (&mut self.vehicles[index], &self.bodies[chassis]);
        let gravity = self.settings.gravity.length() * body.def.gravity_scale.abs();
        (vehicle.def, vehicle.fitted) = (*def, FittedWheel::all(def, wheels, &mass, gravity).into());
        vehicle.drivetrain.engine_speed = vehicle.drivetrain.engine_speed.clamp(def.idle_speed, def.max_engine_speed);
        // New wheels roll as fast as the chassis goes.
        let speed = body.def.state.linear_velocity.dot(body.pose().rotation.rotate(def.forward));
        vehicle.wheels.truncate(wheels.len());
        for wheel in &wheels[vehicle.wheels.len()..] {
            let mut rolling = Wheel::default();
            rolling.motion.spin = speed / wheel.radius;
            vehicle.wheels.push(rolling);
        }
        self.rouse(chassis);
        Ok(())
    }

    /// Works vehicles' controls. `torques` has one in N·m for each wheel of each in turn, which acts besides the
    /// engine's. It may be empty, for none.
    pub fn set_vehicle_inputs(&mut self, inputs: &[VehicleInput], torques: &[f32]) -> Result<()> {
        self.work_each((inputs.len(), &|index| inputs[index]), (torques.len(), &|index| torques[index]))
    }

    pub(crate) fn work_each(&mut self, inputs: Listed<VehicleInput>, torques: Listed<f32>) -> Result<()> {
        let mut total = 0;
        for (slot, input) in (0..inputs.0).map(inputs.1).enumerate() {
            let vehicle = self.live_vehicle(input.vehicle).map(|index| &self.vehicles[index]);
            total += vehicle
                .and_then(|it| input.check(&it.def).map(|()| it.wheels.len()))
                .map_err(|error| error.at("inputs", slot))?;
        }
        if torques.0 != 0 && torques.0 != total {
            return Err(Error::argument(
                "the count of torques",
                torques.0,
                format_args!("0, or {total} as the vehicles have wheels"),
            ));
        }
        (0..torques.0).try_for_each(|slot| {
            check::between("torque", torques.1(slot), -1e9, 1e9).map(drop).map_err(|error| error.at("torques", slot))
        })?;

        let mut torques = (0..torques.0).map(torques.1);
        for input in (0..inputs.0).map(inputs.1) {
            let index = self.live_vehicle(input.vehicle)?;
            let vehicle = &mut self.vehicles[index];
            let mut has_changed = core::mem::replace(&mut vehicle.input, input) != input;
            for wheel in &mut vehicle.wheels {
                let torque = torques.next().unwrap_or(0.0);
                has_changed |= core::mem::replace(&mut wheel.torque, torque) != torque;
            }
            self.bodies
                .items
                .find(vehicle.def.chassis)
                .into_iter()
                .filter(|_| has_changed)
                .for_each(|body| self.rouse(body));
        }
        Ok(())
    }

    /// How a vehicle's controls stand.
    pub fn vehicle_input(&self, vehicle: VehicleId) -> Result<VehicleInput> {
        Ok(self.vehicles[self.live_vehicle(vehicle)?].input)
    }

    /// How a vehicle is running.
    pub fn vehicle_state(&self, vehicle: VehicleId) -> Result<VehicleState> {
        let (_floats, vehicle) = (StandardFloats::enter(), &self.vehicles[self.live_vehicle(vehicle)?]);
        let state = self.body_state(vehicle.def.chassis)?;
        Ok(VehicleState {
            speed: state.linear_velocity.dot(state.pose.rotation.rotate(vehicle.def.forward)),
            engine_speed: vehicle.drivetrain.engine_speed,
            gear: vehicle.gear,
            wheels: vehicle.wheels.len() as u32,
        })
    }

    /// Each of a vehicle's wheels, with its pose a `fraction` of the way through the last step.
    pub fn wheel_states(&self, vehicle: VehicleId, fraction: f32) -> Result<impl ExactSizeIterator<Item = WheelState>> {
        let Vehicle { def, fitted, wheels, .. } = &self.vehicles[self.live_vehicle(vehicle)?];
        let pose = self.interpolated_pose(def.chassis, fraction)?;
        Ok(wheels.iter().zip(fitted.iter()).map(move |(wheel, fitted)| {
            let (_floats, motion, contact) =
                (StandardFloats::enter(), &wheel.motion, wheel.contact.map(|contact| contact.0));
            let rolled = Quat::from_axis_angle(def.up.cross(def.forward), wheel.angle - (1.0 - fraction) * wheel.turn);
            let hub = Transform::new(
                fitted.def.position + def.up * motion.compression,
                Quat::from_axis_angle(def.up, wheel.steering) * rolled,
            );
            WheelState {
                pose: pose * hub,
                spin: motion.spin,
                steering: wheel.steering,
                compression: motion.compression,
                load: contact.map_or(0.0, |contact| wheel.force.dot(contact.normal)),
                force: contact.map_or(Vec3::ZERO, |_| wheel.force),
                slip_ratio: motion.slips[0],
                slip_angle: libm::atanf(motion.slips[1]),
                contact,
            }
        }))
    }
}
