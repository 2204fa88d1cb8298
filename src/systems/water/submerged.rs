//! One body in the fluids around it, ready to be measured at any pose near its own.

use super::displacement::{Displacement, Skin};
use super::fluid::{Environment, Fluid};
use super::pressure::{FlowMotion, Placement, WetFaces, WetVertices};
use super::probes;
use super::resistance::{Coefficients, Medium, Resistance};
use super::sampler::{SampleBlock, Sampler};
use super::settings::{Hydrodynamics, WaterDetail};
use super::stand_in::Likeness;
use super::statics::Statics;
use crate::base::math::{Aabb, Mat3, Position, Quat, Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::simd::{F8, LANES, Lanes, Real, with_lanes};
use smallvec::SmallVec;

/// The most fluids that act on one body at once. The densest are kept.
pub(crate) const MAX_LAYERS: usize = 4;
/// A lighter fluid that wets less than this share more than a denser one is kept out by it, but for rounding.
const SAME_AREA: f32 = 1e-4;
/// A body as the water sees it, in world axes.
#[derive(Clone, Copy)]
pub(super) struct Floater<'a> {
    pub displacement: &'a Displacement,
    pub hydrodynamics: &'a Hydrodynamics,
    /// Of mass.
    pub center: Position,
    /// Of the shape's frame.
    pub rotation: Quat,
    /// The centre of mass in that frame.
    pub local_center: Vec3,
    pub mass: f32,
    pub inertia: Sym3,
    pub linear_velocity: Vec3,
    pub angular_velocity: Vec3,
    /// All others, its weight included.
    pub force: Vec3,
    pub torque: Vec3,
}

impl Floater<'_> {
    /// Carried on by the step's lead, with its vectors in upright axes.
    fn ahead(&self, env: &Environment) -> Self {
        let turned = self.turned_by(self.angular_velocity * env.lead);
        let (upright, axes) = (env.upright.inverse(), (env.upright.inverse() * turned).to_matrix());
        Self {
            center: self.center.offset(self.linear_velocity * env.lead),
            rotation: upright * turned * self.rotation,
            inertia: self.inertia.transformed(axes),
            linear_velocity: upright.rotate(self.linear_velocity),
            angular_velocity: upright.rotate(self.angular_velocity),
            force: upright.rotate(self.force),
            torque: upright.rotate(self.torque),
            ..*self
        }
    }

    /// The part of a turn that carries the body's length round. The rest is a twist about that length.
    fn swing(&self, turn: Vec3) -> Vec3 {
        self.inertia * turn * (2.0 / self.inertia.diagonal().dot(Vec3::ONE))
    }

    /// As a free body turns: a stick that rolls quickly still swings along a straight path.
    fn turned_by(&self, turn: Vec3) -> Quat {
        let swing = self.swing(turn);
        if turn == Vec3::ZERO {
            Quat::IDENTITY
        } else {
            Quat::from_rotation_vector(swing) * Quat::from_rotation_vector(turn - swing)
        }
    }

    /// Brings a torque from a shifted pose back to this one, so that what was square to a stick still is. The least
    /// part along it would set it whirling.
    pub fn unswing(&self, shift: Shift) -> Mat3 {
        Quat::from_rotation_vector(-self.swing(shift.turn)).to_matrix()
    }

    fn placement(&self, turn: Vec3) -> Placement {
        let axes = (self.turned_by(turn) * self.rotation).to_matrix();
        Placement { axes, origin: -(axes * self.local_center) }
    }

    /// From the centre of mass to the farthest corner of a box in the shape's frame.
    fn radius_of(&self, bounds: &Aabb) -> f32 {
        ((bounds.center() - self.local_center).abs() + bounds.half_extents()).length()
    }
}

/// A change of pose about the centre of mass. Sideways motion changes no sample, and so is left out.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    pub lift: f32,
    pub turn: Vec3,
}

/// One fluid, as it lies about the body.
pub(super) struct Layer<'a> {
    pub fluid: &'a Fluid,
    /// The caller's number for it.
    pub key: u32,
    /// The height of its position above the centre of mass.
    level: f32,
    /// At any greater level the body is wholly under. Sums stop there, since a uniform pressure adds only rounding.
    ceiling: f32,
    /// How far the body must rise before any of it can be dry.
    pub cover: f32,
    pub is_flat: bool,
    /// `None` for probes.
    skin: Option<&'a Skin>,
    fit: Likeness,
    /// The mean of its samples' velocities, without the current.
    pub flow: Vec3,
    /// The mean of their upward accelerations.
    heave: f32,
    pub bad_samples: u32,
}

