//! A `use` tree as separate imports, so that each can be kept or dropped by itself.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{Ident, UseTree};

use super::source::range;
use super::tokens::is;

/// The crates that come with the compiler.
pub const STD: [&str; 3] = ["std", "core", "alloc"];

/// A path's segments, without generic arguments.
pub type Path = Vec<String>;

/// One leaf of a `use` tree, with its full path.
#[derive(Clone)]
pub struct Import {
    pub name: String,
    pub path: Path,
    pub tokens: TokenStream,
    /// The byte where its last name starts.
    pub at: usize,
}

/// The imports of a `use`, from the tokens that follow that word.
pub fn imports_after_use(tokens: &[TokenTree]) -> Vec<Import> {
    let tree = tokens.iter().take_while(|&token| !is(Some(token), ";"));
    let tree = tree.skip_while(|token| matches!(token, TokenTree::Punct(_)));
    syn::parse2(tree.cloned().collect()).map(|tree| imports(&tree)).unwrap_or_default()
}

pub fn imports(tree: &UseTree) -> Vec<Import> {
    let leaf = |name: String, ident: Option<&Ident>| {
        // `self` is only allowed inside braces.
        let is_self = ident.is_some_and(|ident| ident == "self");
        vec![Import {
            name,
            at: range(tree).start,
            path: ident.filter(|_| !is_self).iter().map(ToString::to_string).collect(),
            tokens: if is_self { quote!({ #tree }) } else { quote!(#tree) },
        }]
    };
    match tree {
        UseTree::Name(name) => leaf(name.ident.to_string(), Some(&name.ident)),
        UseTree::Rename(name) => leaf(name.rename.to_string(), Some(&name.ident)),
        UseTree::Glob(_) => leaf("*".into(), None),
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(step) => {
            let (ident, is_glob) = (&step.ident, matches!(*step.tree, UseTree::Glob(_)));
            let longer = |Import { name, path, tokens, at }| Import {
                at: if is_glob { range(ident).start } else { at },
                name: if name == "self" { ident.to_string() } else { name },
                path: [vec![ident.to_string()], path].concat(),
                tokens: quote!(#ident::#tokens),
            };
            imports(&step.tree).into_iter().map(longer).collect()
        }
    }
}
