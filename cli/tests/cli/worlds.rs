use crate::program::{Folder, assert_figures};
use keel::{BodyDef, BodyType, Shape, ShapeStorage, Vec3, World};

/// Boxes over a plane.
fn boxes_at(heights: &[f64]) -> World {
    let mut world = World::new(&Default::default()).unwrap();
    let ground = world.create_body(&Default::default()).unwrap();
    world.create_collider(ground, &Shape::plane().unwrap(), &Default::default()).unwrap();
    for &height in heights {
        let mut def = BodyDef::default();
        (def.body_type, def.state.pose.position.y) = (BodyType::Dynamic, height);
        let body = world.create_body(&def).unwrap();
        world.create_collider(body, &Shape::cuboid(Vec3::splat(0.5)).unwrap(), &Default::default()).unwrap();
    }
    world
}

fn saved(world: &World) -> Vec<u8> {
    world.to_bytes(ShapeStorage::Held).unwrap()
}

#[test]
fn a_run_ends_in_the_state_that_the_library_reaches() {
    let mut world = boxes_at(&[1.0, 2.5, 4.0]);
    let folder = Folder::with("start.keel", saved(&world));
    (0..40).for_each(|_| world.step(1.0 / 50.0).unwrap());
    for threads in [1, 3] {
        let run = folder.json(&format!("run start.keel --steps 40 --dt 1/50 --threads {threads} -o end.keel"));
        assert_eq!(run["hash"], format!("{:016x}", world.state_hash()));
        assert_figures(&run, &[("time", 0.8), ("bodies", 4.0), ("problems", 0.0), ("threads", f64::from(threads))]);
        assert!(run["step_ms"].is_number() && run["solve_ms"].is_number());
        assert_eq!(folder.json("info end.keel")["hash"], run["hash"]);
    }
    assert_eq!(folder.write("own.keel", saved(&world)).json("diff own.keel end.keel")["result"], "same");
}

#[test]
fn a_run_gives_the_diagnosis_and_the_replay() {
    let world = boxes_at(&[0.5, 0.6]);
    let folder = Folder::with("start.keel", saved(&world));
    let run = folder.json("run start.keel --steps 5 --replay short.html");
    assert_eq!(run["diagnosis"][0]["advice"], world.diagnose()[0].advice);
    assert_figures(&run["diagnosis"][0], &[("body", 1.0), ("other_body", 2.0)]);
    assert!(folder.keel("run start.keel --replay long.html").out.contains(&world.diagnose()[0].advice));
    let [short, long] = ["short.html", "long.html"].map(|name| folder.text(name));
    assert!(short.contains("<canvas") && long.len() > short.len());
}

#[test]
fn a_difference_is_named() {
    let folder = Folder::with("a.keel", saved(&boxes_at(&[1.0, 3.0])));
    let outcome = folder.write("b.keel", saved(&boxes_at(&[1.0, 3.5]))).keel("diff a.keel b.keel");
    assert!(outcome.status == Some(1) && outcome.out.contains("body 2.def.state.pose.position.y"), "{}", outcome.out);
}

#[test]
fn bad_worlds_are_refused_by_name() {
    let (world, folder) = (boxes_at(&[1.0]), Folder::new());
    let mut damaged = saved(&world);
    damaged[100] ^= 1;
    folder.write("good.keel", saved(&world)).write("damaged.keel", damaged);
    folder.write("named.keel", world.to_bytes(ShapeStorage::Named).unwrap());
    for (arguments, words) in [
        ("run damaged.keel", "damaged.keel: the bytes are damaged"),
        ("run barge.ply", "barge.ply: the bytes are not Keel's"),
        ("run named.keel", "cannot load named.keel"),
        ("run good.keel --dt 0", "from 1e-9 to 10 seconds"),
        ("run good.keel --replay good.keel", "it is the input"),
        ("raycast good.keel", "a saved world, not a mesh"),
    ] {
        folder.keel(arguments).fails_with(words);
    }
    let outcome = folder.keel("diff good.keel damaged.keel");
    outcome.fails_with("damaged.keel: the bytes are damaged");
    assert_eq!(outcome.status, Some(2));
}
