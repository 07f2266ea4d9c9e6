//! A click on a problem whose name is taken: which problem it means, and what it changes.

use crate::archive::contents;
use crate::common::Workspace;
use crate::new::click;

const OTHER_SITE: &str = "https://ac.nowcoder.com/acm/contest/100/A";

#[test]
fn a_click_does_not_change_another_problem_of_that_name() {
    for (number, (sample, settings, is_archived)) in [
        (Some(("7\n", "7\n")), "", false),
        (Some(("7\n", "7\n")), "", true),
        (Some(("2\n1 2\n", "2\n")), "", false),
        (Some(("2\n1 2\n", "3\n")), "title = 'Another'", false),
        (Some(("2\n1 2\n", "3\n")), "url = 'https://example.com/A'", false),
        (None, "misspelt = 1", false),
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
    click(&workspace, OTHER_SITE).exits(2).says("a-sum.rs already exists");
    assert!(!workspace.has("samples/a-sum-2"));
}
