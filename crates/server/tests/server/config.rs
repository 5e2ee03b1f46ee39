//! Mistakes in the settings.

use tokenglass_server::Config;

fn mistake(text: &str) -> String {
    Config::from_toml(text).unwrap_err().to_string()
}

#[test]
fn a_mistake_names_its_line_and_never_repeats_a_token() {
    for line in [
        r#"read_tokens = "1234567890-secret-token""#,
        r#"read_tokens = [1234567890123456]"#,
        r#"read_tokens = [1234567890123456789012345678901234567890123456]"#,
        r#"read_tokens = [1234567890-secret-token]"#,
        r#"read_tokens = ["1234567890-secret-token" "another"]"#,
        r#"read_tokens = ["1234567890"]"#,
        r#"read_token = ["1234567890-secret-token"]"#,
        r#"1234567890-secret-token = "maria""#,
    ] {
        let message = mistake(&format!("# Tokens\n[access]\n{line}\n"));
        assert!(message.starts_with("line 3, column "), "{message}");
        assert!(!message.contains("1234567890"), "{message}");
    }
}

#[test]
fn an_unknown_setting_lists_the_valid_ones() {
    assert!(mistake("[beacons]\norigins = []").contains("`allowed_origins`"));
}

#[test]
fn an_origin_that_would_match_nothing_or_other_peoples_sites_is_refused() {
    for origin in [
        "shop.example",
        "localhost:3000",
        "https://shop.example/chat",
        "https://shop.example?chat",
        "https://maria@shop.example",
        "https://*shop.example",
        "https://shop.*",
    ] {
        let message = mistake(&format!("beacons.allowed_origins = ['{origin}']"));
        assert!(message.contains("not an origin"), "{origin}: {message}");
    }
}

#[test]
fn a_name_that_no_header_can_have_is_refused() {
    for setting in ["region_header", "client_address_header"] {
        assert!(
            mistake(&format!("beacons.{setting} = 'X-Real-IP:'")).contains("not a header name")
        );
    }
}

#[test]
fn tokens_from_the_environment_allow_a_network_address() {
    let with_tokens = |list: &str| {
        let mut config = Config::default();
        config.add_tokens_from(|name| (name == "TOKENGLASS_READ_TOKENS").then(|| list.into()))?;
        config.check_listen_address("0.0.0.0:4318".parse().unwrap())
    };
    assert!(with_tokens("first-token-0123456789, second-token-0123456789").is_ok());
    assert!(with_tokens("").unwrap_err().to_string().contains("would open the dashboard"));
    assert!(with_tokens("short").unwrap_err().to_string().starts_with("TOKENGLASS_READ_TOKENS: "));
}
