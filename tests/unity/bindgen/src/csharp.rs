//! Restates the interface in the Rust from which csbindgen makes the best C#, and runs csbindgen on that.
//!
//! Handles and sets of constants become enums, which are typed in C# and plain integers in the ABI. Arrays become
//! numbered fields, which safe code can read. Callbacks become pointers, so that every struct stays blittable.

use crate::flags::{FLAGS, Flags};
use crate::interface::{Interface, text};
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use std::error::Error;
use std::fs;
use std::path::Path;
use syn::{Attribute, ItemConst, ItemStruct, ItemType, Type};

fn docs(attributes: &[Attribute]) -> String {
    attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).map(text).collect()
}

/// The part that all the names begin with, up to an underscore.
fn shared_prefix(names: &[String]) -> usize {
    let ends = names[0].match_indices('_').map(|(index, _)| index + 1);
    ends.filter(|&end| names.iter().all(|name| name.starts_with(&names[0][..end]))).max().unwrap_or(0)
}

fn is_handle(alias: &ItemType) -> bool {
    text(&alias.ty) == "u64"
}

fn variant(constant: &ItemConst, short_name: &str) -> String {
    format!("{} {} = {},", docs(&constant.attrs), short_name.to_upper_camel_case(), text(&constant.expr))
}

fn flag_set(set: &Flags, constants: &[&ItemConst]) -> String {
    let members = constants.iter().filter_map(|each| Some(variant(each, set.member(&text(&each.ident))?)));
    format!("#[repr(u32)] pub enum {} {{ None = 0, {} }}", set.name, members.collect::<String>())
}

fn alias(interface: &Interface, alias: &ItemType) -> String {
    let (name, base, doc) = (&alias.ident, text(&alias.ty), docs(&alias.attrs));
    let members: Vec<_> = interface.constants.iter().filter(|constant| *name == text(&constant.ty)).collect();
    if is_handle(alias) {
        return format!("{doc} #[repr(u64)] pub enum {name} {{ None = 0 }}");
    }
    if members.is_empty() {
        return format!("pub type {name} = {};", if base.contains("fn") { "*mut c_void" } else { &base });
    }
    let names: Vec<String> = members.iter().map(|member| text(&member.ident)).collect();
    let members = members.iter().zip(&names).map(|(member, name)| variant(member, &name[shared_prefix(&names)..]));
    format!("{doc} #[repr({base})] pub enum {name} {{ {} }}", members.collect::<String>())
}

fn field(interface: &Interface, doc: &str, name: &str, ty: &Type) -> String {
    match interface.array(ty) {
        Some((item, length)) => (0..length).map(|i| field(interface, doc, &format!("{name}{i}"), item)).collect(),
        None => format!("{doc} pub {}: {},", if name == "type" { "r#type" } else { name }, text(ty)),
    }
}

fn structure(interface: &Interface, item: &ItemStruct) -> String {
    let fields = item.fields.iter().map(|each| {
        let name = text(&each.ident).trim_start_matches("r#").to_lower_camel_case();
        match Flags::of_field(&format!("{}.{name}", item.ident)) {
            Some(set) => format!("{} pub {name}: {},", docs(&each.attrs), set.name),
            None => field(interface, &docs(&each.attrs), &name, &each.ty),
        }
    });
    format!("{} #[repr(C)] pub struct {} {{ {} }}", docs(&item.attrs), item.ident, fields.collect::<String>())
}

/// A `Default` property for a struct that starts with its size: its `_init` function's result, if it has one.
fn default_property(interface: &Interface, item: &ItemStruct) -> Option<String> {
    let name = text(&item.ident);
    item.fields.iter().next().filter(|first| text(&first.ident) == "size")?;
    let init = interface.functions.iter().map(|function| &function.sig).find(|signature| {
        text(&signature.ident).ends_with("_init") && text(&signature.inputs).contains(&format!("mut {name} ,"))
    });
    let getter = match init.map(|signature| &signature.ident) {
        Some(init) => format!("{{ {name} def; Native.{init}(&def, (uint)sizeof({name})); return def; }}"),
        None => format!("=> new {name} {{ size = (uint)sizeof({name}) }};"),
    };
    Some(format!(
        "    public unsafe partial struct {name}\n    {{\n        public static {name} Default {{ get {getter} }}\n    }}\n"
    ))
}

