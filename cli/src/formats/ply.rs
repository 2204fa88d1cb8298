//! PLY, text and binary.

use super::{Soup, decoded_bytes, lines, words};
use anyhow::{Context, Result, anyhow, ensure};
use keel::Position;
use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType};
use std::io::ErrorKind;

const FLOAT: PropertyType = PropertyType::Scalar(ScalarType::Float);

/// A vertex or a face.
struct Element {
    position: Position,
    corners: Option<Vec<u32>>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { position: Position::ORIGIN, corners: None }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let coordinate = || match property {
            Property::Double(value) => value,
            Property::Int(value) => value.into(),
            Property::UInt(value) => value.into(),
            _ => property.to_f32_lossy().map_or(f64::NAN, f64::from),
        };
        match name {
            "x" => self.position.x = coordinate(),
            "y" => self.position.y = coordinate(),
            "z" => self.position.z = coordinate(),
            "vertex_indices" | "vertex_index" => self.corners = property.to_u32_list(),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

pub fn read(bytes: &[u8]) -> Result<Soup> {
    let (original, parser) = (decoded_bytes(bytes)?, Parser::<Element>::new());
    let filled_lines = || (1..).zip(lines(&original).map(<[u8]>::trim_ascii)).filter(|(_, line)| !line.is_empty());
    let format = filled_lines().find(|(_, line)| line.starts_with(b"format"));
    let is_text = format.is_some_and(|(_, line)| words(line).any(|word| word == b"ascii"));
    // The parser takes no empty lines.
    let text = is_text.then(|| Vec::from_iter(filled_lines().map(|(_, line)| line)).join(&b'\n'));
    let explained = |error: ParseError, cause: &str| match error.line().filter(|_| is_text) {
        _ if error.kind() == ErrorKind::UnexpectedEof => anyhow!("the file is cut short"),
        Some(line) => anyhow!("line {}: {cause}", filled_lines().take(line).last().map_or(1, |(number, _)| number)),
        None => anyhow!("{cause}"),
    };
    let mut reader = Reader::new(&text.as_ref().unwrap_or(&original)[..]);
    let mut header = parser.read_header(&mut reader).map_err(|error| explained(error, "this is not a PLY header"))?;
    let mut soup = Soup::new(if is_text { "text PLY" } else { "binary PLY" });

    let vertex = header.elements.get_mut("vertex").context("its header has no element 'vertex'")?;
    for axis in ["x", "y", "z"] {
        let property = vertex.properties.get_mut(axis).with_context(|| format!("its vertices have no '{axis}'"))?;
        if is_text {
            // Text often has more digits than the floats that it is declared as.
            property.data_type = PropertyType::Scalar(ScalarType::Double);
        }
        soup.is_single_precision |= property.data_type == FLOAT;
    }
    // One with no properties takes no bytes, so nothing would bound its count.
    header.elements.retain(|_, element| element.count > 0 && !element.properties.is_empty());
    soup.unread = header.elements.contains_key("tristrips").then(|| "triangle strips".to_owned());

    let mut elements = parser.read_payload(&mut reader, &header).map_err(|error| {
        explained(error, "the values are not those that the header lists, with a point before any decimals")
    })?;
    ensure!(reader.into_inner().trim_ascii().is_empty(), "the file goes on past the elements that its header counts");
    soup.vertices = elements.swap_remove("vertex").into_iter().flatten().map(|vertex| vertex.position).collect();
    for face in elements.swap_remove("face").into_iter().flatten() {
        soup.add_polygon(&face.corners.context("a face has no 'vertex_indices', or a negative one")?)?;
    }
    Ok(soup)
}
