//! Each kernel, with its checks of poses and directions, beside a plain loop over an array of structs that checks nothing.
#![allow(missing_docs, clippy::disallowed_methods)]

#[path = "../tests/common/columns.rs"]
mod columns;
#[path = "../tests/common/hulls.rs"]
mod hulls;
#[path = "../src/testing.rs"]
mod testing;

use columns::Columns;
use keel::kernel::*;
use keel::{Aabb, Backend, Plane, Quat, Shape, Sym3, Vec3};
use std::hint::black_box;
use std::time::{Duration, Instant};
use testing::{Rng, backends};

/// A batch that stays in the second cache, as a step's does.
const COUNT: usize = 4000;
const RACE_TIME: Duration = Duration::from_secs(4);
const TURN_TIME: Duration = Duration::from_micros(200);

/// Prints each one's least time, and how many times as fast as the scalar loop that is. They take turns, since a busy
/// neighbour slows a kernel more than it does a loop.
fn race(name: &str, mut scalar: impl FnMut(), rivals: &[&str], mut rival: impl FnMut(usize)) {
    let (start, mut least) = (Instant::now(), vec![f64::INFINITY; 1 + rivals.len()]);
    while start.elapsed() < RACE_TIME {
        for (index, least) in least.iter_mut().enumerate() {
            let (turn, mut calls) = (Instant::now(), 0.0);
            while turn.elapsed() < TURN_TIME {
                index.checked_sub(1).map_or_else(&mut scalar, &mut rival);
                calls += 1.0;
            }
            *least = least.min(turn.elapsed().as_secs_f64() * 1e6 / calls);
        }
    }
    print!("{name}: scalar {:.2} µs", least[0]);
    rivals.iter().zip(&least[1..]).for_each(|(name, time)| print!("; {name} {time:.2} µs, {:.2}x", least[0] / time));
    println!();
}

fn compare(name: &str, scalar: impl FnMut(), mut kernel: impl FnMut(Backend)) {
    let backends = Vec::from_iter(backends());
    race(name, scalar, &Vec::from_iter(backends.iter().map(|it| it.name())), |index| kernel(backends[index]));
}

/// The least that a kernel's memory costs: each input is read for the check and again for the work, and each output is
/// written, with no work between.
fn stream(name: &str, scalar: impl FnMut(), inputs: [&Columns; 2], outputs: &mut [&mut Columns]) {
    #[inline(always)]
    fn touch(inputs: [&Columns; 2], outputs: &mut [&mut Columns]) {
        for _ in 0..2 {
            for columns in black_box(inputs) {
                for column in &columns.0 {
                    black_box(column.iter().fold(0, |all, value| all | value.to_bits()));
                }
            }
        }
        black_box(outputs).iter_mut().flat_map(|columns| &mut columns.0).for_each(|column| column.fill(0.0));
    }
    let touch_widely = |_| {
        // Narrower loads would not reach the cache's bandwidth.
        #[cfg(target_arch = "x86_64")]
        if Backend::best().is_avx2() {
            #[target_feature(enable = "avx2")]
            fn avx2(inputs: [&Columns; 2], outputs: &mut [&mut Columns]) {
                touch(inputs, outputs);
            }
            // SAFETY: the CPU has AVX2.
            return unsafe { avx2(inputs, outputs) };
        }
        touch(inputs, outputs);
    };
    race(name, scalar, &["stream"], touch_widely);
}

/// Geometry is checked once, since it does not change from call to call.
fn for_backends<T>(make: impl Fn(Backend) -> T) -> [T; 2] {
    [Backend::PORTABLE, Backend::best()].map(make)
}

fn of<T>(made: &[T; 2], backend: Backend) -> &T {
    &made[usize::from(backend.is_avx2())]
}

fn random<T>(count: usize, seed: u64, item: impl Fn(&mut Rng) -> T) -> Vec<T> {
    let mut rng = Rng::new(seed);
    (0..count).map(|_| item(&mut rng)).collect()
}

