//! Starts the program in a folder of the test's own, and reads what it prints.

use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

pub struct Folder(pub PathBuf);

pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    /// It holds a copy of each file in `tests/data`.
    pub fn new() -> Self {
        let test = thread::current().name().unwrap().replace("::", "-");
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli").join(test));
        _ = fs::remove_dir_all(&folder.0);
        fs::create_dir_all(&folder.0).unwrap();
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.0.join(file.file_name())).unwrap();
        }
        folder
    }

    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, bytes);
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.0.join(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_keel"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("RUST_BACKTRACE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn keel(&self, arguments: &str) -> Outcome {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let (mut child, input) = (self.command(arguments).spawn().unwrap(), input.as_ref().to_vec());
        let mut stdin = child.stdin.take().unwrap();
        // The program may stop reading at a bad line.
        thread::spawn(move || _ = stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("a fault in Keel") && !err.contains("panicked"), "keel {arguments}: {err}");
        Outcome { status: output.status.code(), out, err }
    }

    /// The answer of a command that must succeed with no warning.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let outcome = self.keel(&format!("{arguments} --format json"));
        assert!(!outcome.err.contains("warning"), "keel {arguments}: {}", outcome.err);
        outcome.lines().remove(0)
    }
}

impl Outcome {
    /// Of JSON, from a run that must have succeeded.
    #[track_caller]
    pub fn lines(&self) -> Vec<Value> {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn fails_with(&self, words: &str) {
        assert!(matches!(self.status, Some(1 | 2)) && self.err.contains(words), "{:?}: {}", self.status, self.err);
    }

    #[track_caller]
    pub fn warns_of(&self, words: &str) -> &Self {
        let has_warning = self.err.lines().any(|line| line.contains("warning") && line.contains(words));
        assert!(self.status == Some(0) && has_warning, "{:?}: {}", self.status, self.err);
        self
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

pub fn vector(value: &Value) -> keel::Position {
    [0, 1, 2].map(|axis| number(&value[axis])).into()
}

/// Each member is within a hundred-thousandth of its figure, or of 1.
#[track_caller]
pub fn assert_figures(answer: &Value, figures: &[(&str, f64)]) {
    for (name, figure) in figures {
        let error = (number(&answer[name]) - figure).abs();
        assert!(error <= 1e-5 * figure.abs().max(1.0), "{name} is not {figure} in {answer}");
    }
}

#[track_caller]
pub fn assert_point(value: &Value, point: [f64; 3]) {
    assert!((vector(value) - point.into()).length() < 1e-5, "{value} is not {point:?}");
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
