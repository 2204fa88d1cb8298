//! A mesh file as the commands use it: in metres, recentred and cooked.

use crate::arguments::{Arguments, choice, flag, operand};
use crate::formats::{self, Soup};
use crate::geometry::{AXIS_NAMES, Bounds, Triangle, corners};
use crate::output::{Report, Value, progress, to_digits};
use anyhow::{Context, Result, anyhow, ensure};
use clap::{Arg, ArgMatches};
use keel::{ErrorKind, Position, Shape, Vec3};
use std::path::PathBuf;

/// In metres: the library's limits on a shape, from its origin.
const SIZES: [f64; 2] = [1e-5, 1e6];
/// In metres: its limit on a position.
const FARTHEST: f64 = 1e9;
/// A mesh is kept in 32-bit floats.
pub const FLOAT_DIGITS: i32 = 7;
/// Floats hold a mesh well while their rounding is under this share of its size.
const COARSEST_ROUNDING: f64 = 1e-5;

#[derive(Clone, Copy)]
pub struct Unit {
    pub name: &'static str,
    pub metres: f64,
}

pub const UNITS: [(&str, Unit); 5] = [
    ("m", Unit { name: "metres", metres: 1.0 }),
    ("mm", Unit { name: "millimetres", metres: 0.001 }),
    ("cm", Unit { name: "centimetres", metres: 0.01 }),
    ("ft", Unit { name: "feet", metres: 0.3048 }),
    ("in", Unit { name: "inches", metres: 0.0254 }),
];

pub fn arguments() -> [Arg; 4] {
    [
        operand("MESH", "An OBJ, STL, PLY, glTF or GLB file, or a shape from keel cook"),
        choice("units", &UNITS, "The mesh's unit of length. Options and results are in metres").default_value("m"),
        choice("up", &[("y", 1usize), ("z", 2)], "The mesh's upward axis. Results keep its axes").default_value("y"),
        flag("skip-unread", "Go on without any surfaces that cannot be read, such as NURBS"),
    ]
}

/// The triangles of a file, in metres.
pub struct Source {
    pub path: PathBuf,
    pub soup: Soup,
    pub up: usize,
}

impl Source {
    /// Refuses a file that it cannot read in full, unless told otherwise.
    pub fn read(arguments: &ArgMatches, report: &mut Report) -> Result<Self> {
        let source = Self::parse(formats::read_bytes(&arguments.value::<PathBuf>("MESH"))?, arguments, report)?;
        source.check_whole(arguments)?;
        Ok(source)
    }

    pub fn parse(bytes: Vec<u8>, arguments: &ArgMatches, report: &mut Report) -> Result<Self> {
        let (path, unit, up): (PathBuf, Unit, usize) =
            (arguments.value("MESH"), arguments.value("units"), arguments.value("up"));
        let soup = progress::during("reading", || formats::read_mesh(&path, bytes));
        let mut soup = soup.with_context(|| path.display().to_string())?;
        soup.vertices.iter_mut().for_each(|vertex| *vertex *= unit.metres);
        report.assume(format!(
            "{}: {}, taken to be in {} with {} up. Results are in metres, along its axes.",
            path.display(),
            soup.format,
            unit.name,
            AXIS_NAMES[up]
        ));
        if let Some(kind) = soup.unread.as_ref().filter(|_| arguments.get_flag("skip-unread")) {
            report.warn(format!("the results leave out its {kind}"));
        }
        let source = Self { path, soup, up };
        if source.soup.is_single_precision && !source.suits_floats() {
            let rounding = source.bounds().reach() * f64::from(f32::EPSILON) / 2.0;
            report.warn(format!(
                "the file holds 32-bit floats far from its origin, so its vertices may be {rounding:.1e} m from where \
                 they were drawn; export it nearer the origin, or as OBJ"
            ));
        }
        Ok(source)
    }

