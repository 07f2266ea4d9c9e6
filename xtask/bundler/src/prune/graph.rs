//! The names that each item uses, and the conditions under which an unnamed item is needed.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use proc_macro2::TokenStream;

use super::expansion::Expansion;
use super::inner_impls::outward_impls;
use super::macros::Macros;
use super::mentions::Mentions;
use super::scope::{Route, Scopes};
use crate::imports::Path;
use crate::inline::Program;
use crate::tokens::{primitives, words};
use crate::tree::{Id, Ids, Kind, Tree};

pub struct Graph<'a> {
    pub tree: &'a Tree,
    pub mentions: HashMap<Id, Mentions>,
    pub scopes: Scopes<'a>,
    /// No code refers to an impl, or to an import of `fmt::Write`, by name. Such an item is needed
    /// when all the items in one of its lists are needed.
    pub conditions: HashMap<Id, Vec<Vec<Id>>>,
    /// The same for items that have a side effect, such as a `#[global_allocator]`.
    pub unnamed: HashMap<Id, Vec<Vec<Id>>>,
    /// For each module and method name, the traits in scope that have such a method.
    pub traits: HashMap<(Id, String), Vec<Route>>,
    /// The methods that each trait impl, or macro call with one, defines.
    pub overrides: HashMap<Id, Vec<String>>,
    /// `macro_rules!` has textual scope, so a call may mean any macro of that name in its crate.
    pub definitions: HashMap<&'a str, Vec<Id>>,
}

impl<'a> Graph<'a> {
    pub fn new(program: &'a Program) -> Self {
        let tree = &program.tree;
        let mentions_of = |id: Id| match tree[id].kind {
            Kind::Module(_) | Kind::Import(_) => Mentions::default(),
            _ => Mentions::of(&tree[id].tokens),
        };
        let mut mentions = tree.ids().map(|id| (id, mentions_of(id))).collect();
        let macros = Macros::new(tree);
        macros.follow_arguments(&mut mentions);
        let expansions: BTreeMap<Id, Expansion> = tree
            .ids()
            .filter(|&id| matches!(tree[id].kind, Kind::Expansion))
            .map(|id| (id, Expansion::of(&macros.involved_in(id, &mentions), tree, &mentions)))
            .collect();
        let scopes = Scopes::new(tree, &mentions, &expansions);
        for (id, call) in &expansions {
            mentions.entry(*id).or_default().imports.extend(call.exports.iter().cloned());
        }
        let definitions = tree.ids().filter(|&id| tree.is_macro(id));
        let mut graph = Self {
            tree,
            scopes,
            mentions,
            conditions: HashMap::new(),
            unnamed: HashMap::new(),
            traits: HashMap::new(),
            overrides: HashMap::new(),
            definitions: definitions.into_group_map_by(|&id| tree[id].name.as_str()),
        };
        for id in tree.ids() {
            let expansion = expansions.get(&id);
            let involved = macros.involved_in(id, &graph.mentions);
            let is_own = program.dependency_of(id).is_none();
            graph.conditions.insert(id, graph.conditions_of(id, expansion));
            graph.unnamed.insert(id, graph.conditions_of_side_effect(&involved, is_own));
            graph.add_overrides(id, expansion);
            if tree.is_module(id) {
                graph.add_traits_in_scope(id, &expansions);
            }
        }
        graph
    }

    fn add_overrides(&mut self, id: Id, expansion: Option<&Expansion>) {
        let tree = self.tree;
        let methods = match (&tree[id].kind, expansion) {
            (Kind::Impl { is_inherent: false, .. }, _) => tree.names_in(id).cloned().collect(),
            (_, Some(call)) if !call.headers.is_empty() => call.functions.iter().cloned().collect(),
            _ => return,
        };
        self.overrides.insert(id, methods);
    }

    fn add_traits_in_scope(&mut self, module: Id, expansions: &BTreeMap<Id, Expansion>) {
        for route in self.scopes.in_scope(module) {
            let Some(id) = route.target else { continue };
            let methods = match (&self.tree[id].kind, expansions.get(&id)) {
                (Kind::Trait, _) => self.tree.names_in(id).collect_vec(),
                (_, Some(call)) if call.has_trait => call.functions.iter().collect(),
                _ => continue,
            };
            for method in methods {
                self.traits.entry((module, method.clone())).or_default().push(route.clone());
            }
        }
    }

    /// The conditions for an item with a side effect. `involved` is the item, followed by the
    /// macros that it calls.
    fn conditions_of_side_effect(&self, involved: &[Id], is_own: bool) -> Vec<Vec<Id>> {
        let item = involved[0];
        if self.tree.is_macro(item) {
            return Vec::new();
        }
        if involved.iter().any(|id| self.mentions[id].has_side_effect_attribute) {
            // In a published crate, the item is needed only if the solution uses that crate.
            return vec![
                self.tree.root_of(item).filter(|_| !is_own).into_iter().collect::<Vec<_>>(),
            ];
        }
        if matches!(self.tree[item].kind, Kind::Expansion) {
            return Vec::new();
        }
        let with_impls = involved.iter().filter(|id| self.mentions[id].has_impl);
        let headers = with_impls.flat_map(|&id| outward_impls(self.tree[id].tokens.clone()));
        let types = headers.map(|header| self.types(self.tree.module_of(item), &header, 0));
        types.filter(|types| !types.is_empty()).collect()
    }

