use crate::base::math::{Quat, Vec3};
use crate::geometry::cook::{Cavities, Enclosure};
use crate::geometry::shape::{Shape, Solid, corners_of};
use crate::testing::Rng;

/// What a modeller may do to some of the cubes of a heap.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    Mirrored,
    Repeated,
    TwoSided,
    FlippedTriangle,
    MissingTriangle,
    /// Each face that two cubes share is there once.
    SingleWalls,
}

/// With each face's diagonal drawn at random.
fn cube(rng: &mut Rng, corner: [usize; 3]) -> Vec<[[usize; 3]; 3]> {
    let vertex = |bits: usize| [0, 1, 2].map(|axis| corner[axis] + (bits >> (2 - axis) & 1));
    let halves = |mut face: [usize; 4]| {
        face.rotate_left(rng.below(4));
        let [a, b, c, d] = face.map(vertex);
        [[a, b, c], [a, c, d]]
    };
    let faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    faces.into_iter().flat_map(halves).collect()
}

/// The same for each triangle of a face.
fn face_of(corners: &[[usize; 3]; 3]) -> [usize; 3] {
    let span = |[a, b, c]: [usize; 3]| a.min(b).min(c) + a.max(b).max(c);
    [0, 1, 2].map(|axis| span(corners.map(|corner| corner[axis])))
}

/// Unit cubes on a grid, with their triangles mixed, and their number.
fn heap_of_cubes(rng: &mut Rng, flaw: Flaw) -> (Shape, usize) {
    let (side, filled) = ([2, 2, 3].map(|most| 1 + rng.below(most)), [1.0, 0.7][rng.below(2)]);
    let (mut triangles, mut count) = (Vec::new(), 0);
    for cell in 0..side.iter().product() {
        if cell > 0 && !rng.chance(filled) {
            continue;
        }
        let corner = [cell % side[0], cell / side[0] % side[1], cell / (side[0] * side[1])];
        let mut own = cube(rng, corner);
        let copy = if rng.chance(0.5) { own.clone() } else { cube(rng, corner) };
        match if rng.chance(0.4) { flaw } else { Flaw::None } {
            Flaw::None | Flaw::SingleWalls => {}
            Flaw::Mirrored => own.iter_mut().for_each(|triangle| triangle.reverse()),
            Flaw::Repeated => own.extend(copy),
            Flaw::TwoSided => own.extend(copy.into_iter().map(|[a, b, c]| [c, b, a])),
            Flaw::FlippedTriangle => own[rng.below(12)].reverse(),
            Flaw::MissingTriangle => _ = own.swap_remove(rng.below(12)),
        }
        if flaw == Flaw::SingleWalls {
            own.retain(|own| triangles.iter().all(|other| face_of(other) != face_of(own)));
        }
        triangles.extend(own);
        count += 1;
    }
    (1..triangles.len()).for_each(|last| triangles.swap(last, rng.below(last + 1)));
    let turn = if rng.chance(0.5) { rng.rotation() } else { Quat::IDENTITY };
    let place = |corner: &[usize; 3]| turn.rotate(corner.map(|step| step as f32).into());
    let vertices: Vec<Vec3> = triangles.as_flattened().iter().map(place).collect();
    let triangles: Vec<_> = (0..triangles.len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
    (Shape::mesh(&vertices, &triangles).unwrap(), count)
}

fn volume_of(enclosure: &Enclosure) -> f32 {
    let lids = enclosure.parts.iter().flat_map(|part| &part.lids).flat_map(|lid| &lid.exposed);
    let exposed = enclosure.parts.iter().flat_map(|part| &part.exposed).chain(lids);
    Solid::enclosed(Vec3::ZERO, exposed.map(|&triangle| corners_of(&enclosure.vertices, triangle))).volume
}

#[test]
fn parts_that_share_faces_enclose_their_volume_in_any_order() {
    use Flaw::*;
    for flaw in [None, Mirrored, Repeated, TwoSided, FlippedTriangle, MissingTriangle, SingleWalls] {
        for seed in 0..150 {
            let (mesh, count) = heap_of_cubes(&mut Rng::new(seed), flaw);
            let enclosure = mesh.enclosure(Cavities::Hollow).unwrap();
            if flaw == MissingTriangle && !mesh.open_edges().unwrap().is_empty() {
                continue;
            }
            let volume = volume_of(&enclosure);
            assert!((volume - count as f32).abs() < 1e-3, "{flaw:?}, seed {seed}: {count} cubes hold {volume}");
            assert!(!matches!(flaw, None | Mirrored) || enclosure.parts.len() == count, "{flaw:?}, seed {seed}");
        }
    }
}