/// The scalar form of every element-wise kernel.
#[inline(never)]
fn map<T, U>(items: &[T], results: &mut [U], result: impl Fn(&T) -> U) {
    items.iter().zip(black_box(results)).for_each(|(item, out)| *out = result(item));
}

fn refit() {
    struct Placed {
        center: Vec3,
        half: Vec3,
        radius: f32,
        translation: Vec3,
        rotation: Quat,
    }
    let placed = random(COUNT, 1, |r| Placed {
        center: r.in_cube(1.0),
        half: r.in_cube(1.0).abs(),
        radius: r.range(0.0, 1.0),
        translation: r.in_cube(100.0),
        rotation: r.rotation(),
    });
    let scalar = |shape: &Placed| {
        let (m, half) = (shape.rotation.normalized().to_matrix(), shape.half);
        let extent = shape.center.abs() + half;
        let slack = (extent.x + extent.y + extent.z + shape.radius) * (8.0 * f32::EPSILON);
        let reach = m.x.abs() * half.x + m.y.abs() * half.y + m.z.abs() * half.z + Vec3::splat(shape.radius + slack);
        Aabb::around(shape.translation + m * shape.center, reach + shape.translation.abs() * f32::EPSILON)
    };
    let (center, half) = (Columns::of(&placed, |s| s.center), Columns::of(&placed, |s| s.half));
    let translation = Columns::of(&placed, |s| s.translation);
    let Columns([x, y, z]) = Columns::of(&placed, |s| Vec3::new(s.rotation.x, s.rotation.y, s.rotation.z));
    let (radius, w): (Vec<_>, Vec<_>) = placed.iter().map(|s| (s.radius, s.rotation.w)).unzip();
    let shapes =
        for_backends(|backend| RoundedBoxes::new(backend, COUNT, center.read(), half.read(), &radius).unwrap());
    let rotation = Quat::<&[f32]>::new(&x, &y, &z, &w);
    let (mut bounds, mut min, mut max) = (vec![Aabb::EMPTY; COUNT], Columns::zeros(COUNT), Columns::zeros(COUNT));
    let kernel = |backend| {
        of(&shapes, backend).refit(translation.read(), rotation, Boxes { min: min.write(), max: max.write() }).unwrap()
    };
    compare("refit shapes", || map(&placed, &mut bounds, scalar), kernel);

    let (mut parents, mut low, mut high) =
        (vec![Aabb::EMPTY; COUNT / 8], Columns::zeros(COUNT / 8), Columns::zeros(COUNT / 8));
    let union = |family: &[Aabb; 8]| family[1..].iter().fold(family[0], |all, child| all.union(child));
    let children = Boxes { min: min.read(), max: max.read() };
    let kernel = |backend| refit_nodes(backend, &children, Boxes { min: low.write(), max: high.write() }).unwrap();
    compare("refit nodes", || map(bounds.as_chunks().0, &mut parents, union), kernel);
    stream("refit nodes", || map(bounds.as_chunks().0, &mut parents, union), [&min, &max], &mut [&mut low, &mut high]);
}

