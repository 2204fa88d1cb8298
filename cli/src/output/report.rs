//! One answer: what was assumed, named values, perhaps a list, and warnings.

use super::{Column, Format, Rows, Value, printable, tell};
use crate::arguments::Arguments;
use anyhow::Result;
use clap::ArgMatches;
use std::io::{self, Write};

/// A name, a value and its unit.
pub type Field = (&'static str, Value, &'static str);

pub struct Report {
    pub format: Format,
    assumptions: Vec<String>,
    warnings: Vec<String>,
    fields: Vec<Field>,
    list: Option<List>,
    /// CSV holds one table. It is the fields, unless this is set.
    pub is_mainly_list: bool,
}

struct List {
    name: &'static str,
    columns: Vec<Column>,
    rows: Vec<Vec<Value>>,
}

impl Report {
    pub fn new(arguments: &ArgMatches) -> Self {
        let (assumptions, warnings, fields, list, is_mainly_list) = Default::default();
        Self { format: arguments.value("format"), assumptions, warnings, fields, list, is_mainly_list }
    }

    pub fn assume(&mut self, assumption: impl Into<String>) {
        self.assumptions.push(assumption.into());
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub fn add(&mut self, fields: impl IntoIterator<Item = Field>) {
        self.fields.extend(fields);
    }

    pub fn add_list(&mut self, name: &'static str, columns: &[Column], rows: Vec<Vec<Value>>) {
        self.list = Some(List { name, columns: columns.to_vec(), rows });
    }

    /// Standard output gets the assumptions only in a table, so that a program finds nothing there but data.
    pub fn print(&self) -> Result<()> {
        let mut out = Vec::new();
        for assumption in &self.assumptions {
            match self.format {
                Format::Table => writeln!(out, "# {}", printable(assumption))?,
                Format::Csv | Format::Json => tell(assumption),
            }
        }
        match self.format {
            _ if self.fields.is_empty() => (),
            Format::Table => self.write_table(&mut out)?,
            Format::Csv => self.write_csv(&mut out),
            Format::Json => self.write_json(&mut out),
        }
        io::stdout().write_all(&out)?;
        self.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
        Ok(())
    }

    fn write_table(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let width = self.fields.iter().map(|(name, ..)| name.len()).max().unwrap_or_default();
        for (name, value, unit) in &self.fields {
            let text = value.spelled();
            let unit = if text == Value::Missing.spelled() { "" } else { unit };
            writeln!(out, "{}", format!("{name:width$}  {text} {unit}").trim_end())?;
        }
        if let Some(list) = self.list.as_ref().filter(|list| !list.rows.is_empty()) {
            out.push(b'\n');
            list.write(Format::Table, out);
        }
        Ok(())
    }

    fn write_csv(&self, out: &mut Vec<u8>) {
        self.list.as_ref().filter(|_| self.is_mainly_list).unwrap_or(&self.fields_as_list()).write(Format::Csv, out);
    }

    fn write_json(&self, out: &mut Vec<u8>) {
        let List { columns, rows, .. } = self.fields_as_list();
        Rows { format: Format::Json, columns }.write_object(&rows[0], out);
        if let Some(List { name, columns, rows }) = &self.list {
            Rows { format: Format::Json, columns: columns.clone() }.append_list(name, rows, out);
        }
        out.push(b'\n');
    }

    fn fields_as_list(&self) -> List {
        let column = |(name, value, _): &Field| match value {
            Value::Vector(_) => Column::Vector(name),
            _ => Column::Scalar(name),
        };
        let row = self.fields.iter().map(|(_, value, _)| value.clone()).collect();
        List { name: "", columns: self.fields.iter().map(column).collect(), rows: vec![row] }
    }
}

impl List {
    fn write(&self, format: Format, out: &mut Vec<u8>) {
        let rows = Rows { format, columns: self.columns.clone() };
        rows.write_header(out);
        self.rows.iter().for_each(|row| rows.write(row, out));
    }
}
