//! A click on a problem whose name is taken: which problem it means, and what it changes.

use std::process::Stdio;

use crate::archive::contents;
use crate::common::Workspace;
use crate::new::{address_in, click, posted, problem};
use crate::watch::Watch;

const OTHER_SITE: &str = "https://ac.nowcoder.com/acm/contest/100/A";

#[test]
fn a_click_does_not_change_another_problem_of_that_name() {
    for (number, (sample, settings, is_archived)) in [
        (Some(("7\n", "7\n")), "", false),
        (Some(("7\n", "7\n")), "", true),
        (Some(("2\n1 2\n", "2\n")), "", false),
        (Some(("2\n1 2\n", "3\n")), "title = 'Another'", false),
        (Some(("2\n1 2\n", "3\n")), "url = 'https://example.com/A'", false),
        (None, "title = 'Another'\ncompare = false\ntokens = true", false),
        (None, "", true),
    ]
    .into_iter()
    .enumerate()
    {
        let workspace = Workspace::new(&format!("click-other-{number}"));
        workspace.xtask("new a-sum").succeeds();
        workspace.write("samples/a-sum/problem.toml", settings);
        sample.inspect(|(input, answer)| workspace.add("samples/a-sum/1", input, answer));
        if is_archived {
            workspace.xtask("archive a-sum").succeeds();
        }
        let before = contents(&workspace, "src/bin/a-sum.rs samples/a-sum archive");
        click(&workspace, OTHER_SITE).succeeds().says("Created src/bin/a-sum-2.rs");
        assert_eq!(workspace.read("samples/a-sum-2/2.out"), "5\n");
        click(&workspace, OTHER_SITE).exits(2).says("a-sum-2.rs already exists");
        assert_eq!(contents(&workspace, "src/bin/a-sum.rs samples/a-sum archive"), before);
    }
}

#[test]
fn a_problem_toml_that_cannot_be_read_is_an_error_that_changes_nothing() {
    let workspace = Workspace::new("click-misspelt");
    let [codeforces, luogu] =
        ["https://codeforces.com/contest/118/problem/A", "https://www.luogu.com.cn/problem/CF118A"];
    for (name, first, second, archive) in
        [("a-sum", OTHER_SITE, OTHER_SITE, ""), ("cf118a", codeforces, luogu, "archive/cf118/")]
    {
        click(&workspace, first).succeeds();
        let file = format!("samples/{name}/problem.toml");
        workspace.write(&file, workspace.read(&file) + "tolerence = 1e-6\n");
        if !archive.is_empty() {
            workspace.xtask(&format!("archive {name}")).succeeds();
        }
        let before = contents(&workspace, "src samples archive");
        let run = click(&workspace, second);
        run.exits(2).says(&format!("in {archive}{file}")).says("unknown field `tolerence`");
        assert_eq!(contents(&workspace, "src samples archive"), before);
    }
}

#[test]
fn a_name_with_a_number_is_not_a_sign_of_the_same_problem() {
    let workspace = Workspace::new("click-numbered");
    for (name, url) in [("a-sum", OTHER_SITE), ("p1", "https://www.luogu.com.cn/problem/P1")] {
        workspace.write(&format!("samples/{name}/problem.toml"), "url = 'https://example.com'");
        workspace.xtask(&format!("new {name}-2")).succeeds();
        click(&workspace, url).succeeds().says(&format!("Created src/bin/{name}-3.rs"));
    }
}

#[test]
fn on_another_site_the_first_sample_or_an_empty_folder_shows_the_same_problem() {
    let workspace = Workspace::new("click-same");
    workspace.xtask("new a-sum").succeeds();
    let settings = workspace.read("samples/a-sum/problem.toml");
    click(&workspace, OTHER_SITE).succeeds().says("Added the samples");

    workspace.write("samples/a-sum/problem.toml", settings);
    workspace.add("samples/a-sum/1", "0", "0");
    workspace.add("samples/a-sum/pasted", "\u{FEFF}2 \r\n1 2", "3");
    click(&workspace, OTHER_SITE).succeeds().says("its URL is now");
    click(&workspace, OTHER_SITE).exits(2).says("a-sum.rs already exists").omits("another name");
    assert!(!workspace.has("samples/a-sum-2"));
}

