//! Shapes and cooking.

use super::{Caller, Kind};
use keel::ffi::{cook::*, mesh::*, shape::*, types::*};

/// Points that are often flat, coincident, tiny or far from the origin.
fn points(c: &mut Caller, count: u32) -> Vec<KeelVec3> {
    let [flatness, scale, shift] = match c.below(8) {
        5 => [c.pick(&[0.0, 1e-7, 1e-5, 1e-3]), 1.0, 0.0],
        6 => [1.0, c.pick(&[1e-5, 1e-3, 30.0, 1e5]), 0.0],
        7 => [1.0, 1.0, c.pick(&[3.0, 1e3, 9e5])],
        _ => [1.0, 1.0, 0.0],
    };
    let mut points = c.list(count, |c| {
        let KeelVec3 { x, y, z } = c.vector(scale);
        KeelVec3 { x: x + shift, y: y * flatness, z }
    });
    points[0] = c.spoil(points[0]);
    points
}

pub fn hull(c: &mut Caller) -> Option<KeelShape> {
    let count = c.pick(&[4, 8, 8, 1, 3, 5, 20, 90]);
    let points = points(c, count);
    create!(c, Kind::Shape, keel_shape_create_hull(c.array(&points), c.pick(&[255, 255, 4, 12, 0, 3])))
}

