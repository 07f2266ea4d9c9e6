//! Reads the judge and the problem's name from a URL.

use verdict::Site;

/// Two URLs of one problem on a known judge give equal values.
#[derive(PartialEq)]
pub struct ProblemId {
    pub site: Site,
    /// The parts of the problem's name, such as `cf`, `118` and `a`. Empty on any other page.
    pub code: Vec<String>,
}

impl ProblemId {
    pub fn of(url: &str) -> Option<Self> {
        let site = Site::of_url(url)?;
        let url = url.to_lowercase();
        let parts = url.split(['?', '#']).next()?.split('/');
        let path: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
        let code = match (site, &path[..]) {
            (
                Site::Codeforces,
                &([.., "problem" | "gymproblem", contest, index] | [.., contest, "problem", index]),
            ) => vec!["cf", contest, index],
            (Site::Atcoder, &[.., "tasks", task]) | (Site::Luogu, &[.., "problem", task]) => {
                vec![task]
            }
            _ => Vec::new(),
        };
        let code = code.into_iter().map(String::from).collect();
        Some(Self { site, code })
    }
}

/// Codeforces shows all the problems of a contest at `/problems`, and the first one at `/problem/0`.
/// This turns such a URL into the problem's own, using the index at the start of the title.
pub fn problem_url(url: String, title: &str) -> String {
    let page = url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    let contest = page.strip_suffix("/problems").or(page.strip_suffix("/problem/0"));
    let contest = contest.filter(|_| Site::of_url(&url) == Some(Site::Codeforces));
    let index = title.split_once(". ").map(|(index, _)| index);
    match (contest, index.filter(|index| index.chars().all(|c| c.is_ascii_alphanumeric()))) {
        (Some(contest), Some(index)) => format!("{contest}/problem/{index}"),
        _ => url,
    }
}

#[test]
fn a_url_gives_the_judge_and_the_name() {
    let urls = [
        ("https://atcoder.jp/contests/abc096/tasks/abc096_a?lang=en", Site::Atcoder, "abc096_a"),
        ("https://codeforces.com/contest/118/problem/A", Site::Codeforces, "cf118a"),
        ("https://m1.codeforces.com/problemset/problem/118/A#top", Site::Codeforces, "cf118a"),
        ("https://codeforces.net/contest/1/problem/B", Site::Codeforces, "cf1b"),
        ("https://codeforces.ml/contest/1/problem/B", Site::Codeforces, "cf1b"),
        ("https://codeforc.es/gym/1/problem/B", Site::Codeforces, "cf1b"),
        ("https://codeforces.com/problemset/gymProblem/100001/A", Site::Codeforces, "cf100001a"),
        ("https://www.luogu.com.cn/problem/P8549/", Site::Luogu, "p8549"),
        ("https://www.luogu.com.cn/contest/1", Site::Luogu, ""),
    ];
    for (url, site, name) in urls {
        let id = ProblemId::of(url).unwrap();
        assert_eq!((id.site, &*id.code.concat()), (site, name));
    }
    for url in ["https://notcodeforces.com/problem/1/A", "https://a.com/atcoder.jp"] {
        assert!(ProblemId::of(url).is_none(), "{url}");
    }
}

#[test]
fn a_codeforces_url_without_an_index_takes_it_from_the_title() {
    for (page, title, expected) in [
        ("contest/3106/problem/0", "A1. Kiwis (Easy Version)", "contest/3106/problem/A1"),
        ("gym/100001/problem/0/?locale=en", "A. Kiwis", "gym/100001/problem/A"),
        ("contest/3106/problems", "B. Sum", "contest/3106/problem/B"),
        ("contest/921/problem/10", "10. Labyrinth-10", "contest/921/problem/10"),
        ("contest/3106/problem/0", "Kiwis", "contest/3106/problem/0"),
    ] {
        let url = problem_url(format!("https://codeforces.com/{page}"), title);
        assert_eq!(url, format!("https://codeforces.com/{expected}"));
    }
    let other_site = "https://example.com/problem/0";
    assert_eq!(problem_url(other_site.into(), "A. Kiwis"), other_site);
}
