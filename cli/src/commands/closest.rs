//! `keel closest`.

use crate::arguments::{Arguments, choice};
use crate::model::{self, Source};
use crate::output::{Column, Report, Rows, Value};
use crate::solid::{Ruler, Sign, Solid};
use crate::table::{self, Heading, Input, Question};
use anyhow::Result;
use clap::{ArgMatches, Command};
use keel::{Cavities, Position};

const SIGNS: [(&str, Sign); 2] = [("solid", Sign::Solid), ("faces", Sign::Faces)];

pub fn command() -> Command {
    Command::new("closest")
        .about("Finds the nearest point of a mesh, and the signed distance")
        .args(model::arguments())
        .arg(choice("sign", &SIGNS, "Negative inside the solid, or behind the nearest face").default_value("solid"))
        .args(table::arguments("POINTS", "Lines of x y z; without it, standard input"))
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let (mut report, input) = (Report::new(arguments), Input::open(arguments)?);
    let model = Source::read(arguments, &mut report)?.recentred()?;
    let solid = (arguments.value::<Sign>("sign") == Sign::Solid).then(|| Solid::of(&model, Cavities::Hollow));
    let solid = solid.transpose()?.filter(|solid| !solid.is_empty());
    report.assume(match solid {
        Some(_) => "Distances are negative inside the solid.",
        None => "Distances are negative behind the nearest face.",
    });
    if let Some(edge) = solid.as_ref().and_then(|solid| solid.open_edges.first()) {
        report.warn(format!(
            "the mesh is open, as at ({}), so signs are those that it would have with a lid on each hole; for terrain \
             or the inside of a level, pass --sign faces",
            model.frame.point(edge.ends[0]).spelled()
        ));
    }
    let columns =
        [Column::Scalar("row"), Column::Scalar("distance"), Column::Vector("point"), Column::Scalar("triangle")];
    let rows = Rows { format: report.format, columns: columns.into() };
    input.answer(Distances { ruler: Ruler::new(model, solid.as_ref())?, rows: rows.clone() }, &rows, report)
}

struct Distances {
    ruler: Ruler,
    rows: Rows,
}

impl Question<3> for Distances {
    const HEADING: Heading<3> = Heading { usual: "x y z", vectors: &[&["", "p", "pos", "position", "point"]] };
    type Item = Position;

    fn item(&self, row: [f64; 3]) -> Result<Position> {
        self.ruler.model.frame.local(row.into())
    }

    fn answer(&self, first: u64, points: &[Position], out: &mut Vec<u8>) -> Result<()> {
        let (frame, mut room) = (self.ruler.model.frame, Vec::new());
        for (number, &point) in (first..).zip(points) {
            let hit = self.ruler.nearest(point, &mut room)?;
            let triangle = hit.triangle.map_or(Value::Missing, |triangle| Value::Count(triangle.into()));
            self.rows.write(&[Value::Count(number), Value::Float(hit.distance), frame.point(hit.point), triangle], out);
        }
        Ok(())
    }
}
