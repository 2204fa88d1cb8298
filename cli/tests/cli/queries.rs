//! Rays and nearest points, against brute force in doubles.

use crate::meshes::{Mesh, scattered};
use crate::program::{Folder, assert_figures, assert_point, number, vector};
use keel::Position;
use serde_json::Value;

const MAP: Position = Position::new(5e5, 100.0, 5.4e6);

fn ground_height(x: f64, z: f64) -> f64 {
    (1.3 * x).sin() * (0.9 * z).cos()
}

fn ground() -> Mesh {
    Mesh::sheet(12, |u, v| [10.0 * u, ground_height(10.0 * u, 10.0 * v), 10.0 * v])
}

fn crossing([a, b, c]: [Position; 3], origin: Position, direction: Position) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a - origin) / normal.dot(direction);
    let point = origin + direction * distance;
    [[a, b], [b, c], [c, a]]
        .iter()
        .all(|&[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0)
        .then_some(distance)
}

fn distance_to(triangle @ [a, b, c]: [Position; 3], point: Position) -> f64 {
    let to_edge = |[from, to]: [Position; 2]| {
        let along = (point - from).dot(to - from) / (to - from).length_squared();
        (from.lerp(to, along.clamp(0.0, 1.0)) - point).length()
    };
    let to_face = crossing(triangle, point, (b - a).cross(c - a).normalized()).map_or(f64::INFINITY, f64::abs);
    [[a, b], [b, c], [c, a]].map(to_edge).into_iter().fold(to_face, f64::min)
}

fn table_of(rows: impl IntoIterator<Item = Vec<Position>>) -> String {
    let line =
        |row: Vec<Position>| String::from_iter(row.iter().map(|at| format!("{} {} {} ", at.x, at.y, at.z))) + "\n";
    rows.into_iter().map(line).collect()
}

fn ask(mesh: &Mesh, command: &str, table: &str) -> Vec<Value> {
    Folder::with("mesh.obj", mesh.obj()).feed(&format!("{command} mesh.obj --format json"), table).lines()
}

