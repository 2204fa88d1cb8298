//! Builds the small scenes that most tests start from.
#![allow(dead_code)]

#[allow(unused_imports)]
pub use crate::testing::{as_hull, as_mesh, assert_near};
use keel::*;

pub const DT: f32 = 1.0 / 60.0;
pub const G: f32 = 9.81;

pub fn at(x: f64, y: f64, z: f64) -> Position {
    Position::new(x, y, z)
}

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A box by its full side lengths.
pub fn block(x: f32, y: f32, z: f32) -> Shape {
    Shape::cuboid(v(x, y, z) * 0.5).unwrap()
}

pub fn cube() -> Shape {
    block(1.0, 1.0, 1.0)
}

pub fn ball(radius: f32) -> Shape {
    Shape::sphere(radius).unwrap()
}

/// A sphere, a cube, a capsule and a hull, each about a metre across.
pub fn mixed_shapes() -> [Shape; 4] {
    let mut rng = crate::testing::Rng::new(7);
    let points: Vec<Vec3> = (0..16).map(|_| rng.direction() * 0.6).collect();
    [ball(0.5), cube(), Shape::capsule(0.3, 0.4).unwrap(), Shape::hull(&points).unwrap()]
}

/// A body with one collider, to be added to a [`Scene`].
#[derive(Clone)]
pub struct Thing {
    pub shape: Shape,
    pub body: BodyDef,
    pub collider: ColliderDef,
}

fn thing(body_type: BodyType, shape: &Shape, position: Position) -> Thing {
    Thing { shape: shape.clone(), body: BodyDef::new(body_type, position), collider: ColliderDef::default() }
}

pub fn fixed(shape: &Shape, position: Position) -> Thing {
    thing(BodyType::Static, shape, position)
}

pub fn kinematic(shape: &Shape, position: Position) -> Thing {
    thing(BodyType::Kinematic, shape, position)
}

pub fn dynamic(shape: &Shape, position: Position) -> Thing {
    thing(BodyType::Dynamic, shape, position)
}

impl Thing {
    pub fn with_body(mut self, change: impl FnOnce(&mut BodyDef)) -> Self {
        change(&mut self.body);
        self
    }

    pub fn with_collider(mut self, change: impl FnOnce(&mut ColliderDef)) -> Self {
        change(&mut self.collider);
        self
    }

    pub fn mass(self, mass: f32) -> Self {
        self.with_body(|body| body.mass.mass = Some(mass))
    }

    pub fn turned(self, rotation: Quat) -> Self {
        self.with_body(|body| body.state.pose.rotation = rotation)
    }

    pub fn moving(self, velocity: Vec3) -> Self {
        self.with_body(|body| body.state.linear_velocity = velocity)
    }

    pub fn spinning(self, spin: Vec3) -> Self {
        self.with_body(|body| body.state.angular_velocity = spin)
    }

    pub fn ccd(self, mode: CcdMode) -> Self {
        self.with_body(|body| body.ccd = mode)
    }

    pub fn material(self, friction: f32, restitution: f32) -> Self {
        self.with_collider(|collider| collider.material = Material::new(friction, restitution))
    }

    pub fn trigger(self) -> Self {
        self.with_collider(|collider| collider.is_trigger = true)
    }

    pub fn reporting(self) -> Self {
        self.with_collider(|collider| collider.contact_events = true)
    }
}

/// A world whose helpers panic on errors.
pub struct Scene(pub World);

impl std::ops::Deref for Scene {
    type Target = World;
    fn deref(&self) -> &World {
        &self.0
    }
}

impl std::ops::DerefMut for Scene {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}

impl Scene {
    pub fn empty() -> Self {
        Self::running_on(Backend::best(), 1)
    }

    pub fn running_on(backend: Backend, threads: usize) -> Self {
        let mut def = WorldDef::default();
        (def.backend, def.pool) = (backend, Some(Pool::new(threads).unwrap()));
        Self(World::new(&def).unwrap())
    }

    pub fn weightless() -> Self {
        Self::empty().with(|settings| settings.gravity = Vec3::ZERO)
    }

    pub fn with_ground() -> Self {
        let mut scene = Self::empty();
        scene.add(ground());
        scene
    }

    pub fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = self.settings();
        change(&mut settings);
        self.set_settings(&settings).unwrap();
        self
    }

    pub fn sleepless(self) -> Self {
        self.with(|settings| settings.sleep = false)
    }

    pub fn add(&mut self, thing: Thing) -> BodyId {
        let body = self.create_body(&thing.body).unwrap();
        self.create_collider(body, &thing.shape, &thing.collider).unwrap();
        body
    }

    pub fn run(&mut self, steps: usize) {
        self.watch(steps, |_| {});
    }

    /// Shows the scene to `watcher` after each step.
    pub fn watch(&mut self, steps: usize, mut watcher: impl FnMut(&Scene)) {
        for _ in 0..steps {
            self.step(DT).unwrap();
            watcher(self);
        }
    }

    pub fn state(&self, body: BodyId) -> BodyState {
        self.body_state(body).unwrap()
    }

    pub fn position(&self, body: BodyId) -> Position {
        self.state(body).pose.position
    }

    pub fn velocity(&self, body: BodyId) -> Vec3 {
        self.state(body).linear_velocity
    }

    pub fn awake(&self, body: BodyId) -> bool {
        self.is_awake(body).unwrap()
    }

    /// The body's newest collider.
    pub fn collider_on(&self, body: BodyId) -> ColliderId {
        self.colliders_of(body).unwrap().next().unwrap()
    }

    pub fn edit_body(&mut self, body: BodyId, change: impl FnOnce(&mut BodyDef)) {
        let mut def = self.body(body).unwrap();
        change(&mut def);
        self.set_body(body, &def).unwrap();
    }

    pub fn edit_collider(&mut self, body: BodyId, change: impl FnOnce(&mut ColliderDef)) {
        let collider = self.collider_on(body);
        let mut def = self.collider(collider).unwrap();
        change(&mut def);
        self.set_collider(collider, &def).unwrap();
    }

    /// In world axes, about the centre of mass.
    pub fn angular_momentum(&self, body: BodyId) -> Vec3 {
        let state = self.state(body);
        self.body_mass(body).unwrap().inertia.transformed(state.pose.rotation.to_matrix()) * state.angular_velocity
    }

    pub fn kinetic_energy(&self, body: BodyId) -> f32 {
        let (state, mass) = (self.state(body), self.body_mass(body).unwrap().mass);
        0.5 * (mass * state.linear_velocity.length_squared() + self.angular_momentum(body).dot(state.angular_velocity))
    }
}

/// A wide static box with its top at y = 0.
pub fn ground() -> Thing {
    fixed(&block(400.0, 2.0, 400.0), at(0.0, -1.0, 0.0))
}
