//! Reads the triangles of each kind of file, in doubles and in the file's own units.

mod gltf;
mod obj;
mod ply;
mod soup;
mod stl;

pub use soup::Soup;

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};
use std::path::Path;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(plain).with_context(|| format!("cannot read {}", path.display()))
}

/// Without its number, which means nothing to a user.
pub fn plain(error: io::Error) -> anyhow::Error {
    anyhow!("{}", error.to_string().split(" (os error").next().unwrap_or_default())
}

/// As UTF-8 without a byte order mark. With no mark, the bytes pass as they are.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

fn decoded_bytes(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(bytes.len());
    decoded(bytes).read_to_end(&mut text)?;
    Ok(text)
}

/// Without their ends, which may be LF, CRLF or CR.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        let is_over = text.is_empty();
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        (!is_over).then_some(line)
    })
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// The start of a user's text, for a message.
pub fn excerpt(text: &[u8]) -> String {
    const LONGEST: usize = 80;
    let text = text.trim_ascii();
    let more = if text.len() > LONGEST { "…" } else { "" };
    format!("'{}{more}'", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
}

fn bad_vertex(number: usize, line: &[u8]) -> anyhow::Error {
    let hint = if line.contains(&b',') { ", with a point and not a comma before the decimals" } else { "" };
    anyhow!("line {number}: a vertex needs three finite numbers{hint}: {}", excerpt(line))
}

pub fn is_stored_world(bytes: &[u8]) -> bool {
    bytes.starts_with(b"KEELWRLD")
}

/// By its signature, or for a format that has none, by the ending of its name.
pub fn read_mesh(path: &Path, bytes: Vec<u8>) -> Result<Soup> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let soup = match (&bytes[..], ending.as_str()) {
        ([], _) => bail!("the file is empty"),
        _ if is_stored_world(&bytes) => bail!("this is a saved world, not a mesh; see keel run"),
        ([b'K', b'E', b'E', b'L', ..], _) => read_stored(&bytes)?,
        ([b'g', b'l', b'T', b'F', ..], _) | (_, "gltf" | "glb") => gltf::read(path, &bytes)?,
        ([b'p', b'l', b'y', b'\n' | b'\r', ..], _) | (_, "ply") => ply::read(&bytes)?,
        (_, "stl") => stl::read(bytes)?,
        (_, "obj") => obj::read(&bytes)?,
        _ => bail!("its name must end in .obj, .stl, .ply, .gltf or .glb; export the mesh in one of those formats"),
    };
    soup.checked()
}

fn read_stored(bytes: &[u8]) -> Result<Soup> {
    let shape = keel::Shape::from_bytes(bytes)?;
    let (vertices, triangles) = shape.tessellate();
    let mut soup = Soup::new(format!("stored {:?} shape, as triangles", shape.kind()).to_lowercase());
    soup.vertices = vertices.into_iter().map(keel::Vec3::to_f64).collect();
    soup.triangles = triangles;
    Ok(soup)
}
