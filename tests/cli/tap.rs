//! `tokenglass tap`, as far as the command adds to its library.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use rustix::process::Signal;

use crate::support::{ANY_PORT, Running, failure, tokenglass};

fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind(ANY_PORT).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

/// The head in lower case, and then the body.
fn read_message(socket: &TcpStream) -> String {
    let mut reader = BufReader::new(socket);
    let lines = reader.by_ref().lines().map(|line| line.unwrap().to_lowercase());
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    head.join("\n") + &String::from_utf8_lossy(&body)
}

#[test]
fn logs_no_key_and_flushes_its_spans_when_told_to_stop() {
    let ((upstream, upstream_url), (collector, collector_url)) = (listen(), listen());
    let arguments =
        ["tap", "--upstream", &upstream_url, "--collector", &collector_url, "--app", "shop"];
    let mut command = tokenglass(".", &arguments);
    command.env("TOKENGLASS_TOKEN", "ingest-secret").stderr(Stdio::piped());
    let mut tap = Running::spawn(command);

    let mut client = TcpStream::connect(tap.urls[0].trim_start_matches("http://")).unwrap();
    let request = "POST /secret/chat/completions?key=secret HTTP/1.1\r\n\
        authorization: secret\r\ncontent-length: 18\r\n\r\n{\"input\":\"secret\"}";
    client.write_all(request.as_bytes()).unwrap();
    // The upstream hangs up, so that the tap has something to log.
    read_message(&upstream.accept().unwrap().0);
    let answer = read_message(&client);
    assert!(answer.starts_with("http/1.1 502") && !answer.contains("secret"), "{answer}");

    let mut log = tap.process.stderr.take().unwrap();
    let receiver = std::thread::spawn(move || {
        let mut socket = collector.accept().unwrap().0;
        let export = read_message(&socket);
        socket.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n").unwrap();
        export
    });
    assert!(tap.stop(Signal::TERM).success());
    let mut logged = String::new();
    log.read_to_string(&mut logged).unwrap();
    assert!(logged.contains("broke off") && logged.contains("1 exported, 0 dropped"), "{logged}");
    assert!(!logged.contains("secret"), "{logged}");

    let export = receiver.join().unwrap().replace("authorization: bearer ingest-secret", "TOKEN");
    assert!(export.contains("TOKEN") && export.contains("shop") && !export.contains("secret"));
}

#[test]
fn says_what_an_upstream_should_look_like() {
    let message = failure(tokenglass(".", &["tap", "--upstream", "localhost:8000"]));
    assert!(message.contains("does not begin with http://"), "{message}");
}

#[test]
fn says_what_is_wrong_with_a_standby() {
    let cases = [
        ("--standby-model m", "--standby <URL>"),
        ("--standby http://127.0.0.1:2 --standby-share 101", "101 is not in 0..=100"),
        ("--standby http://127.0.0.1:2 --standby-key=", "key is empty"),
        ("--standby http://127.0.0.1:2 --role backend", "not for --role backend"),
    ];
    for (flags, cause) in cases {
        let line = format!("tap --upstream http://127.0.0.1:1 {flags}");
        let message = failure(tokenglass(".", &line.split(' ').collect::<Vec<_>>()));
        assert!(message.contains(cause), "{message}");
    }
}
