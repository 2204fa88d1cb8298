//! Signs of life on standard error, if that is a terminal. They leave nothing behind.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

/// For work whose length is not known.
pub fn during<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = bar(doing, None);
    spinner.enable_steady_tick(Duration::from_millis(200));
    work()
}

pub fn bar(doing: &'static str, length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{msg} {wide_bar} {percent}%, {eta} left"),
        None => (ProgressBar::no_length(), "{msg} {spinner} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
