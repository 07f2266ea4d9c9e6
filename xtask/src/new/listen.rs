//! Takes POSTs on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use verdict::{Bytes, remark};

use super::companion::{self, Payload};
use crate::output::say;

/// One of the ports that the extension sends to without any setting.
const DEFAULT_PORT: u16 = 4244;
const MAX_HEAD: u64 = 64 << 10;
/// Browsers open connections that they never use.
const READ_TIMEOUT: Duration = Duration::from_secs(3);
/// A batch has stopped short once nothing has come for this long.
const SILENCE: Duration = Duration::from_secs(10);

/// What a POST held, and its connection, which still waits for the response.
type Post = (Result<Vec<Payload>>, TcpStream);

pub struct Listener(Receiver<Post>);

/// What the head of a POST says of its body.
struct Head {
    length: Option<Bytes>,
    expects_continue: bool,
}

impl Listener {
    /// `flag` is the one that names a port.
    pub fn start(port: Option<u16>, flag: &str) -> Result<Self> {
        let port = port.unwrap_or(DEFAULT_PORT);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!(
                "cannot listen on port {port}; if it is in use, name another with `{flag} PORT`"
            )
        })?;
        let setting =
            if port == DEFAULT_PORT { "" } else { " That port must be among its custom ports." };
        say!(
            "Listening on {}. Click Competitive Companion's button on the problem's or the contest's page.{setting}",
            listener.local_addr()?
        )?;
        let (sender, posts) = mpsc::channel();
        // The extension waits only half a second, so no connection may hold up another.
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                thread::spawn(move || serve(stream, &sender));
            }
        });
        Ok(Self(posts))
    }

    /// Waits as long as it takes.
    pub fn first(&self) -> Result<Vec<Payload>> {
        answer(self.0.recv()?).context("cannot import the problem that was sent")
    }

    /// `None` once the sender has gone silent. A POST that cannot be read is reported and skipped.
    pub fn next(&self) -> Option<Vec<Payload>> {
        let payloads = answer(self.0.recv_timeout(SILENCE).ok()?);
        Some(
            payloads
                .inspect_err(|error| remark!("error: a problem was not imported: {error:#}"))
                .unwrap_or_default(),
        )
    }
}

fn serve(stream: TcpStream, sender: &Sender<Post>) {
    let _ = stream.set_read_timeout(Some(READ_TIMEOUT));
    let mut reader = BufReader::new(&stream);
    if !reader.fill_buf().is_ok_and(|bytes| !bytes.is_empty()) {
        return;
    }
    match read_head(&mut reader) {
        Ok(head) => drop(sender.send((read_body(&head, reader, &stream), stream))),
        Err(error) => {
            remark!("note: ignored a connection: {error}");
            respond(&stream, "405 Method Not Allowed");
        }
    }
}

fn answer((payloads, stream): Post) -> Result<Vec<Payload>> {
    let is_good =
        payloads.as_ref().is_ok_and(|all| all.iter().all(|payload| payload.problem.is_ok()));
    respond(&stream, if is_good { "200 OK" } else { "400 Bad Request" });
    payloads
}

fn read_head(reader: &mut impl BufRead) -> Result<Head> {
    let (mut reader, mut bytes) = (reader.take(MAX_HEAD), Vec::new());
    loop {
        ensure!(reader.read_until(b'\n', &mut bytes)? > 0, "it sent no whole request");
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&bytes)?.is_complete() {
            ensure!(request.method == Some("POST"), "it is not a POST");
            let header = |name| {
                let header = request.headers.iter().find(|h| h.name.eq_ignore_ascii_case(name));
                str::from_utf8(header?.value).ok()
            };
            return Ok(Head {
                length: header("content-length").and_then(|text| text.parse().ok().map(Bytes)),
                expects_continue: header("expect").is_some(),
            });
        }
    }
}

fn read_body(head: &Head, reader: impl Read, mut stream: &TcpStream) -> Result<Vec<Payload>> {
    let length = head.length.context("the request has no Content-Length")?;
    companion::check_size(length)?;
    if head.expects_continue {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    let count = reader.take(length.0).read_to_end(&mut body);
    ensure!(count.is_ok_and(|count| count as u64 == length.0), "the request was cut short");
    companion::read(&body[..])
}

fn respond(mut stream: &TcpStream, status: &str) {
    // The sender may have gone already, which changes nothing for us.
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(response.as_bytes());
}
