//! Gives the reader bytes that pass its checksum, whatever they hold. The property test and a fuzz target share it.

use keel::*;

/// Puts the length and the checksum right.
pub fn reseal(bytes: &mut [u8]) {
    let Some(end) = bytes.len().checked_sub(16).filter(|&end| end >= 20) else { return };
    let length = bytes.len() as u64;
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    let checksum = twox_hash::XxHash3_128::oneshot(&bytes[..end]);
    bytes[end..].copy_from_slice(&checksum.to_le_bytes());
}

/// Whatever is accepted must be sound, and bear use. Returns whether it was.
pub fn try_out(bytes: &[u8]) -> bool {
    let mut world = World::new(&WorldDef::default()).unwrap();
    let empty = world.state_hash();
    if let Ok(shape) = Shape::from_bytes(bytes) {
        let mut def = BodyDef::new(
            if shape.check_dynamic().is_ok() { BodyType::Dynamic } else { BodyType::Static },
            Position::ORIGIN,
        );
        let body = world.create_body(&def).unwrap();
        world.create_collider(body, &shape, &ColliderDef::default()).unwrap();
        (def.body_type, def.state.pose.position) = (BodyType::Dynamic, Position::new(0.3, 0.4, 0.2));
        let body = world.create_body(&def).unwrap();
        world.create_collider(body, &Shape::cuboid(Vec3::splat(0.4)).unwrap(), &ColliderDef::default()).unwrap();
    } else if let Err(error) = world.load(bytes, &[]) {
        assert!(error.kind() != ErrorKind::Internal && world.state_hash() == empty, "{error}");
        return false;
    }
    world.validate().unwrap();
    _ = world.add_part(bytes, &[], &Pose::at(Position::new(0.0, 0.0, 500.0)));
    // A step's cost follows these, as it would if the host had chosen them.
    let mut settings = world.settings();
    (settings.substeps, settings.max_substeps, settings.iterations) = (2, 8, 1);
    world.set_settings(&settings).unwrap();
    for _ in 0..2 {
        let moves: Vec<_> = world.characters().map(|character| CharacterMove::new(character, Vec3::X)).collect();
        _ = world.move_characters(&moves, 0.02);
        _ = world.step(0.02);
    }
    world
        .draw(
            &DrawOptions::new(DrawLayers::JOINTS | DrawLayers::CHARACTERS | DrawLayers::CONTACTS),
            &mut Drawing::default(),
        )
        .unwrap();
    world.to_bytes(ShapeStorage::Held).unwrap();
    world.bodies().collect::<Vec<_>>().into_iter().for_each(|body| _ = world.destroy_body(body));
    world.validate().unwrap();
    true
}
