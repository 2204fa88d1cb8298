//! `keel raycast`.

use crate::arguments::{Arguments, between, choice, flag, positive};
use crate::geometry::range;
use crate::model::{self, Frame, Source};
use crate::output::{Column, Format, Report, Rows, Value};
use crate::scene::Scene;
use crate::table::{self, Heading, Input, Question};
use anyhow::{Result, ensure};
use clap::{ArgMatches, Command};
use keel::{Hit, Pose, Position, Query, QueryMode, QueryShape, Vec3};

const MODES: [(&str, QueryMode); 3] = [("first", QueryMode::Closest), ("any", QueryMode::Any), ("all", QueryMode::All)];
/// Queries and hits are large, and so many stay in the nearest cache.
const BATCH: usize = 64;

pub fn command() -> Command {
    Command::new("raycast")
        .about("Casts rays or spheres at a mesh")
        .args(model::arguments())
        .args([
            choice("hits", &MODES, "The nearest hit, whichever is found soonest, or every one").default_value("first"),
            between("radius", "M", [0.0, 1e6], "Cast spheres of this radius").default_value("0"),
            positive("max-distance", "M", "Go no farther"),
            flag("front-only", "Pass through the backs of triangles"),
        ])
        .args(table::arguments("RAYS", "Lines of ox oy oz dx dy dz; without it, standard input"))
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let (mut report, input) = (Report::new(arguments), Input::open(arguments)?);
    let model = Source::read(arguments, &mut report)?.recentred()?;
    let radius = arguments.value::<f64>("radius") as f32;
    let mut columns = vec![
        Column::Scalar("ray"),
        Column::Scalar("distance"),
        Column::Vector("point"),
        Column::Vector("normal"),
        Column::Scalar("triangle"),
    ];
    columns.extend((radius > 0.0).then_some(Column::Scalar("depth")));
    let rows = Rows { format: report.format, columns };
    let casts = Casts {
        scene: Scene::of(&model.shape)?,
        frame: model.frame,
        rows: rows.clone(),
        mode: arguments.value("hits"),
        radius,
        max_distance: arguments.optional("max-distance").unwrap_or(f64::INFINITY) as f32,
        back_faces: !arguments.get_flag("front-only"),
    };
    input.answer(casts, &rows, report)
}

struct Casts {
    scene: Scene,
    frame: Frame,
    rows: Rows,
    mode: QueryMode,
    radius: f32,
    max_distance: f32,
    back_faces: bool,
}

impl Question<6> for Casts {
    const HEADING: Heading<6> = Heading {
        usual: "ox oy oz dx dy dz",
        vectors: &[&["", "o", "p", "pos", "position", "origin", "start"], &["d", "n", "v", "dir", "direction"]],
    };
    type Item = (Position, Vec3);

    fn item(&self, [x, y, z, dx, dy, dz]: [f64; 6]) -> Result<Self::Item> {
        // A direction may have any length, even one that no float holds.
        let [_, longest] = range([dx, dy, dz].map(f64::abs));
        ensure!(longest > 0.0, "the direction is zero");
        Ok((self.frame.local(Position::new(x, y, z))?, (Position::new(dx, dy, dz) / longest).to_f32()))
    }

    fn answer(&self, first: u64, rays: &[Self::Item], out: &mut Vec<u8>) -> Result<()> {
        let (mut hits, mut counts, mut queries) = (vec![Hit::default(); BATCH], vec![Ok(0); BATCH], Vec::new());
        if self.mode == QueryMode::All {
            for (number, ray) in (first..).zip(rays) {
                self.write_all(number, self.scene.all_hits(self.query(ray), &mut hits)?, out);
            }
            return Ok(());
        }
        for (first, batch) in (first..).step_by(BATCH).zip(rays.chunks(BATCH)) {
            queries.clear();
            queries.extend(batch.iter().map(|ray| self.query(ray)));
            let (hits, counts) = (&mut hits[..batch.len()], &mut counts[..batch.len()]);
            self.scene.0.query_batch(&queries, self.mode, hits, counts)?;
            for (number, (hit, count)) in (first..).zip(hits.iter().zip(counts)) {
                match count.clone()? {
                    0 => self.write_miss(number, out),
                    _ => self.rows.write(&self.values(number, hit), out),
                }
            }
        }
        Ok(())
    }
}

impl Casts {
    fn query(&self, &(origin, direction): &(Position, Vec3)) -> Query<'static> {
        let mut query = Query::cast(QueryShape::Sphere { radius: self.radius }, Pose::at(origin), direction);
        query.filter.back_faces = self.back_faces;
        query.within(self.max_distance)
    }

    fn values(&self, number: u64, hit: &Hit) -> [Value; 6] {
        [
            Value::Count(number),
            Value::Float(hit.distance),
            self.frame.point(hit.point),
            Value::direction(hit.normal.to_f64()),
            hit.triangle.map_or(Value::Missing, |triangle| Value::Count(triangle.into())),
            Value::Float(hit.depth),
        ]
    }

    fn write_miss(&self, number: u64, out: &mut Vec<u8>) {
        match self.rows.format {
            Format::Table => self.rows.write_remark(&Value::Count(number), "miss", out),
            Format::Csv | Format::Json => self.rows.write(&[Value::Count(number)], out),
        }
    }

    /// A row for each hit, or in JSON the first hit with a list of them all.
    fn write_all(&self, number: u64, hits: &[Hit], out: &mut Vec<u8>) {
        // Triangles that share an edge, or repeat each other, are all hit at one place.
        let places = hits.chunk_by(|a, b| self.frame.is_same_point(a.point, b.point));
        let rows = places.map(|hits| self.values(number, &hits[0]));
        if self.rows.format == Format::Json {
            self.rows.write_object(rows.clone().next().as_ref().map_or(&[Value::Count(number)], |row| &row[..]), out);
            self.rows.append_list("hits", rows, out);
            out.push(b'\n');
        } else if hits.is_empty() {
            self.write_miss(number, out);
        } else {
            rows.for_each(|row| self.rows.write(&row, out));
        }
    }
}
