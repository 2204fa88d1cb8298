//! Cuts a stream into blocks of whole lines.

use crate::formats::plain;
use anyhow::{Result, ensure};
use std::io::Read;

/// A block's rows and answers stay in the cache.
const BLOCK_BYTES: usize = 1 << 16;
const LONGEST_LINE: usize = 1 << 20;

pub struct Blocks {
    source: Box<dyn Read + Send>,
    /// Read, and not yet given out.
    held: Vec<u8>,
    has_ended: bool,
}

impl Blocks {
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self { source: Box::new(source), held: Vec::new(), has_ended: false }
    }

    /// It waits only while it has no whole line, so a program can send a row and wait for its answer.
    pub fn next(&mut self) -> Result<Option<Vec<u8>>> {
        while !self.has_ended {
            // A CR at the very end may be half of a CRLF.
            let settled = self.held.strip_suffix(b"\r").unwrap_or(&self.held);
            if let Some(end) = memchr::memrchr2(b'\n', b'\r', settled) {
                let rest = self.held.split_off(end + 1);
                return Ok(Some(std::mem::replace(&mut self.held, rest)));
            }
            self.read_more().inspect_err(|_| (self.held, self.has_ended) = (Vec::new(), true))?;
        }
        Ok((!self.held.is_empty()).then(|| std::mem::take(&mut self.held)))
    }

    pub fn put_back(&mut self, lines: &[u8]) {
        self.held.splice(..0, lines.iter().copied());
    }

    pub fn is_spent(&self) -> bool {
        self.has_ended && self.held.is_empty()
    }

    fn read_more(&mut self) -> Result<()> {
        let start = self.held.len();
        ensure!(start <= LONGEST_LINE, "a line is over 1 MiB long, so this is not a table");
        self.held.resize(start + BLOCK_BYTES, 0);
        let added = self.source.read(&mut self.held[start..]).map_err(plain)?;
        self.held.truncate(start + added);
        self.has_ended = added == 0;
        Ok(())
    }
}
