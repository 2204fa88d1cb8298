//! Answers a table of rays or points of any length, a block at a time, on all cores and in order.
//!
//! Each worker takes the next block of lines, parses it, answers it, and hands the text to the main thread, which
//! writes it. Only a few blocks are under way at once, so memory does not grow with the table.

mod blocks;
mod layout;

pub use layout::Heading;

use crate::arguments::{Arguments, choice, operand, threads};
use crate::formats::{decoded, excerpt, lines, plain};
use crate::model::{UNITS, Unit};
use crate::output::{Report, Rows, fault, progress, tell};
use anyhow::{Context, Result, bail};
use blocks::Blocks;
use clap::{Arg, ArgMatches};
use indicatif::ProgressBar;
use layout::Layout;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

/// What a command asks about each row of `N` numbers.
pub trait Question<const N: usize>: Send + Sync + 'static {
    const HEADING: Heading<N>;
    type Item;

    /// The first three numbers are a position, in metres. An error says what is wrong with the row.
    fn item(&self, row: [f64; N]) -> Result<Self::Item>;

    /// `first` is the number of the first item in the whole table.
    fn answer(&self, first: u64, items: &[Self::Item], out: &mut Vec<u8>) -> Result<()>;
}

pub fn arguments(name: &'static str, help: &'static str) -> [Arg; 3] {
    [
        operand("TABLE", help).value_name(name).required(false),
        choice("table-units", &UNITS, "The unit of the table's positions").default_value("m"),
        threads(),
    ]
}

/// The table that the arguments name.
pub struct Input {
    name: String,
    bytes: Box<dyn Read + Send>,
    length: Option<u64>,
    unit: Unit,
    threads: usize,
}

/// How much of the table comes before a block.
#[derive(Clone, Copy)]
struct Preceding {
    lines: u64,
    rows: u64,
}

/// The answers to a block, up to the line that stopped it, if any did.
type Answers = (Vec<u8>, Result<()>);

/// What workers take turns at.
struct Feed {
    blocks: Blocks,
    /// From the worker that took the last block, once it has counted it.
    preceding: Receiver<Preceding>,
    /// Gives the main thread a place to wait for each block, in order.
    order: SyncSender<Receiver<Answers>>,
}