fn support() {
    let items = random(COUNT, 2, |r| (r.in_cube(1.0).abs(), r.in_cube(1.0)));
    let (sizes, directions) = (Columns::of(&items, |item| item.0), Columns::of(&items, |item| item.1));
    let Vec3 { x: radius, y: half_height, .. } = sizes.read();
    let (mut structs, mut points) = (vec![Vec3::ZERO; COUNT], Columns::zeros(COUNT));
    let mut run = |backend, shapes| support_points(backend, &shapes, directions.read(), points.write()).unwrap();

    let sphere = |&(size, way): &(Vec3, Vec3)| if way == Vec3::ZERO { way } else { way * (size.x / way.length()) };
    let capsule = |item: &(Vec3, Vec3)| sphere(item) + Vec3::new(-0.0, item.0.y.copysign(item.1.y), -0.0);
    let cuboid =
        |(half, way): &(Vec3, Vec3)| Vec3::new(half.x.copysign(way.x), half.y.copysign(way.y), half.z.copysign(way.z));
    let (capsules, boxes) =
        (Primitives::Capsules { radius, half_height }, Primitives::Cuboids { half_extents: sizes.read() });
    compare("support sphere", || map(&items, &mut structs, sphere), |b| run(b, Primitives::Spheres { radius }));
    compare("support capsule", || map(&items, &mut structs, capsule), |b| run(b, capsules));
    compare("support box", || map(&items, &mut structs, cuboid), |b| run(b, boxes));
    stream("support box", || map(&items, &mut structs, cuboid), [&sizes, &directions], &mut [&mut points]);
}

fn hull_support() {
    const VERTICES: usize = 32;
    const HULLS: usize = 500;
    let (vertices, ways) = (random(HULLS * VERTICES, 3, Rng::direction), random(HULLS, 4, Rng::direction));
    let farthest = |hull: &[Vec3], way: Vec3| {
        let reaches = hull.iter().map(|vertex| vertex.dot(way)).zip(0u32..);
        reaches.fold((f32::NEG_INFINITY, 0), |best, next| if next.0 > best.0 { next } else { best }).1
    };
    let (one, all, directions) =
        (Columns::of(&vertices[..VERTICES], |v| *v), Columns::of(&vertices, |v| *v), Columns::of(&ways, |v| *v));
    let (mut expected, mut indices) = (vec![0; HULLS], vec![0; HULLS]);
    let hull = black_box(&vertices[..VERTICES]);
    let kernel = |backend| support_indices(backend, one.read(), directions.read(), &mut indices).unwrap();
    compare("support one hull", || map(&ways, &mut expected, |&way| farthest(hull, way)), kernel);

    let starts: Vec<u32> = (0..=HULLS).map(|hull| (hull * VERTICES) as u32).collect();
    let hulls: Vec<_> = vertices.chunks(VERTICES).zip(ways).collect();
    let checked = for_backends(|backend| Hulls::new(backend, all.read(), &starts).unwrap());
    let kernel = |backend| of(&checked, backend).support(directions.read(), &mut indices).unwrap();
    compare("support many hulls", || map(&hulls, &mut expected, |&(hull, way)| farthest(hull, way)), kernel);
}

/// The same sums as the kernel's, skipping what a branch can.
fn scalar_clip(triangles: &[[Vec3; 3]], plane: &Plane) -> ([f32; 3], [Vec3; 2], Sym3) {
    let origin = triangles[0][0] - plane.normal * plane.height(triangles[0][0]);
    let ([mut volume, mut wetted, mut waterplane], [mut moment, mut plane_moment]) = ([0.0; 3], [Vec3::ZERO; 2]);
    let mut second = Sym3::default();
    let outer =
        |v: Vec3| Sym3 { xx: v.x * v.x, yy: v.y * v.y, zz: v.z * v.z, xy: v.x * v.y, xz: v.x * v.z, yz: v.y * v.z };
    for triangle in triangles {
        let depths = triangle.map(|corner| -plane.height(corner));
        let wet = depths.iter().filter(|&&depth| depth > 0.0).count();
        if wet == 0 {
            continue;
        }
        let corners @ [a, b, c] = triangle.map(|corner| corner - origin);
        let normal = (b - a).cross(c - a);
        let (whole, area) = (normal.dot(a), normal.length());
        if wet >= 2 {
            (volume, moment, wetted) = (volume + whole, moment + (a + b + c) * whole, wetted + area);
        }
        if let Some(i) = (0..3).find(|&i| wet < 3 && (depths[i] > 0.0) == (wet == 1)) {
            let (j, k, sign) = ((i + 1) % 3, (i + 2) % 3, if wet == 1 { 1.0 } else { -1.0 });
            let (s, t) = (depths[i] / (depths[i] - depths[j]), depths[i] / (depths[i] - depths[k]));
            let (p, q, share) = (corners[i].lerp(corners[j], s), corners[i].lerp(corners[k], t), sign * s * t);
            (volume, wetted) = (volume + whole * share, wetted + area * share);
            moment += (corners[i] + p + q) * (whole * share);
            let fan = plane.normal.dot(q.cross(p)) * sign;
            (waterplane, plane_moment) = (waterplane + fan, plane_moment + (p + q) * fan);
            second = second + outer(p + q) * (3.0 * fan) + outer(q - p) * fan;
        }
    }
    ([volume / 6.0, wetted / 2.0, waterplane / 2.0], [moment, plane_moment], second)
}

