//! Writes the viewer and a recording as one HTML file.

use crate::base::error::{Error, ErrorKind, Result};
use core::sync::atomic::{AtomicU32, Ordering};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The recording lies between these in base 64, so nothing in it can be taken for markup.
const HEAD: &str = concat!(include_str!("viewer/page.html"), "<script id=\"recording\" type=\"text/plain\">");
const TAIL: &str = concat!(
    "</script>\n<script>\n\"use strict\";\n",
    include_str!("viewer/recording.js"),
    include_str!("viewer/geometry.js"),
    include_str!("viewer/shaders.js"),
    include_str!("viewer/renderer.js"),
    include_str!("viewer/player.js"),
    "</script>\n</html>\n"
);

/// The size in bytes of a page that holds this many words.
pub(super) fn size(words: usize) -> usize {
    HEAD.len() + (4 * words).div_ceil(3) * 4 + TAIL.len()
}

/// Writes beside `path` and then renames, so that a failure leaves an earlier file whole.
pub(super) fn save(path: &Path, words: impl Iterator<Item = u32>) -> Result<()> {
    static SAVES: AtomicU32 = AtomicU32::new(0);
    let refusal = |error: io::Error| Error::new(ErrorKind::Io, format!("cannot write {path:?}: {error}"));
    // Renaming would replace a link, or a device such as /dev/null, rather than write to it.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if target.file_name().is_none() || fs::metadata(&target).is_ok_and(|found| !found.is_file()) {
        return Err(refusal(io::Error::other("it is not a regular file")));
    }
    let draft =
        target.with_file_name(format!(".keel-{}-{}.tmp", std::process::id(), SAVES.fetch_add(1, Ordering::Relaxed)));
    let file = File::create_new(&draft).map_err(refusal)?;
    write(file, words).and_then(|()| fs::rename(&draft, &target)).map_err(|error| {
        // The first failure is the one to report.
        let _ = fs::remove_file(&draft);
        refusal(error)
    })
}

fn write(file: File, words: impl Iterator<Item = u32>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    out.write_all(HEAD.as_bytes())?;
    write_base64(&mut out, words.flat_map(u32::to_le_bytes))?;
    out.write_all(TAIL.as_bytes())?;
    out.into_inner()?.sync_all()
}

fn write_base64(out: &mut impl Write, mut bytes: impl Iterator<Item = u8>) -> io::Result<()> {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    while let Some(first) = bytes.next() {
        let (second, third) = (bytes.next(), bytes.next());
        let bits = u32::from_be_bytes([0, first, second.unwrap_or(0), third.unwrap_or(0)]) as usize;
        let digit = |shift: usize, is_there: bool| if is_there { DIGITS[bits >> shift & 63] } else { b'=' };
        out.write_all(&[digit(18, true), digit(12, true), digit(6, second.is_some()), digit(0, third.is_some())])?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn base64_matches_the_standard_at_every_remainder() {
        for (text, expected) in [("", ""), ("foob", "Zm9vYg=="), ("fooba", "Zm9vYmE="), ("foobar", "Zm9vYmFy")] {
            let mut out = Vec::new();
            super::write_base64(&mut out, text.bytes()).unwrap();
            assert_eq!(out, expected.as_bytes());
        }
    }
}
