//! Lists every scalar within every struct, as macro calls for tests/unity/native to expand.

use crate::interface::{Interface, text};
use syn::Type;

/// Calls `visit` with the path of each scalar in a `ty`, and whether it is a pointer.
fn walk(interface: &Interface, path: &str, ty: &Type, visit: &mut impl FnMut(&str, bool)) {
    if let Some((item, length)) = interface.array(ty) {
        (0..length).for_each(|index| walk(interface, &format!("{path}[{index}]"), item, visit));
    } else if let Some((_, item)) = interface.structs.iter().find(|(_, item)| item.ident == text(ty)) {
        for field in &item.fields {
            walk(interface, &format!("{path}.{}", text(&field.ident)), &field.ty, visit);
        }
    } else {
        visit(path, matches!(ty, Type::Ptr(_)) || interface.is_callback(ty));
    }
}

fn leaves(interface: &Interface, name: &syn::Ident, write: impl Fn(&str, bool) -> String) -> String {
    let mut list = String::new();
    walk(interface, "", &syn::parse_quote!(#name), &mut |path, is_pointer| list += &write(path, is_pointer));
    list
}

pub fn for_c(interface: &Interface) -> String {
    let leaf = |path: &str, is_pointer| {
        format!(" {}({})", if is_pointer { "POINTER" } else { "NUMBER" }, path[1..].replace("r#", ""))
    };
    let names = interface.structs.iter().map(|(_, item)| &item.ident);
    names.map(|name| format!("STRUCT({name},{})\n", leaves(interface, name, leaf))).collect()
}

pub fn for_rust(interface: &Interface) -> String {
    let lines = interface.structs.iter().map(|(module, item)| {
        let paths = leaves(interface, &item.ident, |path, _| format!(" ({path})"));
        format!("layout!({0}, {module}::{0},{paths});\n", item.ident)
    });
    format!("{{\n{}}}\n", lines.collect::<String>())
}
