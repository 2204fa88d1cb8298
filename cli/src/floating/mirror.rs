//! Makes a whole hull of a half.

use crate::arguments::parse_number;
use crate::geometry::{AXIS_NAMES, range};
use crate::model::Source;
use crate::solid::{OpenEdge, Solid};
use anyhow::{Result, ensure};
use keel::Cavities;
use std::fmt;
use std::str::FromStr;

/// As a share of the mesh's size: a vertex this near to the centre plane was meant to lie in it.
const IN_PLANE: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct CenterPlane {
    axis: usize,
    at: f64,
}

impl CenterPlane {
    /// Of the two long sides, that which is open from top to bottom. With neither, it is where hulls are drawn from.
    pub fn of(source: &Source) -> Result<Self> {
        let (bounds, model, up) = (source.bounds(), source.recentred()?, source.up);
        let axis = if bounds.size().x < bounds.size()[3 - up] { 0 } else { 3 - up };
        let edges = Solid::of(&model, Cavities::Filled)?.open_edges;
        let open_height = |side: f64| {
            let offset = |end: keel::Position| end[axis] + model.frame.origin[axis] - side;
            let is_in_side =
                |edge: &&OpenEdge| edge.ends.iter().all(|&end| offset(end).abs() <= IN_PLANE * model.frame.size);
            edges.iter().filter(is_in_side).map(|edge| (edge.ends[1][up] - edge.ends[0][up]).abs()).sum::<f64>()
        };
        let [low, high] = [bounds.min[axis], bounds.max[axis]];
        let side = if open_height(high) > open_height(low) { high } else { low };
        Ok(Self { axis, at: if open_height(side) > bounds.size()[up] { side } else { 0.0 } })
    }
}

impl FromStr for CenterPlane {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, at) = text.split_once('=').unwrap_or((text, "0"));
        let axis = AXIS_NAMES.iter().position(|own| own.eq_ignore_ascii_case(name.trim()));
        Ok(Self { axis: axis.ok_or("it must be an axis and a coordinate, such as z=0")?, at: parse_number(at)? })
    }
}

impl fmt::Display for CenterPlane {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} = {}", AXIS_NAMES[self.axis], self.at + 0.0)
    }
}

pub fn mirror(source: &mut Source, plane @ CenterPlane { axis, at }: CenterPlane) -> Result<()> {
    let (near, soup) = (IN_PLANE * source.bounds().longest_side(), &mut source.soup);
    let [low, high] = range(soup.vertices.iter().map(|vertex| vertex[axis] - at));
    ensure!(
        low >= -near || high <= near,
        "the mesh lies on both sides of {plane}, so it is not half of a hull; leave out --mirror, or give --mirror-plane"
    );
    soup.vertices.iter_mut().filter(|vertex| (vertex[axis] - at).abs() <= near).for_each(|vertex| vertex[axis] = at);
    // A wall that closes the half would be inside the whole.
    soup.triangles.retain(|triangle| triangle.iter().any(|&corner| soup.vertices[corner as usize][axis] != at));
    ensure!(!soup.triangles.is_empty(), "the mesh lies wholly in the plane {plane}");

    let (vertex_count, triangle_count) = (soup.vertices.len(), soup.triangles.len());
    soup.vertices.extend_from_within(..);
    soup.vertices[vertex_count..].iter_mut().for_each(|vertex| vertex[axis] = at + (at - vertex[axis]));
    soup.triangles.extend_from_within(..);
    for triangle in &mut soup.triangles[triangle_count..] {
        *triangle = [0, 2, 1].map(|corner| triangle[corner] + vertex_count as u32);
    }
    Ok(())
}
