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
    let excluded = program.tree.ids().filter(|&id| program.tree[id].name == "g").collect();
    let selection = Selection { excluded, left_out: ["b".into()].into(), ..Selection::default() };
    assert_eq!(printed(&program, &selection), "pub mod a{pub fn f(){g()}}}");
}

#[test]
fn what_acts_without_a_name_is_kept() {
    for item in [
        "#[global_allocator]static A:System=System;",
        "#[cfg_attr(unix,unsafe(link_section=\".init_array\"))]static B:fn()=f;",
        "#[unsafe(no_mangle)]fn c(){}",
        "macro_rules!d{()=>{#[used]static D:u8=0;}}d!();",
        "fn e(){impl Drop for T{}}",
        "macro_rules!g{()=>{impl T{}}}fn g(){g!();}",
    ] {
        let idle = "fn h() -> impl Fn(T) {} fn i() { struct L; impl From<T> for L {} }";
        let kept = kept("kit::T", &format!("pub struct T; {item} {idle}"));
        assert_eq!(kept, format!("pub struct T;{item}"));
    }
}

#[test]
fn a_type_that_a_macro_defines_goes_with_its_impls() {
    let show = "pub trait Show{}";
    let macros = "macro_rules!show{($t:ty)=>{impl Show for$t{}}}\
        macro_rules!define{($name:ident)=>{pub struct$name;show!($name);}}";
    let kit = format!("{show}{macros} define!(A); define!(B);");
    assert_eq!(kept("kit::Show", &kit), show);
    assert_eq!(kept("kit::B", &kit), format!("{show}{macros}define!(B);"));
}

#[test]
fn a_macro_that_is_passed_by_name_is_kept() {
    let kit = "macro_rules!times{()=>{}}macro_rules!define{($f:ident,$m:ident)=>{pub fn$f(){$m!()}}}\
        define!(product,times);";
    assert_eq!(kept("kit::product()", &format!("{kit} macro_rules! idle {{}}")), kit);
}

#[test]
fn a_re_export_that_a_macro_writes_is_followed() {
    let export = "macro_rules!export{($($m:ident),*)=>{$(pub use$m::*;)*}}export!(a,b);";
    let kit = format!("mod a {{ pub fn f() {{}} }} mod b {{ pub fn g() {{}} }} {export}");
    assert_eq!(kept("kit::f()", &kit), format!("mod a{{pub fn f(){{}}}}mod b{{}}{export}"));
}

#[test]
fn a_method_serves_only_the_trait_impls_that_are_kept() {
    let kit = "pub struct A; struct B; impl A { fn f() {} fn g() {} }
        impl Drop for A { fn drop() { A::f() } } impl Drop for B { fn drop() { A::g() } }";
    let program = program("fn main() { kit::A }", &[("kit", kit)]);
    let graph = Graph::new(&program);
    let kept = prune(&graph, &Selection::default());
    let serving = program.tree.ids().filter(|&id| graph.serves_a_trait_impl(id, &kept));
    assert_eq!(serving.map(|id| &program.tree[id].name).collect::<Vec<_>>(), ["f"]);
}
