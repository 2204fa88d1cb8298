//! Writes rows of values one at a time, so that any number of them can be streamed.

use super::{Format, Value};
use crate::geometry::AXIS_NAMES;

/// In a table. Most numbers fit, and a longer one pushes the rest of its row along.
const CELL_WIDTH: usize = 11;

#[derive(Clone, Copy)]
pub enum Column {
    Scalar(&'static str),
    /// Three columns, but for JSON.
    Vector(&'static str),
}

#[derive(Clone)]
pub struct Rows {
    pub format: Format,
    pub columns: Vec<Column>,
}

impl Rows {
    /// JSON has none.
    pub fn write_header(&self, out: &mut Vec<u8>) {
        let names = self.columns.iter().flat_map(|column| match column {
            Column::Scalar(name) => vec![Value::text(name)],
            Column::Vector(name) => AXIS_NAMES.map(|axis| Value::Text(format!("{name}_{axis}"))).into(),
        });
        if self.format != Format::Json {
            names.for_each(|name| self.write_cell(&name, out));
            end_line(out);
        }
    }

    /// A line. Columns past the end of `values` have no answer.
    pub fn write(&self, values: &[Value], out: &mut Vec<u8>) {
        if self.format == Format::Json {
            self.write_object(values, out);
            return out.push(b'\n');
        }
        for (column, value) in self.filled(values) {
            match (column, value) {
                (_, Value::Vector(parts)) => parts.iter().for_each(|&part| self.write_cell(&Value::Number(part), out)),
                (Column::Vector(_), _) => (0..3).for_each(|_| self.write_cell(value, out)),
                (Column::Scalar(_), _) => self.write_cell(value, out),
            }
        }
        end_line(out);
    }

    /// A line of a table that has a word in place of all but its first value.
    pub fn write_remark(&self, first: &Value, remark: &str, out: &mut Vec<u8>) {
        self.write_cell(first, out);
        out.extend_from_slice(remark.as_bytes());
        out.push(b'\n');
    }

    pub fn write_object(&self, values: &[Value], out: &mut Vec<u8>) {
        for (place, (Column::Scalar(name) | Column::Vector(name), value)) in self.filled(values).enumerate() {
            out.extend_from_slice(if place == 0 { b"{\"" } else { b",\"" });
            out.extend_from_slice(name.as_bytes());
            out.extend_from_slice(b"\":");
            value.write(Format::Json, out);
        }
        out.push(b'}');
    }

    /// Gives the JSON object that `out` ends with one more member: a list of these rows.
    pub fn append_list(&self, name: &str, rows: impl IntoIterator<Item: AsRef<[Value]>>, out: &mut Vec<u8>) {
        out.pop();
        [",\"", name, "\":["].into_iter().for_each(|text| out.extend_from_slice(text.as_bytes()));
        for row in rows {
            self.write_object(row.as_ref(), out);
            out.push(b',');
        }
        out.pop_if(|last| *last == b',');
        out.extend_from_slice(b"]}");
    }

    fn filled<'a>(&'a self, values: &'a [Value]) -> impl Iterator<Item = (&'a Column, &'a Value)> {
        self.columns.iter().zip(values.iter().chain(std::iter::repeat(&Value::Missing)))
    }

    /// With a separator after it.
    #[inline]
    fn write_cell(&self, value: &Value, out: &mut Vec<u8>) {
        let start = out.len();
        value.write(self.format, out);
        if self.format == Format::Table {
            out.resize(out.len().max(start + CELL_WIDTH) + 1, b' ');
        } else {
            out.push(b',');
        }
    }
}

fn end_line(out: &mut Vec<u8>) {
    out.pop();
    out.truncate(out.trim_ascii_end().len());
    out.push(b'\n');
}
