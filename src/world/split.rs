//! Breaks colliders off a body, into bodies of their own.

use super::World;
use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, ColliderId};
use crate::base::math::{Position, Sym3, Vec3};
use crate::base::simd::StandardFloats;
use crate::state::body::{Body, BodyDef, BodyType, MASS_RANGE, MassOverride};
use std::collections::BTreeSet;

impl World {
    /// Moves colliders of one body onto new dynamic bodies, and returns those. `pieces` numbers each collider's new
    /// body, from 0 up; if it is empty, each gets its own.
    ///
    /// The pieces have the body's frame and settings, and each goes on at the velocity of its material, so momentum and
    /// angular momentum are kept. The colliders keep their handles. Joints stay with the body, which is disabled if it
    /// is left with no collider.
    pub fn split_body(&mut self, colliders: &[ColliderId], pieces: &[u32]) -> Result<Vec<BodyId>> {
        let _floats = StandardFloats::enter();
        let Some((source, count)) = self.check_split(colliders, pieces)? else { return Ok(Vec::new()) };
        self.bodies.items.reserve(count)?;
        let before = self.bodies[source];
        let is_dynamic = before.is_dynamic() && !before.is_character();
        let inherited = if is_dynamic {
            before.def
        } else {
            BodyDef { state: before.def.state, user_data: before.def.user_data, ..BodyDef::default() }
        };
        let def = BodyDef {
            body_type: BodyType::Dynamic,
            mass: MassOverride::default(),
            awake: true,
            enabled: before.def.enabled,
            ..inherited
        };
        let bodies = (0..count).map(|_| self.create_body(&def)).collect::<Result<Vec<_>>>()?;
        let mut parts = bodies.iter().map(|&body| self.bodies.items.resolve(body)).collect::<Result<Vec<_>>>()?;

        for (slot, &collider) in colliders.iter().enumerate() {
            self.move_collider(
                self.colliders.items.resolve(collider)?,
                parts[pieces.get(slot).map_or(slot, |&piece| piece as usize)],
            );
        }
        parts.iter().for_each(|&part| self.bodies[part].previous = before.previous);
        let is_emptied = self.colliders.of(&self.bodies[source]).next().is_none();
        parts.extend((is_dynamic && !is_emptied).then_some(source));
        if is_dynamic {
            self.share_mass(&before, &parts);
        }
        parts.iter().chain([&source]).for_each(|&part| self.update_mass(part));
        self.share_motion(&before, &parts, is_dynamic);
        if is_emptied {
            self.set_enabled(source, false);
        }
        parts.into_iter().for_each(|part| self.rouse(part));
        Ok(bodies)
    }

    /// The body, and how many pieces come off it.
    pub(crate) fn check_split(&self, colliders: &[ColliderId], pieces: &[u32]) -> Result<Option<(u32, usize)>> {
        if !pieces.is_empty() && pieces.len() != colliders.len() {
            return Err(Error::argument(
                "the count of pieces",
                pieces.len(),
                format_args!("0, or {}", colliders.len()),
            ));
        }
        let (mut source, mut seen) = (None, BTreeSet::new());
        for (slot, &collider) in colliders.iter().enumerate() {
            let checked = self.free_standing_collider(collider).and_then(|index| {
                let collider = &self.colliders[index];
                super::colliders::check_fit(collider.shape(), &collider.def, BodyType::Dynamic)?;
                match (*source.get_or_insert(collider.body) == collider.body, seen.insert(index)) {
                    (false, _) => Err(Error::invalid("it is on another body than the first is")),
                    (_, false) => Err(Error::invalid("it is listed twice")),
                    _ => Ok(()),
                }
            });
            checked.map_err(|error| error.at("colliders", slot))?;
        }
        let numbers: BTreeSet<u32> = pieces.iter().copied().collect();
        if let Some(&last) = numbers.last() {
            check::between(
                "the greatest number of a piece, if none is left out,",
                last as usize,
                0,
                numbers.len() - 1,
            )?;
        }
        Ok(source.map(|source| (source, if pieces.is_empty() { colliders.len() } else { numbers.len() })))
    }

    fn move_collider(&mut self, index: u32, body: u32) {
        let (old, is_enabled) = (self.colliders[index].body, self.bodies[body].def.enabled);
        if is_enabled {
            self.leave_broad_phase(index);
        }
        self.colliders.unlink(&mut self.bodies[old], index);
        self.colliders.link(&mut self.bodies[body], index);
        self.colliders[index].body = body;
        if is_enabled {
            self.enter_broad_phase(index);
            self.colliders.awake.insert(index);
        }
    }

    /// A mass that the host chose is shared out as the colliders' would be. A chosen centre or inertia is given up.
    fn share_mass(&mut self, whole: &Body, parts: &[u32]) {
        let has_density = parts
            .iter()
            .any(|&part| self.colliders.of(&self.bodies[part]).any(|it| self.colliders[it].mass().is_some()));
        let natural = |world: &Self, part: u32| {
            let own = world
                .colliders
                .of(&world.bodies[part])
                .map(|index| &world.colliders[index])
                .filter(|it| !it.def.is_trigger);
            own.map(|it| if has_density { it.mass().map_or(0.0, |mass| mass.mass) } else { it.shape().volume() })
                .sum::<f32>()
        };
        let total: f32 = parts.iter().map(|&part| natural(self, part)).sum();
        for &part in parts {
            let share = if total > 0.0 { natural(self, part) / total } else { 1.0 / parts.len() as f32 };
            let mass = whole.def.mass.mass.map(|mass| (mass * share).clamp(MASS_RANGE[0], MASS_RANGE[1]));
            self.bodies[part].def.mass = MassOverride { mass, ..MassOverride::default() };
        }
    }

    /// Gives the parts one rigid motion. If it `keeps_momentum`, that is the one with the whole's; they differ only
    /// where the host chose its centre or inertia.
    fn share_motion(&mut self, whole: &Body, parts: &[u32], keeps_momentum: bool) {
        let (state, chosen) = (whole.def.state, whole.def.mass);
        let (mut center, mut velocity, mut spin): (Position, Vec3, Vec3) =
            (whole.center, state.linear_velocity, state.angular_velocity);
        if keeps_momentum && (chosen.center.is_some() || chosen.inertia.is_some()) {
            let masses = parts.iter().map(|&part| self.bodies[part].mass.properties());
            let sum = masses.reduce(|sum, part| sum + part).unwrap_or_default();
            let inertia: Sym3 = sum.inertia.transformed(state.pose.rotation.to_matrix());
            (center, velocity) = (state.pose.apply(sum.center), velocity * (whole.mass.value / sum.mass));
            let orbit = whole.center.relative_to(center).cross(state.linear_velocity * whole.mass.value);
            spin = (inertia.to_f64().inverse() * (whole.mass.inertia(state.pose.rotation) * spin + orbit).to_f64())
                .to_f32();
        }
        for &part in parts {
            let body = &mut self.bodies[part];
            body.set_limited_velocities(velocity + spin.cross(body.center.relative_to(center)), spin);
            body.is_new = false;
        }
    }
}
