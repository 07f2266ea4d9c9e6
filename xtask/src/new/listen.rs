//! Takes one POST on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::Duration;

use anstream::{eprintln, println};
use anyhow::{Context, Result, ensure};

use super::companion::{self, Problem};
use crate::size::Bytes;

const MAX_HEAD: u64 = 64 << 10;
/// Browsers open connections that they never use.
const PATIENCE: Duration = Duration::from_secs(3);

/// What the head of a POST says of its body.
struct Head {
    length: Option<Bytes>,
    expects_continue: bool,
}

pub fn receive(port: u16) -> Result<Problem> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
        format!("cannot listen on port {port}; if it is in use, name another with `--listen PORT`")
    })?;
    println!(
        "Listening on {}. Add that port to Competitive Companion's custom ports, \
         then click its button on the problem's page.",
        listener.local_addr()?
    );
    loop {
        let (stream, _) = listener.accept()?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let mut reader = BufReader::new(&stream);
        match read_head(&mut reader) {
            Ok(head) => {
                let problem = read_body(&head, reader, &stream);
                respond(
                    &stream,
                    if problem.is_ok() {
                        "200 OK"
                    } else {
                        "400 Bad Request"
                    },
                );
                return problem.context("cannot import the problem that was sent");
            }
            Err(error) => {
                eprintln!("note: ignored a connection: {error}");
                respond(&stream, "405 Method Not Allowed");
            }
        }
    }
}

fn read_head(reader: &mut impl BufRead) -> Result<Head> {
    let (mut reader, mut bytes) = (reader.take(MAX_HEAD), Vec::new());
    loop {
        ensure!(
            reader.read_until(b'\n', &mut bytes)? > 0,
            "it sent no whole request"
        );
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&bytes)?.is_complete() {
            ensure!(request.method == Some("POST"), "it is not a POST");
            let header = |name| {
                let header = request
                    .headers
                    .iter()
                    .find(|h| h.name.eq_ignore_ascii_case(name));
                str::from_utf8(header?.value).ok()
            };
            return Ok(Head {
                length: header("content-length").and_then(|text| text.parse().ok().map(Bytes)),
                expects_continue: header("expect").is_some(),
            });
        }
    }
}

fn read_body(head: &Head, reader: impl Read, mut stream: &TcpStream) -> Result<Problem> {
    let length = head.length.context("the request has no Content-Length")?;
    companion::check_size(length)?;
    if head.expects_continue {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    let count = reader.take(length.0).read_to_end(&mut body);
    ensure!(
        count.is_ok_and(|count| count as u64 == length.0),
        "the request was cut short"
    );
    Problem::read(&body[..])
}

fn respond(mut stream: &TcpStream, status: &str) {
    // The sender may have gone already, which changes nothing for us.
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(response.as_bytes());
}
