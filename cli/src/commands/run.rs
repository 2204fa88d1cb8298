//! `keel run`.

use crate::arguments::{Arguments, count, file, operand, option, parse_number, threads};
use crate::formats::read_bytes;
use crate::geometry::Bounds;
use crate::output::{Column, Field, OutputFile, Report, Value, progress};
use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Command};
use keel::{
    BodyId, BodyType, ErrorKind, Pool, Problem, Recorder, RecorderDef, ShapeStorage, StageTimes, World, WorldDef,
};
use std::path::{Path, PathBuf};
use std::time::Duration;

type Stage = (&'static str, fn(&StageTimes) -> Duration);

const STAGES: [Stage; 10] = [
    ("step_ms", StageTimes::total),
    ("pairs_ms", |times| times.pairs),
    ("contacts_ms", |times| times.contacts),
    ("water_ms", |times| times.water),
    ("islands_ms", |times| times.islands),
    ("solve_ms", |times| times.solve),
    ("sweep_ms", |times| times.sweep),
    ("refit_ms", |times| times.refit),
    ("events_ms", |times| times.events),
    ("sleep_ms", |times| times.sleep),
];
/// In metres. A replay keeps the world's own origin unless the bodies are farther from it.
const NEAR_ORIGIN: f64 = 1000.0;
/// The part of a handle that is the same in every world that loads it, and that `keel diff` gives too.
const INDEX_BITS: u64 = (1 << 24) - 1;

pub fn command() -> Command {
    Command::new("run").about("Steps a saved world, and gives its hash, timings and diagnosis").args([
        operand("WORLD", "What keel_world_to_bytes wrote, with its shapes held"),
        count("steps", [0, u32::MAX.into()], "How many steps to take").default_value("600"),
        option("dt", "S", "The length of each, as a number or a fraction").value_parser(seconds).default_value("1/60"),
        threads(),
        file("replay", "Write a web page that plays the run"),
        file("output", "Save the world as it ends").short('o'),
    ])
}

/// Divided as floats, so `1/60` has the bits of `1.0f / 60`.
fn seconds(text: &str) -> Result<f32, String> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    let dt = parse_number(over)? as f32 / parse_number(under)? as f32;
    if (1e-9..=10.0).contains(&dt) { Ok(dt) } else { Err("it must be from 1e-9 to 10 seconds".to_owned()) }
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let (path, steps, dt): (PathBuf, usize, f32) =
        (arguments.value("WORLD"), arguments.value("steps"), arguments.value("dt"));
    let destination = |name| arguments.optional(name).map(|own| OutputFile::new(own, &path)).transpose();
    let (page, saved, mut report) = (destination("replay")?, destination("output")?, Report::new(arguments));
    ensure!(page.is_none() || page != saved, "--replay and --output name the same file");
    let mut world = load_world(&path, &read_bytes(&path)?, arguments.value("threads"))?;
    report.assume(format!("{}: {steps} steps of {dt} s, with no callbacks. Timings are means.", path.display()));

    let mut problems = diagnosis("before", &world);
    let mut recorder = page.as_ref().map(|_| recorder_for(&world, &path)).transpose()?;
    let (mut totals, mut slowest, mut is_full) = ([Duration::ZERO; STAGES.len()], Duration::ZERO, false);
    let bar = progress::bar("stepping", Some(steps as u64));
    for step in 1..=steps {
        world.step(dt).with_context(|| format!("step {step}"))?;
        let times = world.counters().times;
        totals.iter_mut().zip(STAGES).for_each(|(total, (_, time))| *total += time(&times));
        slowest = slowest.max(times.total());
        match recorder.as_mut().filter(|_| !is_full).map(|recorder| recorder.record(&world)) {
            Some(Err(error)) if error.kind() == ErrorKind::LimitExceeded => {
                report.warn(format!("the replay is full, and ends before step {step}"));
                is_full = true;
            }
            outcome => _ = outcome.transpose()?,
        }
        bar.inc(1);
    }
    drop(bar);
    if steps > 0 {
        problems.extend(diagnosis("after", &world));
    }
    if let Some((recorder, page)) = recorder.zip(page) {
        page.write_with(|path| Ok(recorder.save(path)?))?;
    }
    if let Some(saved) = saved {
        saved.write(&world.to_bytes(ShapeStorage::Held)?)?;
    }

    let milliseconds = |time: Duration, steps: usize| Value::decimals(1e3 * time.as_secs_f64() / steps as f64, 4);
    report.add(census(&world));
    report.add([("threads", Value::count(world.threads()), ""), ("slowest_step_ms", milliseconds(slowest, 1), "")]);
    report.add(STAGES.iter().zip(totals).map(|((name, _), total)| (*name, milliseconds(total, steps), "")));
    report.add([("problems", Value::count(problems.len()), "")]);
    report.add_list("diagnosis", &["when", "severity", "body", "other_body", "advice"].map(Column::Scalar), problems);
    report.print()
}

pub fn load_world(path: &Path, bytes: &[u8], threads: usize) -> Result<World> {
    let mut def = WorldDef::default();
    def.pool = Some(Pool::new(threads)?);
    let mut world = World::new(&def)?;
    world.load(bytes, &[]).with_context(|| format!("cannot load {}", path.display()))?;
    Ok(world)
}

pub fn census(world: &World) -> [Field; 5] {
    let counters = world.counters();
    [
        ("hash", Value::Text(format!("{:016x}", world.state_hash())), ""),
        ("time", Value::decimals(world.time(), 6), "s"),
        ("bodies", Value::count(counters.bodies), ""),
        ("awake_bodies", Value::count(counters.awake_bodies), ""),
        ("colliders", Value::count(counters.colliders), ""),
    ]
}

fn diagnosis(when: &str, world: &World) -> Vec<Vec<Value>> {
    let number =
        |body: BodyId| if body == BodyId::NONE { Value::Missing } else { Value::Count(body.to_bits() & INDEX_BITS) };
    let row = |problem: Problem| {
        let [body, other] = problem.bodies.map(number);
        vec![Value::text(when), Value::decimals(problem.severity.into(), 1), body, other, Value::Text(problem.advice)]
    };
    world.diagnose().into_iter().map(row).collect()
}

/// With the world as its first frame.
fn recorder_for(world: &World, path: &Path) -> Result<Recorder> {
    let moving =
        world.bodies().filter_map(|body| world.body(body).ok()).filter(|def| def.body_type != BodyType::Static);
    let (middle, mut def) = (Bounds::of(moving.map(|def| def.state.pose.position)).center(), RecorderDef::default());
    def.title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if middle.length() > NEAR_ORIGIN {
        def.view.origin = middle;
    }
    let mut recorder = Recorder::new(&def)?;
    recorder.record(world)?;
    Ok(recorder)
}
