//! Follows names from the solution to every item that it may need.

use std::collections::{BTreeSet, HashSet};

use super::Selection;
use super::graph::Graph;
use super::scope::Route;
use crate::imports::Path;
use crate::tree::{Id, Ids, Kind};

/// The solution's items, and all that they need.
pub fn prune(graph: &Graph, selection: &Selection) -> Ids {
    let tree = graph.tree;
    let of_libraries = |names: &BTreeSet<String>| -> Ids {
        let roots =
            tree[tree.lib_module].children.iter().filter(|&&id| names.contains(&tree[id].name));
        roots
            .flat_map(|&root| tree.ids().filter(move |&id| tree.root_of(id) == Some(root)))
            .collect()
    };
    let mut walk = Walk {
        graph,
        excluded: &selection.excluded,
        left_out: of_libraries(&selection.left_out),
        kept: Ids::new(),
        members: BTreeSet::new(),
        overridden: BTreeSet::new(),
        read: HashSet::new(),
    };
    let solution = tree.ids().take_while(|&id| id <= tree.lib_module);
    let mut pending: Vec<_> = solution.chain(of_libraries(&selection.whole)).collect();
    while !pending.is_empty() {
        for id in pending {
            walk.keep_whole(id);
        }
        pending = walk.pending();
    }
    walk.kept
}

struct Walk<'a> {
    graph: &'a Graph<'a>,
    excluded: &'a Ids,
    left_out: Ids,
    kept: Ids,
    /// The member names in use.
    members: BTreeSet<&'a str>,
    /// The methods of the kept trait impls. Their traits must keep these methods too.
    overridden: BTreeSet<&'a str>,
    /// Each item whose mentions were followed, with the module that they were looked up in.
    read: HashSet<(Id, Id)>,
}

impl Walk<'_> {
    /// The unnamed items whose conditions are now met.
    fn pending(&self) -> Vec<Id> {
        let is_met = |(_, lists): &(&Id, &Vec<Vec<Id>>)| {
            lists.iter().any(|list| list.iter().all(|id| self.kept.contains(id)))
        };
        let with_side_effects = self.graph.unnamed.iter().filter(is_met);
        let used = self.graph.conditions.iter().filter(is_met).filter(|&(&id, _)| self.is_used(id));
        let all = with_side_effects.chain(used).map(|(&id, _)| id);
        all.filter(|id| !self.kept.contains(id) && !self.left_out.contains(id)).collect()
    }

    fn is_used(&self, id: Id) -> bool {
        let (tree, name) = (self.graph.tree, self.graph.tree[id].name.as_str());
        let is_unused = matches!(tree[id].kind, Kind::Member) && !self.members.contains(name);
        let is_overridden =
            matches!(tree[tree[id].parent].kind, Kind::Trait) && self.overridden.contains(name);
        is_overridden || !is_unused && !self.excluded.contains(&id)
    }

    /// Like [`Self::keep`], but an import is kept with all its meanings, not just the one in use.
    fn keep_whole(&mut self, id: Id) {
        let node = &self.graph.tree[id];
        self.keep(id);
        if let Kind::Import(path) = &node.kind {
            self.import(node.parent, path);
        }
    }

    fn keep(&mut self, id: Id) {
        let tree = self.graph.tree;
        if !self.left_out.contains(&id) && self.kept.insert(id) {
            self.keep(tree[id].parent);
            self.read(id, tree.module_of(id));
            let overrides = self.graph.overrides.get(&id).into_iter().flatten();
            self.overridden.extend(overrides.map(String::as_str));
        }
    }

    fn take(&mut self, route: &Route) {
        for &id in route.via.iter().chain(&route.target) {
            self.keep(id);
        }
    }

    fn import(&mut self, module: Id, path: &Path) {
        for route in self.graph.scopes.resolve(module, path) {
            self.take(&route);
        }
    }

    fn read(&mut self, id: Id, module: Id) {
        if self.left_out.contains(&id) || !self.read.insert((id, module)) {
            return;
        }
        let Graph { tree, mentions, scopes, traits, definitions, .. } = self.graph;
        let mentions = &mentions[&id];
        let is_macro = |id: Id| tree.is_macro(id);
        for import in &mentions.imports {
            self.import(module, &import.path);
        }
        for route in mentions.paths.iter().flat_map(|path| scopes.resolve(module, path)) {
            // A path that ends at a module or a macro is a variable of the same name.
            let is_wrong = |id| is_macro(id) || tree.is_module(id) || self.excluded.contains(&id);
            if !route.target.is_some_and(is_wrong) {
                self.take(&route);
            }
        }
        for path in &mentions.calls {
            let by_text = definitions.get(path.join("::").as_str()).into_iter().flatten();
            let routes = by_text
                .filter(|&&found| {
                    [id, module].iter().any(|&id| tree.root_of(id) == tree.root_of(found))
                })
                .map(|&id| Route::to(id))
                .chain(scopes.resolve(module, path));
            for route in routes.filter(|route| route.target.is_none_or(is_macro)) {
                self.take(&route);
                // The names in a macro are resolved where it is called.
                if let Some(called) = route.target {
                    self.read(called, module);
                }
            }
        }
        for member in &mentions.members {
            self.members.insert(member);
            for route in traits.get(&(module, member.clone())).into_iter().flatten() {
                self.take(route);
            }
        }
    }
}
