//! Ten million rays from a file through the command, beside the library's own time for them on as many threads.
//!
//! `KEEL_MESH` may name an OBJ file, of triangles and convex polygons, to use in place of the terrain.

use keel::{Hit, Pool, Position, Query, QueryMode, Shape, Vec3, World, WorldDef};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

const RAYS: usize = 10_000_000;
const FORMATS: [&str; 3] = ["table", "csv", "json"];
/// Each time is the best of so many, taken in turn.
const ROUNDS: usize = 3;
const BATCH: usize = 4096;
/// The command may take twice the library's time, and this much more.
const ALLOWANCE: Duration = Duration::from_secs(2);

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (mesh, table) =
        (env::var_os("KEEL_MESH").map_or_else(|| terrain(folder), |path| Ok(path.into()))?, folder.join("rays.txt"));
    let shape = shape_of(&mesh)?;
    let mut is_met = true;
    for count in [RAYS / 10, RAYS] {
        let mut file = BufWriter::new(File::create(&table)?);
        for (at, to) in rays(&shape).take(count) {
            writeln!(file, "{:.4} {:.4} {:.4} {:.6} {:.6} {:.6}", at.x, at.y, at.z, to.x, to.y, to.z)?;
        }
        file.into_inner()?.sync_all()?;
        let (mut library, mut best) = (Duration::MAX, FORMATS.map(|_| (Duration::MAX, None)));
        for _ in 0..ROUNDS {
            library = library.min(library_time(&shape, count)?);
            for (best, format) in best.iter_mut().zip(FORMATS) {
                *best = command_time(&mesh, &table, format)?.min(best.clone());
            }
        }
        let limit = 2 * library + ALLOWANCE;
        println!("{count} rays: the library takes {library:.2?}, so the limit is {limit:.2?}");
        for ((time, memory), format) in best.into_iter().zip(FORMATS) {
            println!("  {format:5} {time:.2?}, peak memory {}", memory.as_deref().unwrap_or("unknown"));
            is_met &= time < limit;
        }
    }
    fs::remove_file(table)?;
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Hills of 20,000 triangles.
fn terrain(folder: &Path) -> io::Result<PathBuf> {
    const SIDE: u32 = 101;
    let (path, mut text) = (folder.join("terrain.obj"), Vec::new());
    for [x, z] in (0..SIDE * SIDE).map(|index| [index / SIDE, index % SIDE].map(f64::from)) {
        writeln!(text, "v {x} {} {z}", 8.0 * (0.21 * x).sin() * (0.17 * z).cos())?;
    }
    for first in (1..SIDE * (SIDE - 1)).filter(|first| first % SIDE != 0) {
        writeln!(text, "f {first} {} {} {}", first + 1, first + SIDE + 1, first + SIDE)?;
    }
    fs::write(&path, text).map(|()| path)
}

fn shape_of(mesh: &Path) -> Result<Shape, Box<dyn std::error::Error>> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in
        tobj::load_obj(mesh, &tobj::LoadOptions { triangulate: true, ..Default::default() })?.0
    {
        triangles
            .extend(mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|own| own + vertices.len() as u32)));
        vertices.extend(mesh.positions.as_chunks().0.iter().map(|&position| Position::from(position).to_f32()));
    }
    Ok(Shape::mesh(&vertices, &triangles)?)
}

/// From anywhere in the bounds, in any direction.
fn rays(shape: &Shape) -> impl Iterator<Item = (Position, Vec3)> {
    let (bounds, mut state) = (shape.bounds(), 1u64);
    let mut signed = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    std::iter::repeat_with(move || {
        let [offset, direction] = [(); 2].map(|()| Vec3::new(signed(), signed(), signed()));
        ((bounds.center() + offset.scaled(bounds.half_extents())).to_f64(), direction.normalized())
    })
}

/// Only the time in `query_batch` counts.
fn library_time(shape: &Shape, count: usize) -> keel::Result<Duration> {
    let mut def = WorldDef::default();
    def.pool = Some(Pool::new(0)?);
    let mut world = World::new(&def)?;
    let body = world.create_body(&Default::default())?;
    world.create_collider(body, shape, &Default::default())?;
    let mut queries = rays(shape).take(count).map(|(origin, direction)| {
        let mut query = Query::ray(origin, direction);
        query.filter.back_faces = true;
        query
    });
    let (mut hits, mut counts, mut time) = (vec![Hit::default(); BATCH], vec![Ok(0); BATCH], Duration::ZERO);
    for _ in 0..count.div_ceil(BATCH) {
        let batch: Vec<_> = queries.by_ref().take(BATCH).collect();
        let start = Instant::now();
        world.query_batch(&batch, QueryMode::Closest, &mut hits[..batch.len()], &mut counts[..batch.len()])?;
        time += start.elapsed();
    }
    Ok(time)
}

/// From start to exit, with the answers thrown away, and its peak memory where Linux tells that.
fn command_time(mesh: &Path, table: &Path, format: &str) -> io::Result<(Duration, Option<String>)> {
    let (start, mut memory) = (Instant::now(), None);
    let mut command = Command::new(env!("CARGO_BIN_EXE_keel"));
    command.arg("raycast").args([mesh, table]).args(["--format", format]).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        memory = status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned())).or(memory);
        thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait()?.success(), "the command failed");
    Ok((start.elapsed(), memory))
}