#[test]
fn a_click_replaces_only_the_limits_of_new() {
    let workspace = Workspace::new("click-limits");
    let (url, file) = ("https://www.luogu.com.cn/problem/P1", "samples/p1/problem.toml");
    workspace.xtask("new p1").succeeds();
    workspace.add("samples/p1/1", "mine", "mine");
    let by_hand = workspace.read(file).replace("# tolerance", "tolerance");
    for settings in [by_hand.clone(), format!("url = '{url}'\n{by_hand}"), String::new()] {
        workspace.write(file, settings);
        click(&workspace, url).succeeds().says("p1 now has limits 15000 ms, 64 MiB");
        workspace.xtask("judge p1").says("limits 15000 ms, 64 MiB");
        click(&workspace, url).exits(2).omits("limits");
    }

    // The user corrects the limits of the imported problem.
    workspace.write(file, workspace.read(file).replace("15000", "2000").replace("64", "256"));
    let corrected = workspace.read(file);
    let note = "p1 keeps its limits 2000 ms, 256 MiB, but the page gives 15000 ms, 64 MiB";
    click(&workspace, url).exits(2).says(note);
    assert_eq!(workspace.read(file), corrected);

    workspace.write(file, by_hand.replace("2000", "3000"));
    click(&workspace, url).succeeds().says(&note.replace("2000", "3000"));
    assert!(workspace.read(file).contains("= 3000\nmemory_limit_mib = 256\n"));

    let mut without_limits = problem();
    (without_limits["url"], without_limits["timeLimit"], without_limits["memoryLimit"]) =
        (url.into(), 0.into(), 0.into());
    workspace.write("data/problem.json", without_limits.to_string());
    workspace.xtask("new --from data/problem.json").exits(2).omits("limits");
}

#[test]
fn a_note_names_the_samples_that_only_the_page_has() {
    let workspace = Workspace::new("click-samples");
    click(&workspace, OTHER_SITE).succeeds().omits("note:");
    workspace.add("samples/a-sum/1", "1 7", "7");
    workspace.add("samples/a-sum/pasted", "\u{FEFF}2 \r\n1\u{A0}2", "3\n\n");
    click(&workspace, OTHER_SITE).exits(2).says("already exists").omits("note:");

    for (case, numbers) in [("2", "2"), ("pasted", "1, 2")] {
        workspace.write(&format!("samples/a-sum/{case}.out"), "before the correction");
        let before = contents(&workspace, "samples");
        let note = format!("the page has samples that samples/a-sum/ lacks: {numbers}\n");
        click(&workspace, OTHER_SITE).exits(2).says(&note);
        assert_eq!(contents(&workspace, "samples"), before);
    }

    workspace.write("samples/a-sum/3.in", "");
    workspace.write("samples/a-sum/4.out", "");
    click(&workspace, OTHER_SITE).says("samples were not compared").says("3.in has no answer");

    let mut interactive = problem();
    (interactive["name"], interactive["interactive"]) = ("Guess".into(), true.into());
    workspace.write("data/problem.json", interactive.to_string());
    for code in [0, 2] {
        workspace.xtask("new --from data/problem.json").exits(code).omits("lacks");
    }
}

#[test]
fn a_restored_problem_is_not_said_to_exist_already() {
    let workspace = Workspace::new("click-restored");
    workspace.xtask("new p1").succeeds();
    workspace.add("samples/p1/1", "", "");
    workspace.xtask("archive p1").succeeds();
    let run = click(&workspace, "https://www.luogu.com.cn/problem/P1");
    run.succeeds().says("Restored p1.").omits("already exists");
}

#[test]
fn watch_judges_again_only_if_a_click_changes_the_current_problem() {
    let workspace = Workspace::new("click-watch");
    let url = |rest: &str| format!("https://www.luogu.com.cn/problem/{rest}");
    let sum = "fn main() { proconio::input! { a: [u8] } print!(\"{}\", a.iter().sum::<u8>()) }";
    for name in ["p1", "p2"] {
        click(&workspace, &url(name)).succeeds();
        workspace.write(&format!("src/bin/{name}.rs"), sum);
    }
    let mut command = workspace.xtask_command("watch --port 0");
    command.stdin(Stdio::piped());
    let mut watch = Watch::start(command);
    let greeting = watch.until("Watching");
    let click = |rest: &str| posted(address_in(&greeting), "A. Sum", &url(rest), 1);
    assert!(watch.types("p1").contains("is in target/submit/p1.rs"));

    click("p1?contestId=3");
    let screen = watch.screen();
    let after_heading = screen.split_once("p1  A. Sum").unwrap().1;
    assert!(after_heading.contains("p1 is now in a Luogu contest"), "{screen}");
    assert!(screen.contains("Not copied: p1 for Luogu contains proconio"), "{screen}");
    click("p1");
    assert!(watch.screen().contains("is in target/submit/p1.rs"));

    for rest in ["p2?contestId=3", "p3", "p1"] {
        click(rest);
    }
    let text = watch.until("p1.rs already exists");
    watch.type_line("help");
    let text = text + &watch.until("show this list");
    assert!(text.contains("p2 is now in a Luogu contest") && !text.contains("  A. Sum"), "{text}");
    assert!(workspace.has("target/submit/p1.rs"));
}

#[test]
fn the_first_page_of_a_codeforces_round_gets_its_index_from_the_title() {
    let workspace = Workspace::new("click-round-start");
    let contest = "https://codeforces.com/contest/3106";
    click(&workspace, &format!("{contest}/problem/0")).succeeds().says("src/bin/cf3106a.rs");
    click(&workspace, &format!("{contest}/problem/A")).exits(2).says("cf3106a.rs already exists");
    workspace.xtask("archive cf3106").succeeds();
    assert!(workspace.has("archive/cf3106/src/bin/cf3106a.rs"));
}
