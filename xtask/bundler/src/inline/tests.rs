use super::*;
use crate::print::print;
use crate::prune::{Graph, Selection, prune};
use crate::source::Source;

/// A solution and its crates, of which each may use all the others.
pub fn program(solution: &str, libraries: &[(&str, &str)]) -> Program {
    let krate = |&(name, text): &(&str, &str)| Crate {
        name: name.into(),
        source: Source::new(text),
        uses: (libraries.iter().filter(|other| other.0 != name))
            .map(|other| (other.0.into(), Used::Inlined(other.0.into())))
            .collect(),
        origin: Origin::Own,
    };
    let (solution, libraries) = (krate(&("", solution)), libraries.iter().map(krate).collect());
    inline(Crates { solution, libraries, external: BTreeMap::new() }).unwrap()
}

/// What is printed of the libraries, on one line.
pub fn printed(program: &Program, selection: &Selection) -> String {
    let draft = print(program, prune(&Graph::new(&program.tree), selection));
    draft.source.text().split_once("\nmod __lib{").unwrap_or_default().1.replace('\n', "")
}

#[test]
fn the_solution_changes_only_where_the_glob_does_not_reach() {
    let before = "#![forbid(unsafe_code)]\n#[macro_use] extern crate kit as k;\n\
        fn main() { kit::f(); ::kit::f(); one!(); } // kit::f\nmod m { use kit::{kit::f}; }";
    let after = "use crate::__lib::kit as k;\n\
        fn main() { kit::f(); crate::__lib::kit::f(); crate::__lib::kit::one!(); } // kit::f\n\
        mod m { use crate::__lib::kit::{kit::f}; }";
    let kit = "#[macro_export] macro_rules! one { () => {} }";
    assert_eq!(program(before, &[("kit", kit)]).solution, after);
}

#[test]
fn a_library_finds_itself_and_its_macros_in_the_new_place() {
    let kit = "#![no_std] pub(crate) fn f() { print!(); }
        #[macro_export(local_inner_macros)] macro_rules! one { () => { $crate::f() } }";
    let program = program("macro_rules! print { () => {} }", &[("kit", kit)]);
    let whole = Selection { whole: ["kit".into()].into(), ..Selection::default() };
    assert_eq!(
        printed(&program, &whole),
        "pub mod kit{pub(in crate::__lib::kit)fn f(){::std::print!();}\
         #[macro_export]macro_rules!__kit_one{()=>{$crate::__lib::kit::f()}}\
         pub use crate::__kit_one as one;}}"
    );
}
