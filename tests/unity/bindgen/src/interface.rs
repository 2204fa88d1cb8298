//! The public items of src/ffi.

use quote::ToTokens;
use std::error::Error;
use std::fs;
use std::path::Path;
use syn::{Item, ItemConst, ItemFn, ItemStruct, ItemType, Type, Visibility};

#[derive(Default)]
pub struct Interface {
    pub aliases: Vec<ItemType>,
    pub constants: Vec<ItemConst>,
    /// Each with the module that it is in.
    pub structs: Vec<(String, ItemStruct)>,
    pub functions: Vec<ItemFn>,
}

pub fn text(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

impl Interface {
    pub fn read(dir: &Path) -> Result<Self, Box<dyn Error>> {
        let mut interface = Self::default();
        interface.add(dir, "keel::ffi")?;
        Ok(interface)
    }

    fn add(&mut self, dir: &Path, parent: &str) -> Result<(), Box<dyn Error>> {
        let mut paths = fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let module = if name == "mod" { parent.to_owned() } else { format!("{parent}::{name}") };
            if path.is_dir() {
                self.add(&path, &module)?;
                continue;
            }
            for item in syn::parse_file(&fs::read_to_string(&path)?)?.items {
                let is_exported = |visibility: &Visibility, name: &syn::Ident| {
                    matches!(visibility, Visibility::Public(_)) && text(name).to_lowercase().starts_with("keel")
                };
                match item {
                    Item::Type(item) if is_exported(&item.vis, &item.ident) => self.aliases.push(item),
                    Item::Const(item) if is_exported(&item.vis, &item.ident) => self.constants.push(item),
                    Item::Fn(item) if is_exported(&item.vis, &item.sig.ident) => self.functions.push(item),
                    Item::Struct(item) if is_exported(&item.vis, &item.ident) => {
                        self.structs.push((module.clone(), item));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The element type and length of an array.
    pub fn array<'a>(&self, ty: &'a Type) -> Option<(&'a Type, usize)> {
        let Type::Array(array) = ty else { return None };
        let named = self.constants.iter().find(|constant| constant.ident == text(&array.len));
        let length = named.map_or(text(&array.len), |constant| text(&constant.expr));
        Some((&array.elem, length.parse().expect("an array's length is a number")))
    }

    pub fn is_callback(&self, ty: &Type) -> bool {
        self.aliases.iter().any(|alias| alias.ident == text(ty) && text(&alias.ty).contains("fn"))
    }
}
