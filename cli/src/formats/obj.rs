//! Wavefront OBJ.

use super::{Soup, bad_vertex, decoded_bytes, excerpt, lines, words};
use anyhow::{Result, anyhow, bail, ensure};
use tobj::{LoadError, LoadOptions};

pub fn read(bytes: &[u8]) -> Result<Soup> {
    let (text, mut soup) = (decoded_bytes(bytes)?, Soup::new("OBJ"));
    ensure!(!text.contains(&0), "this is not OBJ text: it has zero bytes; save it as UTF-8");
    let geometry = geometry_of(&text, &mut soup.unread)?;
    let mut rest = &geometry[..];
    let loaded = tobj::load_obj_buf(&mut rest, &LoadOptions::default(), |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|error| {
        let number = lines(&geometry[..geometry.len() - rest.len()]).count();
        explained(error, number, lines(&text).nth(number.saturating_sub(1)).unwrap_or_default())
    })?;
    // Without groups there is one model.
    for mesh in models.into_iter().map(|model| model.mesh) {
        soup.vertices = mesh.positions.as_chunks().0.iter().map(|&position| position.into()).collect();
        let (mut corners, mut counts) = (&mesh.indices[..], mesh.face_arities.into_iter());
        while let Some(polygon) = corners.split_off(..counts.next().unwrap_or(3) as usize) {
            soup.add_polygon(polygon)?;
        }
    }
    Ok(soup)
}

/// The positions and faces alone, each on the line where it ended. So a fault in a colour or a material stops nothing,
/// and a surface is not passed over unseen, as tobj would have both.
fn geometry_of(text: &[u8], unread: &mut Option<String>) -> Result<Vec<u8>> {
    let (mut geometry, mut statement) = (Vec::with_capacity(text.len()), Vec::new());
    for (number, line) in (1..).zip(lines(text)) {
        let line = line[..memchr::memchr(b'#', line).unwrap_or(line.len())].trim_ascii();
        statement.extend_from_slice(line);
        if statement.pop_if(|last| *last == b'\\').is_some() {
            statement.push(b' ');
        } else {
            statement.make_ascii_lowercase();
            let kept_words = match words(&statement).next().unwrap_or_default() {
                b"v" => 4,
                b"f" => usize::MAX,
                b"surf" | b"bsp" | b"bzp" | b"cdp" => {
                    unread.get_or_insert(format!("free-form (NURBS) surfaces, from line {number}"));
                    0
                }
                // Passed over, a vertex would shift the numbers of all after it.
                [b'v' | b'f', b'0'..=b'9' | b'-' | b'.' | b',' | b';', ..] => {
                    bail!("line {number}: blanks must part the words of a vertex or a face: {}", excerpt(line))
                }
                _ => 0,
            };
            for word in words(&statement).take(kept_words) {
                geometry.extend_from_slice(word);
                geometry.push(b' ');
            }
            statement.clear();
        }
        geometry.push(b'\n');
    }
    Ok(geometry)
}

fn explained(error: LoadError, number: usize, line: &[u8]) -> anyhow::Error {
    match error {
        LoadError::PositionParseError => bad_vertex(number, line),
        LoadError::FaceVertexOutOfBounds => {
            anyhow!("a face names a vertex that the file does not have; they count from 1")
        }
        LoadError::FaceParseError => {
            anyhow!("line {number}: a face's corners must be whole numbers: {}", excerpt(line))
        }
        _ => anyhow!("line {number}: this is not a vertex or a face: {}", excerpt(line)),
    }
}
