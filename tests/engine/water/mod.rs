//! Water against closed formulas, conservation laws and double precision.

mod dynamics;
mod geometry;
mod scene;
mod surfaces;

use crate::scene::{G, as_hull, as_mesh, assert_near};
use keel::*;

/// `value` after `change`. The library's descriptions cannot be written as literals.
fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

fn barge() -> Shape {
    Shape::cuboid(Vec3::new(3.0, 0.5, 1.0)).unwrap()
}

fn at(y: f64) -> Pose {
    Pose::at(Position::new(0.0, y, 0.0))
}

fn solid(shape: &Shape, density: f32, pose: Pose) -> FloatingBody {
    FloatingBody::new(shape, pose, shape.mass_properties(density))
}

/// For a shape whose mass plays no part.
fn held(shape: &Shape, pose: Pose) -> FloatingBody {
    let inertia = Sym3::from_diagonal(Vec3::ONE);
    FloatingBody::new(shape, pose, MassProperties { mass: 1.0, center: Vec3::ZERO, inertia })
}

fn lake() -> [FluidDef; 1] {
    [FluidDef::default()]
}

fn sea(waves: &[Wave]) -> FluidDef {
    with(FluidDef::default(), |sea| sea.surface = WaterSurface::waves(waves).unwrap())
}

fn choppy_sea() -> FluidDef {
    sea(&[Wave::new(0.4, 14.0, [1.0, 0.2]), Wave::new(0.15, 6.0, [0.5, -1.0]), Wave::new(0.05, 2.5, [-1.0, 0.4])])
}

fn forces(step: &WaterStep, fluids: &[FluidDef], body: &FloatingBody) -> Result<Immersion> {
    let mut results = [Immersion::default()];
    Water::default().forces(step, fluids, std::slice::from_ref(body), &mut results).map(|()| results[0])
}

/// At this instant, and with the same bits on every back end.
fn immersion(fluids: &[FluidDef], body: &FloatingBody) -> Immersion {
    let on = |backend| forces(&with(WaterStep::default(), |step| step.backend = backend), fluids, body).unwrap();
    let result = on(Backend::PORTABLE);
    assert_eq!(on(Backend::best()), result);
    result
}

fn add_body(world: &mut World, body: &FloatingBody) -> BodyId {
    let mut def = BodyDef::new(BodyType::Dynamic, body.pose.position);
    (def.state.pose, def.state.linear_velocity, def.state.angular_velocity) =
        (body.pose, body.linear_velocity, body.angular_velocity);
    (def.mass.mass, def.mass.center, def.mass.inertia) =
        (Some(body.mass.mass), Some(body.mass.center), Some(body.mass.inertia));
    (def.linear_damping, def.angular_damping) = (0.0, 0.0);
    // Without drag, a speck lighter than air can be spun to many turns a step, where buoyancy does not keep its energy.
    def.max_angular_speed = if body.hydrodynamics == Hydrodynamics::NONE { 200.0 } else { def.max_angular_speed };
    let (id, mut buoyancy) = (world.create_body(&def).unwrap(), BuoyancyDef::default());
    if body.shape.check_dynamic().is_ok() {
        world.create_collider(id, &body.shape, &ColliderDef::default()).unwrap();
    } else {
        buoyancy.shape = Some(body.shape.clone());
    }
    buoyancy.hydrodynamics = body.hydrodynamics;
    world.set_buoyancy(id, &buoyancy).unwrap();
    id
}

fn world_with(fluids: &[FluidDef]) -> World {
    let mut world = World::new(&WorldDef::default()).unwrap();
    fluids.iter().for_each(|fluid| _ = world.create_fluid(fluid).unwrap());
    world
}

fn run(world: &mut World, seconds: f32) {
    (0..(seconds * 60.0) as usize).for_each(|_| world.step(1.0 / 60.0).unwrap());
}

/// Who moves the body.
#[derive(Clone, Copy, Debug)]
enum Mover {
    World,
    /// Symplectic Euler, as in Unity, with the forces of the call without a world.
    Host,
}

const MOVERS: [Mover; 2] = [Mover::World, Mover::Host];

impl Mover {
    /// The body's state after each step.
    fn simulate(self, fluids: &[FluidDef], body: &FloatingBody, rate: f32, seconds: f32) -> Vec<BodyState> {
        let (steps, dt) = (0..(seconds * rate).round() as usize, 1.0 / rate);
        if let Mover::World = self {
            let mut world = world_with(fluids);
            world.set_settings(&with(world.settings(), |settings| settings.sleep = false)).unwrap();
            let id = add_body(&mut world, body);
            return steps.map(|_| world.step(dt).and_then(|()| world.body_state(id)).unwrap()).collect();
        }
        let (mut water, mut bodies, mut step) =
            (Water::default(), [body.clone()], with(WaterStep::default(), |step| step.dt = dt));
        let advance = |_| {
            let mut results = [Immersion::default()];
            water.forces(&step, fluids, &bodies, &mut results).unwrap();
            let FloatingBody { pose, mass, linear_velocity, angular_velocity, .. } = &mut bodies[0];
            *linear_velocity += (results[0].force / mass.mass + step.gravity) * dt;
            *angular_velocity += mass.inertia.transformed(pose.rotation.to_matrix()).inverse() * results[0].torque * dt;
            let center = pose.apply(mass.center).offset(*linear_velocity * dt);
            pose.rotation = (Quat::from_rotation_vector(*angular_velocity * dt) * pose.rotation).normalized();
            pose.position = center.offset(-pose.rotation.rotate(mass.center));
            step.time += f64::from(dt);
            with(BodyState::default(), |state| {
                (state.pose, state.linear_velocity, state.angular_velocity) =
                    (*pose, *linear_velocity, *angular_velocity)
            })
        };
        steps.map(advance).collect()
    }

    fn last(self, fluids: &[FluidDef], body: &FloatingBody, seconds: f32) -> BodyState {
        self.simulate(fluids, body, 60.0, seconds).pop().unwrap()
    }
}