#[test]
fn rays_at_map_coordinates_hit_what_brute_force_does() {
    let mesh = ground().moved(|at| at + MAP);
    let spread = |at: Position| MAP + Position::new(10.0 * at.x, 3.0 * at.y - 1.5, 10.0 * at.z);
    let ends: Vec<_> = scattered(6000).map(spread).collect();
    let rays: Vec<_> = (0..3000).map(|i| (ends[i], ends[3000 + i * i % 3000] - ends[i])).collect();
    let (triangles, table) =
        (mesh.triangles(), table_of(rays.iter().map(|&(origin, direction)| vec![origin, direction])));
    let [first, any, all] = ["first", "any", "all"].map(|mode| ask(&mesh, &format!("raycast --hits {mode}"), &table));
    assert!([&first, &any, &all].iter().all(|lines| lines.len() == rays.len()));
    let mut counts = [0; 3];
    for (i, (origin, direction)) in rays.into_iter().map(|(origin, along)| (origin, along.normalized())).enumerate() {
        let crossings =
            triangles.iter().enumerate().filter_map(|(number, &own)| Some((crossing(own, origin, direction)?, number)));
        let mut truth: Vec<_> = crossings.filter(|&(distance, _)| distance > 0.0).collect();
        truth.sort_by(|a, b| a.0.total_cmp(&b.0));
        counts[truth.len().min(2)] += 1;
        let is = |hit: &Value, &(distance, triangle): &(f64, usize)| {
            let errors = [
                number(&hit["distance"]) - distance,
                (vector(&hit["point"]) - (origin + direction * distance)).length(),
            ];
            let facing = vector(&hit["normal"]).dot(direction);
            hit["triangle"] == triangle && facing < 0.0 && errors.iter().all(|error| (error * facing).abs() < 1e-5)
        };
        let listed = all[i]["hits"].as_array().unwrap();
        assert!(
            listed.len() == truth.len() && listed.iter().zip(&truth).all(|(hit, truth)| is(hit, truth)),
            "{}",
            all[i]
        );
        assert_eq!(first[i]["ray"], i);
        match truth.first() {
            Some(nearest) => {
                assert!(is(&first[i], nearest) && is(&all[i], nearest) && truth.iter().any(|own| is(&any[i], own)))
            }
            None => {
                assert!([&first[i], &any[i], &all[i]].iter().all(|miss| miss.get("distance") == Some(&Value::Null)))
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn casts_take_their_options() {
    let cast = |options: &str, ray: &str| ask(&Mesh::barge(), &format!("raycast {options}"), ray).remove(0);
    let past_the_edge = cast("--radius 0.5", "5 5 1.3  0 -1 0");
    assert_figures(&past_the_edge, &[("distance", 2.6), ("depth", 0.0)]);
    assert_point(&past_the_edge["normal"], [0.0, 0.8, 0.6]);
    assert_figures(&cast("--radius 0.5", "5 2.2 0  1 0 0"), &[("distance", 0.0), ("depth", 0.3)]);
    assert_figures(&cast("", "5 1 0  0 -1e-300 0"), &[("distance", 1.0)]);
    assert_figures(&cast("--table-units mm", "5000 5000 0  0 -1e300 0"), &[("distance", 3.0)]);
    assert!(cast("--front-only", "5 1 0  0 -1 0")["distance"].is_null());
    assert!(cast("--max-distance 2.9", "5 5 0  0 -1 0")["distance"].is_null());
}

#[test]
fn a_ray_through_shared_edges_and_copies_hits_each_place_once() {
    let outcome = Folder::new().feed("raycast two_sided.obj --hits all --format csv", "5 5 0 0 -1 0\n5 5 0 0 1 0");
    let starts: Vec<_> = outcome.out.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    let header = "ray,distance,point_x,point_y,point_z,normal_x,normal_y,normal_z";
    assert_eq!(starts, [header, "0,3,5,2,0,0,1,0", "0,5,5,0,0,0,1,0", "1,,,,,,,"]);
}

#[test]
fn distances_to_faulty_parts_are_those_to_the_box_that_they_make() {
    let halves = Mesh::cuboid([0.0, 0.0, -1.0], [6.0, 2.0, 1.0])
        .and(Mesh::cuboid([4.0, 0.0, -1.0], [10.0, 2.0, 1.0]).inside_out());
    let abutting =
        Mesh::cuboid([0.0, 0.0, -1.0], [4.0, 2.0, 1.0]).and(Mesh::cuboid([4.0, 0.0, -1.0], [10.0, 2.0, 1.0]));
    let scatter = scattered(500).map(|at| Position::new(12.0 * at.x - 1.0, 3.0 * at.y - 0.5, 3.0 * at.z - 1.5));
    let points: Vec<_> =
        scatter.chain([[4.0, 1.0, 0.0], [5.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Position::from)).collect();
    for mesh in
        [Mesh::barge(), Mesh::barge().inside_out(), Mesh::barge().and(Mesh::barge().inside_out()), halves, abutting]
    {
        let answers = ask(&mesh, "closest", &table_of(points.iter().map(|&point| vec![point])));
        assert_eq!(answers.len(), points.len());
        for (answer, &point) in answers.iter().zip(&points) {
            let beyond = (point - Position::new(5.0, 1.0, 0.0)).abs() - Position::new(5.0, 1.0, 1.0);
            let truth = beyond.max(Position::ORIGIN).length() + beyond.x.max(beyond.y).max(beyond.z).min(0.0);
            let nearest = vector(&answer["point"]);
            let triangle = mesh.triangles()[number(&answer["triangle"]) as usize];
            assert_figures(answer, &[("distance", truth)]);
            assert!(((nearest - point).length() - truth.abs()).abs() < 1e-5 && distance_to(triangle, nearest) < 1e-5);
        }
    }
}

#[test]
fn a_cavity_is_outside() {
    let hollow = Mesh::barge().and(Mesh::cuboid([1.0, 0.5, -0.5], [3.0, 1.5, 0.5]).inside_out());
    let answers = ask(&hollow, "closest", "2 1 0\n3.25 1 0");
    assert_eq!([&answers[0]["distance"], &answers[1]["distance"]], [0.5, -0.25]);
}

#[test]
fn terrain_is_negative_below_its_faces() {
    let (folder, triangles) = (Folder::with("ground.obj", ground().obj()), ground().triangles());
    let points: Vec<_> =
        scattered(1000).map(|at| Position::new(2.0 + 6.0 * at.x, 3.0 * at.y - 1.5, 2.0 + 6.0 * at.z)).collect();
    let table = table_of(points.iter().map(|&point| vec![point]));
    let answers = folder.feed("closest ground.obj --sign faces --format json", &table).lines();
    assert_eq!(answers.len(), points.len());
    for (answer, &point) in answers.iter().zip(&points) {
        let down = triangles.iter().find_map(|&own| crossing(own, point, Position::new(0.0, -1.0, 0.0))).unwrap();
        let distance = triangles.iter().map(|&own| distance_to(own, point)).fold(f64::INFINITY, f64::min);
        assert_figures(answer, &[("distance", distance.copysign(down))]);
    }
    folder.feed("closest ground.obj", &table).warns_of("pass --sign faces");
}
