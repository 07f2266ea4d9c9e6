//! `cargo xtask watch`, and the clipboard.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use fs_err as fs;

use crate::common::{Workspace, wait_until};
use crate::new::{address_in, post, problem, send};
use crate::processes::{have_ended, press_ctrl_c, spawn_in_foreground};

const SUM: &str = r#"// 求和
fn main() {
    proconio::input! { a: [u64] }
    println!("{}", a.iter().sum::<u64>() + grid_solvers::EXTRA);
}
"#;

pub struct Watch {
    child: Child,
    /// Of stdout and stderr alike.
    lines: Receiver<String>,
}

impl Watch {
    pub fn start(mut command: Command) -> Self {
        let ((output, writer), (sender, lines)) = (io::pipe().unwrap(), mpsc::channel());
        let child = spawn_in_foreground(command.stdout(writer.try_clone().unwrap()).stderr(writer));
        let mut output = BufReader::new(output).lines().map(Result::unwrap);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// What is printed, up to the next line with these words.
    #[track_caller]
    pub fn until(&self, words: &str) -> String {
        let mut text = String::new();
        while !text.contains(words) {
            let Ok(line) = self.lines.recv_timeout(Duration::from_secs(200)) else {
                panic!("no {words:?} in:\n{text}");
            };
            text += &(line + "\n");
        }
        text
    }

    /// The output of the next run that comes to its end.
    #[track_caller]
    pub fn screen(&self) -> String {
        self.until("opied").trim().into()
    }

    /// Stops the process while `change` runs, so that it sees all the changes as one save.
    #[cfg(unix)]
    pub fn while_paused(&self, change: impl FnOnce()) {
        let id = self.child.id().cast_signed();
        // SAFETY: the calls take no pointer, except a null one, which `waitpid` allows.
        unsafe {
            libc::kill(id, libc::SIGSTOP);
            libc::waitpid(id, std::ptr::null_mut(), libc::WUNTRACED);
            change();
            libc::kill(id, libc::SIGCONT);
        }
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub fn types(&mut self, line: &str) -> String {
        self.type_line(line);
        self.screen()
    }

    pub fn with_keyboard(mut command: Command) -> Self {
        command.stdin(Stdio::piped());
        let watch = Self::start(command);
        watch.until("Watching");
        watch
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn with_sum(name: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.write("src/lib.rs", "pub const EXTRA: u64 = 0;\n");
    workspace.write("src/bin/sum.rs", SUM);
    workspace.add("samples/sum/1", "2\n1 2\n", "3\n");
    workspace
}

#[test]
fn a_contest_from_the_click_to_the_file() {
    let workspace = Workspace::new("watch-contest");
    workspace.write("src/lib.rs", "pub const EXTRA: u64 = 0;\n");
    // The editor notes its arguments.
    let editor = r#"fn main() {
        std::fs::write("data/draft", Vec::from_iter(std::env::args().skip(1)).join("|")).unwrap();
        std::fs::rename("data/draft", "data/opened").unwrap();
    }"#;
    workspace.write("target/submit/editor.rs", editor);
    workspace.compile_bundle("editor");
    let mut command = workspace.xtask_command("watch --port 0 --open");
    // On Windows it is behind a script, as VS Code is.
    workspace.write("data/code.cmd", "@\"%~dp0editor.exe\" %*\r\n");
    command.arg(if cfg!(windows) { r"data\code $HOME;" } else { "data/editor $HOME;" });
    let watch = Watch::start(command);
    let greeting = watch.until("Watching");
    let address = address_in(&greeting);

    assert!(send(address, &post(1, "{")).starts_with("HTTP/1.1 400"));
    watch.until("error: cannot import");
    let mut problem = problem();
    problem["batch"]["size"] = 1.into();
    let body = problem.to_string();
    assert!(send(address, &post(body.len(), &body)).starts_with("HTTP/1.1 200"));
    watch.until("Created src/bin/a-sum.rs");
    let source = std::path::absolute(workspace.root.join("src/bin/a-sum.rs")).unwrap();
    wait_until(|| workspace.has("data/opened"));
    assert_eq!(workspace.read("data/opened"), format!("$HOME;|{}", source.display()));

    // Saved by renaming.
    workspace.write("src/bin/.a-sum.rs.swp", SUM);
    fs::rename(workspace.root.join("src/bin/.a-sum.rs.swp"), &source).unwrap();
    // An import is no save.
    let text = watch.screen();
    assert!(text.starts_with("a-sum  A. Sum  https://example.com/problem/A\n"), "{text}");
    assert!(text.contains("a-sum for Luogu is in target/submit/a-sum.rs: 2 AC locally"), "{text}");
    assert!(workspace.read("target/submit/a-sum.rs").contains("求和"));

    workspace.write("samples/a-sum/2.out", "6\n");
    watch.until("Not copied: a-sum for Luogu has 1 WA.");
    assert!(!workspace.has("target/submit/a-sum.rs"));
    workspace.write("src/lib.rs", "pub const EXTRA: u64 = 7;\n");
    watch.until("a-sum for Luogu has 2 WA");

    fs::remove_file(workspace.root.join("data/opened")).unwrap();
    send(address, &post(body.len(), &body));
    wait_until(|| workspace.has("data/opened"));
    assert_eq!(workspace.read("samples/a-sum/2.out"), "6\n");
}

#[test]
fn cargo_can_replace_the_program_during_a_watch() {
    let workspace = with_sum("watch-replaced");
    let name = format!("xtask{}", std::env::consts::EXE_SUFFIX);
    let program = workspace.root.join("data").join(&name);
    let linked = workspace.root.join("target/anywhere").join(&name);
    fs::create_dir_all(workspace.root.join("data")).unwrap();
    fs::create_dir_all(linked.with_file_name("")).unwrap();
    let build = || {
        fs::copy(env!("CARGO_BIN_EXE_xtask"), &linked).unwrap();
        fs::hard_link(&linked, &program).unwrap();
    };
    build();
    let watch = Watch::start(workspace.command(program.to_str().unwrap(), "watch --port 0"));
    watch.until("Watching");
    fs::remove_file(&linked).unwrap();
    fs::remove_file(&program).unwrap();
    build();
    for edit in ["1", "2"] {
        workspace.write("src/bin/sum.rs", SUM.replace("求和", edit));
        watch.until("1 AC locally");
    }
}

#[test]
fn no_error_ends_it() {
    let workspace = with_sum("watch-errors");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let watch = Watch::start(workspace.xtask_command(&format!("watch --port {port}")));
    assert!(watch.until("Watching").contains("choose another port with `--port PORT`"));
    drop(taken);
    watch.until(&format!("Listening on 127.0.0.1:{port}"));

    workspace.write("src/bin/sum.rs", "fn main() { nothing }");
    watch.until("CE  ");
    workspace.write("samples/sum/problem.toml", "time_limit_ms = \"");
    watch.until("problem.toml");
    let manifest = workspace.read("Cargo.toml");
    workspace.write("Cargo.toml", "[");
    watch.until("cargo cannot read the workspace");
    workspace.write("Cargo.toml", manifest);
    watch.until("could not be judged");
    fs::remove_file(workspace.root.join("src/bin/sum.rs")).unwrap();
    watch.until("src/bin/sum.rs was removed");

    fs::remove_dir_all(workspace.root.join("samples")).unwrap();
    workspace.add("samples/sum/1", "2\n1 2\n", "3\n");
    workspace.write("src/bin/sum.rs", SUM);
    watch.until("1 AC locally");
    workspace.write("samples/sum/1.out", "4\n");
    watch.until("1 WA");
}

#[test]
fn a_newer_save_and_ctrl_c_leave_nothing_running() {
    let workspace = Workspace::with_behaviours("watch-cancel");
    workspace.write("samples/a/problem.toml", "time_limit_ms = 90000");
    workspace.write("samples/a/1.out", "done\n");
    let mut watch = Watch::start(workspace.xtask_command("watch --port 0"));
    watch.until("Watching");
    let hang = |file: &str| {
        let path = workspace.root.join(file);
        workspace.write("samples/a/1.in", format!("spawn-and-wait {}\n", path.display()));
        wait_until(|| fs::read_to_string(&path).is_ok_and(|ids| ids.ends_with('\n')));
        workspace.read(file)
    };
    workspace.write("data/empty", "");

    let first = hang("data/first");
    workspace.write("samples/a/1.in", "say done|\n");
    assert!(!watch.until("1 AC").contains("TLE"));
    wait_until(|| have_ended(&first));

    let second = hang("data/second");
    press_ctrl_c(&mut watch.child);
    wait_until(|| have_ended(&second));
    // The pipe closes only when the worker and its supervisor have ended too.
    let end = || watch.lines.try_recv() == Err(mpsc::TryRecvError::Disconnected);
    wait_until(end);
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_file_that_passed_is_copied_and_it_outlasts_the_command() {
    use crate::common::{files_under, has_tool, run};

    if !has_tool("Xvfb") || !has_tool("xclip") {
        return;
    }
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp"]).stderr(Stdio::null());
    let mut server = server.stdout(Stdio::piped()).spawn().unwrap();
    let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    // This ends the server, and with it the holder of the text.
    let _server = Watch { child: server, lines: mpsc::channel().1 };

    let workspace = with_sum("watch-copy");
    let on_display = |mut command: Command| {
        command.env("DISPLAY", format!(":{number}"));
        command
    };
    let pasted = || run(&mut on_display(workspace.command("xclip", "-o -selection clipboard")));
    let bundle = || run(&mut on_display(workspace.xtask_command("bundle sum --copy")));
    bundle().succeeds().says("Copied target/submit/sum.rs to the clipboard");
    let first = workspace.read("target/submit/sum.rs");
    assert_eq!(pasted().stdout, first);

    workspace.write("src/bin/sum.rs", SUM.replace("sum::", "product::"));
    bundle().exits(1).says("Not copied: sum has 1 WA");
    assert_eq!(pasted().stdout, first);
    run(&mut on_display(workspace.xtask_command("bundle sum --copy --force"))).succeeds();
    let first = pasted().says("product::").stdout.clone();
    let mut watch =
        Watch::with_keyboard(on_display(workspace.xtask_command("watch --port 0 --copy")));
    workspace.write("src/bin/sum.rs", SUM.replace("+ grid", "* grid"));
    let last = "Not copied: sum for Luogu has 1 WA. Nothing has been copied yet. Type `copy` to copy it anyway.";
    assert!(watch.screen().ends_with(last));
    assert_eq!(pasted().stdout, first);
    assert!(watch.types("copy").contains("Copied sum for Luogu by force: it has 1 WA"));
    pasted().says("* grid");
    assert!(watch.types("").contains("1 WA. Last copied: sum, earlier in this watch."));
    workspace.write("src/bin/sum.rs", SUM.replace("+ grid", "*  grid"));
    assert!(watch.screen().contains("1 WA. Last copied: an older version of sum."));
    workspace.write("src/bin/other.rs", "fn main( {");
    assert!(
        watch
            .screen()
            .ends_with("other for Luogu does not compile. Last copied: an older version of sum.")
    );
    assert!(watch.types("copy").contains("Not copied"));

    // As after `cargo clean`.
    let tools = files_under(&workspace.root.join("target/xtask/tools/"));
    for file in tools.iter().filter(|file| file.ends_with("clipboard")) {
        fs::remove_file(file).unwrap();
    }
    workspace.write("src/bin/sum.rs", SUM.replace("求和", "第二"));
    watch.until("Copied sum");
    let screen = watch.types("");
    assert!(
        screen.contains("\nCopied sum for Luogu: 1 AC locally") && screen.lines().count() == 3,
        "{screen}"
    );
    let children = format!("-o state= --ppid {}", watch.child.id());
    wait_until(|| !run(&mut workspace.command("ps", &children)).stdout.contains('Z'));
    press_ctrl_c(&mut watch.child);
    assert_eq!(pasted().says("第二").stdout, workspace.read("target/submit/sum.rs"));

    let mut command = workspace.xtask_command("watch --port 0 --copy");
    command.env_remove("DISPLAY");
    let watch = Watch::start(command);
    watch.until("Watching");
    for edit in ["1", "2"] {
        workspace.write("src/bin/sum.rs", SUM.replace("求和", edit));
        assert!(watch.until("Not copied").contains("there is no display"));
        assert!(workspace.has("target/submit/sum.rs"));
    }
}

#[test]
fn the_submitted_file_decides_when_debug_output_takes_the_time() {
    let workspace = Workspace::new("watch-debug");
    workspace.add("samples/a/1", "", "1");
    let solve = |rest: &str| {
        let debug = "for i in 0..20_000_000 { eprintln!(\"{i} {i} {i} {i}\") }";
        workspace.write("src/bin/a.rs", format!("fn main() {{ {debug} {rest} }}"));
    };
    solve("print!(\"1\")");
    workspace.xtask("judge a").exits(1).says("TLE").says("debug output probably took the time");
    let mut watch = Watch::with_keyboard(workspace.xtask_command("watch --port 0"));
    let screen = watch.types("a");
    assert!(screen.contains("1  TLE") && screen.contains("a.rs: 1 AC locally"), "{screen}");
    for (rest, verdict) in [("print!(\"2\")", "has 1 WA"), ("loop {}", "has 1 TLE")] {
        solve(rest);
        assert!(watch.screen().contains(verdict) && !workspace.has("target/submit/a.rs"));
    }
    workspace.xtask("judge a --bundle").exits(1).omits("debug output");
}

#[test]
fn a_problem_with_several_answers_has_a_way_to_go_on() {
    let workspace = Workspace::new("watch-any");
    workspace.xtask("new a").succeeds();
    workspace.write("src/bin/a.rs", "fn main() { print!(\"1 2\") }");
    workspace.add("samples/a/1", "3", "2 1");
    let help = "set `compare = false` or a `checker`";
    for command in ["judge a", "bundle a", "bundle a --copy"] {
        workspace.xtask(command).exits(1).says(help);
    }

    let settings = workspace.read("samples/a/problem.toml");
    let with_tolerance = settings.replace("# tolerance", "tolerance");
    workspace.write("samples/a/problem.toml", &with_tolerance);
    let mut command = workspace.xtask_command("watch --port 0");
    command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    let mut watch = Watch::with_keyboard(command);
    assert!(watch.types("a").contains("type `any`"));
    watch.type_line("any");
    watch.until("problem.toml was not changed: `tolerance` and `compare = false` contradict");
    assert_eq!(workspace.read("samples/a/problem.toml"), with_tolerance);

    workspace.write("samples/a/problem.toml", &settings);
    watch.screen();
    let screen = watch.types("any");
    let (table, last) = (">  1  2 1       1 2", screen.lines().last().unwrap());
    assert_eq!(screen.matches(table).count(), 1, "{screen}");
    assert!(last.contains("\x1B[33m") && last.contains("output was not compared"), "{last}");
    assert_eq!(workspace.read("samples/a/problem.toml"), settings.replace("# compare", "compare"));
    for command in ["judge a", "bundle a"] {
        let run = workspace.xtask(command);
        assert!(run.succeeds().says(table).stdout.lines().last().unwrap().contains("not compared"));
    }
    assert!(watch.types("any").contains("Not copied: a for Luogu has 1 WA"));

    drop(watch);
    workspace.write("samples/a/problem.toml", &settings);
    workspace.write("src/bin/a.rs", "fn main() { panic!() }");
    workspace.xtask("bundle a").exits(1).omits(help);
}
