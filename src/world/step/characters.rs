//! The characters' part in a step: it replays their moves, and carries them on; see `systems::character`.

use crate::base::id::NONE;
use crate::base::math::{Pose, Vec3};
use crate::base::simd::Real;
use crate::query::QueryScene;
use crate::state::body::BodyType;
use crate::state::contact::PairFlags;
use crate::state::event::{ContactPoint, Impact};
use crate::state::link::Links;
use crate::systems::character::{Bump, Character, Replay};
use crate::systems::water::Swimmer;
use crate::world::World;
use crate::world::characters::upright;

/// The share of its grip with which it pushes dynamic ground back, for the speed that it has taken. The rest is left
/// for holding on.
const RECOIL_SHARE: f32 = 0.5;

impl World {
    /// Takes each character's body back to where its moves began.
    pub(super) fn rewind_characters(&mut self, dt: f32) {
        let mut replays = core::mem::take(&mut self.scratch.replays);
        replays.clear();
        let enabled = self.characters.iter().filter(|(_, character)| self.bodies[character.body].def.enabled);
        replays.extend(enabled.map(|(character, _)| Replay { character, ..Replay::default() }));
        replays.iter().for_each(|replay| self.review_character(replay.character));
        for replay in &mut replays {
            let Character { body, def, gait, stance, .. } = &self.characters[replay.character];
            let (own, behind) = gait.replay(def.up, stance.map(|stance| stance.ground.normal), dt);
            let (index, start, velocity) = (*body, def.position.offset(-behind), own + gait.drift());
            let rotation = upright(self.bodies[index].pose().rotation, def.up);
            if rotation != self.bodies[index].pose().rotation {
                self.bodies[index].set_pose(Pose::new(def.position, rotation));
                self.bring_colliders_along(index);
            }
            self.put_character(index, start, velocity);
            (replay.own, replay.start) = (own, self.bodies[index].center);
        }
        self.scratch.replays = replays;
    }

    /// For a step that is refused.
    pub(super) fn put_characters_back(&mut self) {
        for slot in 0..self.scratch.replays.len() {
            let character = &self.characters[self.scratch.replays[slot].character];
            self.put_character(character.body, character.def.position, character.gait.written);
        }
    }

    /// Gives each its ground's velocity and its weight.
    pub(super) fn launch_characters(&mut self, dt: f32) {
        for slot in 0..self.scratch.replays.len() {
            let Replay { character: index, own, .. } = self.scratch.replays[slot];
            let (weight, stance) = (self.weight_of(index), self.characters[index].stance);
            let on_dynamic = stance.filter(|stance| self.bodies.is_dynamic(stance.body));
            let grip = on_dynamic.map_or(0.0, |stance| self.mover(index).grip(&stance));
            let ground_velocity = stance.map(|stance| stance.velocity(&self.scene()));

            let Character { body, def, gait, around_step, .. } = &mut self.characters[index];
            gait.owe(own - gait.replayed, def.up);
            (gait.own, gait.replayed, around_step[0]) = (own, own, def.position);
            if let Some(velocity) = ground_velocity.filter(|_| on_dynamic.is_none() || !def.is_pushable()) {
                (gait.carried, gait.unpaid) = (velocity, Vec3::ZERO);
            }
            let recoil = -(gait.unpaid * (def.mass / dt)).capped(RECOIL_SHARE * grip * weight);
            gait.unpaid += recoil * (dt * def.mass.recip_or_zero());
            let (index, velocity) = (*body, gait.write());
            if self.water.fluids.len() > 0 {
                let swimmer = Swimmer { heaviness: def.heaviness(), stroke: own - def.up * gait.rise };
                self.water.float_mut(index).swimmer = Some(swimmer);
            }
            let body = &mut self.bodies[index];
            self.scratch.replays[slot].is_forced = body.force != Vec3::ZERO;
            body.force += recoil - def.up * weight.masked(stance.is_some() || gait.is_wet);
            let feet = body.pose().position;
            self.put_character(index, feet, velocity);
        }
    }

