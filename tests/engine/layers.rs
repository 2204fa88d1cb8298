//! The layout of `src/`: imports run one way, each type has a name of its own, and `unsafe` keeps to a few modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::Visit;

/// bytemuck cannot derive `Pod` for a generic vector.
const MAY_BE_UNSAFE: [&str; 7] =
    ["base::math::vector", "base::memory", "base::profile", "base::simd", "base::parallel", "dynamics::solver", "ffi"];

/// A path from the crate's root.
type Name = Vec<String>;

/// One file, without its tests.
#[derive(Default)]
struct Module {
    /// In the order of their declarations.
    children: Vec<String>,
    imports: BTreeMap<String, Name>,
    /// Every path that it imports or spells out.
    paths: Vec<Name>,
    types: Vec<String>,
    is_unsafe: bool,
}

struct Source(BTreeMap<Name, Module>);

impl Module {
    fn import(&mut self, tree: &syn::UseTree, mut path: Name) {
        let (last, name) = match tree {
            syn::UseTree::Path(it) => return self.import(&it.tree, [path, vec![it.ident.to_string()]].concat()),
            syn::UseTree::Group(it) => return it.items.iter().for_each(|item| self.import(item, path.clone())),
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(it) => (&it.ident, &it.ident),
            syn::UseTree::Rename(it) => (&it.ident, &it.rename),
        };
        path.push(last.to_string());
        self.imports.insert(name.to_string(), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        let is_test = |it: &syn::Attribute| it.meta.require_list().is_ok_and(|list| list.tokens.to_string() == "test");
        match item {
            syn::Item::Mod(it) if it.attrs.iter().any(is_test) => return,
            syn::Item::Mod(it) if it.content.is_none() => self.children.push(it.ident.to_string()),
            syn::Item::Use(it) if !it.attrs.iter().any(is_test) => self.import(&it.tree, Name::new()),
            syn::Item::Impl(it) if it.unsafety.is_some() => self.is_unsafe = true,
            syn::Item::Struct(it) => self.types.push(it.ident.to_string()),
            syn::Item::Enum(it) => self.types.push(it.ident.to_string()),
            syn::Item::Trait(it) => self.types.push(it.ident.to_string()),
            syn::Item::Type(it) => self.types.push(it.ident.to_string()),
            _ => {}
        }
        syn::visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_vis_restricted(&mut self, _: &syn::VisRestricted) {}

    fn visit_expr_unsafe(&mut self, _: &syn::ExprUnsafe) {
        self.is_unsafe = true;
    }
}

impl Source {
    fn read() -> Self {
        let mut source = Self(BTreeMap::new());
        source.add(Name::new(), &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "lib.rs");
        source
    }

    fn add(&mut self, name: Name, folder: &Path, file: &str) {
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&std::fs::read_to_string(folder.join(file)).unwrap()).unwrap());
        for child in &module.children {
            let name = [name.clone(), vec![child.clone()]].concat();
            match folder.join(child) {
                inner if inner.is_dir() => self.add(name, &inner, "mod.rs"),
                _ => self.add(name, folder, &format!("{child}.rs")),
            }
        }
        self.0.insert(name, module);
    }

    /// The module that defines what `path` names within `home`. It follows re-exports.
    fn resolve(&self, home: &[String], path: &[String]) -> Name {
        let ([first, rest @ ..], module) = (path, &self.0[home]) else { return home.to_vec() };
        match (first.as_str(), module.imports.get(first)) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&home[..home.len() - 1], rest),
            _ if module.children.contains(first) => self.resolve(&[home, &path[..1]].concat(), rest),
            (_, Some(import)) if import[0] != *first => self.resolve(home, &[import, rest].concat()),
            _ => home.to_vec(),
        }
    }

    /// Which of its siblings each file or folder uses. A `mod.rs` holds what its children share, and is no sibling.
    fn uses(&self) -> BTreeMap<Name, BTreeSet<Name>> {
        let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
        for (user, module) in &self.0 {
            for used in module.paths.iter().map(|path| self.resolve(user, path)) {
                if let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) {
                    uses.entry(user[..=fork].to_vec()).or_default().insert(used[..=fork].to_vec());
                }
            }
        }
        uses
    }
}

#[test]
fn a_layer_imports_only_from_those_before_it() {
    let source = Source::read();
    let (uses, layers) = (source.uses(), &source.0[&Name::new()].children);
    assert!(uses[&vec!["world".to_owned()]].contains(&vec!["dynamics".to_owned()]), "the imports were not read");
    for (place, layer) in layers.iter().enumerate() {
        for used in uses.get(&vec![layer.clone()]).into_iter().flatten() {
            assert!(layers[..place].contains(&used[0]), "{layer} imports {}, which comes after it", used[0]);
        }
    }
}

#[test]
fn no_folder_holds_a_circle_of_imports() {
    let mut left = Source::read().uses();
    let is_on_no_circle = |left: &BTreeMap<Name, BTreeSet<Name>>, name: &Name| {
        left[name].iter().all(|used| !left.contains_key(used)) || left.values().all(|used| !used.contains(name))
    };
    while let Some(name) = left.keys().find(|name| is_on_no_circle(&left, name)).cloned() {
        left.remove(&name);
    }
    let describe = |(name, used): (&Name, &BTreeSet<Name>)| {
        let used: Vec<_> = used.iter().filter(|used| left.contains_key(*used)).flat_map(|used| used.last()).collect();
        format!("{} uses {used:?}\n", name.join("::"))
    };
    assert!(left.is_empty(), "these import each other in a circle:\n{}", left.iter().map(describe).collect::<String>());
}

#[test]
fn no_two_types_share_a_name() {
    let (source, mut homes) = (Source::read(), BTreeMap::new());
    for (name, module) in &source.0 {
        for own in &module.types {
            let home = homes.entry(own).or_insert(name);
            assert_eq!(*home, name, "both define {own}");
        }
    }
}

#[test]
fn unsafe_code_keeps_to_its_modules() {
    let source = Source::read();
    let names: Vec<_> = source.0.iter().filter(|it| it.1.is_unsafe).map(|it| it.0.join("::")).collect();
    assert!(!names.is_empty(), "the source was not read");
    for name in names {
        assert!(MAY_BE_UNSAFE.iter().any(|allowed| name.starts_with(allowed)), "{name} has unsafe code");
    }
}
