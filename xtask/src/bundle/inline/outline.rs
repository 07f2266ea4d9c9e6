//! The items of a crate that matter to inlining.

use anyhow::Result;
use syn::visit::Visit;
use syn::{Attribute, File, ItemExternCrate, ItemMacro};

use crate::bundle::tokens::find_attribute;

#[derive(Default)]
pub struct Outline {
    pub inner_attributes: Vec<Attribute>,
    pub macros: Vec<ItemMacro>,
    pub extern_crates: Vec<ItemExternCrate>,
}

impl Outline {
    pub fn of(text: &str) -> Result<Self> {
        let file: File = syn::parse_str(text)?;
        let mut outline = Self::default();
        outline.visit_file(&file);
        outline.inner_attributes = file.attrs;
        Ok(outline)
    }

    pub fn exported(&self) -> impl Iterator<Item = String> {
        let exported =
            self.macros.iter().filter(|m| find_attribute(&m.attrs, "macro_export").is_some());
        exported.filter_map(|m| Some(m.ident.as_ref()?.to_string()))
    }

    pub fn defined(&self) -> impl Iterator<Item = String> {
        self.macros.iter().filter_map(|m| Some(m.ident.as_ref()?.to_string()))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defined().any(|defined| defined == name)
    }
}

impl Visit<'_> for Outline {
    fn visit_item_macro(&mut self, item: &ItemMacro) {
        self.macros.push(item.clone());
    }

    fn visit_item_extern_crate(&mut self, item: &ItemExternCrate) {
        self.extern_crates.push(item.clone());
    }
}