    fn weight_of(&self, index: u32) -> f32 {
        let def = &self.characters[index].def;
        def.mass * def.weight_scale() * self.settings.gravity.length()
    }

    /// Tells the solver what holds each character, and what each pushes.
    pub(super) fn support_characters(&mut self, dt: f32) {
        let mut supports = core::mem::take(&mut self.scratch.links.supports);
        for replay in &self.scratch.replays {
            let character = &self.characters[replay.character];
            let is_pressed = self.bodies.awake.contains(character.body) && self.is_pressed(character);
            if is_pressed || !character.bumps.is_empty() {
                let mover = self.mover(replay.character);
                supports.extend(character.bumps.iter().flat_map(|bump| mover.push(bump).or(mover.head(bump, replay))));
                if is_pressed {
                    supports.extend(mover.walls(replay, &self.characters, dt));
                }
            }
        }
        let mut is_supported = core::mem::take(&mut self.scratch.marks);
        is_supported.clear();
        let Links { wheels, mechanisms, .. } = &self.scratch.links;
        let linked = wheels.iter().map(|wheel| wheel.body).chain(mechanisms.iter().flat_map(|step| step.bodies));
        linked
            .filter(|&body| body != NONE && !self.scratch.replays.is_empty())
            .for_each(|body| _ = is_supported.insert(body));
        for support in &supports {
            for body in support.bodies.into_iter().filter(|&body| body != NONE) {
                is_supported.insert(body);
                // A push is a force from the host, and ends when it pleases.
                if support.max_force < f32::MAX { self.rouse(body) } else { self.wake(body) }
            }
        }
        for slot in 0..self.scratch.replays.len() {
            self.wake_with_ground(self.scratch.replays[slot].character);
        }
        for slot in 0..self.scratch.replays.len() {
            let replay = self.scratch.replays[slot];
            let (character, weight) = (&self.characters[replay.character], self.weight_of(replay.character));
            let (body, on_dynamic) =
                (character.body, character.stance.is_some_and(|it| self.bodies.is_dynamic(it.body)));
            let is_acted_on = || {
                let is_in_fluid = self.bodies[body].fluid_load != NONE;
                on_dynamic
                    || replay.is_forced
                    || is_in_fluid
                    || is_supported.contains(body)
                    || self.is_pressed(character)
            };
            if !character.def.is_pushable() {
                let stance = character.stance.filter(|it| on_dynamic && self.bodies.awake.contains(it.body));
                let gravity = self.settings.gravity.length();
                supports.extend(stance.map(|stance| self.mover(replay.character).burden(&stance, gravity, dt)));
            } else if self.bodies.awake.contains(body) && is_acted_on() {
                let mover = self.mover(replay.character);
                let foot = character.stance.map(|stance| mover.foot(&stance, &replay, weight));
                supports.extend(foot.or_else(|| mover.dive(&replay, weight)));
                self.scratch.replays[slot].foot = foot.map(|_| supports.len() as u32 - 1);
                continue;
            }
            self.bodies[body].force = Vec3::ZERO;
        }
        (self.scratch.links.supports, self.scratch.marks) = (supports, is_supported);
    }

    /// Whether a contact, a joint or its own slip may take it somewhere that its moves have not looked.
    fn is_pressed(&self, character: &Character) -> bool {
        let may_push = |(pair, _): (u32, usize)| {
            let header = &self.contacts.headers[pair as usize];
            header.pushes() || (header.flags.contains(PairFlags::SOLVE) && header.ahead(&self.bodies) > 0.0)
        };
        let mut pairs =
            self.colliders.of(&self.bodies[character.body]).flat_map(|own| self.contacts.of(&self.colliders, own));
        character.def.is_pushable()
            && (character.def.is_slipping(character.gait.slip)
                || pairs.any(may_push)
                || self.joints.of(character.body, 0).next().is_some())
    }