    pub fn check_whole(&self, arguments: &ArgMatches) -> Result<()> {
        ensure!(
            self.soup.unread.is_none() || arguments.get_flag("skip-unread"),
            "{}: it has surfaces that are not read: {}. Export them as plain triangles, or pass --skip-unread",
            self.path.display(),
            self.soup.unread.as_deref().unwrap_or_default()
        );
        Ok(())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.soup.vertices.iter().copied())
    }

    /// Whether it is near enough to its origin.
    pub fn suits_floats(&self) -> bool {
        let bounds = self.bounds();
        bounds.reach() * f64::from(f32::EPSILON) <= COARSEST_ROUNDING * bounds.longest_side()
            && bounds.reach() <= SIZES[1]
    }

    /// A point near the middle. It is a multiple of a power of two, so subtracting it leaves round numbers round.
    pub fn middle(&self) -> Position {
        let bounds = self.bounds();
        let grid = bounds.longest_side().log2().floor().exp2();
        bounds.center().to_array().map(|middle| (middle / grid).round() * grid + 0.0).into()
    }

    pub fn recentred(&self) -> Result<Model> {
        self.placed_about(self.middle())
    }

    pub fn placed_about(&self, origin: Position) -> Result<Model> {
        let (name, size) = (self.path.display(), self.bounds().longest_side());
        ensure!(
            (SIZES[0]..=SIZES[1]).contains(&size),
            "{name}: it is {size:e} m across, and must be from 0.01 mm to 1,000 km; is --units right?"
        );
        let vertices: Vec<_> = self.soup.vertices.iter().map(|vertex| vertex.relative_to(origin)).collect();
        let triangles = self.soup.triangles.clone();
        let shape = progress::during("cooking", || Shape::mesh(&vertices, &triangles));
        let shape = shape.map_err(|error| match error.kind() {
            ErrorKind::InvalidArgument => anyhow!("{name}: none of its triangles has any area"),
            _ => anyhow!("{name}: {error}"),
        })?;
        Ok(Model { vertices, triangles, shape, frame: Frame::new(origin, size, FLOAT_DIGITS) })
    }
}

pub struct Model {
    /// From the frame's origin.
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub shape: Shape,
    pub frame: Frame,
}

impl Model {
    pub fn triangle(&self, number: u32) -> Triangle {
        corners(&self.vertices, self.triangles[number as usize])
    }
}

/// Where a model's own coordinates lie in the file's, and how finely they are known.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Position,
    /// The longest side.
    pub size: f64,
    /// How many of a result's digits mean anything. Lengths are rounded to as many of the size's.
    digits: i32,
    steps_per_metre: f64,
}

impl Frame {
    pub fn new(origin: Position, size: f64, digits: i32) -> Self {
        Self { origin, size, digits, steps_per_metre: 10f64.powi(digits - size.log10().round() as i32) }
    }

    /// A point of the file's, in the model's coordinates.
    pub fn local(&self, point: Position) -> Result<Position> {
        let local = point - self.origin;
        ensure!(Bounds::of([local]).reach() <= FARTHEST, "the position is over 1e9 m from the mesh");
        Ok(local)
    }

    pub fn is_same_point(&self, a: Position, b: Position) -> bool {
        (a - b).length() * self.steps_per_metre <= 1.0
    }

    pub fn rounded(&self, length: f64) -> f64 {
        (length * self.steps_per_metre).round() / self.steps_per_metre
    }

    /// An area, a volume or a mass.
    pub fn figure(&self, figure: f64) -> Value {
        Value::Number(to_digits(figure, figure, self.digits))
    }

    /// Each to the digits that `scale` has.
    pub fn figures(&self, figures: Position, scale: f64) -> Value {
        Value::Vector(figures.to_array().map(|figure| to_digits(figure, scale, self.digits)))
    }

    pub fn length(&self, length: f64) -> Value {
        Value::Number(self.rounded(length))
    }

    pub fn lengths(&self, lengths: Position) -> Value {
        Value::Vector(lengths.to_array().map(|length| self.rounded(length)))
    }

    /// In the file's coordinates.
    pub fn point(&self, local: Position) -> Value {
        self.lengths(local + self.origin)
    }
}
