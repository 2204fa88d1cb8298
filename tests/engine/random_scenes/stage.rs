//! Makes a scene from its seed: the room, what moves it or fills it, and a place for each thing.

use super::*;
use crate::testing::{Rng, quilt};
use std::f32::consts::TAU;

/// A dynamic body.
pub struct Piece {
    pub body: BodyId,
    pub name: &'static str,
    /// In metres, along its longest side.
    pub size: f32,
    pub mass: MassProperties,
    /// Its convex parts, each with its place on the body.
    pub parts: Vec<(Shape, Transform)>,
    /// Its joint, and the body at the other end.
    pub joint: Option<(JointId, BodyId)>,
}

/// Where a thing is made, and how it is thrown.
#[derive(Clone, Copy)]
pub struct Throw {
    pub place: Transform,
    pub velocity: Vec3,
}

pub struct Stage {
    pub scene: Scene,
    pub rng: Rng,
    pub extra: Extra,
    pub in_room: bool,
    /// The room is twice this wide, and this high.
    pub half: f32,
    pub hertz: usize,
    /// The room, or the paddle, or neither. It alone may be kinematic, so nothing can be crushed.
    pub carrier: BodyId,
    pub pieces: Vec<Piece>,
    /// The most work that the motors can do, in watts.
    pub power: f32,
    pub water_is_restless: bool,
    /// Things start above this, and so start dry.
    lowest: f32,
    /// The centre and radius of each ball of space that is spoken for.
    taken: Vec<(Vec3, f32)>,
    notes: Vec<String>,
}

impl Stage {
    pub fn new(seed: u64, extra: Extra) -> Self {
        let (mut rng, in_room) = (Rng::new(seed), !seed.is_multiple_of(5) || extra == Extra::Water);
        let (hertz, half) = ([30, 50, 60, 60, 60, 120][rng.below(6)], log_range(&mut rng, 5.0, 20.0));
        let mut stage = Self {
            scene: if in_room { Scene::empty() } else { Scene::weightless().sleepless() },
            rng,
            extra,
            in_room,
            half,
            hertz,
            carrier: WORLD,
            pieces: Vec::new(),
            power: 0.0,
            water_is_restless: false,
            lowest: 0.0,
            taken: Vec::new(),
            notes: Vec::new(),
        };
        match in_room {
            true => stage.add_room(),
            false => stage.notes.push("free space".into()),
        }
        match extra {
            Extra::Drives => (0..1 + stage.pick(4)).for_each(|_| stage.add_arm()),
            Extra::Kinematics if !in_room => stage.add_paddle(),
            Extra::Water => stage.add_water(),
            _ => {}
        }
        for _ in 0..if stage.pick(3) > 0 { 5 + stage.pick(20) } else { 25 + stage.pick(40) } {
            match stage.pick(16) {
                0 => stage.add_ragdoll(),
                1 => stage.add_chain(),
                2 => stage.add_door(),
                _ => stage.add_prop(),
            }
        }
        if extra == Extra::Kinematics {
            stage.start_carrier();
        }
        stage
    }

    pub fn pick(&mut self, count: usize) -> usize {
        self.rng.below(count)
    }

    pub fn log_range(&mut self, low: f32, high: f32) -> f32 {
        log_range(&mut self.rng, low, high)
    }

    /// What things in free space are thrown at.
    pub fn middle(&self) -> Vec3 {
        Vec3::Y * (self.half / 3.0)
    }

    /// Finds a free ball of space for a thing, with a turn and a throw.
    pub fn find_place(&mut self, radius: f32) -> Option<Throw> {
        let headroom = self.half - self.lowest - 2.0 * radius - 0.4;
        let tries = if headroom > 0.2 { 100 } else { 0 };
        let center = (0..tries).find_map(|attempt| {
            let (r, across) = (self.rng.in_cube(1.0), (self.half - radius - 0.1) * (0.25 + 0.0075 * attempt as f32));
            let center = v(r.x * across, self.lowest + radius + 0.3 + r.y * r.y * headroom, r.z * across);
            self.taken.iter().all(|&(other, reach)| (center - other).length() > radius + reach + 0.03).then_some(center)
        })?;
        self.taken.push((center, radius));
        let aim = self.rng.direction() + if self.in_room { Vec3::ZERO } else { self.middle() - center };
        let rotation = if self.pick(3) > 0 { self.rng.rotation() } else { Quat::IDENTITY };
        let speed = if !self.in_room || self.pick(3) == 0 { self.log_range(2.0, 60.0) } else { 0.0 };
        Some(Throw { place: Transform::new(center, rotation), velocity: aim.normalized() * speed })
    }

    fn add_carrier(&mut self, position: Vec3, parts: impl IntoIterator<Item = (Shape, Vec3)>) {
        let body_type = if self.extra == Extra::Kinematics { BodyType::Kinematic } else { BodyType::Static };
        self.carrier = self.scene.create_body(&BodyDef::new(body_type, position.to_f64())).unwrap();
        for (shape, place) in parts {
            let mut collider = ColliderDef::default();
            collider.transform = Transform::at(place);
            self.scene.create_collider(self.carrier, &shape, &collider).unwrap();
        }
    }