/// Buffers that are kept from one body to the next.
#[derive(Clone, Default)]
pub(super) struct WaterBuffers {
    pub sampler: Sampler,
    offsets: Vec<Vec3<F8>>,
    samples: [Vec<SampleBlock>; MAX_LAYERS],
    vertices: WetVertices,
    wet_faces: Vec<WetFaces>,
}

footprint!(WaterBuffers { sampler, offsets, samples, vertices, wet_faces });

/// A body at one pose.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    /// Over all fluids, each times its density.
    pub total: Statics,
    /// In the densest fluid that it touches.
    pub densest: Statics,
    /// For each layer, the volume that it displaces and no denser one does.
    pub volumes: [f32; MAX_LAYERS],
}

pub(super) struct SubmergedBody<'a> {
    pub env: &'a Environment,
    /// As [`Floater::ahead`] gives it.
    pub body: Floater<'a>,
    /// Before it was carried on. It is what a solver divides a torque by, and for a wire a slight turn matters.
    pub present_inertia: Sym3,
    pub radius: f32,
    /// The densest first.
    pub layers: SmallVec<[Layer<'a>; MAX_LAYERS]>,
    buffers: &'a mut WaterBuffers,
}

impl<'a> SubmergedBody<'a> {
    /// `fluids` come densest first. Those that the body cannot reach within the step are left out.
    pub fn new(
        env: &'a Environment,
        body: &Floater<'a>,
        fluids: &mut dyn Iterator<Item = (u32, &'a Fluid)>,
        buffers: &'a mut WaterBuffers,
    ) -> Self {
        let (present_inertia, body) = (body.inertia.transformed(env.upright.inverse().to_matrix()), body.ahead(env));
        let (placement, own) = (body.placement(Vec3::ZERO), &body.displacement.bounds);
        let (radius, bounds) = (body.radius_of(own), placement.bounds(own));
        let mut submerged = Self { env, body, present_inertia, radius, layers: SmallVec::new(), buffers };
        let fall = submerged.travel(body.force.y / body.mass);
        for (key, fluid) in fluids {
            let place = fluid.place(env, body.center);
            let (level, is_within) =
                (-place.y as f32, fluid.encloses(place.to_f32() + fluid.heading.unrotate(bounds.center())));
            if is_within
                && bounds.min.y - fall < level + fluid.def.surface.range()[1]
                && submerged.layers.len() < MAX_LAYERS
            {
                submerged.add_layer(key, fluid, level, &placement, &bounds);
            }
        }
        submerged
    }

    /// The most that any point rises or falls in a step, given the body's vertical acceleration.
    pub fn travel(&self, acceleration: f32) -> f32 {
        let Floater { linear_velocity, angular_velocity, .. } = self.body;
        self.env.dt
            * (linear_velocity.y.abs() + self.env.dt * acceleration.abs() + angular_velocity.length() * self.radius)
    }

    /// `bounds` are the shape's, at its `placement`.
    fn add_layer(&mut self, key: u32, fluid: &'a Fluid, level: f32, placement: &Placement, bounds: &Aabb) {
        let (body, surface) = (&self.body, &fluid.def.surface);
        let (displacement, detail, trough) = (body.displacement, body.hydrodynamics.detail, surface.range()[0]);
        let (share, half_height) =
            ((body.mass / (fluid.def.density * displacement.volume)).at_most(1.0), bounds.half_extents().y);
        let (mut fit, mut top, mut radius) = (Likeness::NONE, bounds.max.y, self.radius);
        if detail != WaterDetail::Exact {
            // The fit holds while half of the usual freeboard is left. Every layer has the same, as they share out one
            // volume.
            let afloat = ((top - level - trough) * ((1.0 - share) * half_height).recip_or_zero()).within(0.0, 1.0);
            let own = || {
                Likeness::new(self.env.backend, displacement, detail, body.rotation.unrotate(Vec3::Y), share, afloat)
            };
            fit = self.layers.first().map_or_else(own, |densest| densest.fit);
            let stand_in = fit.stretch.bounds(&displacement.skin(detail, f32::INFINITY).bounds);
            (top, radius) = (placement.bounds(&stand_in).max.y, radius.at_least(body.radius_of(&stand_in)));
        }
        let (is_flat, placement) = (surface.is_flat_from(top - level), placement.after(&fit.stretch));
        let spacing = if is_flat { f32::INFINITY } else { fluid.spacing() };
        let skin = (detail != WaterDetail::Probes).then(|| displacement.skin(detail, spacing));
        let (ceiling, cover) = (radius - trough, level + trough - top);
        let mut layer = Layer {
            fluid,
            key,
            level,
            ceiling,
            cover,
            is_flat,
            skin,
            fit,
            flow: Vec3::ZERO,
            heave: 0.0,
            bad_samples: 0,
        };
        let WaterBuffers { sampler, offsets, samples, .. } = &mut *self.buffers;
        let samples = &mut samples[self.layers.len()];
        samples.clear();
        if !is_flat {
            let probes = skin.is_none().then(|| probes::points(body.displacement));
            let points = skin.map_or(probes.as_slice(), |skin| &skin.vertices);
            offsets.resize(points.len(), Vec3::default());
            with_lanes!(self.env.backend, F => for block in 0..points.len() {
                offsets[block] = placement.apply::<F>(&points[block]).store();
            });
            // Waves push a body that floats with all their height, and carry it as they flow halfway down its draft.
            let depths = [cover, cover.at_least(0.0) + half_height * share];
            layer.bad_samples = sampler.around((self.env, fluid), body.center, offsets, depths, samples);
            let count = skin.map_or(LANES, |skin| skin.vertex_count);
            (layer.flow, layer.heave) = with_lanes!(self.env.backend, F => mean_motion::<F>(samples, count));
        }
        self.layers.push(layer);
    }

    pub fn motion(&self, layer: &Layer) -> FlowMotion {
        let linear = self.body.linear_velocity - self.env.upright.unrotate(layer.fluid.def.current);
        FlowMotion { linear, angular: self.body.angular_velocity, dt: self.env.dt }
    }

    /// The statics at a `shift` from the pose that was sampled, and on request the resistance there.
    pub fn measure(&mut self, shift: Shift, mut resistance: Option<&mut Resistance>) -> Measure {
        let placement = self.body.placement(shift.turn);
        let (mut measure, mut taken) = (Measure::default(), Statics::default());
        for index in 0..self.layers.len() {
            let (motion, density) = (self.motion(&self.layers[index]), self.layers[index].fluid.def.density);
            let wet = self.integrate(index, &placement, shift.lift, resistance.is_some().then_some(&motion));
            if wet.volume <= taken.volume || wet.wetted_area <= taken.wetted_area * (1.0 + SAME_AREA) {
                measure.total.potential += wet.potential * f64::from(density).masked(taken.volume == 0.0);
                continue;
            }
            if taken.volume == 0.0 {
                measure.densest = wet;
            }
            let own = wet + core::mem::replace(&mut taken, wet) * -1.0;
            (measure.total, measure.volumes[index]) = (measure.total + own * density, own.volume);
            if let Some(resistance) = resistance.as_deref_mut() {
                let (density, push) =
                    (density * own.volume / wet.volume, measure.total.force * self.env.gravity + self.body.force);
                self.resist(index, density, &wet, push.length(), resistance);
            }
        }
        measure
    }

    fn integrate(&mut self, index: usize, placement: &Placement, lift: f32, motion: Option<&FlowMotion>) -> Statics {
        let (layer, displacement, backend) = (&self.layers[index], self.body.displacement, self.env.backend);
        let (WaterBuffers { vertices, wet_faces, samples, .. }, level) =
            (&mut *self.buffers, (layer.level - lift).at_most(layer.ceiling));
        let Likeness { stretch, weight } = layer.fit;
        let placement = &placement.after(&stretch);
        wet_faces.clear();
        let mut wet = if let Some(skin) = layer.skin {
            vertices.place(backend, &skin.vertices, placement, &samples[index], level);
            let faceted = vertices.integrate(backend, &skin.faceted, 1.0, motion, wet_faces);
            let is_exact = layer.is_flat && !skin.rounded.is_empty();
            let triangles = if is_exact && motion.is_none() { &[] } else { &skin.rounded[..] };
            let rounded = vertices.integrate(backend, triangles, displacement.round_weight, motion, wet_faces);
            if is_exact {
                let outline = Statics { waterline_length: rounded.waterline_length, ..Statics::default() };
                let rounds =
                    displacement.rounds.iter().map(|round| round.below(placement.axes, placement.origin, level));
                rounds.fold(faceted + outline, |sum, round| sum + round)
            } else {
                faceted + rounded
            }
        } else {
            let sample = samples[index].first().copied().unwrap_or_default();
            probes::integrate(backend, displacement, placement, (&sample, level), motion, wet_faces)
        };
        if weight != 1.0 {
            wet = Statics { waterline_length: wet.waterline_length, ..wet * weight };
            wet_faces.iter_mut().for_each(|faces| faces.weigh(weight));
        }
        // Only differences of potential count, so the depth beyond the ceiling is measured from where the body lies.
        let beyond = |lift: f32| (f64::from(layer.level) - f64::from(lift) - f64::from(layer.ceiling)).at_least(0.0);
        wet.potential += (beyond(lift) - beyond(0.0)) * f64::from(displacement.volume);
        if layer.is_flat { wet.level() } else { wet }
    }

    /// `density` is the fluid's, less the share of the wet part that a denser one has.
    fn resist(&self, index: usize, density: f32, wet: &Statics, push: f32, resistance: &mut Resistance) {
        let (Self { body, env, .. }, layer) = (self, &self.layers[index]);
        if body.hydrodynamics.is_none() {
            return;
        }
        let (def, motion) = (&layer.fluid.def, self.motion(layer));
        let medium = Medium { density, kinematic_viscosity: def.viscosity / def.density, gravity: env.gravity };
        let relative = FlowMotion { linear: motion.linear - layer.flow, ..motion };
        let coefficients =
            Coefficients::new(&medium, body.hydrodynamics, body.displacement, wet, &relative, (push, body.mass));
        resistance.add_wet_faces(env.backend, &self.buffers.wet_faces, &coefficients, &motion);
        // The pressure that accelerates the water, which the local depth leaves out.
        let heave = Vec3::Y * (density * layer.heave * body.hydrodynamics.added_mass.at_most(1.0));
        (resistance.force, resistance.torque) =
            (resistance.force + heave * wet.volume, resistance.torque + wet.moment.cross(heave));
        let share = body.hydrodynamics.angular_damping * density * wet.volume / body.mass;
        resistance.add_spin_decay(body.inertia, body.angular_velocity, share, env.gravity, self.radius);
    }

    /// Visits the waterline in the densest fluid that has one, in the world.
    pub fn waterline(&mut self, visit: &mut dyn FnMut([Position; 2])) {
        let (placement, WaterBuffers { vertices, samples, .. }) = (self.body.placement(Vec3::ZERO), &mut *self.buffers);
        let mut is_found = false;
        for (layer, samples) in self.layers.iter().zip(samples.iter()) {
            let Some(skin) = layer.skin.filter(|_| !is_found) else { return };
            vertices.place(
                self.env.backend,
                &skin.vertices,
                &placement.after(&layer.fit.stretch),
                samples,
                layer.level,
            );
            for triangles in [&skin.faceted, &skin.rounded] {
                vertices.waterline(self.env.backend, triangles, &mut |ends| {
                    is_found = true;
                    visit(ends.map(|end| self.body.center.offset(self.env.upright.rotate(end))));
                });
            }
        }
    }
}

/// The mean flow and heave of the first `count` samples.
#[inline(always)]
fn mean_motion<F: Lanes>(samples: &[SampleBlock], count: usize) -> (Vec3, f32) {
    let (mut flow, mut heave) = (Vec3::<F>::zero(), F::zero());
    for block in 0..samples.len() {
        let used = F::lane_numbers().is_lt(F::splat((count - block * LANES) as f32));
        flow += samples[block].flow.load::<F>().masked(used);
        heave += samples[block].heave.load::<F>().masked(used);
    }
    (flow.sum() / count as f32, heave.sum() / count as f32)
}
