use keel::{BodyDef, BodyType, ColliderDef, Position, Shape, Vec3, World, WorldDef};

fn main() -> keel::Result<()> {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&BodyDef::new(BodyType::Static, Position::new(0.0, 0.0, 0.0)))?;
    world.create_collider(ground, &Shape::plane()?, &ColliderDef::default())?;
    let cube = world.create_body(&BodyDef::new(BodyType::Dynamic, Position::new(0.0, 5.0, 0.0)))?;
    world.create_collider(cube, &Shape::cuboid(Vec3::new(0.5, 0.5, 0.5))?, &ColliderDef::default())?;
    for _ in 0..120 {
        world.step(1.0 / 60.0)?;
    }
    println!("y = {:.2}", world.body_state(cube)?.pose.position.y);
    Ok(())
}
