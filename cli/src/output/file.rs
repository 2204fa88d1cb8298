//! Writes a file whole or not at all.

use crate::formats::plain;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(PartialEq)]
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Refuses before the work what would fail after it, or would destroy the `input`.
    pub fn new(path: PathBuf, input: &Path) -> Result<Self> {
        let name = path.display();
        let real = path.canonicalize().unwrap_or(path.clone());
        ensure!(!input.canonicalize().is_ok_and(|input| input == real), "cannot write {name}: it is the input");
        ensure!(!real.is_dir(), "cannot write {name}: it is a folder");
        ensure!(real.with_file_name(".").is_dir(), "cannot write {name}: its folder does not exist");
        Ok(Self(real))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        // A device or a pipe must not be replaced.
        if self.is_special() {
            return fs::write(&self.0, bytes).map_err(plain).with_context(|| self.refusal());
        }
        self.write_with(|path| {
            let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
            let written = fs::File::create_new(&draft).and_then(|mut file| file.write_all(bytes).and(file.sync_all()));
            written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft)).map_err(plain)
        })
    }

    /// For a writer that renames a whole file into place.
    pub fn write_with(&self, replace: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        ensure!(!self.is_special(), "{}: it is not a plain file", self.refusal());
        replace(&self.0).with_context(|| self.refusal())
    }

    fn is_special(&self) -> bool {
        self.0.exists() && !self.0.is_file()
    }

    fn refusal(&self) -> String {
        format!("cannot write {}", self.0.display())
    }
}
