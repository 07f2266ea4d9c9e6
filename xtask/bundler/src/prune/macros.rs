//! Which macros an item's calls may lead to.

use std::collections::HashMap;

use itertools::Itertools;

use super::mentions::Mentions;
use crate::tree::{Id, Kind, Tree};

pub struct Macros<'a> {
    tree: &'a Tree,
    /// The key is the name that a call uses.
    definitions: HashMap<&'a str, Vec<Id>>,
}

impl<'a> Macros<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let named = tree.ids().filter_map(|id| Some((tree.macro_name(id)?, id)));
        Self { tree, definitions: named.into_group_map() }
    }

    /// `item`, then every macro that it may lead to.
    pub fn involved_in(&self, item: Id, mentions: &HashMap<Id, Mentions>) -> Vec<Id> {
        let tree = self.tree;
        let (mut involved, mut done) = (vec![item], 0);
        while let Some(&caller) = involved.get(done) {
            done += 1;
            let called = mentions[&caller].calls.iter().filter_map(|path| path.last());
            for &id in called.filter_map(|name| self.definitions.get(name.as_str())).flatten() {
                // Another crate's macro can only be meant if it is exported.
                let is_exported = matches!(tree[id].kind, Kind::Macro { is_exported: true });
                if !involved.contains(&id)
                    && (is_exported || tree.root_of(id) == tree.root_of(caller))
                {
                    involved.push(id);
                }
            }
        }
        involved
    }

    /// Counts the `times` of `define!(product, times)` as a call, if `define` calls an argument.
    pub fn follow_arguments(&self, mentions: &mut HashMap<Id, Mentions>) {
        for id in self.tree.ids() {
            if self.involved_in(id, mentions).iter().any(|id| mentions[id].calls_a_variable)
                && let Some(Mentions { paths, calls, .. }) = mentions.get_mut(&id)
            {
                let is_macro = |name: &String| self.definitions.contains_key(name.as_str());
                calls
                    .extend(paths.iter().filter(|path| path.last().is_some_and(is_macro)).cloned());
            }
        }
    }
}
