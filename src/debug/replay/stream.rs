//! A recording's data: records of little-endian 32-bit words, each a tag, a length and that many words.
//!
//! A frame holds only what has changed since the one before. viewer/recording.js reads what is written here.

use crate::base::math::{Aabb, Quat, Vec3};
use crate::debug::drawing::{Color, Drawing};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub(super) enum Tag {
    /// The origin, the camera's eye and target, gravity, the size limit if it was reached, and the title.
    Info = 1,
    /// A body's handle, and text.
    Name,
    /// Whether it is round, the number of vertices, the vertices, and indices. Meshes are numbered as they come.
    Mesh,
    /// For each: a slot, a handle and a mass.
    Bodies,
    /// For each collider: its slot, its body's, its mesh, whether it is a trigger, its transform and the mesh's scale.
    Parts,
    /// For each body: its slot and activity, position, rotation and velocities.
    Motions,
    /// A layer's bit, the corner and size of a box, and vertices within it.
    Vertices,
    /// A layer's bit, the number of indices that make lines, and those of the lines and then the triangles.
    Indices,
    /// Ends a frame: its time, milliseconds, kinetic and potential energy, awake bodies and contacts.
    Frame,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Words(pub Vec<u32>);

impl Words {
    pub fn word(&mut self, word: u32) -> &mut Self {
        self.0.push(word);
        self
    }

    pub fn words(&mut self, words: &[u32]) -> &mut Self {
        self.0.extend_from_slice(words);
        self
    }

    pub fn long(&mut self, bits: u64) -> &mut Self {
        self.word(bits as u32).word((bits >> 32) as u32)
    }

    pub fn float(&mut self, value: f32) -> &mut Self {
        self.word(value.to_bits())
    }

    pub fn vector(&mut self, vector: Vec3) -> &mut Self {
        self.words(&vector.to_array().map(f32::to_bits))
    }

    pub fn rotation(&mut self, Quat { x, y, z, w }: Quat) -> &mut Self {
        self.words(&[x, y, z, w].map(f32::to_bits))
    }

    pub fn short_rotation(&mut self, Quat { x, y, z, w }: Quat) -> &mut Self {
        self.shorts(&[x, y, z, w].map(|c| (c * f32::from(i16::MAX)).round() as i16 as u16))
    }

    /// The upper half of each float, which is good to 0.4%.
    pub fn short_vectors(&mut self, a: Vec3, b: Vec3) -> &mut Self {
        self.shorts(&[a.x, a.y, a.z, b.x, b.y, b.z].map(|c| (c.to_bits().saturating_add(1 << 15) >> 16) as u16))
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.word(text.len() as u32);
        let pack = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        self.0.extend(text.as_bytes().chunks(4).map(pack));
        self
    }

    /// Appends a record, unless it would be empty.
    pub fn record(&mut self, tag: Tag, content: &Words) -> &mut Self {
        if content.0.is_empty() { self } else { self.word(tag as u32).word(content.0.len() as u32).words(&content.0) }
    }

    fn shorts(&mut self, shorts: &[u16]) -> &mut Self {
        self.0.extend(shorts.chunks_exact(2).map(|pair| u32::from(pair[0]) | u32::from(pair[1]) << 16));
        self
    }
}

/// The contents of a layer's `Vertices` and `Indices` records. A surface that only moves keeps its indices.
pub(super) fn overlay(bit: u32, drawing: &Drawing) -> [Words; 2] {
    let lines = drawing.lines.iter().flat_map(|line| line.points.map(|point| (point, line.color)));
    let corners = lines.chain(drawing.triangles.iter().flat_map(|face| face.points.map(|point| (point, face.color))));
    let bounds = Aabb::enclosing(corners.clone().map(|(point, _)| point));
    let size = bounds.max - bounds.min;
    let (mut vertices, mut indices, mut known) = (Words::default(), Words::default(), HashMap::new());
    vertices.word(bit).vector(bounds.min).vector(size);
    indices.word(bit).word(2 * drawing.lines.len() as u32);
    for (point, color) in corners {
        let step = |axis: usize| ((point[axis] - bounds.min[axis]) / size[axis] * f32::from(u16::MAX)).round() as u16;
        let next = known.len() as u32;
        indices.word(*known.entry((point.to_array().map(f32::to_bits), color)).or_insert_with(|| {
            vertices.shorts(&[step(0), step(1), step(2), short_color(color)]);
            next
        }));
    }
    [vertices, indices]
}

fn short_color(color: Color) -> u16 {
    color.iter().rev().fold(0, |bits, &channel| bits << 4 | u16::from(channel >> 4))
}
