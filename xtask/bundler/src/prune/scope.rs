//! What a path means in a module, and through which imports.

use std::collections::{BTreeMap, HashMap};

use super::expansion::Expansion;
use super::mentions::Mentions;
use crate::imports::{Import, Path};
use crate::tree::{Id, Kind, Tree};

/// One meaning of a path.
#[derive(Clone, Default)]
pub struct Route {
    /// `None` if it leaves the program, as a path into `std` does.
    pub target: Option<Id>,
    /// The imports and modules on the way.
    pub via: Vec<Id>,
}

/// A name in a module: an item or an import. An import inside a block has no node of its own, and
/// counts for the whole module.
struct Binding {
    node: Option<Id>,
    import: Option<Path>,
}

pub struct Scopes<'a> {
    tree: &'a Tree,
    bindings: HashMap<Id, HashMap<String, Vec<Binding>>>,
    /// For each module: itself, then those that its glob imports open.
    opened: HashMap<Id, Vec<Route>>,
}

impl<'a> Scopes<'a> {
    pub fn new(
        tree: &'a Tree,
        mentions: &HashMap<Id, Mentions>,
        calls: &BTreeMap<Id, Expansion>,
    ) -> Self {
        let mut bindings: HashMap<Id, HashMap<String, Vec<Binding>>> = HashMap::new();
        let mut bind = |module, name: &str, node, import| {
            let named = bindings.entry(module).or_default().entry(name.into());
            named.or_default().push(Binding { node, import });
        };
        for id in tree.ids() {
            let node = &tree[id];
            match &node.kind {
                Kind::Import(path) => bind(node.parent, &node.name, Some(id), Some(path.clone())),
                Kind::Macro { is_exported: true } => bind(Tree::ROOT, &node.name, Some(id), None),
                _ if tree.is_module(node.parent) => bind(node.parent, &node.name, Some(id), None),
                _ => {}
            }
            for import in &mentions[&id].imports {
                bind(tree.module_of(id), &import.name, None, Some(import.path.clone()));
            }
        }
        for (&id, Expansion { names, exports, .. }) in calls {
            for name in names {
                bind(tree[id].parent, name, Some(id), None);
            }
            for Import { name, path, .. } in exports {
                bind(tree[id].parent, name, Some(id), Some(path.clone()));
            }
        }

        let modules = || tree.ids().filter(|&id| tree.is_module(id));
        let opened = modules().map(|id| (id, vec![Route::to(id)])).collect();
        let mut scopes = Self { tree, bindings, opened };
        // The path of a glob import may start with a name from another glob import.
        let size = |scopes: &Self| scopes.opened.values().map(Vec::len).sum::<usize>();
        loop {
            let before = size(&scopes);
            scopes.opened = modules().map(|id| (id, scopes.open_globs(id))).collect();
            if size(&scopes) == before {
                return scopes;
            }
        }
    }

    /// Every meaning of `path`, in any namespace. The segments after a type or trait are ignored.
    pub fn resolve(&self, module: Id, path: &[String]) -> Vec<Route> {
        self.follow(module, path, &mut Vec::new())
    }

    /// Everything that `module` can name in one word, and what it imports as `_`.
    pub fn in_scope(&self, module: Id) -> Vec<Route> {
        let tables =
            self.opened[&module].iter().filter_map(|open| self.bindings.get(&open.target?));
        let names = tables.flat_map(HashMap::keys).filter(|&name| name != "*");
        names.flat_map(|name| self.look_up(module, name, &mut Vec::new())).collect()
    }

    fn follow(&self, module: Id, path: &[String], active: &mut Vec<(Id, Path)>) -> Vec<Route> {
        let [first, rest @ ..] = path else {
            return vec![Route::to(module)];
        };
        let starts = match first.as_str() {
            "crate" => vec![Route::to(Tree::ROOT)],
            "self" => vec![Route::to(module)],
            "super" => vec![Route::to(self.tree[module].parent)],
            name => self.look_up(module, name, active),
        };
        let go_on = |start: Route| match start.target {
            Some(inner) if self.tree.is_module(inner) && !rest.is_empty() => {
                let routes = or_outside(self.follow(inner, rest, active)).into_iter();
                routes.map(|route| route.after(&start.via).after(&[inner])).collect()
            }
            _ => vec![start],
        };
        starts.into_iter().flat_map(go_on).collect()
    }

    /// `active` holds the imports being followed, so that a cycle ends.
    fn look_up(&self, module: Id, name: &str, active: &mut Vec<(Id, Path)>) -> Vec<Route> {
        let mut routes = Vec::new();
        for open in &self.opened[&module] {
            let Some(owner) = open.target else { continue };
            let mut is_shadowed = false;
            for binding in self.visible(module, owner, name) {
                let found = match &binding.import {
                    None => {
                        // A lower-case name may be a function here and a macro behind a glob.
                        is_shadowed |= owner == module && name.starts_with(char::is_uppercase);
                        binding.node.map(Route::to).into_iter().collect()
                    }
                    Some(path) if active.contains(&(owner, path.clone())) => continue,
                    Some(path) => {
                        active.push((owner, path.clone()));
                        let found = self.follow(owner, path, active);
                        active.pop();
                        or_outside(found)
                    }
                };
                let through = |route: Route| route.after(binding.node.as_slice()).after(&open.via);
                routes.extend(found.into_iter().map(through));
            }
            if is_shadowed {
                break;
            }
        }
        routes
    }

    fn open_globs(&self, module: Id) -> Vec<Route> {
        let mut opened = vec![Route::to(module)];
        let mut done = 0;
        while let Some(Route { target: Some(owner), via }) = opened.get(done).cloned() {
            done += 1;
            for glob in self.visible(module, owner, "*") {
                for route in self.resolve(owner, glob.import.as_deref().unwrap_or_default()) {
                    let is_new = opened.iter().all(|open| open.target != route.target);
                    if is_new && route.target.is_some_and(|id| self.tree.is_module(id)) {
                        opened.push(route.after(glob.node.as_slice()).after(&via));
                    }
                }
            }
        }
        opened
    }

    /// The bindings of `name` in `owner` that `module` may see.
    fn visible(&self, module: Id, owner: Id, name: &str) -> impl Iterator<Item = &Binding> {
        let is_inside = self.tree.ancestors(module).any(|id| id == owner);
        let bindings = self.bindings.get(&owner).and_then(|table| table.get(name));
        bindings.into_iter().flatten().filter(move |binding| match binding.node {
            Some(id) => is_inside || !self.tree[id].is_private,
            None => module == owner,
        })
    }
}

/// A path that leaves the program still needs the imports and modules on its way.
fn or_outside(mut routes: Vec<Route>) -> Vec<Route> {
    if routes.is_empty() {
        routes.push(Route::default());
    }
    routes
}

impl Route {
    pub fn to(target: Id) -> Self {
        Self { target: Some(target), via: Vec::new() }
    }

    fn after(mut self, steps: &[Id]) -> Self {
        self.via.extend(steps);
        self
    }
}
