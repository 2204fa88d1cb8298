//! The water's sums for one hull in fresh water, a vertex and a triangle at a time. It has the library's quick sine and
//! its search for the surface, and skips whatever a branch can.

use crate::hulls::Mesh;
use keel::{FloatingBody, Immersion, Mat3, Shape, Sym3, Vec3, WaterStep, Wave};
use std::f32::consts::{PI, TAU};

const DENSITY: f32 = 1000.0;
const KINEMATIC_VISCOSITY: f32 = 1e-6;
const GRAVITY: f32 = 9.81;

#[derive(Clone, Copy, Default)]
struct Train {
    way: Vec3,
    amplitude: f32,
    number: f32,
    frequency: f64,
    start: f64,
    turns: [f32; 2],
    shift: [f32; 2],
    squeeze: [f32; 3],
    // At the hull.
    phase: f32,
    speed: f32,
    acceleration: f32,
    // At the vertex.
    sin: f32,
    cos: f32,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    place: Vec3,
    depth: f32,
    flow: Vec3,
    heave: f32,
}

struct Patch {
    center: Vec3,
    normal: Vec3,
    velocity: Vec3,
    heave: f32,
    area: f32,
    fresh: f32,
}

pub struct Sea<'a> {
    mesh: &'a Mesh,
    half: Vec3,
    area: f32,
    volume: f32,
    trains: Vec<Train>,
    tolerance: f32,
    vertices: Vec<Vertex>,
    patches: Vec<Patch>,
}

fn sin_cos(turns: f32) -> (f32, f32) {
    let t = turns - ((turns + 12_582_912.0) - 12_582_912.0);
    let s = t * t;
    let sin = t * (3.141_590_3 + s * (-5.167_406 + s * (2.544_000_1 + s * -0.559_435)));
    let cos = 1.0 + s * (-4.934_801_6 + s * (4.058_615 + s * (-1.333_313_2 + s * 0.222_753_57)));
    (2.0 * sin * cos, 1.0 - 2.0 * sin * sin)
}

fn outer(v: Vec3) -> Sym3 {
    Sym3 { xx: v.x * v.x, yy: v.y * v.y, zz: v.z * v.z, xy: v.x * v.y, xz: v.x * v.z, yz: v.y * v.z }
}

fn uniform(value: f32) -> Sym3 {
    Sym3::from_diagonal(Vec3::splat(value))
}

/// Whether the whole triangle counts; and if it is cut, its lone corner, that corner's sign and how far along its edges.
fn cut(depths: [f32; 3]) -> (bool, Option<(usize, f32, [f32; 2])>) {
    let wet = depths.iter().filter(|&&depth| depth > 0.0).count();
    let apex = (wet % 3 != 0).then(|| depths.iter().position(|&depth| (depth > 0.0) == (wet == 1))).flatten();
    let along = |i: usize| [1, 2].map(|next| depths[i] / (depths[i] - depths[(i + next) % 3]));
    (wet >= 2, apex.map(|i| (i, if wet == 1 { 1.0 } else { -1.0 }, along(i))))
}

