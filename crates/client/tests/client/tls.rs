//! TLS, and the choice of HTTP's version that comes with it.

use http::{Request, Version};
use rustls::RootCertStore;
use tokenglass_client::{Client, ClientError, full};

use crate::server::Server;

#[tokio::test]
async fn speaks_what_the_server_offers_and_always_to_the_endpoint() {
    let offers = [
        (&[][..], Version::HTTP_11),
        (&["http/1.1"], Version::HTTP_11),
        (&["h2"], Version::HTTP_2),
    ];
    for (protocols, version) in offers {
        let mut server = Server::start(protocols).await;
        let (exchange, asked) = server.get(&server.client()).await;
        assert_eq!(asked.request.version(), version);
        assert_eq!(exchange.connected.unwrap().tls.is_some(), !protocols.is_empty());

        let (uri, headers) = (asked.request.uri(), asked.request.headers());
        let host =
            uri.authority().map_or_else(|| headers["host"].to_str().unwrap(), |a| a.as_str());
        assert_eq!(host, server.endpoint.authority().as_str());
        assert_eq!(uri.path_and_query().unwrap(), "/a?b");
    }
}

#[tokio::test]
async fn refuses_an_unknown_issuer_and_a_certificate_for_another_name() {
    let server = Server::start(&["h2"]).await;
    let by_address = format!("https://127.0.0.1:{}", server.endpoint.port()).parse().unwrap();
    let clients = [
        Client::trusting(server.endpoint.clone(), RootCertStore::empty()),
        Client::trusting(by_address, server.roots.clone()),
    ];
    for client in clients {
        let error = client.send(Request::new(full(""))).await.unwrap_err();
        assert!(matches!(error, ClientError::Tls { .. }), "{error}");
    }
}

#[tokio::test]
async fn an_upgrade_takes_http1_although_http2_is_open() {
    let mut server = Server::start(&["h2", "http/1.1"]).await;
    let client = server.client();
    let (_open, first) = server.get(&client).await;
    let (_, second) = server.exchange(&client, Request::get("/").header("upgrade", "x")).await;
    assert_eq!([first, second].map(|a| a.request.version()), [Version::HTTP_2, Version::HTTP_11]);
}
