//! Takes POSTs on the loopback address.

use std::net::Ipv4Addr;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{mem, thread};

use anyhow::{Context, Error, Result, anyhow};
use tiny_http::{Method, Request, Response, Server};
use verdict::Bytes;

use super::companion::{self, Payload};
use crate::output;

/// One of the ports that the extension sends to without any setting.
const DEFAULT_PORT: u16 = 4244;
/// A batch has stopped short once nothing has come for this long.
const SILENCE: Duration = Duration::from_secs(10);

/// What one POST held.
type Post = Result<Vec<Payload>>;

pub struct Listener(Receiver<Post>);

impl Listener {
    /// `flag` is the one that names a port.
    pub fn start(port: Option<u16>, flag: &str) -> Result<Self> {
        let port = port.unwrap_or(DEFAULT_PORT);
        let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let remedy = format!("if it is in use, name another with `{flag} PORT`");
            anyhow!("cannot listen on port {port}; {remedy}: {error}")
        })?;
        let setting =
            if port == DEFAULT_PORT { "" } else { " That port must be among its custom ports." };
        output::say(format!(
            "Listening on {}. Click Competitive Companion's button on the problem's or the contest's page.{setting}",
            server.server_addr()
        ))?;
        let (sender, posts) = mpsc::channel();
        // The extension waits only half a second, so no connection may hold up another.
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let sender = sender.clone();
                thread::spawn(move || serve(request).map(|post| sender.send(post)));
            }
        });
        Ok(Self(posts))
    }

    /// Waits as long as it takes.
    pub fn first(&self) -> Result<Vec<Payload>> {
        self.0.recv()?.context("cannot import the problem that was sent")
    }

    /// `None` once the sender has gone silent. A POST that cannot be read is reported and skipped.
    pub fn next(&self) -> Option<Vec<Payload>> {
        let payloads = self.0.recv_timeout(SILENCE).ok()?;
        let report = |error: Error| output::error(error.context("a problem was not imported"));
        Some(payloads.map_err(report).unwrap_or_default())
    }
}

/// Answers a request. A failed answer means that the sender has gone, which changes nothing.
fn serve(mut request: Request) -> Option<Post> {
    if let Err(error) = companion::check_size(Bytes(request.body_length().unwrap_or(0) as u64)) {
        // tiny_http would allocate the whole body, only to skip it.
        mem::forget(request.upgrade("HTTP/1.1", Response::empty(400)));
        return Some(Err(error));
    }
    if *request.method() != Method::Post {
        output::note("ignored a request that is not a POST");
        let _ = request.respond(Response::empty(405));
        return None;
    }
    if is_from_a_web_page(&request) {
        output::note("refused a POST from a web page");
        let _ = request.respond(Response::empty(403));
        return None;
    }
    let post = companion::read(request.as_reader());
    let is_good = post.as_ref().is_ok_and(|all| all.iter().all(|payload| payload.problem.is_ok()));
    let _ = request.respond(Response::empty(if is_good { 200 } else { 400 }));
    Some(post)
}

/// A browser sends `Origin` with each POST. It lets a page send JSON only to the page's own host,
/// or to a server that agrees first, which this one never does.
fn is_from_a_web_page(request: &Request) -> bool {
    let header = |name: &'static str, end: char| {
        let header = request.headers().iter().find(|header| header.field.equiv(name))?;
        Some(header.value.as_str().split(end).next()?.trim().to_lowercase())
    };
    let is_json = header("Content-Type", ';').is_some_and(|kind| kind == "application/json");
    let is_for_us =
        header("Host", ':').is_some_and(|host| host == "localhost" || host == "127.0.0.1");
    header("Origin", ' ').is_some() && !(is_json && is_for_us)
}
