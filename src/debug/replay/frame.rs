//! Turns a world into the records of one frame.

use super::meshes::Meshes;
use super::stream::{self, Tag, Words};
use crate::base::error::Result;
use crate::base::math::{Position, Transform, Vec3};
use crate::base::simd::set_bits;
use crate::debug::Activity;
use crate::debug::drawing::{DrawLayers, DrawOptions, Drawing};
use crate::world::World;

/// The mesh of a collider that is gone or disabled.
const NO_MESH: u32 = u32::MAX;

/// The row that was last written for each slot.
#[derive(Default)]
struct LastRows<const WORDS: usize>(Vec<Option<[u32; WORDS]>>);

impl<const WORDS: usize> LastRows<WORDS> {
    /// Has `fill` write the row of each slot that there is or has been, and returns those that have changed.
    fn changes(&mut self, slots: usize, mut fill: impl FnMut(u32, &mut Words) -> Result<()>) -> Result<Words> {
        self.0.resize(slots.max(self.0.len()), None);
        let mut rows = Words::default();
        for (slot, last) in (0..).zip(&mut self.0) {
            let start = rows.0.len();
            fill(slot, &mut rows)?;
            let row = rows.0[start..].try_into().ok();
            if core::mem::replace(last, row) == row {
                rows.0.truncate(start);
            }
        }
        Ok(rows)
    }
}

/// Knows what the frames so far have told the viewer.
#[derive(Default)]
pub(super) struct Encoder {
    meshes: Meshes,
    bodies: LastRows<4>,
    parts: LastRows<14>,
    motions: LastRows<9>,
    /// By layer.
    overlays: [Option<[Words; 2]>; DrawLayers::ALL.0.count_ones() as usize],
    drawing: Drawing,
}

impl Encoder {
    pub fn encode(&mut self, world: &World, view: &DrawOptions) -> Result<Words> {
        let mut frame = Words::default();
        self.encode_bodies(world, view.origin, &mut frame)?;
        self.encode_parts(world, &mut frame)?;
        for bit in set_bits(view.layers.without(DrawLayers::SHAPES | DrawLayers::OUTLINES).0) {
            world.draw(&DrawOptions { layers: DrawLayers(1 << bit), ..*view }, &mut self.drawing)?;
            self.encode_overlay(bit, &mut frame);
        }
        frame.record(Tag::Frame, &summary(world, view.origin));
        Ok(frame)
    }

    fn encode_bodies(&mut self, world: &World, origin: Position, frame: &mut Words) -> Result<()> {
        let (bodies, slots) = (&world.bodies.items, world.bodies.items.slots().len());
        let identities = self.bodies.changes(slots, |slot, row| {
            let body = bodies.contains(slot).then(|| &bodies[slot]);
            let mass = body.filter(|body| body.is_dynamic()).map_or(0.0, |body| body.mass.value);
            row.word(slot).long(body.map_or(0, |_| bodies.handle(slot).to_bits())).float(mass);
            Ok(())
        })?;
        let motions = self.motions.changes(slots, |slot, row| {
            if bodies.contains(slot) {
                let state = &bodies[slot].def.state;
                row.word(slot << 3 | Activity::of_body(world, slot) as u32);
                row.vector(state.pose.position.relative_to(origin)).short_rotation(state.pose.rotation);
                row.short_vectors(state.linear_velocity, state.angular_velocity);
            }
            Ok(())
        })?;
        frame.record(Tag::Bodies, &identities).record(Tag::Motions, &motions);
        Ok(())
    }

    fn encode_parts(&mut self, world: &World, frame: &mut Words) -> Result<()> {
        let colliders = &world.colliders.items;
        let parts = self.parts.changes(colliders.slots().len(), |slot, row| {
            let (mut body, mut look, mut is_trigger, mut place) = (0, (NO_MESH, Vec3::ONE), false, Transform::IDENTITY);
            if colliders.contains(slot) && world.bodies[colliders[slot].body].def.enabled {
                let collider = &colliders[slot];
                look = self.meshes.look_of(collider.shape(), frame)?;
                (body, is_trigger, place) = (collider.body, collider.def.is_trigger, collider.def.transform);
            }
            row.words(&[slot, body, look.0, is_trigger.into()])
                .vector(place.translation)
                .rotation(place.rotation)
                .vector(look.1);
            Ok(())
        })?;
        frame.record(Tag::Parts, &parts);
        Ok(())
    }

    /// A layer that never shows anything is never written, so the viewer offers no switch for it.
    fn encode_overlay(&mut self, bit: usize, frame: &mut Words) {
        let last = &mut self.overlays[bit];
        if last.is_none() && self.drawing == Drawing::default() {
            return;
        }
        let records = stream::overlay(bit as u32, &self.drawing);
        for (index, tag) in [Tag::Vertices, Tag::Indices].into_iter().enumerate() {
            if last.as_ref().is_none_or(|last| last[index] != records[index]) {
                frame.record(tag, &records[index]);
            }
        }
        *last = Some(records);
    }
}

fn summary(world: &World, origin: Position) -> Words {
    let counted = world.bodies.items.iter().map(|(_, body)| body).filter(|body| body.is_dynamic() && body.def.enabled);
    let [kinetic, potential] = counted.fold([0.0; 2], |[kinetic, potential], body| {
        let weight = world.settings.gravity * (body.mass.value * body.def.gravity_scale);
        let own = body.kinetic_energy();
        [kinetic + own, potential - weight.to_f64().dot(body.center - origin)]
    });
    let (counters, mut words) = (world.counters(), Words::default());
    words.long(world.time.to_bits()).float(1e3 * counters.times.total().as_secs_f32());
    words
        .float(kinetic as f32)
        .float(potential as f32)
        .word(counters.awake_bodies as u32)
        .word(counters.contacts as u32);
    words
}
