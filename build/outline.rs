//! Orders the header by topic, as the source is. cbindgen would put all constants first, then types, then functions.

use std::collections::BTreeMap;

const WIDTH: usize = 120;

/// One module of `src/ffi`.
pub struct Section {
    title: String,
    /// What it exports, in order.
    pub names: Vec<String>,
}

impl Section {
    pub fn of_source(source: &str) -> Self {
        let title = source.lines().map_while(|line| line.strip_prefix("//!")).map(|line| format!("//{line}\n"));
        let declarations = source.lines().filter(|line| line.starts_with("pub "));
        let names = declarations.filter_map(|line| keel_names(line).next()).map(str::to_owned);
        Self { title: title.collect(), names: names.collect() }
    }
}

fn keel_names(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| word.to_lowercase().starts_with("keel"))
}

/// The names that a C declaration mentions outside its comments.
fn mentions(declaration: &str) -> impl Iterator<Item = &str> {
    declaration.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(keel_names)
}

/// A function or a callback is named just before its parameters, and anything else by the first name that it mentions.
fn name_of(declaration: &str) -> &str {
    let line = declaration.lines().find(|line| !line.starts_with("//")).unwrap_or_default();
    let named = match (line.split_once("(*"), line.split_once('(')) {
        (Some((_, callback)), _) => keel_names(callback).next(),
        (_, Some((function, _))) => keel_names(function).last(),
        _ => keel_names(line).next(),
    };
    named.unwrap_or_default()
}

struct Writer<'a> {
    unwritten: BTreeMap<&'a str, &'a str>,
    text: String,
    follows_constant: bool,
}

impl Writer<'_> {
    /// Writes a declaration once, after the types that it needs.
    fn declare(&mut self, name: &str) {
        let Some(declaration) = self.unwritten.remove(name) else { return };
        mentions(declaration).for_each(|needed| self.declare(needed));
        let is_constant = name.starts_with("KEEL_");
        if !(is_constant && self.follows_constant) {
            self.text.push('\n');
        }
        self.follows_constant = is_constant;
        self.text += &tidy(declaration);
        self.text.push('\n');
    }
}

/// Drops each needless `struct`, and gives the greatest constants their types, which C would otherwise take as signed.
fn tidy(declaration: &str) -> String {
    let bare = declaration.replace("struct Keel", "Keel");
    let tagged = if declaration.contains(" {\n") { bare.replace("typedef Keel", "typedef struct Keel") } else { bare };
    tagged.replace(&format!("{}ull", u64::MAX), "UINT64_MAX").replace(&u32::MAX.to_string(), "UINT32_MAX")
}

/// `declarations` are cbindgen's, with a blank line between each two.
pub fn arrange(sections: &[Section], declarations: &str) -> String {
    let unwritten = declarations.split("\n\n").map(str::trim).map(|text| (name_of(text), text)).collect();
    let mut writer = Writer { unwritten, text: String::new(), follows_constant: false };
    for section in sections {
        writer.text += &format!("\n// {}\n{}", "=".repeat(WIDTH - 3), section.title);
        writer.follows_constant = false;
        section.names.iter().for_each(|name| writer.declare(name));
    }
    assert!(writer.unwritten.is_empty(), "no public module declares {:?}", writer.unwritten.keys());
    writer.text
}