impl<'a> Sea<'a> {
    pub fn new(mesh: &'a Mesh, shape: &Shape, waves: &[Wave]) -> Self {
        let train = |wave: &Wave| {
            let (way, number) =
                (Vec3::new(wave.direction[0], 0.0, wave.direction[1]).normalized(), TAU / wave.wavelength);
            Train {
                way,
                amplitude: wave.amplitude,
                number,
                frequency: f64::from(GRAVITY * number).sqrt() / f64::from(TAU),
                start: f64::from(wave.phase / TAU),
                turns: [way.x, way.z].map(|part| part / wave.wavelength),
                shift: [way.x, way.z].map(|part| part * wave.amplitude),
                squeeze: [way.x * way.x, way.x * way.z, way.z * way.z].map(|part| part * wave.amplitude * number),
                ..Train::default()
            }
        };
        let trains: Vec<_> = waves.iter().map(train).collect();
        let total = |power| trains.iter().map(|t| t.amplitude * t.number.powi(power)).sum::<f32>();
        let area = crate::hulls::corners(mesh).iter().map(|&[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum();
        let (half, volume, tolerance) = (shape.bounds().half_extents(), shape.volume(), 1e-3 * total(0) / total(2));
        Self { mesh, half, area, volume, trains, tolerance, vertices: Vec::new(), patches: Vec::new() }
    }

    fn sample(&mut self, place: Vec3, level: f32) -> Vertex {
        let mut vertex = Vertex { place, depth: level - place.y, ..Vertex::default() };
        let mut rest = [place.x, place.z];
        let step = loop {
            if self.trains.is_empty() {
                return vertex;
            }
            let ([mut x, mut z], [mut xx, mut xz, mut zz]) = ([place.x - rest[0], place.z - rest[1]], [1.0, 0.0, 1.0]);
            for t in &mut self.trains {
                (t.sin, t.cos) = sin_cos(t.phase + rest[0] * t.turns[0] + rest[1] * t.turns[1]);
                (x, z) = (x + t.sin * t.shift[0], z + t.sin * t.shift[1]);
                (xx, xz, zz) = (xx - t.cos * t.squeeze[0], xz - t.cos * t.squeeze[1], zz - t.cos * t.squeeze[2]);
            }
            let scale = 1.0 / (xx * zz - xz * xz);
            let step = [(zz * x - xz * z) * scale, (xx * z - xz * x) * scale];
            if step[0] * step[0] + step[1] * step[1] <= self.tolerance {
                break step;
            }
            rest = [rest[0] + step[0], rest[1] + step[1]];
        };
        for t in &self.trains {
            let angle = (step[0] * t.turns[0] + step[1] * t.turns[1]) * TAU;
            let kept = 1.0 - 0.5 * angle * angle;
            let (sin, cos) = (t.sin * kept + t.cos * angle, t.cos * kept - t.sin * angle);
            vertex.depth += cos * t.amplitude;
            vertex.heave -= cos * t.acceleration;
            vertex.flow += Vec3::new(cos * t.way.x, sin, cos * t.way.z) * t.speed;
        }
        vertex
    }

    /// The statics for a unit of density times gravity, and the waterplane's moments.
    fn integrate(&mut self, body: &FloatingBody, dt: f32) -> (Immersion, Vec3, Sym3) {
        let (mut wet, mut moment, mut waterplane) = (Immersion::default(), Vec3::ZERO, Sym3::default());
        self.patches.clear();
        for triangle in &self.mesh.1 {
            let corners @ [a, b, c] = triangle.map(|index| &self.vertices[index as usize]);
            let (is_whole, tip) = cut([a.depth, b.depth, c.depth]);
            if !is_whole && tip.is_none() {
                continue;
            }
            let ([mut share, mut depth, mut half_square], [mut place, mut depth_place]) = ([0.0; 3], [Vec3::ZERO; 2]);
            if is_whole {
                (share, place, depth) = (1.0, a.place + b.place + c.place, a.depth + b.depth + c.depth);
                depth_place = a.place * a.depth + b.place * b.depth + c.place * c.depth + place * depth;
                half_square = 0.5 * (a.depth * a.depth + b.depth * b.depth + c.depth * c.depth + depth * depth);
            }
            if let Some((i, sign, [s, t])) = tip {
                let apex = corners[i];
                let (p, q) =
                    (apex.place.lerp(corners[(i + 1) % 3].place, s), apex.place.lerp(corners[(i + 2) % 3].place, t));
                let (part, sum, fan) = (sign * s * t, apex.place + p + q, (q.z * p.x - q.x * p.z) * sign);
                (share, place, depth) = (share + part, place + sum * part, depth + apex.depth * part);
                depth_place += (apex.place + sum) * (apex.depth * part);
                half_square += apex.depth * apex.depth * part;
                wet.waterline_length += (q - p).length();
                let (middle, span) = (Vec3::new(1.0, -p.z - q.z, p.x + q.x), Vec3::new(0.0, p.z - q.z, q.x - p.x));
                waterplane = waterplane + outer(middle) * (3.0 * fan) + outer(span) * fan;
            }
            let outward = (b.place - a.place).cross(c.place - a.place) * 0.5;
            let area = outward.length();
            wet.buoyancy -= outward * depth;
            wet.buoyancy_torque += outward.cross(depth_place);
            wet.wetted_area += area * share;
            moment -= (depth_place + Vec3::Y * half_square) * outward.y;

            let (center, flow) = (place * (1.0 / (3.0 * share).max(1e-20)), (a.flow + b.flow + c.flow) * (1.0 / 3.0));
            let velocity = body.linear_velocity + body.angular_velocity.cross(center) - flow;
            let mut fresh = 0.0;
            if velocity.y < 0.0 {
                let (was_whole, tip) = cut([a.depth, b.depth, c.depth].map(|depth| depth + velocity.y * dt));
                fresh = area * (share - f32::from(was_whole) - tip.map_or(0.0, |(_, sign, [s, t])| sign * s * t));
            }
            let (normal, heave) = (outward * (1.0 / area), (a.heave + b.heave + c.heave) * (1.0 / 3.0));
            self.patches.push(Patch { center, normal, velocity, heave, area: area * share, fresh });
        }
        (wet.buoyancy, wet.buoyancy_torque) = (wet.buoyancy / 3.0, wet.buoyancy_torque / 12.0);
        (wet.volume, wet.waterplane_area) = (wet.buoyancy.y, waterplane.xx / 6.0);
        (wet, moment / 12.0, waterplane)
    }

    pub fn forces(&mut self, step: &WaterStep, body: &FloatingBody) -> Immersion {
        let (axes, at, mass, dt, half) =
            (body.pose.rotation.to_matrix(), body.pose.position, body.mass.mass, step.dt, self.half);
        let half_draft = Vec3::new(axes.x.y, axes.y.y, axes.z.y).abs().dot(half) * mass / (DENSITY * self.volume);
        for t in &mut self.trains {
            let turns = f64::from(t.turns[0]) * at.x + f64::from(t.turns[1]) * at.z - t.frequency * step.time + t.start;
            t.phase = (turns - turns as i64 as f64) as f32;
            t.speed = t.amplitude * TAU * t.frequency as f32 * (-t.number * half_draft).exp();
            t.acceleration = t.speed * TAU * t.frequency as f32;
        }
        self.vertices.clear();
        let (mut flow, mut heave, count) = (Vec3::ZERO, 0.0, self.mesh.0.len() as f32);
        for &vertex in &self.mesh.0 {
            let vertex = self.sample(axes * vertex, -at.y as f32);
            (flow, heave) = (flow + vertex.flow, heave + vertex.heave);
            self.vertices.push(vertex);
        }
        let (mut wet, moment, _) = std::hint::black_box(self.integrate(body, dt));
        let (weight, inertia) = (Vec3::Y * (-GRAVITY * mass), body.mass.inertia.transformed(axes));
        (wet.buoyancy, wet.buoyancy_torque) =
            (wet.buoyancy * (DENSITY * GRAVITY), wet.buoyancy_torque * (DENSITY * GRAVITY));

        let ball_radius = ((2.0 * wet.wetted_area).min(self.area) / (4.0 * PI)).sqrt();
        let (layer, push) = (DENSITY * (0.5 * ball_radius).min(0.9 * half.z), (wet.buoyancy + weight).length());
        let speed = (body.linear_velocity - flow / count).length() + body.angular_velocity.length() * half.x;
        let (drag, lift, third) = (0.3 * DENSITY, 0.25 * DENSITY, wet.wetted_area / 3.0);
        let friction = 0.5 * DENSITY * 0.075 / ((speed * 2.0 * half.x / KINEMATIC_VISCOSITY).log10() - 2.0).powi(2);
        let wave_making = 0.6 * (GRAVITY * layer * DENSITY).sqrt() * (wet.waterplane_area / third).min(1.0);
        let (viscous, slamming) = (1.5 * DENSITY * KINEMATIC_VISCOSITY / ball_radius, layer / dt);
        let surge = drag * (push / (drag * third)).sqrt().min(push * dt / (mass + layer * third));

        let (lifted, spin_decay) =
            (Vec3::Y * (DENSITY * heave / count), 0.1 * DENSITY * wet.volume / mass * (GRAVITY / half.length()).sqrt());
        let (mut force, mut torque) =
            (lifted * wet.volume, moment.cross(lifted) - inertia * body.angular_velocity * spin_decay);
        let ([mut linear, mut added_mass, mut added_inertia], mut angular) =
            ([Sym3::default(); 3], inertia * spin_decay);
        let (mut coupling, mut rubbed) = ([Vec3::ZERO; 3], Vec3::ZERO);
        for &Patch { center, normal, velocity, heave, area, fresh } in &self.patches {
            let advance = velocity.dot(normal);
            let (slide, fresh) =
                ((velocity.length_squared() - advance * advance).abs().sqrt(), if advance > 0.0 { fresh } else { 0.0 });
            let pushing = area
                * (advance.abs() * drag + slide * lift + (4.0 * normal.y * normal.y).clamp(0.2, 1.0) * wave_making)
                + fresh * slamming;
            let (rubbing, carried) = (area * (slide * friction + viscous), (area - fresh) * layer);
            let load = normal * (pushing * advance - carried * normal.y * heave) + velocity * rubbing;
            (force, torque, rubbed) = (force - load, torque - center.cross(load), rubbed + center * rubbing);
            let (lever, damping) = (center.cross(normal), pushing + area * surge);
            linear = linear + outer(normal) * damping + uniform(rubbing);
            angular = angular + outer(lever) * damping + (uniform(center.length_squared()) - outer(center)) * rubbing;
            coupling = [0, 1, 2].map(|axis| coupling[axis] + normal * (lever[axis] * damping));
            (added_mass, added_inertia) =
                (added_mass + outer(normal) * carried, added_inertia + outer(lever) * carried);
        }

        let [x, y, z] = [0, 1, 2].map(|axis| (coupling[axis] + [Vec3::X, Vec3::Y, Vec3::Z][axis].cross(rubbed)) * dt);
        let (coupling, back) = (Mat3 { x, y, z }, Mat3 { x, y, z }.transposed());
        let (lightness, heaviness) =
            ((uniform(mass) + added_mass + linear * dt).inverse(), inertia + added_inertia + angular * dt);
        let stilling = (heaviness - lightness.transformed(back)).inverse() * (torque - back * (lightness * force));
        let slope = Vec3 { y: 0.0, ..wet.buoyancy } / (DENSITY * wet.volume);
        wet.force =
            lightness * (force - coupling * stilling + wet.buoyancy + weight + added_mass * slope) * mass - weight;
        wet.torque = inertia * (stilling + heaviness.inverse() * wet.buoyancy_torque);
        wet
    }
}
