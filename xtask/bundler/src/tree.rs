//! The program as a tree of items, each of which can be kept or dropped by itself.

use std::collections::BTreeSet;
use std::ops::Index;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{
    AttrStyle, Attribute, File, Ident, ImplItem, ImplItemFn, Item, ItemImpl, ItemMod, ItemTrait,
    ItemUse, TraitItem, Visibility, parse_quote, parse_quote_spanned,
};

use super::imports::{Import, Path, imports};
use super::source::range;
use super::tokens::{find_attribute, is, split_words};

/// The module that contains the inlined crates.
pub const LIB_MODULE: &str = "__lib";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(usize);

pub type Ids = BTreeSet<Id>;

pub struct Tree {
    nodes: Vec<Node>,
    /// The module [`LIB_MODULE`]. The solution's items come before it, and the libraries' after.
    pub lib_module: Id,
}

pub struct Node {
    pub kind: Kind,
    /// Its name in its parent. This is `*` for a glob import, and empty for an unnamed item.
    pub name: String,
    pub is_private: bool,
    /// The whole item, or the part before the braces that hold `children`.
    pub tokens: TokenStream,
    pub parent: Id,
    pub children: Vec<Id>,
}

pub enum Kind {
    /// A module, with its inner attributes.
    Module(TokenStream),
    /// One name, or one glob, of a `use`.
    Import(Path),
    Trait,
    /// An impl block. `header` has its trait and its type.
    Impl {
        header: TokenStream,
        is_inherent: bool,
    },
    /// A provided method of a trait, or an item of an inherent impl: needed only if named.
    Member,
    /// Needed whenever its parent is.
    Part,
    Type,
    /// A type alias, with its definition.
    Alias(TokenStream),
    Function,
    /// A constant or a static.
    Value,
    Macro {
        is_exported: bool,
    },
    /// A macro call that generates items.
    Expansion,
}

impl Index<Id> for Tree {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }
}

impl Tree {
    pub const ROOT: Id = Id(0);

