use super::*;
use crate::layout::Layout;
use crate::load::KnownCfg;
use crate::print::print;
use crate::prune::{Graph, Selection, prune};

/// A solution and its crates. Each may use all the others, and has a feature of its own name.
pub fn program(solution: &str, libraries: &[(&str, &str)]) -> Program {
    let krate = |&(name, text): &(&str, &str)| Crate {
        name: name.into(),
        source: Source::new(text),
        uses: libraries
            .iter()
            .filter(|other| other.0 != name)
            .map(|other| (other.0.into(), Used::Inlined(other.0.into())))
            .collect(),
        origin: Origin::Own,
        cfg: KnownCfg(vec![format!("feature={name:?}")]),
    };
    let (solution, libraries) = (krate(&("", solution)), libraries.iter().map(krate).collect());
    inline(Loaded { solution, libraries, external: BTreeMap::new() }, DebugPrints::Silent).unwrap()
}

/// What is printed of the libraries, on one line.
pub fn printed(program: &Program, selection: &Selection) -> String {
    let draft =
        print(program, prune(&Graph::new(program), selection), &BTreeSet::new(), Layout::Minified);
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

#[test]
fn a_macro_finds_a_crate_by_its_bare_name_or_by_extern_crate() {
    let export = "macro_rules!export{($c:ident)=>{pub use$c::*;}}";
    let kit = format!("{export} pub mod m {{ export!(adder); }}");
    let solution = "macro_rules! m { () => { extern crate kit as k; } } fn main() { kit::m::f() }";
    let program = program(solution, &[("kit", &kit), ("adder", "pub fn f() {} pub fn g() {}")]);
    assert!(program.solution.contains("{ use crate::__lib::kit as k; }"));
    assert_eq!(
        printed(&program, &Selection::default()),
        format!(
            "pub mod kit{{{export}pub mod m{{export!(adder);\
             mod __crates{{pub use crate::__lib::adder as adder;}}pub use self::__crates::*;}}}}\
             pub mod adder{{pub fn f(){{}}}}}}"
        )
    );
}

#[test]
fn a_feature_test_in_an_exported_macro_asks_about_its_callers() {
    let macros = r#"#[macro_export] macro_rules! has { () => { cfg!(feature = "kit") } }
        #[macro_export] macro_rules! outer { () => { has!() } } pub fn f() {}"#;
    let outcome = |main: &str, own: &str| {
        let program = program(main, &[("kit", &format!("{macros} {own}"))]);
        let whole = Selection { whole: ["kit".into()].into(), ..Selection::default() };
        (printed(&program, &whole).contains("cfg!(all())"), program.incompatibilities.len())
    };
    assert_eq!(outcome("kit::outer!();", ""), (false, 0));
    assert_eq!(outcome("", "outer!();"), (true, 0));
    assert_eq!(outcome("kit::outer!();", "has!();"), (false, 1));
}

#[test]
fn a_function_may_have_the_name_of_its_crate() {
    let quad = "use twice::twice; pub fn quad() { twice::<2>() }";
    let program = program("", &[("quad", quad), ("twice", "pub fn twice<const K: u32>() {}")]);
    let whole = Selection { whole: ["quad".into()].into(), ..Selection::default() };
    assert!(printed(&program, &whole).contains("twice::twice;pub fn quad(){twice::<2>()}"));
}
