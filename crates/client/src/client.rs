//! Sends requests to one endpoint, reusing connections that are free.

use std::sync::Arc;

use http::{Request, Response, header};
use hyper::body::Incoming;
use rustls::RootCertStore;

use crate::connect::{ConnectTimings, connect};
use crate::connection::Connection;
use crate::pool::Pool;
use crate::tls::Tls;
use crate::{Body, ClientError, Endpoint, ResponseBody};

#[derive(Debug)]
pub struct Exchange {
    pub response: Response<ResponseBody>,
    /// Absent where the connection was reused.
    pub connected: Option<ConnectTimings>,
}

#[derive(Clone)]
pub struct Client {
    endpoint: Arc<Endpoint>,
    tls: Option<Tls>,
    pool: Pool,
}

impl Client {
    /// Loads the system's certificates now, so that no request is charged for it.
    pub fn new(endpoint: Endpoint) -> Self {
        let tls = endpoint.is_tls().then(Tls::of_system);
        Self { endpoint: Arc::new(endpoint), tls, pool: Pool::default() }
    }

    /// Trusts `roots` in place of the system's certificates.
    pub fn trusting(endpoint: Endpoint, roots: RootCertStore) -> Self {
        let tls = endpoint.is_tls().then(|| Tls::trusting(roots));
        Self { endpoint: Arc::new(endpoint), tls, pool: Pool::default() }
    }

    /// A client for the same endpoint that shares no connection and resumes no TLS session.
    pub fn afresh(&self) -> Self {
        let tls = self.tls.as_ref().map(Tls::without_resumption);
        Self { endpoint: self.endpoint.clone(), tls, pool: Pool::default() }
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Only the path and query of the request's URI are used: it always goes to the endpoint.
    pub async fn send(&self, mut request: Request<Body>) -> Result<Exchange, ClientError> {
        // Only HTTP/1.1 can be upgraded, so that takes a connection of its own.
        let is_upgrade = request.headers().contains_key(header::UPGRADE);
        while !is_upgrade && let Some(mut connection) = self.pool.take() {
            match connection.send(&self.endpoint, request).await {
                Ok(response) => return Ok(self.exchange(connection, response, None)),
                Err(mut failure) => match failure.take_message() {
                    // The server had closed the connection, and has seen nothing of the request.
                    Some(unsent) => {
                        self.pool.forget(&connection);
                        request = unsent;
                    }
                    None => return Err(self.broke(failure.into_error())),
                },
            }
        }

        let tls = self.tls.as_ref();
        let tls = tls.map(|tls| if is_upgrade { &tls.http1_only } else { &tls.any_version });
        // Boxed, or every request in flight would carry room for a TLS handshake.
        let (mut connection, timings) = Box::pin(connect(&self.endpoint, tls)).await?;
        if let Some(shared) = connection.share() {
            self.pool.keep(shared);
        }
        let response = connection.send(&self.endpoint, request).await;
        let response = response.map_err(|failure| self.broke(failure.into_error()))?;
        Ok(self.exchange(connection, response, Some(timings)))
    }

    fn exchange(
        &self,
        connection: Connection,
        response: Response<Incoming>,
        connected: Option<ConnectTimings>,
    ) -> Exchange {
        let (lease, pool) = (connection.lease.clone(), self.pool.clone());
        if !connection.is_shared() {
            tokio::spawn(async move { connection.once_free().await.map(|free| pool.keep(free)) });
        }
        Exchange { response: response.map(|frames| ResponseBody { frames, lease }), connected }
    }

    fn broke(&self, cause: hyper::Error) -> ClientError {
        ClientError::Http { authority: self.endpoint.authority().to_string(), cause }
    }
}