fn clip() {
    // The plane differs from call to call, as it does for a body that rolls.
    let planes =
        random(256, 5, |r| Plane { normal: (Vec3::Y + r.in_cube(0.5)).normalized(), offset: r.range(-0.3, 0.3) });
    for (rings, sides) in [(10, 10), (40, 50)] {
        let mesh = hulls::corners(&hulls::globe(rings, sides, |point| point.scaled(Vec3::new(3.0, 1.0, 1.0))));
        let corners = [0, 1, 2].map(|k| Columns::of(&mesh, |triangle| triangle[k]));
        let checked = |backend| Triangles::new(backend, corners.each_ref().map(Columns::read)).unwrap();
        let volume = checked(Backend::best()).clip(&planes[0]).unwrap().volume;
        assert!((scalar_clip(&mesh, &planes[0]).0[0] / volume - 1.0).abs() < 1e-4);
        let scalar = || planes.iter().for_each(|plane| _ = black_box(scalar_clip(&mesh, plane)));
        compare(&format!("clip {} triangles", mesh.len()), scalar, |backend| {
            let triangles = checked(backend);
            planes.iter().for_each(|plane| _ = black_box(triangles.clip(plane)));
        });
    }
}

fn scalar_sweep(boxes: &[Aabb], sorted: &mut Vec<(Aabb, u32)>, pairs: &mut Vec<[u32; 2]>) {
    sorted.clear();
    sorted.extend(boxes.iter().copied().zip(0..));
    sorted.sort_unstable_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    pairs.clear();
    for (place, (a, i)) in sorted.iter().enumerate() {
        for (b, j) in sorted[place + 1..].iter().take_while(|(b, _)| b.min.x <= a.max.x) {
            if (a.min.y <= b.max.y) & (b.min.y <= a.max.y) & (a.min.z <= b.max.z) & (b.min.z <= a.max.z) {
                pairs.push([*i.min(j), *i.max(j)]);
            }
        }
    }
}

fn sweep() {
    for (name, space) in [("sweep cloud", Vec3::splat(40.0)), ("sweep plain", Vec3::new(250.0, 1.0, 250.0))] {
        let boxes =
            random(100_000, 6, |r| Aabb::around(r.in_cube(1.0).scaled(space), Vec3::splat(r.range(0.25, 0.75))));
        let (min, max) = (Columns::of(&boxes, |b| b.min), Columns::of(&boxes, |b| b.max));
        let (mut sorted, mut expected, mut pairs, mut sweep) = (Vec::new(), Vec::new(), Vec::new(), Sweep::default());
        compare(
            name,
            || scalar_sweep(&boxes, &mut sorted, &mut expected),
            |backend| {
                sweep.sort(backend, &Boxes { min: min.read(), max: max.read() }).unwrap();
                pairs.clear();
                sweep.for_each_pair(|pair| pairs.push(pair));
            },
        );
        assert!(expected.is_empty() || pairs.is_empty() || expected.len() == pairs.len());
    }
}

fn main() {
    refit();
    support();
    hull_support();
    clip();
    sweep();
}
