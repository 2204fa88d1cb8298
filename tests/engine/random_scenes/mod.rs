//! Seeded game scenes under the default settings, checked against laws that need no reference engine.
//!
//! A scene has up to 64 things that start clear of each other: props of 0.05 to 10 m and 0.5 to 500 kg, ragdolls,
//! chains and doors, some thrown at up to 60 m/s. It is in a closed room, or for every fifth seed in free space. There
//! are 30 to 120 frames a second. After 5 s a room's bodies get damping, so that all true motion dies away.
//!
//! `KEEL_SEEDS=a-b` picks the seeds. `KEEL_SEEDS=a` describes one scene, and says what broke each law and when.

mod laws;
mod play;
mod stage;
mod things;

use crate::joints::WORLD;
use crate::scene::*;
use keel::*;
use laws::Law;
use stage::Stage;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Four rooms and a free space.
const USUAL_SEEDS: RangeInclusive<u64> = 1..=5;

/// What a scene has beside things that fall and collide.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Extra {
    Nothing,
    /// Arms whose hinges have motors and springs.
    Drives,
    /// The whole room travels and turns, or a paddle whirls in the middle of free space.
    Kinematics,
    /// The room is part full of water, which may have waves and a current. No such scene is in free space.
    Water,
    /// Each frame is cut into as many as three steps, down to a hundred-thousandth of it.
    UnevenSteps,
}

fn seeds_or(usual: RangeInclusive<u64>) -> RangeInclusive<u64> {
    let Ok(text) = std::env::var("KEEL_SEEDS") else { return usual };
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => first..=last,
        _ => panic!("KEEL_SEEDS is {text:?}; it must be a seed such as 37, or a range such as 1-200"),
    }
}

fn assert_laws_hold(extra: Extra) {
    let (seeds, mut offenders, mut failures) = (seeds_or(USUAL_SEEDS), BTreeMap::<Law, Vec<u64>>::new(), Vec::new());
    for seed in seeds.clone() {
        let stage = Stage::new(seed, extra);
        if seeds.start() == seeds.end() {
            println!("seed {seed}: {stage}");
            (0..stage.pieces.len()).for_each(|index| println!("  {}", stage.describe(index)));
        }
        let breaches = play::play(stage);
        breaches.keys().for_each(|&law| offenders.entry(law).or_default().push(seed));
        if !breaches.is_empty() {
            failures.push(
                breaches.iter().map(|(law, how)| format!("seed {seed}, {law:?}: {how}\n")).collect::<Vec<_>>().concat(),
            );
        }
    }
    let summary = offenders.iter().map(|(law, seeds)| format!("{law:?}, that {}: seeds {seeds:?}\n", law.text()));
    let report: String = failures.iter().cloned().chain(summary).collect();
    assert!(failures.is_empty(), "{} of {} scenes break a law:\n{report}", failures.len(), seeds.count());
}

#[test]
fn plain_scenes_keep_the_laws() {
    assert_laws_hold(Extra::Nothing);
}

#[test]
fn scenes_with_drives_keep_the_laws() {
    assert_laws_hold(Extra::Drives);
}

#[test]
fn scenes_with_kinematic_bodies_keep_the_laws() {
    assert_laws_hold(Extra::Kinematics);
}

#[test]
fn scenes_with_water_keep_the_laws() {
    assert_laws_hold(Extra::Water);
}

#[test]
fn scenes_with_uneven_steps_keep_the_laws() {
    assert_laws_hold(Extra::UnevenSteps);
}

/// It prints the checksums of the saved and of the last state, to be compared between kinds of CPU.
#[test]
fn scenes_go_on_alike_after_they_are_saved_and_loaded() {
    for extra in [Extra::Nothing, Extra::Drives, Extra::Kinematics, Extra::Water] {
        for (seed, backend) in seeds_or(4..=5).zip(crate::testing::backends().collect::<Vec<_>>().into_iter().cycle()) {
            let mut stage = Stage::new(seed, extra);
            let (before, dt, mut copy) =
                (stage.pick(2 * stage.hertz), 1.0 / stage.hertz as f32, crate::scene::Scene::running_on(backend, 2));
            (0..before).for_each(|_| stage.scene.step(dt).unwrap());
            let saved = stage.scene.to_bytes(keel::ShapeStorage::Held).unwrap();
            copy.load(&saved, &[]).unwrap();
            let seconds = if !stage.in_room {
                4
            } else if extra == Extra::Water {
                15
            } else {
                30
            };
            for frame in before..seconds * stage.hertz {
                for world in [&mut stage.scene, &mut copy] {
                    for piece in stage.pieces.iter().filter(|_| frame == play::LIVELY_TIME * stage.hertz) {
                        let body = BodyId::from_bits(world.adopt(piece.body.to_bits()));
                        world.edit_body(body, |def| (def.linear_damping, def.angular_damping) = (1.0, 1.0));
                    }
                    world.step(dt).unwrap();
                }
            }
            let [a, b] = [&stage.scene, &copy].map(|world| world.to_bytes(keel::ShapeStorage::Named).unwrap());
            assert_eq!(keel::first_difference(&a, &b).unwrap(), None, "seed {seed}, {extra:?}");
            println!("\nchecksums {:02x?}", [&saved, &b].map(|bytes| bytes.last_chunk::<8>()));
        }
    }
}

/// What saving leaves out may matter only in rare states, so it is tried in many.
#[test]
fn a_step_is_the_same_after_loading_at_any_time() {
    for extra in [Extra::Nothing, Extra::Drives, Extra::Kinematics, Extra::Water] {
        for seed in seeds_or(28..=33) {
            let (mut stage, mut copy) = (Stage::new(seed, extra), crate::scene::Scene::empty());
            let dt = 1.0 / stage.hertz as f32;
            for frame in 0..3 * stage.hertz {
                let is_tried = frame % 4 == 0;
                if is_tried {
                    copy.load(&stage.scene.to_bytes(keel::ShapeStorage::Held).unwrap(), &[]).unwrap();
                    copy.step(dt).unwrap();
                }
                stage.scene.step(dt).unwrap();
                assert!(
                    !is_tried || copy.state_hash() == stage.scene.state_hash(),
                    "seed {seed}, {extra:?}, frame {frame}"
                );
            }
        }
    }
}
