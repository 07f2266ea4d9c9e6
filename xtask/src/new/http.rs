//! Reads one HTTP request, and answers it.
//!
//! `httparse` parses the request. A complete server would answer a malformed request by itself, and
//! the user would never learn that a click was lost.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result, ensure};
use verdict::Bytes;

/// The limit for the headers. A browser sends all the cookies that it has for localhost.
const MAX_HEAD: Bytes = Bytes::mib(1);

pub struct HttpRequest<'a> {
    pub method: String,
    /// Names and values, in lower case.
    headers: Vec<(String, String)>,
    reader: BufReader<&'a TcpStream>,
}

impl<'a> HttpRequest<'a> {
    /// Reads up to the body. `None` if nothing was sent, as when a browser only connects ahead.
    pub fn read(stream: &'a TcpStream) -> Result<Option<Self>> {
        let mut reader = BufReader::new(stream);
        if !reader.fill_buf().is_ok_and(|bytes| !bytes.is_empty()) {
            return Ok(None);
        }
        let (mut head, mut lines) = (Vec::new(), 0);
        let mut limited = reader.by_ref().take(MAX_HEAD.0);
        while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
            let length = limited.read_until(b'\n', &mut head)?;
            ensure!(
                length > 0,
                "the HTTP headers are incomplete, or over {} MiB",
                MAX_HEAD.in_mib()
            );
            lines += 1;
        }
        let mut headers = vec![httparse::EMPTY_HEADER; lines];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head).context("malformed HTTP request")?;
        let headers = parsed.headers.iter().map(|header| {
            (header.name.to_lowercase(), String::from_utf8_lossy(header.value).to_lowercase())
        });
        let method = parsed.method.unwrap_or_default().into();
        Ok(Some(Self { method, headers: headers.collect(), reader }))
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| value.trim())
    }

    /// `check_size` can refuse a body before it is read.
    pub fn body(mut self, check_size: fn(Bytes) -> Result<()>) -> Result<Vec<u8>> {
        if self.header("expect") == Some("100-continue") {
            self.reader.get_mut().write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let is_chunked = self.header("transfer-encoding") == Some("chunked");
        let length = self.header("content-length").unwrap_or("0").parse();
        let mut body = Vec::new();
        loop {
            let length = if is_chunked { self.chunk_size()? } else { length.clone()? };
            check_size(Bytes(length.saturating_add(body.len() as u64)))?;
            self.reader.by_ref().take(length).read_to_end(&mut body)?;
            if is_chunked {
                self.reader.read_exact(&mut [0; b"\r\n".len()])?;
            }
            if !is_chunked || length == 0 {
                return Ok(body);
            }
        }
    }

    fn chunk_size(&mut self) -> Result<u64> {
        let mut line = Vec::new();
        self.reader.by_ref().take(MAX_HEAD.0).read_until(b'\n', &mut line)?;
        let size = httparse::parse_chunk_size(&line).ok().filter(|size| size.is_complete());
        size.map(|size| size.unwrap().1).context("malformed chunk in an HTTP request")
    }
}

/// `status` is a code with its name, such as `200 OK`.
pub fn respond(mut stream: &TcpStream, status: &str) -> io::Result<()> {
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    stream.write_all(response.as_bytes())
}
