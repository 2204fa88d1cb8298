//! One result, and its spelling in each format.

use super::{Format, printable};
use keel::Position;

#[derive(Clone)]
pub enum Value {
    /// It has no answer.
    Missing,
    Count(u64),
    Number(f64),
    /// It is written with the digits that a float has.
    Float(f32),
    Vector([f64; 3]),
    Text(String),
}

impl Value {
    pub fn count(count: usize) -> Self {
        Self::Count(count as u64)
    }

    pub fn decimals(number: f64, places: i32) -> Self {
        Self::Number(rounded(number, 10f64.powi(places)))
    }

    pub fn degrees(radians: f64) -> Self {
        Self::decimals(radians.to_degrees(), 4)
    }

    pub fn direction(direction: Position) -> Self {
        Self::Vector(direction.to_array().map(|part| rounded(part, 1e7)))
    }

    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    #[inline]
    pub fn write(&self, format: Format, out: &mut Vec<u8>) {
        match (self, format) {
            (Self::Count(count), _) => out.extend_from_slice(itoa::Buffer::new().format(*count).as_bytes()),
            // Adding zero takes the sign off a negative zero.
            (Self::Number(number), _) if number.is_finite() => write_number(number + 0.0, out),
            (Self::Float(number), _) if number.is_finite() => write_number(number + 0.0, out),
            (Self::Vector(parts), Format::Table | Format::Json) if parts.iter().all(|part| part.is_finite()) => {
                let [open, between, close] = if format == Format::Json { ["[", ",", "]"] } else { ["", " ", ""] };
                for (lead, &part) in [open, between, between].into_iter().zip(parts) {
                    out.extend_from_slice(lead.as_bytes());
                    Self::Number(part).write(format, out);
                }
                out.extend_from_slice(close.as_bytes());
            }
            (Self::Text(text), Format::Table) => out.extend(printable(text).bytes()),
            (Self::Text(text), Format::Csv) => {
                let mut writer =
                    csv::WriterBuilder::new().terminator(csv::Terminator::Any(b'\n')).from_writer(&mut *out);
                writer.write_record([text]).expect("memory takes any text");
                drop(writer);
                out.pop();
            }
            (Self::Text(text), Format::Json) => serde_json::to_writer(out, text).expect("memory takes any text"),
            (_, Format::Table) => out.push(b'-'),
            (_, Format::Csv) => (),
            (_, Format::Json) => out.extend_from_slice(b"null"),
        }
    }

    pub fn spelled(&self) -> String {
        let mut out = Vec::new();
        self.write(Format::Table, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }
}

/// Rounded at the last of so many `digits` of `scale`.
pub fn to_digits(number: f64, scale: f64, digits: i32) -> f64 {
    let last = (scale.abs().log10().floor() as i32).saturating_sub(digits - 1);
    // By way of text, since large powers of ten are not exact.
    format!("{}e{last}", (number / 10f64.powi(last)).round()).parse().unwrap_or(number)
}

fn rounded(number: f64, steps_per_unit: f64) -> f64 {
    (number * steps_per_unit).round() / steps_per_unit
}

#[inline]
fn write_number(number: impl zmij::Float, out: &mut Vec<u8>) {
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(number);
    out.extend_from_slice(text.strip_suffix(".0").unwrap_or(text).as_bytes());
}