    /// Walls and a ceiling 0.2 m thick, over a box, or a mesh or a height field with bumps of up to 0.2 m.
    fn add_room(&mut self) {
        const CELLS: u32 = 24;
        let (half, wide, kind) = (self.half, 2.0 * self.half + 1.0, self.pick(3));
        let (cell, corner) = (wide / CELLS as f32, v(-wide / 2.0, 0.0, -wide / 2.0));
        let bump = if kind > 0 && self.pick(2) > 0 { self.rng.range(0.02, 0.2) } else { 0.0 };
        let heights: Vec<_> = (0..(CELLS + 1).pow(2)).map(|_| self.rng.range(-bump, bump)).collect();
        let floor = match kind {
            0 => (block(400.0, 2.0, 400.0), -Vec3::Y),
            1 => {
                let vertex = |x: f32, z: f32| v(x * cell, heights[(x + z * (CELLS + 1) as f32) as usize], z * cell);
                let (vertices, triangles) = quilt([CELLS; 2], vertex);
                (Shape::mesh(&vertices, &triangles).unwrap(), corner)
            }
            _ => (Shape::height_field(&HeightFieldDef::new([CELLS + 1; 2], [cell; 2], &heights)).unwrap(), corner),
        };
        self.notes.push(format!("a room on a {:?} with bumps of {bump:.2} m", floor.0.kind()));
        let mut parts = vec![floor, (block(wide, 0.2, wide), v(0.0, half + 0.1, 0.0))];
        for out in [-half - 0.1, half + 0.1] {
            parts.push((block(0.2, half + 2.0, wide), v(out, half / 2.0, 0.0)));
            parts.push((block(wide, half + 2.0, 0.2), v(0.0, half / 2.0, out)));
        }
        self.add_carrier(Vec3::ZERO, parts);
    }

    fn add_paddle(&mut self) {
        let length = self.rng.range(0.3, 0.6) * self.half;
        self.taken.push((self.middle(), 0.6 * length));
        self.add_carrier(self.middle(), [(block(length, 0.5 * length, 0.2), Vec3::ZERO)]);
    }

    /// A room turns only about the direction of gravity, so that the forces in its own frame are steady.
    fn start_carrier(&mut self) {
        let velocity = self.rng.direction() * self.log_range(0.5, 20.0);
        let spin = match self.in_room {
            true => Vec3::Y * (self.pick(2) as f32 * self.rng.range(-3.0, 3.0) / self.half),
            false => self.rng.direction() * self.rng.range(0.5, 4.0),
        };
        self.notes.push(format!("carried at {:.1?} m/s and {:.2?} rad/s", velocity.to_array(), spin.to_array()));
        self.boost(velocity, spin);
    }

    /// Adds a rigid motion about the carrier's origin to everything. Only the paddle takes its spin.
    pub fn boost(&mut self, velocity: Vec3, spin: Vec3) {
        let (origin, shared_spin) = (self.scene.position(self.carrier), if self.in_room { spin } else { Vec3::ZERO });
        for body in self.scene.bodies().collect::<Vec<_>>() {
            let spin = if body == self.carrier { spin } else { shared_spin };
            let mut state = self.scene.state(body);
            let arm = state.pose.apply(self.scene.body_mass(body).unwrap().center).relative_to(origin);
            state.linear_velocity += velocity + spin.cross(arm);
            state.angular_velocity += spin;
            self.scene.set_body_state(body, &state).unwrap();
        }
    }

    fn add_water(&mut self) {
        let (mut water, depth) = (FluidDef::default(), self.rng.range(0.1, 0.3) * self.half);
        (water.position.y, self.lowest, self.water_is_restless) = (depth.into(), depth, self.pick(3) == 0);
        self.notes.push(format!("water {depth:.1} m deep"));
        if self.water_is_restless {
            let (amplitude, heading) = (self.rng.range(0.05, 0.2), self.rng.range(0.0, TAU));
            let wave = Wave::new(amplitude, self.rng.range(4.0, 12.0), [heading.cos(), heading.sin()]);
            (water.surface, water.current.x) = (WaterSurface::waves(&[wave]).unwrap(), self.rng.range(0.0, 1.0));
            self.notes.push(format!("waves of {amplitude:.2} m and a current of {:.1} m/s", water.current.x));
        }
        self.scene.create_fluid(&water).unwrap();
    }

    pub fn describe(&self, index: usize) -> String {
        let Piece { name, size, mass, .. } = &self.pieces[index];
        format!("body {index} ({name}, {size:.2} m, {:.1} kg)", mass.mass)
    }
}

impl std::fmt::Display for Stage {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { extra, hertz, power, .. } = self;
        write!(out, "{}; {:.1} m wide, {} bodies", self.notes.join(", "), 2.0 * self.half, self.pieces.len())?;
        write!(out, ", {hertz} Hz, motors of {power:.0} W, extra: {extra:?}")
    }
}

fn log_range(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low * (high / low).powf(rng.range(0.0, 1.0))
}