    /// A character and dynamic ground are awake together.
    fn wake_with_ground(&mut self, index: u32) {
        let character = &self.characters[index];
        let Some(stance) = character.stance.filter(|stance| self.bodies.is_dynamic(stance.body)) else { return };
        let (pair, is_pushable) = ([character.body, stance.body], character.def.is_pushable());
        let is_stirred = character.has_moved && character.def.mass > 0.0;
        if is_stirred || (is_pushable && pair.iter().any(|&body| self.bodies.awake.contains(body))) {
            pair.into_iter().for_each(|body| self.wake(body));
        }
    }

    /// Takes each character where the step has taken its body.
    pub(super) fn carry_characters(&mut self, dt: f32) {
        for slot in 0..self.scratch.replays.len() {
            let replay = self.scratch.replays[slot];
            let foot = replay.foot.map(|foot| self.scratch.solver.links.supports[foot as usize]);
            let index = replay.character;
            let character = &self.characters[index];
            let is_still = character.gait.drift() == Vec3::ZERO
                && character.gait.written == self.bodies[character.body].def.state.linear_velocity
                && character.stance.is_none_or(|stance| stance.holds(&self.scene()));
            if !is_still {
                let (result, turn) = self.mover(index).carried(&replay, foot, self.settings.gravity.length(), dt);
                let scene = QueryScene::new(&self.bodies, &self.colliders, &self.broad, self.backend);
                let character = &mut self.characters[index];
                character.note_bumps(&result, Vec3::ZERO, &scene);
                character.turns[1] += turn;
                (character.def.position, character.stance, character.gait) =
                    (result.progress.feet, result.stance, result.gait);
            }
            self.list_bumps(
                index,
                foot.map_or(self.weight_of(index) * dt, |foot| foot.impulse.dot(self.characters[index].def.up)),
            );

            let Character { body, def, gait, stance, around_step, bumps, has_moved, .. } = &mut self.characters[index];
            let is_immersed = self.water.floats.get(*body as usize).is_some_and(|float| float.immersion.volume > 0.0);
            gait.is_wet = is_immersed && def.is_pushable() && def.falls();
            if stance.is_none() {
                gait.hand_over_rise(def);
            }
            gait.spend_trail(dt);
            bumps.clear();
            *has_moved = false;
            let (body, feet, velocity) = (*body, def.position, gait.write());
            let drawn_from = core::mem::replace(&mut around_step[1], feet);
            self.put_character(body, feet, velocity);
            (self.bodies[body].previous.position, self.bodies[body].force) = (drawn_from, Vec3::ZERO);
        }
    }

    /// Has what a character ran into, and the ground that bears this `load`, reported as impacts.
    fn list_bumps(&mut self, index: u32, load: f32) {
        let character = &self.characters[index];
        let underfoot = character.stance.map(|stance| Bump {
            collider: stance.ground.collider,
            point: stance.ground.point,
            normal: stance.ground.normal,
            part: stance.part,
            wish: Vec3::ZERO,
            approach_speed: 0.0,
            impulse: load,
        });
        for bump in character.bumps.iter().chain(&underfoot) {
            let Some(other) = self.colliders.items.find(bump.collider) else { continue };
            let colliders = [other, character.collider];
            let is_watched = colliders.iter().any(|&collider| self.colliders[collider].def.asks_for_events());
            if is_watched && colliders.iter().all(|&collider| self.bodies[self.colliders[collider].body].def.enabled) {
                let Bump { point: position, normal, approach_speed, part, .. } = *bump;
                // What a dynamic body is given is the solver's to say.
                let is_dynamic = self.colliders[other].filtered_type() == BodyType::Dynamic;
                let impulse = bump.impulse.masked(!is_dynamic || approach_speed == 0.0);
                let point =
                    ContactPoint { position, normal, separation: 0.0, impulse, approach_speed, parts: [part, 0] };
                self.scratch.sweeper.impacts.push(Impact { colliders, point, friction_impulse: Vec3::ZERO });
            }
        }
    }
}
