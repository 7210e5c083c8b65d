//! The server of the desktop playground. The browser tests open the real page on it.

use crate::support::{Folder, TWICE, TWICE_JOB};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![it_runs_its_jobs_on_opencl, it_answers_only_its_own_page, it_reads_no_file_by_request]
}

struct Server {
    process: Child,
    folder: Folder,
    host: String,
    token: String,
}

impl Server {
    fn start() -> Server {
        let folder = Folder::new().with("page/index.html", "the page");
        let mut command = folder.command("serve twice.toml --no-open --port 0");
        command.env("CLPORT_DIST", "page").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = url.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        assert!(host.starts_with("127.0.0.1:"));
        Server { process, folder, host: host.into(), token: token.into() }
    }

    /// As the page asks, but for the `changed` headers. Gives the status and the body.
    fn ask(&self, request: &str, changed: &[(&str, &str)], body: &str) -> (u16, String) {
        let mut headers = std::collections::BTreeMap::from([
            ("Host", self.host.clone()),
            ("Origin", format!("http://{}", self.host)),
            ("Authorization", format!("Bearer {}", self.token)),
            ("Content-Type", "application/json".into()),
            ("Content-Length", body.len().to_string()),
            ("Connection", "close".into()),
        ]);
        headers.extend(changed.iter().map(|&(name, value)| (name, value.into())));
        let head: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(format!("{request} HTTP/1.1\r\n{head}\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    #[track_caller]
    fn json(&self, request: &str, body: &str) -> Value {
        let (status, answer) = self.ask(request, &[], body);
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop((self.process.kill(), self.process.wait()));
    }
}

fn it_runs_its_jobs_on_opencl() {
    let server = Server::start();
    assert_eq!(server.ask("GET /", &[], ""), (200, "the page".into()));
    let info = server.json("GET /api/info", "");
    assert!(info["opencl"]["Ok"].is_string() && info["jobs"] == json!(["twice.toml"]), "{info}");
    let outcome = server.json("POST /api/opencl", &server.json("GET /api/jobs/0", "").to_string());
    assert_eq!(outcome["Ok"]["buffers"][1], json!([2, 4, 6, 8].map(i32::to_le_bytes).concat()));
}

fn it_answers_only_its_own_page() {
    let server = Server::start();
    let other_token = format!("Bearer {}", Server::start().token);
    for (header, status) in [
        (("Authorization", ""), 401),
        (("Authorization", &other_token), 401),
        (("Host", &server.host.replace("127.0.0.1", "elsewhere.test")), 403),
        (("Origin", "http://elsewhere.test"), 403),
        (("Origin", "null"), 403),
        (("Content-Length", "200000000"), 413),
    ] {
        for request in ["GET /api/jobs/0", "POST /api/opencl"] {
            assert_eq!(server.ask(request, &[header], "").0, status, "{request} with {header:?}");
        }
    }
}

fn it_reads_no_file_by_request() {
    let server = Server::start();
    for request in ["GET /twice.cl", "GET /../twice.cl", "GET /api/jobs/1"] {
        assert_eq!(server.ask(request, &[], "").0, 404, "{request}");
    }
    let source = server.folder.path("twice.cl").display().to_string();
    let bundle =
        json!({"name": "a.toml", "text": TWICE_JOB.replace("twice.cl", &source), "files": {}});
    let (status, answer) = server.ask("POST /api/opencl", &[], &bundle.to_string());
    assert!(status == 422 && answer.contains("cannot read") && !answer.contains(TWICE), "{answer}");
}
