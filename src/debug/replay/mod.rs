//! Records a world frame by frame, and saves the frames with a viewer as one HTML file.

mod frame;
mod meshes;
mod page;
mod stream;

use super::drawing::{DrawLayers, DrawOptions};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::id::BodyId;
use crate::base::math::Vec3;
use crate::base::simd::StandardFloats;
use crate::world::World;
use frame::Encoder;
use std::path::Path;
use stream::{Tag, Words};

const MAX_TEXT_BYTES: usize = 1024;

/// What a [`Recorder`] keeps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecorderDef {
    /// At most 1,024 bytes.
    pub title: String,
    /// The layers to keep, the bounds that they are cut to, and the origin of the scene. Shapes are always kept, whole.
    /// By default: joints, water, buoyancy, characters and casts.
    pub view: DrawOptions,
    /// Where the camera starts, relative to the origin. If it equals `target`, the camera frames the moving bodies.
    pub eye: Vec3,
    /// What the camera looks at.
    pub target: Vec3,
    /// The greatest size of the file: from 64 KiB to 400 MiB, and 64 MiB by default.
    pub max_bytes: usize,
}

impl Default for RecorderDef {
    fn default() -> Self {
        let water = DrawLayers::WATER | DrawLayers::BUOYANCY;
        let view = DrawOptions::new(DrawLayers::JOINTS | water | DrawLayers::CHARACTERS | DrawLayers::CASTS);
        Self { title: String::new(), view, eye: Vec3::ZERO, target: Vec3::ZERO, max_bytes: 64 << 20 }
    }
}

/// Gathers frames in memory, to be saved as a web page that needs no network or server.
///
/// ```no_run
/// # let mut world = keel::World::new(&Default::default())?;
/// let mut recorder = keel::Recorder::new(&Default::default())?;
/// for _ in 0..300 {
///     world.step(1.0 / 60.0)?;
///     recorder.record(&world)?;
/// }
/// recorder.save("replay.html")?;
/// # Ok::<(), keel::Error>(())
/// ```
pub struct Recorder {
    def: RecorderDef,
    encoder: Encoder,
    records: Words,
    frames: usize,
    /// The last that was not zero. It tells the viewer which way is up.
    gravity: Vec3,
    is_full: bool,
}

impl Recorder {
    /// A recorder with no frames.
    pub fn new(def: &RecorderDef) -> Result<Self> {
        def.view.validate()?;
        check::count("the length of title", def.title.len(), MAX_TEXT_BYTES)?;
        check::vector("eye", def.eye)?;
        check::vector("target", def.target)?;
        // Browsers hold strings of up to 512 MiB.
        check::between("max_bytes", def.max_bytes, 64 << 10, 400 << 20)?;
        let (encoder, records) = Default::default();
        Ok(Self { def: def.clone(), encoder, records, frames: 0, gravity: Vec3::ZERO, is_full: false })
    }

    /// Adds a frame that shows the world as it is now.
    ///
    /// If that would pass the size limit, recording stops for good with [`ErrorKind::LimitExceeded`]. The frames so
    /// far can still be saved, and the page says that it stopped.
    pub fn record(&mut self, world: &World) -> Result<()> {
        let _floats = StandardFloats::enter();
        if self.is_full {
            return Err(self.refusal());
        }
        let frame = self.encoder.encode(world, &self.def.view);
        // The encoder now leaves out what this frame holds, so no later frame would be whole without it.
        frame.and_then(|frame| self.append(&frame)).inspect_err(|_| self.is_full = true)?;
        self.frames += 1;
        if world.settings.gravity != Vec3::ZERO {
            self.gravity = world.settings.gravity;
        }
        Ok(())
    }

    /// Gives a body a name of at most 1,024 bytes, which the viewer shows as plain text.
    pub fn name_body(&mut self, body: BodyId, name: &str) -> Result<()> {
        check::count("the length of name", name.len(), MAX_TEXT_BYTES)?;
        self.append(Words::default().record(Tag::Name, Words::default().long(body.to_bits()).text(name)))
    }

    /// How many frames it holds.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// Writes the page. If that fails, a file that was at `path` is left whole. Recording can go on afterwards.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        page::save(path.as_ref(), self.info().0.iter().chain(&self.records.0).copied())
    }

    fn append(&mut self, words: &Words) -> Result<()> {
        if page::size(self.info().0.len() + self.records.0.len() + words.0.len()) > self.def.max_bytes {
            return Err(self.refusal());
        }
        self.records.0.try_reserve(words.0.len())?;
        self.records.words(&words.0);
        Ok(())
    }

    fn refusal(&self) -> Error {
        let Self { frames, def: RecorderDef { max_bytes, .. }, .. } = self;
        let message = format!("the recording stopped after {frames} frames, at its max_bytes of {max_bytes}");
        Error::new(ErrorKind::LimitExceeded, message + "; it can still be saved")
    }

    fn info(&self) -> Words {
        let (RecorderDef { title, view, eye, target, max_bytes }, mut info) = (&self.def, Words::default());
        for coordinate in view.origin.to_array() {
            info.long(coordinate.to_bits());
        }
        info.vector(*eye).vector(*target).vector(self.gravity);
        info.word(if self.is_full { *max_bytes as u32 } else { 0 }).text(title);
        core::mem::take(Words::default().record(Tag::Info, &info))
    }
}

impl core::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_struct("Recorder").field("frames", &self.frames).finish_non_exhaustive()
    }
}
