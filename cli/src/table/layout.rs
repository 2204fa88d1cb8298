//! Finds the numbers on a line of a table.
//!
//! A table is not always CSV: runs of blanks may part its fields, and lines that were pasted together may differ.

use crate::formats::{excerpt, words};
use anyhow::{Result, anyhow};
use csv::{ByteRecord, Position, Reader, ReaderBuilder};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, SeekFrom};

/// The columns of a kind of table. Each is a coordinate of a vector, whose name in a header is any of some words, with
/// an axis after it.
pub struct Heading<const N: usize> {
    pub usual: &'static str,
    pub vectors: &'static [&'static [&'static str]],
}

pub struct Layout<const N: usize> {
    usual: &'static str,
    /// For each field of a line, its place in a row, if it has one.
    places: Vec<Option<usize>>,
    is_named: bool,
    /// What parts fields where no comma or semicolon does. With none, any run of blanks does.
    blank: Option<u8>,
}

impl<const N: usize> Layout<N> {
    pub fn plain(heading: &Heading<N>) -> Self {
        Self { usual: heading.usual, places: (0..N).map(Some).collect(), is_named: false, blank: None }
    }

    /// For a header that names each column once. They may come in any order, and among others.
    pub fn named(heading: &Heading<N>, header: &[u8]) -> Option<Self> {
        [Some(b'\t'), None].into_iter().find_map(|blank| {
            let places: Vec<_> = fields(header, blank).iter().map(|name| place_of(heading, name)).collect();
            let is_named = (0..N).all(|place| places.iter().filter(|&&own| own == Some(place)).count() == 1);
            is_named.then_some(Self {
                usual: heading.usual,
                places,
                is_named,
                blank: blank.filter(|tab| header.contains(tab)),
            })
        })
    }

    pub fn is_named(&self) -> bool {
        self.is_named
    }

    /// Nothing for an empty line.
    pub fn parse(&self, line: &[u8]) -> Result<Option<[f64; N]>> {
        if let Some(numbers) = bare_numbers::<N>(line).filter(|_| self.places.len() == N) {
            let mut row = [0.0; N];
            self.places.iter().flatten().zip(numbers).for_each(|(&place, number)| row[place] = number);
            return Ok(Some(row));
        }
        let record = fields(line, self.blank);
        let (mut row, mut fields) = ([0.0; N], record.iter());
        let is_filled = self.places.iter().all(|place| {
            let field = fields.next();
            place.is_none_or(|place| field.and_then(number).map(|number| row[place] = number).is_some())
        });
        if is_filled && fields.all(<[u8]>::is_empty) {
            Ok(Some(row))
        } else if is_empty(line) {
            Ok(None)
        } else {
            Err(self.fault_in(line))
        }
    }

