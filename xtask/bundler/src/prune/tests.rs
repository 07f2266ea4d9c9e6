use super::*;
use crate::inline::tests::{printed, program};

/// What `main` with this body keeps of the crate `kit`.
fn kept(body: &str, kit: &str) -> String {
    let program = program(&format!("fn main() {{ {body} }}"), &[("kit", kit)]);
    let text = printed(&program, &Selection::default());
    text.strip_prefix("pub mod kit{").and_then(|text| text.strip_suffix("}}")).unwrap().into()
}

#[test]
fn names_lead_to_items_and_types_to_their_impls() {
    let kit = "pub struct A; struct B; impl Drop for A {} impl Drop for B {}
        impl A { fn round() {} fn other() {} } pub fn area(a: A) {} pub fn volume(b: B) {}";
    let expected = "pub struct A;impl Drop for A{}impl A{fn round(){}}pub fn area(a:A){}";
    assert_eq!(kept("kit::area(s).round()", kit), expected);
}

#[test]
fn imports_are_followed_and_printed_together() {
    let kit = "mod m { pub fn a() {} pub fn b() {} pub fn c() {} } pub use m::{a, b as d, c};";
    assert_eq!(
        kept("kit::a(); kit::d()", kit),
        "mod m{pub fn a(){}pub fn b(){}}pub use m::{a,b as d};"
    );
}

#[test]
fn a_selection_overrides_the_names() {
    let libraries = [("a", "pub fn f() { g() } fn g() {}"), ("b", "pub fn h() {}")];
    let program = program("fn main() { a::f(); b::h() }", &libraries);
    let barred = program.tree.ids().filter(|&id| program.tree[id].name == "g").collect();
    let selection = Selection { barred, left_out: ["b".into()].into(), ..Selection::default() };
    assert_eq!(printed(&program, &selection), "pub mod a{pub fn f(){g()}}}");
}
