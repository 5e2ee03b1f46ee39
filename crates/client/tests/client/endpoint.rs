//! Which URLs name an endpoint.

use tokenglass_client::Endpoint;

#[test]
fn reads_the_host_the_port_and_the_base_path() {
    let endpoint: Endpoint = " https://[::1]/v1/ ".parse().unwrap();
    assert_eq!((endpoint.host(), endpoint.port(), endpoint.base_path()), ("::1", 443, "/v1"));
    assert_eq!(endpoint.to_string(), "https://[::1]/v1");
}

#[test]
fn refuses_what_is_not_http_or_could_hold_a_key() {
    let urls = ["localhost:1", "ftp://a", "http://u:KEY@a", "http://a?KEY", "http://a:99999", ""];
    for url in urls {
        assert!(!url.parse::<Endpoint>().unwrap_err().to_string().contains("KEY"), "{url}");
    }
}
