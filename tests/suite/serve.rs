//! Whom the tester's server answers. `tests/browser` drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::*;

struct Tester(std::process::Child, String);

impl Tester {
    fn start() -> Self {
        let folder = site(OPEN, "");
        let mut child = folder.command(BINARY, "serve robots.txt --no-open").spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(child, line.split('/').nth(2).unwrap().to_owned())
    }

    fn status(&self, start: &str, headers: &str, body: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.1).unwrap();
        let head = format!(
            "{start} HTTP/1.1\r\n{}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            headers.replace("OWN", &self.1),
            body.len()
        );
        // A refusal may come before all is sent.
        let _ = stream.write_all((head + body).as_bytes());
        let mut answer = [0; 12];
        stream.read_exact(&mut answer).unwrap();
        str::from_utf8(&answer[9..]).unwrap().parse().unwrap()
    }
}

impl Drop for Tester {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn it_answers_only_its_own_page_on_loopback() {
    let tester = Tester::start();
    assert!(tester.1.starts_with("127.0.0.1:"));
    assert_eq!(tester.status("GET /", "Host: OWN", ""), 200);
    assert_eq!(tester.status("GET /", "Host: rebound.example", ""), 403);
    let ask = r#"{ "file": "", "original": "", "urls": "/", "bots": ["*"] }"#;
    let post = |headers: &str, body: &str| tester.status("POST /api/judge", &format!("Host: OWN\r\n{headers}"), body);
    assert_eq!(post("Content-Type: application/json\r\nOrigin: http://OWN", ask), 200);
    assert_eq!(post("Content-Type: application/json\r\nOrigin: https://other.example", ask), 403);
    assert_eq!(post("Content-Type: application/json\r\nSec-Fetch-Site: cross-site", ask), 403);
    assert_eq!(post("Content-Type: text/plain", ask), 415);
    assert_eq!(post("Content-Type: application/json", &" ".repeat((16 << 20) + 1)), 413);
}