impl Input {
    pub fn open(arguments: &ArgMatches) -> Result<Self> {
        let (name, bytes, length): (_, Box<dyn Read + Send>, _) = match arguments.optional::<PathBuf>("TABLE") {
            Some(path) if path.as_os_str() != "-" => {
                let file =
                    File::open(&path).map_err(plain).with_context(|| format!("cannot read {}", path.display()))?;
                let length = file.metadata().ok().filter(|facts| facts.is_file()).map(|facts| facts.len());
                (path.display().to_string(), Box::new(file), length)
            }
            _ => ("standard input".to_owned(), Box::new(io::stdin()), None),
        };
        let threads = match arguments.value("threads") {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        Ok(Self { name, bytes, length, unit: arguments.value("table-units"), threads })
    }

    /// Prints the report's assumptions, the header of `rows`, and then the answers.
    pub fn answer<const N: usize, Q: Question<N>>(self, question: Q, rows: &Rows, mut report: Report) -> Result<()> {
        let Self { name, bytes, length, unit, threads } = self;
        report.assume(format!("{name}: positions are taken to be in {}.", unit.name));
        report.print()?;
        let (mut stdout, mut header) = (io::stdout().lock(), Vec::new());
        rows.write_header(&mut header);
        stdout.write_all(&header)?;

        // Answers on the terminal show progress themselves.
        let bar = if stdout.is_terminal() { ProgressBar::hidden() } else { progress::bar("answering", length) };
        let mut blocks = Blocks::new(decoded(bar.wrap_read(bytes)));
        let (layout, lines) = read_headings(&mut blocks, &Q::HEADING, unit, &bar).context(name.clone())?;
        let ((start, preceding), (order, turns)) = (mpsc::channel(), mpsc::sync_channel(2 * threads));
        start.send(Preceding { lines, rows: 0 })?;
        let work = Arc::new(Work { feed: Mutex::new(Feed { blocks, preceding, order }), layout, unit, question });
        // They are never joined: after a bad line, one may be waiting for input that never comes.
        for work in vec![work; threads] {
            thread::Builder::new().spawn(move || while work.answer_block().is_some() {}).map_err(plain)?;
        }
        let outcome = turns.iter().try_for_each(|turn| {
            let (text, outcome) = turn.recv().map_err(|_| fault())?;
            stdout.write_all(&text)?;
            outcome.context(name.clone())
        });
        bar.finish_and_clear();
        outcome
    }
}

/// Reads up to the first row, and gives the number of lines before it.
fn read_headings<const N: usize>(
    blocks: &mut Blocks,
    heading: &Heading<N>,
    unit: Unit,
    bar: &ProgressBar,
) -> Result<(Layout<N>, u64)> {
    let (mut layout, mut count, mut first_title) = (Layout::plain(heading), 0, None);
    'blocks: while let Some(block) = blocks.next()? {
        for line in lines(&block) {
            if layout::is_heading::<N>(line) {
                check_unit(line, unit).with_context(|| format!("line {}", count + 1))?;
                match Layout::named(heading, line) {
                    Some(named) => layout = named,
                    None => _ = first_title.get_or_insert((count + 1, line.to_vec())),
                }
            } else if !layout::is_empty(line) {
                blocks.put_back(&block[line.as_ptr().addr() - block.as_ptr().addr()..]);
                break 'blocks;
            }
            count += 1;
        }
    }
    if let Some((number, title)) = first_title {
        // With no row after it, it was more likely meant as one.
        if blocks.is_spent() && !layout.is_named() {
            layout.parse(&title).with_context(|| format!("line {number}"))?;
        }
        bar.suspend(|| tell(&format!("line {number} is taken for a heading: {}", excerpt(&title))));
    }
    if blocks.is_spent() {
        bar.suspend(|| tell("warning: the table has no rows"));
    }
    Ok((layout, count))
}

fn check_unit(header: &[u8], unit: Unit) -> Result<()> {
    let is_named = |(word, _): &&(&str, Unit)| layout::units_in(header).any(|own| own == word.as_bytes());
    let named: Vec<_> = UNITS.iter().filter(is_named).collect();
    match named.first() {
        Some((word, own)) if named.iter().all(|(_, own)| own.name != unit.name) => {
            bail!("the header is in {}, not {}; pass --table-units {word}", own.name, unit.name)
        }
        _ => Ok(()),
    }
}

struct Work<const N: usize, Q> {
    feed: Mutex<Feed>,
    layout: Layout<N>,
    unit: Unit,
    question: Q,
}

impl<const N: usize, Q: Question<N>> Work<N, Q> {
    /// Gives nothing once the table or its reader has ended.
    fn answer_block(&self) -> Option<()> {
        let ((onward, next), (answers, turn)) = (mpsc::channel(), mpsc::channel());
        let (block, preceding) = {
            let mut feed = self.feed.lock().ok()?;
            let block = feed.blocks.next().transpose()?;
            feed.order.send(turn).ok()?;
            (block, std::mem::replace(&mut feed.preceding, next))
        };
        let (mut items, mut line_count) = (Vec::new(), 0);
        let parsed = block.inspect_err(|_| line_count = 1).and_then(|block| {
            lines(&block).try_for_each(|line| {
                line_count += 1;
                self.item(line).map(|item| items.extend(item))
            })
        });
        let before = preceding.recv().ok()?;
        let lines = before.lines + line_count;
        if parsed.is_ok() {
            _ = onward.send(Preceding { lines, rows: before.rows + items.len() as u64 });
        }
        let mut text = Vec::with_capacity(128 * items.len());
        let outcome = self.question.answer(before.rows, &items, &mut text);
        answers.send((text, outcome.and(parsed.with_context(|| format!("line {lines}"))))).ok()
    }

    fn item(&self, line: &[u8]) -> Result<Option<Q::Item>> {
        let Some(mut row) = self.layout.parse(line)? else { return Ok(None) };
        row[..3].iter_mut().for_each(|coordinate| *coordinate *= self.unit.metres);
        self.question.item(row).map(Some)
    }
}
