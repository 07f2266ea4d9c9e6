//! Receives problems as POST requests on the loopback address.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};

use super::companion::{self, Payload};
use super::http::{self, HttpRequest};
use crate::output;

/// One of the ports that the extension sends to without any setting.
const DEFAULT_PORT: u16 = 4244;
/// A batch is incomplete if nothing is received for this long.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

/// How long to wait before accepting connections again after an error.
const RETRY: Duration = Duration::from_secs(1);

/// The problems in one POST.
type Post = Result<Vec<Payload>>;

pub struct Listener(Receiver<Post>);

impl Listener {
    /// `flag` is the command-line option that sets the port, for the error message.
    pub fn start(port: Option<u16>, flag: &str) -> Result<Self> {
        let port = port.unwrap_or(DEFAULT_PORT);
        let server = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let help = format!("if it is in use, choose another port with `{flag} PORT`");
            anyhow!("cannot listen on port {port}; {help}: {error}")
        })?;
        let setting = if port == DEFAULT_PORT {
            ""
        } else {
            " If nothing arrives, add this port to its custom ports."
        };
        output::stdout_line(format!(
            "Listening on {}. Click Competitive Companion's button on the problem's or the contest's page.{setting}",
            server.local_addr()?
        ))?;
        let (sender, posts) = mpsc::channel();
        thread::spawn(move || accept_all(&server, &sender));
        Ok(Self(posts))
    }

    /// Waits for a POST, with no timeout.
    pub fn first(&self) -> Result<Vec<Payload>> {
        self.0.recv()?.context("cannot import the problem that was sent")
    }

    /// Returns `None` after the timeout. A POST that cannot be read is reported and skipped.
    pub fn next(&self) -> Option<Vec<Payload>> {
        let payloads = self.0.recv_timeout(IDLE_TIMEOUT).ok()?;
        let report = |error: Error| output::error(error.context("a problem was not imported"));
        Some(payloads.map_err(report).unwrap_or_default())
    }
}

fn accept_all(server: &TcpListener, posts: &Sender<Post>) {
    for stream in server.incoming() {
        let posts = posts.clone();
        match stream {
            // The extension waits only half a second, so no connection may delay another one.
            Ok(stream) => drop(thread::spawn(move || serve(&stream, &posts))),
            Err(error) => {
                output::warning(format!("could not accept a connection: {error}"));
                thread::sleep(RETRY);
            }
        }
    }
}

/// Answers a request, and queues its problems if it is a POST that may be imported.
fn serve(stream: &TcpStream, posts: &Sender<Post>) {
    // The answer fails only if the sender has gone, which changes nothing.
    let respond = |status: &str| drop(http::respond(stream, status));
    let ignore = |status: &str, reason: &str| {
        output::note(reason);
        respond(status);
    };
    let _ = stream.set_read_timeout(Some(IDLE_TIMEOUT));
    let request = match HttpRequest::read(stream) {
        Ok(Some(request)) => request,
        Ok(None) => return,
        Err(error) => return ignore("400 Bad Request", &format!("ignored a request: {error:#}")),
    };
    if request.method == "GET" {
        // vscode-luogu shows its button only if this succeeds.
        return respond("200 OK");
    }
    if request.method != "POST" {
        return ignore(
            "405 Method Not Allowed",
            "ignored a request that is neither a POST nor a GET",
        );
    }
    if is_from_a_web_page(&request) {
        return ignore("403 Forbidden", "refused a POST from a web page");
    }
    let post = request.body(companion::check_size).and_then(|body| companion::read(&body[..]));
    let is_good = post.as_ref().is_ok_and(|all| all.iter().all(|payload| payload.problem.is_ok()));
    // Answer before queueing, because `new` may exit once it has the problems. The next POST may
    // arrive right after the answer, so the lock makes it wait until this one is queued.
    static ORDER: Mutex<()> = Mutex::new(());
    let _order = ORDER.lock();
    respond(if is_good { "200 OK" } else { "400 Bad Request" });
    let _ = posts.send(post);
}

/// A browser sends `Origin` with each POST. It lets a page send JSON only to the page's own host,
/// or to a server that agrees first, which this one never does.
fn is_from_a_web_page(request: &HttpRequest) -> bool {
    let header = |name: &str, end: char| Some(request.header(name)?.split(end).next()?.trim());
    let is_json = header("content-type", ';').is_some_and(|kind| kind == "application/json");
    let is_for_us =
        header("host", ':').is_some_and(|host| host == "localhost" || host == "127.0.0.1");
    request.header("origin").is_some() && !(is_json && is_for_us)
}
