use super::*;

/// Triangles that share no vertices.
#[derive(Default)]
struct Soup(Vec<Vec3>);

impl Soup {
    /// A level rectangle that faces up.
    fn floor(self, x: [f32; 2], z: [f32; 2], y: f32) -> Self {
        self.quad(Vec3::new(x[0], y, z[0]), Vec3::Z * (z[1] - z[0]), Vec3::X * (x[1] - x[0]))
    }

    /// It faces along u × v.
    fn quad(mut self, corner: Vec3, u: Vec3, v: Vec3) -> Self {
        self.0.extend([corner, corner + u, corner + u + v, corner, corner + u + v, corner + v]);
        self
    }

    fn cook(&self, two_sided: bool) -> Shape {
        let triangles: Vec<_> = (0..self.0.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
        Shape::mesh_with(&MeshDef { two_sided, ..MeshDef::new(&self.0, &triangles) }).unwrap()
    }
}

#[test]
fn an_unwelded_floor_is_open_only_around_its_rim() {
    let cells = (0..64).map(|i| ((i % 8) as f32, (i / 8) as f32));
    let mut soup = cells.fold(Soup::default(), |soup, (x, z)| soup.floor([x, x + 1.0], [z, z + 1.0], 0.0));
    let rng = &mut Rng::new(2);
    soup.0.iter_mut().for_each(|corner| *corner += rng.in_cube(2e-5));
    let report = soup.cook(false).mesh_report().unwrap();
    assert_eq!((report.welded_vertices, report.open_edges, report.is_closed), (384 - 81, 32, false));
}

#[test]
fn inverted_winding_is_reported() {
    let soup = Soup::default().floor([0.0, 1.0], [0.0, 1.0], 0.0).quad(Vec3::X, Vec3::X, Vec3::Z);
    assert_eq!(soup.cook(false).mesh_report().unwrap().inverted_edges, 1);
}

#[test]
fn a_closed_mesh_has_the_mass_of_its_solid_under_any_scale() {
    let (hull, scale) = (random_hull(&mut Rng::new(3)), Vec3::new(2.0, -1.0, 0.5));
    let (mesh, solid) = (as_mesh(&hull).scaled(scale).unwrap(), hull.scaled(scale).unwrap());
    assert_same_mass(mesh.mass_properties(2.0), solid.mass_properties(2.0), 1e-5);
    assert!(
        all_triangles(&mesh)
            .iter()
            .all(|triangle| triangle.normal().dot(triangle.vertices[0] - solid.centroid()) > 0.0)
    );
    assert_refused(mesh.check_dynamic(), "decompose it, or use a distance field");

    let (vertices, mut triangles) = hull.tessellate();
    triangles.iter_mut().for_each(|triangle| triangle.reverse());
    let inverted = Shape::mesh(&vertices, &triangles).unwrap();
    assert!(inverted.mesh_report().unwrap().is_inside_out);
    assert_same_mass(inverted.mass_properties(1.0), hull.mass_properties(1.0), 1e-5);
    triangles.push(triangles[0]);
    assert_eq!(Shape::mesh(&vertices, &triangles).unwrap().mesh_report().unwrap().non_manifold_edges, 3);
}

#[test]
fn mirroring_keeps_the_front() {
    let mesh =
        Soup::default().floor([0.0, 1.0], [0.0, 3.0], 0.0).cook(false).scaled(Vec3::new(-2.0, 1.0, 1.0)).unwrap();
    assert!(all_triangles(&mesh).iter().all(|triangle| triangle.normal() == Vec3::Y));
}

#[test]
fn searches_find_the_users_own_triangles() {
    let rng = &mut Rng::new(4);
    let (mut vertices, mut triangles) = Shape::sphere(3.0).unwrap().tessellate();
    triangles.insert(0, [1, 1, 2]);
    for _ in 0..300 {
        let (center, first) = (rng.in_cube(6.0), vertices.len() as u32);
        vertices.extend((0..3).map(|_| center + rng.in_cube(0.5)));
        triangles.push([first, first + 1, first + 2]);
    }
    let materials: Vec<u16> = (0..triangles.len() as u16).map(|index| index * 7).collect();
    let mesh = Shape::mesh_with(&MeshDef { materials: &materials, ..MeshDef::new(&vertices, &triangles) }).unwrap();
    assert_eq!(mesh.mesh_report().unwrap().degenerate_triangles, 1);
    assert_eq!(all_triangles(&mesh).len(), triangles.len() - 1);
    for Triangle { vertices: corners, index, material, .. } in all_triangles(&mesh) {
        assert_eq!(
            (corners, material),
            (triangles[index as usize].map(|vertex| vertices[vertex as usize]), index as u16 * 7)
        );
    }
    assert_searches_match_brute_force(&mesh, rng);
    assert_searches_match_brute_force(&mesh.scaled(Vec3::new(0.5, -2.0, 1.5)).unwrap(), rng);
}

#[test]
fn bad_meshes_are_refused_naming_the_culprit() {
    let vertices = [Vec3::X, Vec3::Y, Vec3::Z];
    assert_refused(Shape::mesh(&vertices, &[]), "empty");
    assert_refused(Shape::mesh(&vertices, &[[0, 1, 2], [0, 1, 3]]), "triangles[1] is [0, 1, 3]");
    assert_refused(Shape::mesh(&[Vec3::X, Vec3::splat(f32::NAN), Vec3::Z], &[[0, 1, 2]]), "vertices[1]");
    assert_refused(Shape::mesh(&[Vec3::ZERO; 3], &[[0, 1, 2]]), "no triangle is wider");
    assert_refused(
        Shape::mesh_with(&MeshDef { materials: &[1, 2], ..MeshDef::new(&vertices, &[[0, 1, 2]]) }),
        "materials",
    );
}
