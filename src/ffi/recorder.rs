//! Recorders: they gather frames of a world, and save them as a web page that needs no network or server.

use super::access::reading;
use super::debug::draw_options;
use super::memory::{Out, init_descriptor, read_optional_descriptor};
use super::registry::Registry;
use super::status::{KeelStatus, boundary};
use super::types::{KeelAabb, KeelBody, KeelPosition, KeelVec3, KeelWorld};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::id::BodyId;
use crate::debug::{Recorder, RecorderDef};
use core::ffi::{CStr, c_char};
use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub type KeelRecorder = u64;

static RECORDERS: Registry<Arc<Mutex<Recorder>>> = Registry::new("recorder");

/// What a recorder keeps.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelRecorderDef {
    pub size: u32,
    /// KEEL_DRAW_ bits. By default: joints, water, buoyancy, characters and casts. Shapes are always kept, whole.
    pub layers: u32,
    /// The origin of the scene. Put it near what happens.
    pub origin: KeelPosition,
    /// Relative to `origin`. The layers are cut to these. By default, they hold everything.
    pub bounds: KeelAabb,
    /// Where the camera starts, relative to `origin`. If it equals `target`, the camera frames the moving bodies.
    pub eye: KeelVec3,
    pub target: KeelVec3,
    /// The greatest size of the file: from 64 KiB to 400 MiB, and 64 MiB by default.
    pub max_bytes: u64,
    /// Null, or at most 1,024 bytes of UTF-8.
    pub title: *const c_char,
}

impl Default for KeelRecorderDef {
    fn default() -> Self {
        let RecorderDef { view, eye, target, max_bytes, .. } = RecorderDef::default();
        Self {
            size: size_of::<Self>() as u32,
            layers: view.layers.0,
            origin: view.origin.into(),
            bounds: view.bounds.into(),
            eye: eye.into(),
            target: target.into(),
            max_bytes: max_bytes as u64,
            title: core::ptr::null(),
        }
    }
}

unsafe fn read_string<'a>(name: &str, string: *const c_char) -> Result<&'a CStr> {
    if string.is_null() { Err(Error::invalid(format!("{name} is null"))) } else { Ok(CStr::from_ptr(string)) }
}

/// Text that is only shown, so a byte that is not UTF-8 becomes a replacement mark.
unsafe fn read_label<'a>(name: &str, string: *const c_char) -> Result<Cow<'a, str>> {
    read_string(name, string).map(CStr::to_string_lossy)
}

unsafe fn read_path<'a>(path: *const c_char) -> Result<&'a Path> {
    let path = read_string("path", path)?;
    #[cfg(unix)]
    return Ok(Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path.to_bytes())));
    #[cfg(not(unix))]
    path.to_str().map(Path::new).map_err(|_| Error::argument("path", path, "UTF-8"))
}

/// Calls on one recorder wait for each other.
fn with_recorder(handle: KeelRecorder, body: impl FnOnce(&mut Recorder) -> Result<()>) -> Result<()> {
    let broken = || Error::new(ErrorKind::Internal, "the recorder has met a fault in Keel, and can only be destroyed");
    body(&mut *RECORDERS.get(handle)?.lock().map_err(|_| broken())?)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_recorder_def_init(def: *mut KeelRecorderDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Makes a recorder with no frames. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_recorder_create(def: *const KeelRecorderDef, recorder: *mut KeelRecorder) -> KeelStatus {
    boundary(|| {
        let (def, out) = (read_optional_descriptor("def", def)?, Out::new("recorder", recorder)?);
        let def = RecorderDef {
            title: if def.title.is_null() { String::new() } else { read_label("title", def.title)?.into() },
            view: draw_options(def.layers, def.origin, def.bounds)?,
            eye: def.eye.into(),
            target: def.target.into(),
            max_bytes: def.max_bytes.try_into().unwrap_or(usize::MAX),
        };
        out.set(RECORDERS.insert(Arc::new(Mutex::new(Recorder::new(&def)?))));
        Ok(())
    })
}

/// Ends a recorder, without saving.
#[unsafe(no_mangle)]
pub extern "C" fn keel_recorder_destroy(recorder: KeelRecorder) -> KeelStatus {
    boundary(|| RECORDERS.remove(recorder).map(drop))
}

/// Adds a frame that shows the world as it is now.
///
/// If that would pass `max_bytes`, recording stops for good with KEEL_LIMIT_EXCEEDED. The frames so far can still be
/// saved, and the page says that it stopped.
#[unsafe(no_mangle)]
pub extern "C" fn keel_recorder_record(recorder: KeelRecorder, world: KeelWorld) -> KeelStatus {
    reading(world, |world| with_recorder(recorder, |recorder| recorder.record(world)))
}

/// Gives a body a name of at most 1,024 bytes of UTF-8, which the viewer shows as plain text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_recorder_name_body(
    recorder: KeelRecorder,
    body: KeelBody,
    name: *const c_char,
) -> KeelStatus {
    boundary(|| {
        with_recorder(recorder, |recorder| recorder.name_body(BodyId::from_bits(body), &read_label("name", name)?))
    })
}

/// Writes the page. On KEEL_IO_ERROR, a file that was at `path` is left whole. Recording can go on afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_recorder_save(recorder: KeelRecorder, path: *const c_char) -> KeelStatus {
    boundary(|| with_recorder(recorder, |recorder| recorder.save(read_path(path)?)))
}