    pub fn new(solution: File, libraries: Vec<(&str, File)>) -> Self {
        let mut tree = Self { nodes: Vec::new(), lib_module: Self::ROOT };
        let lib_module = format_ident!("{LIB_MODULE}");
        tree.add(Self::ROOT, Kind::Module(quote!()), "", quote!());
        for item in solution.items {
            tree.add_item(Self::ROOT, item);
        }
        tree.add_item(Self::ROOT, parse_quote!(use self::#lib_module::*;));
        tree.lib_module =
            tree.add(Self::ROOT, Kind::Module(quote!()), LIB_MODULE, quote!(mod #lib_module));
        for (name, File { attrs, items, .. }) in libraries {
            let name = format_ident!("{name}");
            let library = tree.add_module(tree.lib_module, &name, quote!(pub mod), attrs);
            for item in items {
                tree.add_item(library, item);
            }
        }
        tree
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.nodes.len()).map(Id)
    }

    /// `id`, its parent, and so on up to the root.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| (id != Self::ROOT).then(|| self[id].parent))
    }

    /// `id` if it is a module, or else the module that contains it.
    pub fn module_of(&self, id: Id) -> Id {
        let mut modules = self.ancestors(id).filter(|&id| self.is_module(id));
        modules.next().unwrap_or(Self::ROOT)
    }

    /// The names of the items in a trait or an impl.
    pub fn names_in(&self, id: Id) -> impl Iterator<Item = &String> {
        self[id].children.iter().map(|&child| &self[child].name)
    }

    pub fn is_module(&self, id: Id) -> bool {
        matches!(self[id].kind, Kind::Module(_))
    }

    pub fn is_macro(&self, id: Id) -> bool {
        matches!(self[id].kind, Kind::Macro { .. })
    }

    /// The name that a macro is called by. An exported one is defined under a prefix.
    pub fn macro_name(&self, id: Id) -> Option<&str> {
        let name = self[id].name.as_str();
        let unprefixed =
            self.library_of(id).and_then(|library| name.strip_prefix(&prefix(library)));
        self.is_macro(id).then(|| unprefixed.unwrap_or(name))
    }

    /// The inlined crate that `id` belongs to.
    pub fn root_of(&self, id: Id) -> Option<Id> {
        self.ancestors(id).find(|&id| self[id].parent == self.lib_module)
    }

    /// That crate's name.
    pub fn library_of(&self, id: Id) -> Option<&str> {
        Some(&self[self.root_of(id)?].name)
    }

    /// The item that contains this byte of a library's source.
    pub fn item_at(&self, library: &str, at: usize) -> Option<Id> {
        let end = |id: Id| self[id].tokens.clone().into_iter().last().map(|last| range(&last).end);
        self.ids().find(|&id| self.library_of(id) == Some(library) && end(id) > Some(at))
    }

    /// Such as `kit::paths::distances`. An impl has no name, and is left out.
    pub fn path_of(&self, id: Id) -> String {
        let path = self.ancestors(id).take_while(|&id| id != self.lib_module);
        let names = path.map(|id| self.macro_name(id).unwrap_or(&self[id].name));
        let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        names.reverse();
        names.join("::")
    }

    /// How a message names an item.
    pub fn describe(&self, id: Id) -> String {
        let path = self.path_of(id);
        match self[id].kind {
            Kind::Macro { .. } => format!("`{path}!`"),
            Kind::Expansion => {
                let text = self[id].tokens.to_string();
                let name = text.split('!').next().and_then(|path| split_words(path.trim()).last());
                format!("`{}!` in `{path}`", name.unwrap_or_default())
            }
            _ => format!("`{path}`"),
        }
    }

    fn add(&mut self, parent: Id, kind: Kind, name: impl ToString, tokens: TokenStream) -> Id {
        let id = Id(self.nodes.len());
        let is_public = tokens.clone().into_iter().any(|t| is(Some(&t), "pub"));
        self.nodes.push(Node {
            is_private: !is_public && !matches!(kind, Kind::Macro { .. } | Kind::Expansion),
            kind,
            name: name.to_string(),
            tokens,
            parent,
            children: Vec::new(),
        });
        if id != Self::ROOT {
            self.nodes[parent.0].children.push(id);
        }
        id
    }

    fn add_item(&mut self, parent: Id, item: Item) {
        let (kind, name) = match item {
            Item::Mod(item) => {
                let ItemMod { attrs, vis, mod_token, ident, content, .. } = item;
                let module = self.add_module(parent, &ident, quote!(#vis #mod_token), attrs);
                for item in content.into_iter().flat_map(|(_, items)| items) {
                    self.add_item(module, item);
                }
                return;
            }
            Item::Use(item) => return self.add_use(parent, &item),
            Item::Trait(item) => return self.add_trait(parent, item),
            Item::Impl(item) => return self.add_impl(parent, item),
            Item::Struct(ref item) => (Kind::Type, Some(&item.ident)),
            Item::Enum(ref item) => (Kind::Type, Some(&item.ident)),
            Item::Union(ref item) => (Kind::Type, Some(&item.ident)),
            Item::Type(ref item) => (Kind::Alias(item.ty.to_token_stream()), Some(&item.ident)),
            Item::Fn(ref item) => (Kind::Function, Some(&item.sig.ident)),
            Item::Const(ref item) if item.ident != "_" => (Kind::Value, Some(&item.ident)),
            Item::Static(ref item) => (Kind::Value, Some(&item.ident)),
            Item::Macro(ref item) if item.ident.is_some() => {
                let is_exported = find_attribute(&item.attrs, "macro_export").is_some();
                (Kind::Macro { is_exported }, item.ident.as_ref())
            }
            Item::Macro(_) => (Kind::Expansion, None),
            _ => (Kind::Part, None),
        };
        let name = name.map(Ident::to_string).unwrap_or_default();
        self.add(parent, kind, name, item.to_token_stream());
    }

    fn add_module(
        &mut self,
        parent: Id,
        name: &Ident,
        keywords: TokenStream,
        all: Vec<Attribute>,
    ) -> Id {
        let is_outer = |attribute: &Attribute| matches!(attribute.style, AttrStyle::Outer);
        let (outer, inner): (Vec<_>, Vec<_>) = all.into_iter().partition(is_outer);
        let head = quote!(#(#outer)* #keywords #name);
        self.add(parent, Kind::Module(quote!(#(#inner)*)), name, head)
    }

    fn add_use(&mut self, parent: Id, item: &ItemUse) {
        let ItemUse { attrs, vis, leading_colon, .. } = item;
        for Import { name, path, tokens, .. } in imports(&item.tree) {
            let tokens = quote!(#(#attrs)* #vis use #leading_colon #tokens;);
            self.add(parent, Kind::Import(path), name, tokens);
        }
    }

    fn add_trait(&mut self, parent: Id, mut item: ItemTrait) {
        let members = std::mem::take(&mut item.items);
        let id = self.add(parent, Kind::Trait, &item.ident, head(&item));
        for member in members {
            let (kind, name) = match &member {
                TraitItem::Fn(f) if f.default.is_some() => (Kind::Member, f.sig.ident.to_string()),
                TraitItem::Fn(f) => (Kind::Part, f.sig.ident.to_string()),
                TraitItem::Const(constant) => (Kind::Part, constant.ident.to_string()),
                _ => (Kind::Part, String::new()),
            };
            self.add(id, kind, name, member.to_token_stream());
        }
    }

    fn add_impl(&mut self, parent: Id, mut item: ItemImpl) {
        let members = std::mem::take(&mut item.items);
        let (of, ty) = (item.trait_.as_ref().map(|(path, _)| path), &item.self_ty);
        let (header, is_inherent) = (quote!(#of for #ty), of.is_none());
        let id = self.add(parent, Kind::Impl { header, is_inherent }, "", head(&item));
        for mut member in members {
            // rustc never reports a `pub` method as dead if its type appears in a `pub` function.
            if let ImplItem::Fn(ImplItemFn { vis, .. }) = &mut member
                && let Visibility::Public(keyword) = vis
            {
                *vis = parse_quote_spanned!(keyword.span=> pub(crate));
            }
            let name = match &member {
                ImplItem::Fn(function) => function.sig.ident.to_string(),
                ImplItem::Const(constant) => constant.ident.to_string(),
                _ => String::new(),
            };
            let is_optional = is_inherent && !name.is_empty();
            let kind = if is_optional { Kind::Member } else { Kind::Part };
            self.add(id, kind, name, member.to_token_stream());
        }
    }
}

/// The prefix of a library's exported macros.
pub fn prefix(library: &str) -> String {
    format!("__{library}_")
}

/// An item without its body in braces.
fn head(item: &impl ToTokens) -> TokenStream {
    let mut tokens: Vec<_> = item.to_token_stream().into_iter().collect();
    tokens.pop();
    tokens.into_iter().collect()
}
