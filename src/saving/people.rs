//! Characters and rigs as they are stored.

use super::tables::{Table, Tables};
use crate::base::error::{Result, check};
use crate::base::id::{NONE, index_of};
use crate::base::math::{Pose, Position};
use crate::base::stored::{records, require, stored_structs};
use crate::query::Hit;
use crate::systems::character::{Bump, Character, CharacterDef, Gait, Ground, MAX_HITS, Stance};
use crate::systems::rig::{AnimatedBone, Bone, MAX_BONES, Rig, RigDef, RigDrive, Servo, check_bone, check_strength};
use crate::world::World;

stored_structs! {
    Gait { own, carried, slip, written, rise, trail, trail_time, plunge, wish, replayed, unpaid, is_wet }
    Bump { collider, point, normal, part, wish, approach_speed, impulse }
    Bone { parent, bearer, part, joint_axes, limb_mass, limb_inertia, max_torque }
    AnimatedBone { local, strength, held, targets }
    Servo { frequency, damping_ratio, balance }
}

records! {
    struct CharacterRecord {
        def: CharacterDef,
        body: u32,
        collider: u32,
        gait: Gait,
        stance: Option<StanceRecord>,
        moves: u32,
        has_moved: bool,
        hit_side: bool,
        hit_ceiling: bool,
        is_crushed: bool,
        around_step: [Position; 2],
        turns: [f32; 2],
        bumps: Vec<Bump>,
        hits: Vec<Hit>,
    }

    struct StanceRecord {
        ground: Ground,
        pose: Pose,
        part: u32,
        tread: f64,
    }

    struct RigRecord {
        servo: Servo,
        drive: RigDrive,
        steps_due: u8,
        bones: Vec<(Bone, AnimatedBone)>,
    }
}

impl CharacterRecord {
    pub fn of(character: &Character) -> Self {
        let Character {
            body,
            collider,
            moves,
            has_moved,
            hit_side,
            hit_ceiling,
            is_crushed,
            def,
            gait,
            stance,
            around_step,
            turns,
            ref bumps,
            ref hits,
        } = *character;
        let stance = stance.map(|Stance { ground, pose, part, tread, collider: _, body: _ }| StanceRecord {
            ground,
            pose,
            part,
            tread,
        });
        let (bumps, hits) = (bumps.to_vec(), hits.to_vec());
        Self {
            def,
            body,
            collider,
            gait,
            stance,
            moves,
            has_moved,
            hit_side,
            hit_ceiling,
            is_crushed,
            around_step,
            turns,
            bumps,
            hits,
        }
    }

    fn restore(self) -> Result<Character> {
        let Self {
            def,
            body,
            collider,
            gait,
            stance,
            moves,
            has_moved,
            hit_side,
            hit_ceiling,
            is_crushed,
            around_step,
            turns,
            bumps,
            hits,
        } = self;
        def.checked()?.capsule()?;
        require((def.up.length_squared() - 1.0).abs() < 1e-4, "its up is not of unit length")?;
        require(bumps.len().max(hits.len()) <= MAX_HITS, "it has too many hits")?;
        around_step.iter().try_for_each(|&place| check::position("around_step", place).map(drop))?;
        let Gait { own, carried, slip, written, rise, trail, trail_time, plunge, wish, replayed, unpaid, is_wet: _ } =
            gait;
        let mut numbers =
            [own, carried, slip, written, trail, wish, replayed, unpaid].into_iter().flat_map(|it| it.to_array());
        numbers.try_for_each(|number| check::finite("gait", number).map(drop))?;
        [rise, trail_time, plunge]
            .into_iter()
            .chain(turns)
            .try_for_each(|number| check::finite("gait", number).map(drop))?;
        let stance = stance.map(|StanceRecord { ground, pose, part, tread }| Stance {
            ground,
            pose,
            part,
            tread,
            collider: index_of(ground.collider),
            body: index_of(ground.body),
        });
        let (bumps, hits) = (bumps.into(), hits.into());
        Ok(Character {
            body,
            collider,
            moves,
            has_moved,
            hit_side,
            hit_ceiling,
            is_crushed,
            def,
            gait,
            stance,
            around_step,
            turns,
            bumps,
            hits,
        })
    }
}

impl RigRecord {
    pub fn of(&Rig { ref bones, servo, drive, ref animation, steps_due }: &Rig) -> Self {
        Self { servo, drive, steps_due, bones: bones.iter().copied().zip(animation.iter().copied()).collect() }
    }

    fn restore(self) -> Result<Rig> {
        let Self { servo, drive, steps_due, bones } = self;
        let Servo { frequency, damping_ratio, balance } = servo;
        RigDef { frequency, damping_ratio, balance, ..RigDef::default() }.checked().and(drive.checked())?;
        check::between("the count of bones", bones.len(), 1, MAX_BONES)?;
        for (index, (bone, animated)) in (0..).zip(&bones) {
            require(
                [bone.parent, bone.bearer].into_iter().flatten().all(|other| other < index),
                "a bone comes before its parent",
            )?;
            check_bone("local", animated.local).and(check_bone("held", animated.held))?;
            check_strength("strength", animated.strength).and(check::limit("max_torque", bone.max_torque))?;
            check::non_negative("limb_mass", bone.limb_mass)
                .and(check::non_negative("limb_inertia", bone.limb_inertia))?;
            animated.targets.iter().try_for_each(|&target| check::pose("targets", target).map(drop))?;
        }
        let (bones, animation): (Vec<Bone>, _) = bones.into_iter().unzip();
        Ok(Rig { bones: bones.into(), servo, drive, animation, steps_due })
    }
}

impl World {
    pub(super) fn read_people(&mut self, tables: &Tables) -> Result<()> {
        let bodies = &mut self.bodies;
        tables.read_arena(Table::Characters, &mut self.characters, |index, record: CharacterRecord| {
            let character = record.restore()?;
            let is_free = bodies.items.contains(character.body) && bodies[character.body].character == NONE;
            require(is_free && !bodies[character.body].is_static(), "its body is wrong")?;
            bodies[character.body].character = index;
            Ok(character)
        })?;
        tables.read_arena(Table::Rigs, &mut self.rigs, |_, record: RigRecord| record.restore())
    }

    /// Once there are colliders.
    pub(super) fn check_people(&self) -> Result<()> {
        for (index, Character { body, collider, stance, .. }) in self.characters.iter() {
            let capsule = self.colliders.items.contains(*collider).then(|| &self.colliders[*collider]);
            let is_on_ground = |stance: &Stance| {
                (stance.body as usize) < self.bodies.summaries.len()
                    && (stance.collider as usize) < self.colliders.items.slots().len()
                    && stance.body != *body
            };
            let is_sound =
                capsule.is_some_and(|it| it.body == *body && it.skin > 0.0) && stance.iter().all(is_on_ground);
            Table::Characters.at(index, require(is_sound, "its capsule or its ground is wrong"))?;
        }
        Ok(())
    }
}