/// `KeelBody` becomes `BodyId`, which leaves names like `KeelCollider` to the Unity components.
fn rename_handles(interface: &Interface, code: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let renamed = code.split_inclusive(|c| !is_word(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let is_renamed = interface.aliases.iter().any(|alias| is_handle(alias) && alias.ident == word);
        if is_renamed { format!("{}Id{}", &word["Keel".len()..], &piece[word.len()..]) } else { piece.to_owned() }
    });
    renamed.collect()
}

/// What csbindgen cannot be told.
fn refine(mut code: String) -> String {
    for set in FLAGS {
        let declaration = format!("public enum {} :", set.name);
        code = code.replace(&declaration, &format!("[Flags]\n    {declaration}"));
    }
    for handle in ["KeelShape", "KeelSurface"] {
        let start = format!("enum {handle} : ulong\n    {{\n        None = 0,\n");
        let doc = "/// <summary>What a Get gives in place of the handle. A Set keeps the one that is there.</summary>";
        code = code.replace(&start, &format!("{start}        {doc}\n        Same = Native.KEEL_SAME,\n"));
    }
    // A later version may give a reserved field a name, so no caller may use this one.
    code.replace("public uint reserved;", "internal uint reserved;").replace(" r#", " ")
}

pub fn generate(interface: &Interface, out: &Path) -> Result<(), Box<dyn Error>> {
    let structs = || interface.structs.iter().map(|(_, item)| item);
    let is_loose = |constant: &&ItemConst| interface.aliases.iter().all(|alias| alias.ident != text(&constant.ty));
    let mut items: Vec<String> = interface.aliases.iter().map(|item| alias(interface, item)).collect();
    // csbindgen reads every number as an i64, so the 64-bit constants are written here.
    let (wide, narrow): (Vec<_>, Vec<_>) =
        interface.constants.iter().filter(is_loose).partition(|constant| text(&constant.ty) == "u64");
    items.extend(FLAGS.iter().map(|set| flag_set(set, &narrow)));
    let is_flag = |constant: &ItemConst| FLAGS.iter().any(|set| set.member(&text(&constant.ident)).is_some());
    items.extend(narrow.into_iter().filter(|constant| !is_flag(constant)).map(text));
    items.extend(structs().map(|item| structure(interface, item)));
    items.extend(interface.functions.iter().map(text));
    let (source, target) = (out.join("interface.rs"), out.join("Native.g.cs"));
    fs::write(&source, items.join("\n"))?;

    let types = structs().map(|item| &item.ident).chain(interface.aliases.iter().map(|alias| &alias.ident));
    let types = types.map(text).chain(FLAGS.iter().map(|set| set.name.to_owned()));
    let mut extras: Vec<String> = structs().filter_map(|item| default_property(interface, item)).collect();
    extras.extend(wide.into_iter().map(|constant| {
        let field = format!("public const ulong {} = {};", constant.ident, text(&constant.expr));
        format!("    public static partial class Native\n    {{\n        {field}\n    }}\n")
    }));
    csbindgen::Builder::default()
        .input_extern_file(&source)
        .always_included_types(types)
        .csharp_namespace("Keel")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("keel")
        .csharp_dll_name_if("(UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|_| true)
        .csharp_file_header("// From src/ffi. Run `make bindings` to bring it up to date.")
        .csharp_file_footer(format!("\nnamespace Keel\n{{\n{}}}\n", extras.join("\n")))
        .generate_csharp_file(&target)?;
    let code = refine(fs::read_to_string(&target)?);
    Ok(fs::write(&target, rename_handles(interface, &code))?)
}
