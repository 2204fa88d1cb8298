//! Draws wheels and mechanisms.

use super::draw::DrawnView;
use super::palette;
use crate::base::math::{Quat, Transform, Vec3};
use crate::state::mechanism::MechanismKind;

/// Lines for each stretch of a path between two of its points.
const PATH_LINES: usize = 6;

impl DrawnView<'_> {
    /// Each tyre with a spoke, its travel, and the ground's force, which at rest is a radius long.
    pub(super) fn wheels(&mut self) {
        let world = self.world;
        for (index, vehicle) in world.vehicles.iter() {
            let (def, states) = (&vehicle.def, world.wheel_states(world.vehicles.handle(index), 1.0));
            let (Ok(states), Ok(chassis)) = (states, world.body_state(def.chassis)) else { continue };
            let (up, upright) =
                (chassis.pose.rotation.rotate(def.up), Quat::between(Vec3::Y, def.up.cross(def.forward)));
            for (state, wheel) in states.zip(vehicle.fitted.iter()) {
                let (hub, radius) = (self.pen.frame(&state.pose), wheel.def.radius);
                let tyre = Transform::new(hub.translation, hub.rotation * upright);
                self.pen.round_outline(&tyre, radius, 0.5 * wheel.def.width, false, palette::JOINT_ARM);
                self.pen.line(hub.translation, hub.apply(def.forward * radius), palette::JOINT_ARM);
                let [low, high] = [-wheel.def.droop_travel, wheel.def.bump_travel]
                    .map(|travel| hub.translation + up * (travel - state.compression));
                self.pen.line(low, high, palette::JOINT_LIMIT);
                if let Some(contact) = state.contact.filter(|_| wheel.preload > 0.0) {
                    let push = (state.force * (radius / wheel.preload)).capped(8.0 * radius);
                    self.pen.ray(hub.translation - contact.normal * radius, push, palette::IMPULSE);
                }
            }
        }
    }

    /// A rope, a path, or a line between two joints.
    pub(super) fn mechanisms(&mut self) {
        let world = self.world;
        let mut paths = Vec::new();
        for def in world.mechanisms.iter().map(|(_, mechanism)| &mechanism.def).filter(|def| def.enabled) {
            let Ok(step) = world.mechanism_step(def) else { continue };
            let members = step.members(&world.bodies);
            let points = [0, 2, 3, 1].map(|body| self.pen.point(step.frame(&members, body).position));
            match (def.kind, &def.path) {
                (MechanismKind::Path, Some(path)) => {
                    self.mark(points[3], palette::JOINT_LIMIT);
                    paths.push((step.bodies[0], path, members[0].pose));
                }
                (MechanismKind::Pulley, _) => {
                    points.windows(2).for_each(|ends| self.pen.line(ends[0], ends[1], palette::JOINT_ARM));
                }
                _ => self.pen.line(points[0], points[3], palette::JOINT_LIMIT),
            }
        }
        // The carts of a train share theirs.
        paths.dedup_by_key(|&mut (carrier, path, _)| (carrier, path));
        for (_, path, carrier) in paths {
            let (count, rotation) = (PATH_LINES * path.points().len(), carrier.rotation.to_unit_f64());
            let place = |index: usize| {
                carrier.position + rotation.rotate(path.station(path.span() * index as f64 / count as f64).point)
            };
            for index in 0..count {
                self.pen.line(self.pen.point(place(index)), self.pen.point(place(index + 1)), palette::JOINT_LIMIT);
            }
        }
    }
}