pub fn mesh(c: &mut Caller) -> Option<KeelShape> {
    const OCTAHEDRON: [[u32; 3]; 8] =
        [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
    let (count, extra) = (6 + c.below(16), c.pick(&[1, 0, 0, 6, 30]));
    let vertices = points(c, count);
    let mut triangles = c.list(extra, |c| [c.below(count), c.below(count), c.below(count)]);
    triangles.extend(&OCTAHEDRON[..c.pick(&[8, 8, 7, 0])]);
    if let Some(first) = triangles.first_mut() {
        *first = c.spoil(*first);
    }
    let materials: Vec<u16> = c.list(triangles.len() as u32, |c| c.below(3) as u16);
    let mut def: KeelMeshDef = init!(c, keel_mesh_def_init);
    (def.vertices, def.triangles, def.materials) = (c.records(&vertices), c.records(&triangles), c.records(&materials));
    (def.flags, def.weld_distance) = (c.constant(2), if c.one_in(4) { c.real(0.0, 0.5) } else { 0.0 });
    create!(c, Kind::Shape, keel_shape_create_mesh(c.pointer(def)))
}

fn terrain(c: &mut Caller, least: u32) -> KeelHeightFieldDef {
    let mut def: KeelHeightFieldDef = init!(c, keel_height_field_def_init);
    let (x, z) = (least + c.below(6), least + c.below(3));
    let mut heights = c.list(x * z, |c| c.plain(-0.5, 0.5));
    heights[0] = c.real(-1.0, 1.0);
    let materials = c.list((x - 1) * (z - 1), |c| c.pick(&[0, 0, 1, KEEL_HOLE]));
    (def.samples_x, def.samples_z) = (if c.errs() { c.constant(9) } else { x }, z);
    (def.spacing_x, def.spacing_z) = (c.real(0.2, 2.0), c.real(0.2, 2.0));
    (def.heights, def.materials) = (c.records(&heights), c.records(&materials));
    def
}

/// A ball's distances, with dents, or any values at all within the border.
pub fn field(c: &mut Caller) -> Option<KeelShape> {
    let (side, cell_size, noise) = (3 + c.below(4), c.real(0.1, 0.6), c.pick(&[0.0, 0.0, 0.3, 9.0]));
    let middle = (side - 1) as f32 / 2.0;
    let distance = |index: u32| {
        let place = [index % side, index / side % side, index / side / side].map(|at| at as f32 - middle);
        let exact = place.iter().map(|at| at * at).sum::<f32>().sqrt() - 0.9 * middle;
        let is_inner = noise > 0.0 && place.iter().all(|at| at.abs() < middle);
        cell_size * (exact + if is_inner { c.real(-noise, noise) } else { 0.0 })
    };
    let distances: Vec<f32> = (0..side.pow(3)).map(distance).collect();
    let def = KeelFieldDef { origin: c.vector(1.0), cell_size, ..init!(c, keel_field_def_init) };
    let def =
        KeelFieldDef { samples_x: side, samples_y: side, samples_z: side, distances: c.records(&distances), ..def };
    create!(c, Kind::Shape, keel_shape_create_field(c.pointer(def)))
}

pub fn add(c: &mut Caller) {
    match c.below(14) {
        0..=2 => {
            let half_extents = c.extents();
            create!(c, Kind::Shape, keel_shape_create_box(c.pointer(half_extents)))
        }
        3 | 4 => create!(c, Kind::Shape, keel_shape_create_sphere(c.real(0.05, 0.85))),
        5 => create!(c, Kind::Shape, keel_shape_create_capsule(c.real(0.05, 0.5), c.real(0.0, 1.0))),
        6 => create!(c, Kind::Shape, keel_shape_create_cylinder(c.real(0.05, 0.8), c.real(0.05, 1.0))),
        7 => create!(c, Kind::Shape, keel_shape_create_plane()),
        8 | 9 => hull(c),
        10 => mesh(c),
        11 => field(c),
        12 => {
            let def = terrain(c, 2);
            create!(c, Kind::Shape, keel_shape_create_height_field(c.pointer(def)))
        }
        _ => {
            let shapes = c.several(Kind::Shape);
            let child = |shape| {
                let transform = c.transform();
                KeelChild { shape, transform: c.spoil(transform), reserved: 0 }
            };
            let children: Vec<_> = shapes.into_iter().map(child).collect();
            create!(c, Kind::Shape, keel_shape_create_compound(c.array(&children)))
        }
    };
}

fn info(c: &mut Caller, shape: KeelShape) -> Option<KeelShapeInfo> {
    let mut info = KeelShapeInfo { size: size_of::<KeelShapeInfo>() as u32, ..Default::default() };
    let (KeelAabb { min, max }, center) =
        call!(c, keel_shape_get_info(shape, &raw mut info)).then_some((info.bounds, info.centroid))?;
    let is_sound = min.x <= max.x && info.volume >= 0.0 && (info.volume + center.x + center.y + center.z).is_finite();
    assert!(
        is_sound,
        "a shape of kind {} has bounds {:?}, volume {} and centroid {center:?}",
        info.kind, info.bounds, info.volume
    );
    Some(info)
}

/// Coarse cooking only: the fine kind takes seconds.
fn recook(c: &mut Caller, source: KeelShape) -> Option<KeelShape> {
    let KeelAabb { min, max } = info(c, source)?.bounds;
    let size = (max.x - min.x).max(max.y - min.y).max(max.z - min.z);
    let mut def: KeelCookDef = init!(c, keel_cook_def_init);
    (def.kind, def.max_parts, def.max_vertices, def.max_triangles) =
        (c.constant(9), c.constant(3), 3 + c.below(20), c.constant(30));
    def.cell_size = size * if c.errs() { c.pick(&[-1.0, 1e-9, 1e3, f32::NAN]) } else { c.plain(0.15, 0.4) };
    (def.tolerance, def.thickness) = (c.real(0.0, 0.5), c.pick(&[0.0, 0.0, 2.0, 1.0, 1e9]) * def.cell_size);
    create!(c, Kind::Shape, keel_shape_cook(source, c.pointer(def)))
}

pub fn derive(c: &mut Caller) {
    let source = c.handle(Kind::Shape);
    match c.below(6) {
        0..=2 => recook(c, source),
        3 => {
            let scale = c.vector(2.0);
            create!(c, Kind::Shape, keel_shape_create_scaled(source, c.input(scale)))
        }
        4 => {
            let patch = terrain(c, 1);
            create!(
                c,
                Kind::Shape,
                keel_shape_edit_height_field(source, c.constant(2), c.constant(2), c.pointer(patch))
            )
        }
        _ => {
            destroy!(c, Kind::Shape, keel_shape_destroy());
            None
        }
    };
}

pub fn inspect(c: &mut Caller) {
    let (shape, place, mut child) = (c.handle(Kind::Shape), c.transform(), 0);
    info(c, shape);
    call!(c, keel_shape_get_mesh_report(shape, c.sized_out()));
    call!(c, keel_shape_tessellate(shape, c.room::<KeelVec3>(), c.room::<[u32; 3]>(), c.out(), c.out()));
    call!(c, keel_shape_find_open_edges(shape, c.room::<[KeelVec3; 2]>(), c.out()));
    let other = if c.one_in(2) { c.handle(Kind::Shape) } else { shape };
    call!(c, keel_shape_find_touching_triangles(shape, other, c.input(place), c.room::<[u32; 2]>(), c.out()));
    if call!(c, keel_shape_get_child(shape, c.constant(2), &raw mut child, c.out())) {
        c.keep(Kind::Shape, child);
    }
}
