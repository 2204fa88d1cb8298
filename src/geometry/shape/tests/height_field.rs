use super::*;

const SAMPLES: [u32; 2] = [70, 39];
const SPACING: [f32; 2] = [0.5, 0.75];

fn terrain(rng: &mut Rng) -> (Vec<f32>, Vec<u16>) {
    let heights = (0..70 * 39).map(|_| rng.range(0.0, 0.2)).collect();
    (heights, (0..69 * 38).map(|cell| if rng.chance(0.1) { Shape::HOLE } else { cell }).collect())
}

fn field(heights: &[f32], materials: &[u16]) -> Shape {
    Shape::height_field(&HeightFieldDef { materials, ..HeightFieldDef::new(SAMPLES, SPACING, heights) }).unwrap()
}

#[test]
fn each_cell_has_two_triangles_unless_it_is_a_hole() {
    let rng = &mut Rng::new(1);
    let (heights, materials) = terrain(rng);
    let shape = field(&heights, &materials);
    let triangles = all_triangles(&shape);
    assert_eq!(triangles.len(), 2 * materials.iter().filter(|&&material| material != Shape::HOLE).count());
    for triangle in &triangles {
        let (x, z) = (triangle.index as usize / 2 % 69, triangle.index as usize / 2 / 69);
        assert_eq!(triangle.vertices[0], Vec3::new(x as f32 * 0.5, heights[z * 70 + x], z as f32 * 0.75));
        assert!(triangle.normal().y > 0.0 && u32::from(triangle.material) == triangle.index / 2);
    }
    assert_searches_match_brute_force(&shape, rng);
    assert_searches_match_brute_force(&shape.scaled(Vec3::new(-1.0, 3.0, 0.5)).unwrap(), rng);
}

#[test]
fn an_edit_equals_a_fresh_field_and_knows_its_region() {
    let rng = &mut Rng::new(2);
    let (mut heights, mut materials) = terrain(rng);
    let mut old = field(&heights, &materials);
    for _ in 0..60 {
        let (x, z, width, depth) = (26 + rng.below(40), 26 + rng.below(9), 1 + rng.below(5), 1 + rng.below(5));
        let patch: Vec<_> = (0..width * depth).map(|_| rng.range(0.3, 1.0)).collect();
        let cells: Vec<_> = (0..(width - 1) * (depth - 1)).map(|_| [7, Shape::HOLE][rng.below(2)]).collect();
        patch.iter().enumerate().for_each(|(i, &height)| heights[(z + i / width) * 70 + x + i % width] = height);
        cells
            .iter()
            .enumerate()
            .for_each(|(i, &cell)| materials[(z + i / (width - 1)) * 69 + x + i % (width - 1)] = cell);
        let edit = HeightFieldEdit::new([x as u32, z as u32], [width as u32, depth as u32], &patch);
        let new = old.edited(&HeightFieldEdit { materials: &cells, ..edit }).unwrap();
        assert!(all_triangles(&new) == all_triangles(&field(&heights, &materials)));

        let region = new.changed_region(&old).unwrap();
        let corner = |x: usize, y: f32, z: usize| Vec3::new(x as f32 * 0.5, y, z as f32 * 0.75);
        assert!(Aabb::new(corner(x - 1, 0.0, z - 1), corner(x + width, 1.0, z + depth)).contains(&region));
        let outside =
            |shape| all_triangles(shape).into_iter().filter(|t| !region.contains(&t.bounds())).map(|t| t.vertices);
        assert!(outside(&new).eq(outside(&old)));
        old = new;
    }
    assert_eq!(old.changed_region(&old), Some(Aabb::EMPTY));
    assert_eq!(old.changed_region(&old.scaled(Vec3::splat(2.0)).unwrap()), None);
}

#[test]
fn bad_height_fields_are_refused_naming_the_culprit() {
    let make = |samples, heights: &[f32]| Shape::height_field(&HeightFieldDef::new(samples, [1.0; 2], heights));
    assert_refused(make([1, 2], &[0.0; 2]), "samples along x is 1");
    assert_refused(make([2, 2], &[0.0; 3]), "heights is 3");
    assert_refused(make([2, 2], &[0.0, 0.0, f32::NAN, 0.0]), "heights[2]");
    assert_refused(make([60_000, 60_000], &[]), "the limit is 134217728");
    let flat = make([2, 2], &[0.0; 4]).unwrap();
    assert_refused(flat.edited(&HeightFieldEdit::new([1, 0], [2, 1], &[0.0; 2])), "samples along x is 2");
    let gone = flat
        .edited(&HeightFieldEdit { materials: &[Shape::HOLE], ..HeightFieldEdit::new([0, 0], [2, 2], &[]) })
        .unwrap();
    assert!(all_triangles(&gone).is_empty() && gone.outer_radius().is_finite());
}
