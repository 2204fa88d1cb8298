//! STL, binary and text.

use super::{Soup, bad_vertex, decoded_bytes, excerpt, lines, words};
use anyhow::{Context, Result, bail, ensure};
use keel::Vec3;
use std::io::Cursor;

const TITLE_BYTES: usize = 80;
const HEADER_BYTES: usize = TITLE_BYTES + 4;
const FACET_BYTES: usize = 50;

pub fn read(bytes: Vec<u8>) -> Result<Soup> {
    // A binary file's title may begin with "solid" too, but its count and first facet have a zero byte.
    let is_binary = decoded_bytes(&bytes[..bytes.len().min(HEADER_BYTES + FACET_BYTES)])?.contains(&0);
    let mut soup = if is_binary { read_binary(bytes)? } else { read_text(&decoded_bytes(&bytes)?)? };
    soup.triangles = (0..soup.vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Ok(soup)
}

fn read_binary(mut bytes: Vec<u8>) -> Result<Soup> {
    let count = bytes.get(TITLE_BYTES..).and_then(<[u8]>::first_chunk).context("the file is cut short")?;
    let (stated, present) = (u32::from_le_bytes(*count) as usize, (bytes.len() - HEADER_BYTES) / FACET_BYTES);
    ensure!(
        stated == present,
        "it is cut short or damaged: its header counts {stated} triangles, and it has {present}"
    );
    bytes[..TITLE_BYTES].fill(0);
    let mut soup = Soup { is_single_precision: true, ..Soup::new("binary STL") };
    for facet in stl_io::create_stl_reader(&mut Cursor::new(bytes))? {
        soup.vertices.extend(facet?.vertices.map(|vertex| Vec3::from(vertex.0).to_f64()));
    }
    Ok(soup)
}

/// stl_io would round to floats, and stop without a word after the first of several solids.
fn read_text(text: &[u8]) -> Result<Soup> {
    let (mut soup, mut corners, mut is_ended) = (Soup::new("text STL"), 0, false);
    for (number, line) in (1..).zip(lines(text)) {
        let mut words = words(line);
        let Some(keyword) = words.next() else { continue };
        let is = |name: &str| keyword.eq_ignore_ascii_case(name.as_bytes());
        if is("vertex") {
            let mut coordinate = || words.next().and_then(|word| fast_float2::parse::<f64, _>(word).ok());
            let [Some(x), Some(y), Some(z)] = [(); 3].map(|()| coordinate()) else {
                return Err(bad_vertex(number, line));
            };
            soup.vertices.push(Vec3::new(x, y, z));
            (corners, is_ended) = (corners + 1, false);
        } else if is("endloop") {
            ensure!(corners == 3, "line {number}: a facet needs three vertices, and this has {corners}");
            corners = 0;
        } else if is("endsolid") || is("end") {
            is_ended = true;
        } else if !(is_ended || ["solid", "facet", "outer", "endfacet", "color"].into_iter().any(is)) {
            bail!("line {number}: this is not STL: {}", excerpt(line));
        }
    }
    ensure!(is_ended && corners == 0, "the file is cut short: it does not end with 'endsolid'");
    Ok(soup)
}
