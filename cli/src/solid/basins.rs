//! Finds hollows that lie below the water but are walled off from it, as the inside of a boat with thick sides is.

use super::Solid;
use crate::geometry::{Triangle, corners};
use keel::Position;
use std::collections::HashMap;

impl Solid {
    /// The volume of such hollows. `wet_volume` gives a triangle's share of the volume that is at a negative `height`.
    pub fn basins(&self, height: impl Fn(Position) -> f64, wet_volume: impl Fn(Triangle) -> f64) -> f64 {
        let vertices = &self.enclosure.vertices;
        let is_wet = |vertex: &u32| height(vertices[*vertex as usize].to_f64()) < 0.0;
        // Under water, a basin's floor is a surface apart from the outer skin, and encloses a negative volume.
        let triangles = self.enclosure.parts.iter().flat_map(super::closed_triangles);
        let mut links: Vec<_> = (0..vertices.len() as u32).collect();
        for triangle in triangles.clone() {
            let mut wet = triangle.into_iter().filter(is_wet);
            if let Some(first) = wet.next().map(|first| root(&mut links, first)) {
                for other in wet {
                    let other = root(&mut links, other);
                    links[other as usize] = first;
                }
            }
        }
        let mut volumes = HashMap::<u32, f64>::new();
        for triangle in triangles {
            if let Some(vertex) = triangle.into_iter().find(is_wet) {
                *volumes.entry(root(&mut links, vertex)).or_default() += wet_volume(corners(vertices, triangle));
            }
        }
        volumes.into_values().map(|volume| (-volume).max(0.0)).sum()
    }
}

fn root(links: &mut [u32], mut vertex: u32) -> u32 {
    while links[vertex as usize] != vertex {
        links[vertex as usize] = links[links[vertex as usize] as usize];
        vertex = links[vertex as usize];
    }
    vertex
}