    #[cold]
    fn fault_in(&self, line: &[u8]) -> anyhow::Error {
        let record = fields(line, self.blank);
        let fields: Vec<_> = record.iter().collect();
        let count = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let wanted = fields[..count].iter().zip(&self.places).filter(|(_, place)| place.is_some());
        let cause = match wanted.map(|(field, _)| field).find(|field| number(field).is_none()) {
            _ if line.contains(&0) => "this is not text; save it as UTF-8".to_owned(),
            _ if has_decimal_commas(line) => {
                "its commas may be decimal commas; write decimals with a point, and use one kind of separator"
                    .to_owned()
            }
            Some([]) => "a value is missing".to_owned(),
            Some(field) => format!("{} is not a finite number", excerpt(field)),
            None if self.is_named => format!("the header has {} columns, and this has {count}", self.places.len()),
            None => format!("a row needs {N} numbers, {}, and this has {count}", self.usual),
        };
        anyhow!("{cause}: {}", excerpt(line))
    }
}

/// A line of just `N` numbers, with the same byte, and any spaces, between each two. Most are so, and this reads each byte once.
fn bare_numbers<const N: usize>(mut line: &[u8]) -> Option<[f64; N]> {
    let (mut numbers, mut separator) = ([0.0; N], None);
    for (place, number) in numbers.iter_mut().enumerate() {
        if place > 0 {
            let byte = *line.split_off_first()?;
            (matches!(byte, b' ' | b'\t' | b',' | b';') && *separator.get_or_insert(byte) == byte).then_some(())?;
            line = &line[line.iter().take_while(|&&byte| byte == b' ').count()..];
        }
        let (value, length) = fast_float2::parse_partial::<f64, _>(line).ok().filter(|(value, _)| value.is_finite())?;
        (*number, line) = (value, &line[length..]);
    }
    line.is_empty().then_some(numbers)
}

/// The units that a header gives in brackets, as `x (mm)` does.
pub fn units_in(header: &[u8]) -> impl Iterator<Item = &[u8]> {
    let after_brackets = header.split(|byte| b"([".contains(byte)).skip(1);
    after_brackets.filter_map(|text| text.split(|byte| b")]".contains(byte)).next())
}

pub fn is_empty(line: &[u8]) -> bool {
    fields(line, None).iter().all(<[u8]>::is_empty)
}

/// Whether a line before the first row is a title or a header, and not a row with a slip in it.
pub fn is_heading<const N: usize>(line: &[u8]) -> bool {
    let is_figure = |field: &&[u8]| {
        matches!(field, [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9' | b'.', ..])
            || fast_float2::parse::<f64, _>(field).is_ok()
    };
    let record = fields(line, None);
    let (figures, words): (Vec<_>, Vec<_>) = record.iter().filter(|field| !field.is_empty()).partition(is_figure);
    !words.is_empty() && 2 * figures.len() < N && !line.contains(&0)
}

/// Parted by semicolons if there are any, else by commas, else by blanks. They lose their quotes, and a comment.
fn fields(line: &[u8], blank: Option<u8>) -> ByteRecord {
    thread_local! {
        /// By separator. Building one takes as long as reading a hundred lines.
        static READERS: RefCell<BTreeMap<u8, Reader<Cursor<Vec<u8>>>>> = RefCell::default();
    }
    let comment = memchr::memchr_iter(b'#', line).find(|&at| !is_spreadsheet_error(&line[at + 1..]));
    let line = if line.trim_ascii_start().starts_with(b"//") { &[] } else { &line[..comment.unwrap_or(line.len())] };
    let Some(separator) = [b';', b','].into_iter().find(|separator| line.contains(separator)).or(blank) else {
        return words(line).map(unquoted).collect();
    };
    READERS.with_borrow_mut(|readers| {
        let reader = readers.entry(separator).or_insert_with(|| {
            ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(Cursor::default())
        });
        line.clone_into(reader.get_mut().get_mut());
        reader.seek_raw(SeekFrom::Start(0), Position::new()).expect("memory can be sought");
        reader.byte_records().flatten().next().unwrap_or_default().iter().map(unquoted).collect()
    })
}

/// CSV takes a quote that follows a blank for text.
fn unquoted(field: &[u8]) -> &[u8] {
    let field = field.trim_ascii();
    field.strip_prefix(b"\"").and_then(|inside| inside.strip_suffix(b"\"")).unwrap_or(field).trim_ascii()
}

/// Whether what follows a `#` is as in `#DIV/0!`, `#NAME?` or `#N/A`. Taken for a comment, it would drop its row unseen.
fn is_spreadsheet_error(text: &[u8]) -> bool {
    let (name, rest) = text.split_at(text.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'/' | b'0')).count());
    name == b"N/A" || (!name.is_empty() && matches!(rest, [b'!' | b'?', ..]))
}

fn number(field: &[u8]) -> Option<f64> {
    fast_float2::parse(field).ok().filter(|number: &f64| number.is_finite())
}

/// Whether a comma stands between digits, on a line whose fields something else may part.
fn has_decimal_commas(line: &[u8]) -> bool {
    let has_other_separator = fields(line, None).iter().any(|field| {
        field.contains(&b',') || field.windows(2).any(|two| matches!(two, [b' ' | b'\t', b'0'..=b'9' | b'-']))
    });
    has_other_separator && line.windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
}

/// Case, punctuation and a unit in brackets make no difference: `Origin X (m)` is `originx`.
fn place_of<const N: usize>(heading: &Heading<N>, name: &[u8]) -> Option<usize> {
    let letters = name.iter().take_while(|byte| !b"([".contains(byte)).filter(|byte| byte.is_ascii_alphanumeric());
    let letters: Vec<_> = letters.map(u8::to_ascii_lowercase).collect();
    let (axis, word) = letters.split_last()?;
    let vector = heading.vectors.iter().position(|words| words.iter().any(|own| own.as_bytes() == word))?;
    Some(3 * vector + b"xyz".iter().position(|own| own == axis)?)
}
