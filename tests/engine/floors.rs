//! The layout of `src/`: imports go down the floors that `lib.rs` lists, and `unsafe` keeps to a few modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const MAY_BE_UNSAFE: [&str; 4] = ["simd", "parallel", "ffi", "solver"];

type Imports = BTreeMap<String, BTreeSet<String>>;

fn source_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Each module's floor, and the module that each name at the crate's root belongs to.
fn layout() -> (BTreeMap<String, u32>, BTreeMap<String, String>) {
    let text = std::fs::read_to_string(source_root().join("lib.rs")).unwrap();
    let (mut floors, mut homes) = (BTreeMap::new(), BTreeMap::new());
    for section in text.split("// Floor ").skip(1) {
        let floor = words(section).next().unwrap().parse().unwrap();
        for declaration in without_tests(section).split("mod ").skip(1) {
            let module = words(declaration).next().unwrap();
            floors.insert(module.to_owned(), floor);
            homes.insert(module.to_owned(), module.to_owned());
        }
    }
    for export in text.split("pub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap());
        let module = names.next().unwrap();
        homes.extend(names.map(|name| (name.to_owned(), module.to_owned())));
    }
    (floors, homes)
}

/// Drops comments and items under `#[cfg(test)]`, whose ends rustfmt puts at the start of a line.
fn without_tests(text: &str) -> String {
    let (mut code, mut lines) = (String::new(), text.lines());
    while let Some(line) = lines.next() {
        if line == "#[cfg(test)]" {
            lines.find(|line| !line.starts_with(' ') && line.ends_with([';', '}']));
        } else {
            code.extend([line.split("//").next().unwrap(), "\n"]);
        }
    }
    code
}

/// Visits the code of each file of the module at `path`, with the number of `super`s from it to the crate's root.
fn for_each_file(path: &Path, depth: usize, visit: &mut dyn FnMut(&Path, usize, &str)) {
    let file = if path.is_dir() { path.join("mod.rs") } else { path.with_extension("rs") };
    let code = without_tests(&std::fs::read_to_string(&file).unwrap());
    visit(&file, depth, &code);
    for line in code.lines().filter_map(|line| line.strip_suffix(';')) {
        if let [.., "mod", child] = words(line).collect::<Vec<_>>()[..] {
            for_each_file(&path.join(child), depth + 1, visit);
        }
    }
}

/// The other modules that each one names.
fn imports(homes: &BTreeMap<String, String>) -> Imports {
    let of = |module: &String| {
        let mut found = BTreeSet::new();
        for_each_file(&source_root().join(module), 1, &mut |file, depth, code| {
            for root in ["crate::".to_owned(), "super::".repeat(depth)] {
                for rest in code.split(&root).skip(1) {
                    assert!(!rest.starts_with('{'), "{}: give each module its own `use {root}…`", file.display());
                    found.extend(words(rest).next().and_then(|name| homes.get(name)).cloned());
                }
            }
        });
        found.retain(|other| other != module);
        (module.clone(), found)
    };
    homes.iter().filter(|(name, home)| name == home).map(|(module, _)| of(module)).collect()
}

#[test]
fn no_module_imports_from_a_higher_floor() {
    let (floors, homes) = layout();
    let imports = imports(&homes);
    assert!(imports["world"].contains("solver"), "the imports were not read");
    for (module, others) in &imports {
        for other in others {
            assert!(floors[other] <= floors[module], "{module} imports {other}, which is on a higher floor");
        }
    }
}

#[test]
fn imports_make_no_circle() {
    let mut left = imports(&layout().1);
    let is_on_no_circle = |left: &Imports, module: &String| {
        left[module].iter().all(|other| !left.contains_key(other))
            || left.values().all(|others| !others.contains(module))
    };
    while let Some(module) = left.keys().find(|module| is_on_no_circle(&left, module)).cloned() {
        left.remove(&module);
    }
    assert!(left.is_empty(), "these import each other in a circle: {:?}", left.keys());
}

#[test]
fn unsafe_code_keeps_to_its_modules() {
    for module in layout().0.keys().filter(|module| !MAY_BE_UNSAFE.contains(&module.as_str())) {
        for_each_file(&source_root().join(module), 1, &mut |file, _, code| {
            // bytemuck cannot derive `Pod` for a generic type.
            for line in code.lines().filter(|line| !line.starts_with("unsafe impl<T: bytemuck::")) {
                assert!(words(line).all(|word| word != "unsafe"), "{}: {}", file.display(), line.trim());
            }
        });
    }
}