    /// The name that rustc's error would use if this item were missing. For an impl, that is its
    /// trait.
    pub fn name_of(&self, id: Id) -> &str {
        let needed = self.conditions[&id].iter().flatten();
        let mut traits = needed.filter(|&&id| matches!(self.tree[id].kind, Kind::Trait));
        let named = if self.tree[id].name.is_empty() { traits.next() } else { None };
        &self.tree[*named.unwrap_or(&id)].name
    }

    /// Whether this is an inherent method whose name a `kept` trait impl of its crate calls.
    pub fn serves_a_trait_impl(&self, id: Id, kept: &Ids) -> bool {
        let tree = self.tree;
        let is_in_crate =
            |&&other: &&Id| kept.contains(&other) && tree.root_of(other) == tree.root_of(id);
        let mut methods =
            self.overrides.keys().filter(is_in_crate).flat_map(|&id| &tree[id].children);
        matches!(tree[tree[id].parent].kind, Kind::Impl { is_inherent: true, .. })
            && methods.any(|method| self.mentions[method].members.contains(&tree[id].name))
    }

    fn conditions_of(&self, id: Id, expansion: Option<&Expansion>) -> Vec<Vec<Id>> {
        let (tree, node) = (self.tree, &self.tree[id]);
        match (&node.kind, &tree[node.parent].kind) {
            (Kind::Impl { header, is_inherent: false }, _) => {
                vec![self.types(node.parent, header, 0)]
            }
            (Kind::Member | Kind::Part, Kind::Impl { header, is_inherent: true }) => {
                vec![self.types(tree.module_of(id), header, 0)]
            }
            (Kind::Member | Kind::Part, _) => vec![vec![node.parent]],
            (Kind::Import(path), _) if self.is_opaque(id, path) => vec![vec![node.parent]],
            _ => expansion.map_or(Vec::new(), |call| self.conditions_of_call(id, call)),
        }
    }

    /// The conditions under which the impls that a macro call generates are needed.
    fn conditions_of_call(&self, id: Id, call: &Expansion) -> Vec<Vec<Id>> {
        let node = &self.tree[id];
        let arguments = self.types(node.parent, &node.tokens, 0);
        let is_for_its_own_type = |header: &TokenStream| {
            let has_one_candidate = !call.type_variables.is_empty()
                && header.to_string().contains('$')
                && arguments.iter().all(|&argument| argument == id)
                && primitives(&node.tokens).is_empty();
            let is_named =
                words(header.clone()).iter().any(|word| call.type_variables.contains(word));
            !call.names.is_empty() && (is_named || has_one_candidate)
        };
        let conditions = |header| match self.types(node.parent, header, 0) {
            // Such an impl is kept together with its type.
            _ if is_for_its_own_type(header) => Vec::new(),
            // The impl is for one of the call's arguments.
            types if types.is_empty() && !arguments.is_empty() => {
                arguments.iter().map(|&id| vec![id]).collect()
            }
            types => vec![types],
        };
        // An impl names a type or a trait of its own crate, so that crate must be in use.
        let in_use = |types: Vec<Id>| types.into_iter().chain(self.tree.root_of(id)).collect();
        call.headers.iter().flat_map(conditions).map(in_use).collect()
    }

    /// The program's own types and traits in `tokens`, seen through aliases.
    fn types(&self, module: Id, tokens: &TokenStream, depth: usize) -> Vec<Id> {
        const MAX_ALIAS_DEPTH: usize = 4;
        let paths = Mentions::of(tokens).paths;
        let routes = paths.iter().flat_map(|path| self.scopes.resolve(module, path));
        let types = |id: Id| match &self.tree[id].kind {
            Kind::Type | Kind::Trait | Kind::Expansion => vec![id],
            Kind::Alias(ty) if depth < MAX_ALIAS_DEPTH => {
                self.types(self.tree[id].parent, ty, depth + 1)
            }
            _ => Vec::new(),
        };
        routes.filter_map(|route| route.target).flat_map(types).collect()
    }

    /// Whether an import may bring in names that are not in the tree, such as a standard trait or
    /// enum variants.
    fn is_opaque(&self, id: Id, path: &Path) -> bool {
        let node = &self.tree[id];
        let routes = self.scopes.resolve(node.parent, path);
        let mut targets = routes.iter().filter_map(|route| route.target);
        if node.name == "*" {
            return !targets.any(|id| self.tree.is_module(id));
        }
        // A proc-macro crate is an empty module.
        let is_empty = |&id: &Id| self.tree.is_module(id) && self.tree[id].children.is_empty();
        targets.next().is_none()
            && !routes.iter().any(|route| route.via.iter().any(is_empty))
            && path.last().is_some_and(|name| name.starts_with(char::is_uppercase))
    }
}
