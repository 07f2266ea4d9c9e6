//! Every method of `Itertools`, alone in a solution. CI runs this; it takes minutes.

use std::collections::BTreeSet;
use std::thread;

use fs_err as fs;
use syn::{Item, TraitItem};

use crate::common::{Workspace, fixture};

/// Each method's name, and an expression that calls it on the iterators `v` and `v2`.
fn calls() -> Vec<(String, String)> {
    let text = fs::read_to_string(fixture("itertools-methods.txt")).unwrap();
    let pairs = text.lines().map(|line| line.split_once(": ").unwrap());
    pairs.map(|(name, call)| (name.into(), call.into())).collect()
}

#[test]
fn the_list_has_every_method_of_the_locked_version() {
    let packages = verdict::Project::locate().unwrap().metadata.packages;
    let package = packages.iter().find(|package| package.name == "itertools");
    let source = package.unwrap().manifest_path.with_file_name("src/lib.rs");
    let mut methods = BTreeSet::new();
    for item in syn::parse_file(&fs::read_to_string(source).unwrap()).unwrap().items {
        let Item::Trait(item) = item else { continue };
        for member in item.items {
            if let TraitItem::Fn(method) = member {
                methods.insert(method.sig.ident.to_string());
            }
        }
    }
    assert_eq!(methods.len(), 130);
    assert_eq!(methods, calls().into_iter().map(|(name, _)| name).collect());
}

#[test]
#[ignore = "slow"]
fn each_method_bundles_within_the_limit() {
    let workspace = Workspace::new("itertools");
    let calls = calls();
    for (name, call) in &calls {
        assert!(call.contains(&format!(".{name}")));
        let source = format!(
            "use itertools::Itertools;\nfn main() {{\n\
             proconio::input! {{ a: [i32] }}\n\
             let (mut v, v2) = (a.iter().copied(), a.iter().copied());\n\
             println!(\"{{:?}}\", {call});\n}}\n"
        );
        workspace.write(&format!("src/bin/use-{name}.rs"), source);
    }
    let workers = thread::available_parallelism().unwrap().get();
    let bundle = |(name, _): &(String, String)| {
        workspace.xtask(&format!("bundle use-{name}")).succeeds().omits("minified to fit");
        (workspace.read(&format!("target/submit/use-{name}.rs")).len(), name.clone())
    };
    let mut sizes: Vec<_> = thread::scope(|scope| {
        let shares = calls.chunks(calls.len().div_ceil(workers));
        let threads: Vec<_> = shares
            .map(|share| scope.spawn(|| share.iter().map(bundle).collect::<Vec<_>>()))
            .collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    sizes.sort();
    let (median, largest) = (&sizes[sizes.len() / 2], sizes.last().unwrap());
    println!("median {median:?}, largest {largest:?}");
}
