//! Addresses, settings and the data folder.

use std::fs;
use std::net::TcpListener;

use tempfile::TempDir;

use crate::support::{ANY_PORT, Api, Running, failure, tokenglass};

#[tokio::test]
async fn every_listener_serves_everything() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve", "--listen", ANY_PORT]);
    assert_eq!(collector.urls.len(), 2);
    for (url, number) in collector.urls.iter().zip(1..) {
        assert_eq!(Api::at(url).send_turn(number).await.unwrap(), 202);
        assert_eq!(Api::at(url).query("turns").await["total"], number);
    }
}

#[test]
fn a_network_address_without_tokens_is_refused_before_anything_is_bound() {
    let folder = TempDir::new().unwrap();
    let taken = TcpListener::bind(ANY_PORT).unwrap();
    let taken = taken.local_addr().unwrap().to_string();

    let message = failure(tokenglass(&folder, &["serve", "--listen", &taken]));
    assert!(message.contains(&format!("cannot listen on {taken}")), "{message}");

    let both = ["serve", "--listen", &taken, "--listen", "0.0.0.0:0"];
    let message = failure(tokenglass(&folder, &both));
    assert!(message.contains("read_tokens"), "{message}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_config_mistake_names_its_line_and_prints_no_token() {
    let folder = TempDir::new().unwrap();
    let config = "[access]\nread_tokens = \"secret-token-0123456789\"\n";
    fs::write(folder.path().join("tokenglass.toml"), config).unwrap();
    let message = failure(tokenglass(&folder, &["serve", "--listen", ANY_PORT]));
    assert!(message.contains("tokenglass.toml: line 2"), "{message}");
    assert!(!message.contains("secret"), "{message}");
}

#[test]
fn a_named_config_file_must_exist() {
    let folder = TempDir::new().unwrap();
    let arguments = ["serve", "--listen", ANY_PORT, "--config", "absent.toml"];
    assert!(failure(tokenglass(&folder, &arguments)).contains("cannot read absent.toml"));
}

#[test]
fn a_second_collector_on_one_folder_is_refused() {
    let folder = TempDir::new().unwrap();
    let _first = Running::start(&folder, &["serve"]);
    let message = failure(tokenglass(&folder, &["serve", "--listen", ANY_PORT]));
    assert!(message.contains("in use by another tokenglass"), "{message}");
}
