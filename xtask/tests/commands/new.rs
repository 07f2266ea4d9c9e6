//! `cargo xtask new`, and the whole loop that starts with it.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::common::{Run, Workspace};

pub fn problem() -> Value {
    json!({
        "name": "A. Sum", "group": "Practice", "url": "https://example.com/problem/A",
        "timeLimit": 15000, "memoryLimit": 64, "interactive": false,
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "one", "size": 3},
        "tests": [
            {"input": "2\r\n1 2\r\n", "output": "3\r\n"},
            {"input": "1\n5\n", "output": "5\n"},
        ],
    })
}

/// Imports the problem alone, as a click at `url` would.
pub fn click(workspace: &Workspace, url: &str) -> Run {
    let mut problem = problem();
    (problem["url"], problem["batch"]["size"]) = (url.into(), 1.into());
    workspace.write("data/problem.json", problem.to_string());
    workspace.xtask("new --from data/problem.json")
}

/// Starts `new NAME --listen` on a free port, and returns its address.
fn listen(workspace: &Workspace, name: &str) -> (Child, String) {
    let mut command = workspace.xtask_command(&format!("new {name} --listen 0"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let address = address_in(&line);
    assert!(address.starts_with("127.0.0.1:"), "{line}");
    (child, address.into())
}

/// The address in "Listening on ADDRESS. ...".
pub fn address_in(greeting: &str) -> &str {
    greeting.split(' ').nth(2).unwrap().trim_end_matches('.')
}

/// The status line of the response.
pub fn send(address: &str, request: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    BufReader::new(stream).read_line(&mut response).unwrap();
    response
}

pub fn post(length: usize, body: &str) -> String {
    format!("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n{body}")
}

fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

#[test]
fn the_whole_loop() {
    let workspace = Workspace::new("loop");
    let (child, address) = listen(&workspace, "sum");
    drop(TcpStream::connect(&address).unwrap());
    assert!(send(&address, "GET / HTTP/1.1\r\n\r\n").starts_with("HTTP/1.1 200"));
    let body = problem().to_string();
    assert!(send(&address, &post(body.len(), &body)).starts_with("HTTP/1.1 200"));
    finish(child)
        .succeeds()
        .says("15000 ms, 64 MiB")
        .says("cargo xtask judge sum")
        .says("a batch of 3")
        .omits("ignored");
    assert_eq!(workspace.read("samples/sum/1.in"), "2\n1 2\n");

    // The template compiles, and is wrong.
    workspace.xtask("judge sum").exits(1).says("2 WA (local run; limits 15000 ms, 64 MiB)");

    let template = workspace.read("src/bin/sum.rs");
    let solution = template
        .replace("n: usize", "a: [u64]")
        .replace("\"{n}\"", "\"{}\", a.iter().sum::<u64>()");
    workspace.write("src/bin/sum.rs", &solution);
    workspace.xtask("judge sum").succeeds().says("2 AC");
    workspace.xtask("bundle sum").succeeds().says("https://example.com/problem/A");
    assert!(workspace.read("target/submit/sum.rs").starts_with("//! A. Sum\n"));
}

#[test]
fn text_from_the_json_stays_text() {
    let workspace = Workspace::new("text");
    let title = "\"\"\" ''' */ 题\\\r\ncompile_error!(\"out\");\rcompare = false\u{202E}\u{2028}\0";
    let mut problem = problem();
    (problem["name"], problem["url"], problem["tests"]) = (title.into(), title.into(), json!([]));
    workspace.write("data/problem.json", problem.to_string());
    workspace.xtask("new 1a --from data/problem.json").succeeds();
    let settings: toml::Table = workspace.read("samples/1a/problem.toml").parse().unwrap();
    assert_eq!(settings["title"].as_str(), Some(title));
    assert_eq!(settings.get("compare"), None);
    workspace.xtask("bundle 1a").succeeds();
}

#[test]
fn nothing_is_overwritten() {
    let workspace = Workspace::new("overwrite");
    workspace.xtask("new ../a").exits(2).says("is a path");
    workspace.xtask("new a").succeeds().says("cargo run --bin a < samples/a/1.in");
    workspace.write("src/bin/a.rs", "mine");
    workspace.write("src/bin/b/main.rs", "mine");
    workspace.write("samples/c/1.in", "mine");
    for name in ["a", "b", "c", "A", "C"] {
        workspace.xtask(&format!("new {name}")).exits(2).says("already exists");
    }
    assert_eq!(workspace.read("src/bin/a.rs"), "mine");
    assert!(!workspace.has("samples/b") && !workspace.has("src/bin/c.rs"));

    // The name is taken while xtask listens.
    let (child, address) = listen(&workspace, "d");
    workspace.write("src/bin/d.rs", "mine");
    let body = problem().to_string();
    send(&address, &post(body.len(), &body));
    finish(child).exits(2).says("d.rs already exists");
    assert_eq!(workspace.read("src/bin/d.rs"), "mine");
    assert!(!workspace.has("samples/d"));
}

#[test]
fn a_problem_that_cannot_be_imported_leaves_nothing() {
    let workspace = Workspace::new("imports");
    let with = |key: &str, value: Value| {
        let mut problem = problem();
        problem[key] = value;
        problem.to_string()
    };
    let files = [
        ("{\"name\": ".into(), "malformed JSON"),
        ("{\"name\": \"A\"}".into(), "missing field `tests`"),
        (with("group", "x".repeat(16_000_000).into()), "over 16 MB"),
        (with("input", json!({"type": "file", "fileName": "a.in"})), "instead of stdin"),
        (with("output", json!({"type": "file", "fileName": "a.out"})), "instead of stdout"),
    ];
    for (text, cause) in files {
        workspace.write("data/problem.json", text);
        workspace.xtask("new a --from data/problem.json").exits(2).says(cause);
    }
    for (request, cause) in [(post(1, "{"), "malformed JSON"), (post(1 << 60, ""), "over 16 MB")] {
        let (child, address) = listen(&workspace, "a");
        assert!(send(&address, &request).starts_with("HTTP/1.1 400"));
        finish(child).exits(2).says(cause);
    }
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let run = workspace.xtask(&format!("new a --listen {port}"));
    run.exits(2).says(&format!("cannot listen on port {port}"));
    assert!(!workspace.has("samples/a") && !workspace.has("src/bin/a.rs"));
}

pub fn posted(address: &str, name: &str, url: &str, size: usize) {
    let mut problem = problem();
    (problem["name"], problem["url"], problem["batch"]["size"]) =
        (name.into(), url.into(), size.into());
    problem["interactive"] = (name == "Guess").into();
    if name == "Files" {
        problem["input"] = json!({"type": "file", "fileName": "a.in"});
    }
    let body = problem.to_string();
    assert!(send(address, &post(body.len(), &body)).starts_with("HTTP/1.1 "), "no answer");
}

#[test]
fn a_whole_contest() {
    let workspace = Workspace::new("contest");
    let problems = [
        ("A", "https://atcoder.jp/contests/abc096/tasks/abc096_a?lang=en", "abc096_a"),
        ("B", "https://codeforces.com/contest/118/problem/A", "cf118a"),
        ("B", "https://codeforces.com/problemset/problem/118/A", ""),
        ("C", "https://www.luogu.com.cn/problem/P8549", "p8549"),
        ("D", "https://www.luogu.com.cn/problem/CF118A", "cf118a-2"),
        ("Files", "https://example.com/1", ""),
        ("../A. Sum", "https://example.com/2", "a-sum"),
        ("A. Sum", "https://example.com/3", "a-sum-2"),
        ("题", "https://example.com/con", "con-problem"),
        ("Guess", "https://example.com/4", "guess"),
    ];
    let (child, address) = listen(&workspace, "");
    let _unused = TcpStream::connect(&address).unwrap();
    for (title, url, _) in problems {
        posted(&address, title, url, problems.len());
    }
    let run = finish(child);
    run.exits(2).says("Updated cf118a: its URL").says("\"Files\" was not imported");
    for (_, url, name) in problems.iter().filter(|problem| !problem.2.is_empty()) {
        assert!(workspace.read(&format!("src/bin/{name}.rs")).contains(url));
    }
    assert!(workspace.read("samples/abc096_a/problem.toml").contains("judge = \"atcoder\""));
    workspace.xtask("bundle cf118a --force").succeeds().says("of Codeforces's");

    run.says("needs an interactor").omits("missing");
    assert!(
        !workspace.has("samples/guess/1.in")
            && workspace.read("src/bin/guess.rs").contains("flush")
    );
    workspace.xtask("bundle guess").succeeds().omits("dialogue");
}

#[test]
fn problems_are_imported_in_the_order_of_their_answers() {
    let workspace = Workspace::new("order");
    let (child, address) = listen(&workspace, "");
    let _silent = TcpStream::connect(&address).unwrap();
    let names = Vec::from_iter((1..=300).map(|number| format!("p{number}")));
    let run = std::thread::scope(|scope| {
        scope.spawn(|| names.iter().for_each(|name| posted(&address, name, "", names.len())));
        finish(child)
    });
    let created =
        run.succeeds().stdout.lines().filter_map(|it| it.strip_prefix("Created src/bin/"));
    assert_eq!(Vec::from_iter(created.map(|rest| rest.split_once('.').unwrap().0)), names);
}

#[test]
fn a_batch_that_stops_short_keeps_what_came() {
    let workspace = Workspace::new("short");
    let (child, address) = listen(&workspace, "");
    posted(&address, "First", "", 3);
    finish(child).exits(2).says("2 of 3 problems are missing");
    assert!(workspace.has("samples/first/2.out"));
}

#[test]
fn the_leftover_of_a_killed_import_is_named_and_kept() {
    let workspace = Workspace::new("killed");
    let units = format!("\u{FEFF}{}", problem())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    workspace.write("data/problem.json", units);
    // An import writes the settings first, and the solution last.
    workspace.write("samples/k/problem.toml", "title = 'killed'");
    workspace.xtask("new k --from data/problem.json").exits(2).says("k already exists");
    assert_eq!(workspace.read("samples/k/problem.toml"), "title = 'killed'");
    assert!(!workspace.has("src/bin/k.rs") && !workspace.has("samples/k/1.in"));
    workspace.xtask("new --from data/problem.json").succeeds();
    assert_eq!(workspace.read("samples/a-sum/2.out"), "5\n");
}

#[test]
fn of_two_runs_at_once_one_wins_whole() {
    let workspace = Workspace::new("race");
    let body = problem().to_string();
    for name in ["a", "b", "c"] {
        let runs = [(); 2].map(|()| listen(&workspace, name));
        std::thread::scope(|scope| {
            for (_, address) in &runs {
                scope.spawn(|| send(address, &post(body.len(), &body)));
            }
        });
        let codes = runs.map(|(child, _)| finish(child).code.unwrap());
        assert!(codes == [0, 2] || codes == [2, 0], "{codes:?}");
        assert!(workspace.has(&format!("src/bin/{name}.rs")));
        assert_eq!(workspace.read(&format!("samples/{name}/2.out")), "5\n");
    }
}

#[test]
fn an_edited_template_is_used_at_once() {
    let workspace = Workspace::new("edited-template");
    workspace.write("xtask/templates/solution.rs", "\u{FEFF}// mine\n");
    workspace.xtask("new a").succeeds();
    assert_eq!(workspace.read("src/bin/a.rs"), "//! a\n\n// mine\n");
}

#[test]
fn a_web_page_cannot_create_a_solution() {
    let workspace = Workspace::new("web-page");
    let (child, address) = listen(&workspace, "a");
    let body = problem().to_string();
    let status = |host: &str, origin: &str, kind: &str| {
        let headers = format!("Host: {host}\r\nOrigin: {origin}\r\nContent-Type: {kind}");
        send(&address, &post(body.len(), &body).replace("Host: localhost", &headers))
    };
    for (host, kind) in [
        ("localhost:4244", "text/plain"),
        ("localhost:4244", "text/plain; application/json"),
        ("example.org:4244", "application/json"),
    ] {
        assert!(status(host, "https://example.org", kind).contains("403"), "{host} {kind}");
    }
    assert!(!workspace.has("src/bin/a.rs"));
    assert!(status("localhost:4244", "moz-extension://1", "application/json").contains("200"));
    finish(child).succeeds().says("refused a POST from a web page");
}

#[test]
fn every_request_is_imported_or_gets_a_message() {
    let workspace = Workspace::new("requests");
    let body = problem().to_string();
    let with_header = |header: &str| {
        post(body.len(), &body).replace("Host: localhost", &format!("Host: localhost\r\n{header}"))
    };
    let (first, rest) = body.split_at(10);
    let chunks = format!("a\r\n{first}\r\n{:x}\r\n{rest}\r\n0\r\n\r\n", rest.len());
    for (name, request) in [
        ("a", with_header("Cookie: name=张三")),
        ("b", with_header(&format!("Cookie: name={}", "x".repeat(100_000)))),
        ("c", format!("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n{chunks}")),
    ] {
        let (child, address) = listen(&workspace, name);
        assert!(send(&address, "POST / HTTP/1.1\r\nno colon\r\n\r\n").contains("400"));
        assert!(send(&address, "PUT / HTTP/1.1\r\n\r\n").contains("405"));
        assert!(send(&address, &request).contains("200"), "{name}");
        finish(child).succeeds().says("ignored a request: malformed HTTP request");
        assert_eq!(workspace.read(&format!("samples/{name}/2.out")), "5\n");
    }
}

/// Idle connections use up the file descriptors, so that `accept` fails.
#[cfg(unix)]
#[test]
fn the_listener_goes_on_after_a_failed_accept() {
    let workspace = Workspace::new("accept");
    let mut shell = workspace.command("sh", "-c");
    shell.arg(format!("ulimit -n 32; exec '{}' new a --listen 0", env!("CARGO_BIN_EXE_xtask")));
    let watch = crate::watch::Watch::start(shell);
    let greeting = watch.until("Listening");
    let address = address_in(&greeting);
    let idle: Vec<_> = (0..40).map(|_| TcpStream::connect(address).unwrap()).collect();
    watch.until("could not accept a connection");
    drop(idle);
    let body = problem().to_string();
    assert!(send(address, &post(body.len(), &body)).contains("200"));
    watch.until("Created src/bin/a.rs");
}

#[test]
fn a_click_finds_the_solution_that_is_there() {
    let workspace = Workspace::new("clicks");
    let click = |url: &str| click(&workspace, url);
    click("https://codeforces.com/contest/1352/problems").succeeds().says("src/bin/cf1352a.rs");
    click("https://codeforces.com/contest/1352/problem/A").exits(2).says("cf1352a.rs already");

    let own_settings = "title = 'mine'\ntime_limit_ms = 7\n";
    for (name, settings, limit) in
        [("p1", None, 15000), ("P2", None, 15000), ("p3", Some(own_settings), 7)]
    {
        let [source, file] = [format!("src/bin/{name}.rs"), format!("samples/{name}/problem.toml")];
        workspace.xtask(&format!("new {name}")).succeeds();
        workspace.write(&source, "mine");
        workspace.write(&file, workspace.read(&file) + "# my comment\n");
        settings.inspect(|settings| workspace.write(&file, settings));
        let url = format!("https://www.luogu.com.cn/problem/{}", name.to_uppercase());
        click(&url).succeeds().says(&format!("limits {limit} ms"));
        assert!(workspace.read(&file).contains(&format!("time_limit_ms = {limit}\n")));
        assert_eq!(workspace.read(&source), "mine");
        assert_eq!(workspace.read(&format!("samples/{name}/2.out")), "5\n");
        assert_eq!(workspace.read(&file).contains("# my comment"), settings.is_none());
        let added = format!("url = \"{url}\"\njudge = \"luogu\"\n");
        assert!(
            settings.is_none_or(|settings| workspace.read(&file) == settings.to_owned() + &added)
        );

        workspace.write(&format!("samples/{name}/2.out"), "mine");
        click(&url).exits(2).says("already exists");
        assert_eq!(workspace.read(&format!("samples/{name}/2.out")), "mine");
    }
}

#[test]
fn the_latest_click_starts_and_ends_a_luogu_contest() {
    let workspace = Workspace::new("click-contest");
    let [practice, contest] =
        ["", "?contestId=7"].map(|query| format!("https://www.luogu.com.cn/problem/P1{query}"));
    click(&workspace, &practice).succeeds().omits("contest");
    let solution =
        "fn main() { proconio::input! { a: [u8] } print!(\"{}\", a.iter().sum::<u8>()) }";
    workspace.write("src/bin/p1.rs", solution);
    workspace.add("samples/p1/3", "1 9", "9");
    let settings = workspace.read("samples/p1/problem.toml") + "tolerance = 1e-6 # mine\n";
    workspace.write("samples/p1/problem.toml", &settings);

    workspace.xtask("bundle p1").succeeds();
    for is_archived in [false, true] {
        if is_archived {
            workspace.xtask("archive p1").succeeds();
        }
        let run = click(&workspace, &contest);
        assert_eq!(run.succeeds().says("p1 is now in a Luogu contest").stderr.lines().count(), 1);
        assert_eq!(
            workspace.read("samples/p1/problem.toml"),
            settings.replace(&practice, &contest)
        );
        assert!(!workspace.has("target/submit/p1.rs"));
        let help = "remove `contestId` from the `url` in samples/p1/problem.toml";
        workspace.xtask("bundle p1").exits(1).says("contains proconio").says(help);
        click(&workspace, &contest.replace('7', "8")).succeeds().omits("note:");

        click(&workspace, &practice).succeeds().says("p1 is no longer in a Luogu contest");
        assert_eq!(workspace.read("samples/p1/problem.toml"), settings);
        workspace.xtask("bundle p1").succeeds();
    }
    assert_eq!(
        [workspace.read("src/bin/p1.rs"), workspace.read("samples/p1/3.in")],
        [solution, "1 9"]
    );

    let watch = crate::watch::Watch::start(workspace.xtask_command("watch --port 0"));
    let greeting = watch.until("Watching");
    posted(address_in(&greeting), "A. Sum", &contest, 1);
    watch.until("p1 is now in a Luogu contest");
}

#[test]
fn a_click_sets_the_judge_unless_the_user_has_chosen_one() {
    let workspace = Workspace::new("click-judge");
    for (letter, key, judge) in [("a", "", "Codeforces"), ("b", "judge = 'luogu'\n", "Luogu")] {
        let file = format!("samples/cf12{letter}/problem.toml");
        workspace.xtask(&format!("new cf12{letter}")).succeeds();
        workspace.write(&format!("src/bin/cf12{letter}.rs"), "fn main() {}");
        let settings = workspace.read(&file).replace("# tolerance", "tolerance") + key;
        let settings = format!("title = 'mine'\n{}", settings.replace("2000", "3000"));
        workspace.write(&file, &settings);
        click(&workspace, &format!("https://codeforces.com/contest/12/problem/{letter}"))
            .succeeds();
        let bundle = workspace.xtask(&format!("bundle cf12{letter} --force"));
        bundle.succeeds().says(&format!("of {judge}'s"));
        let is_added = |line: &&str| line.starts_with("url = ") || line.starts_with("judge = \"");
        let text = workspace.read(&file);
        assert_eq!(
            String::from_iter(text.split_inclusive('\n').filter(|it| !is_added(it))),
            settings
        );
    }

    workspace.write("samples/cf12a/problem.toml", "time_limit = 1");
    click(&workspace, "https://codeforces.com/contest/12/problem/A").exits(2).says("unknown field");
    assert_eq!(workspace.read("samples/cf12a/problem.toml"), "time_limit = 1");
}
