//! Sends requests to one endpoint, reusing connections that are free.

use std::sync::Arc;

use http::{Request, Response, header};
use hyper::body::Incoming;
use rustls::RootCertStore;
use tokio_rustls::TlsConnector;

use crate::connect::{ConnectTimings, Transport, connect};
use crate::connection::Connection;
use crate::pool::Pool;
use crate::tls::Tls;
use crate::{Body, Breakage, ClientError, Endpoint, ResponseBody};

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
    pub(crate) fn afresh(&self) -> Self {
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
        if !is_upgrade {
            request = match self.send_on_kept(request).await? {
                Ok(exchange) => return Ok(exchange),
                Err(unsent) => unsent,
            };
        }
        // Boxed, or every request in flight would carry room for a TLS handshake.
        let opening = Box::pin(connect(&self.endpoint, self.connector(is_upgrade)));
        let (transport, timings) = opening.await?;
        self.send_on_new(transport, timings, request).await
    }

    pub(crate) fn connector(&self, is_http1_only: bool) -> Option<&TlsConnector> {
        self.tls.as_ref().map(|tls| if is_http1_only { &tls.http1_only } else { &tls.any_version })
    }

    /// Gives the request back if no connection could take it.
    pub(crate) async fn send_on_kept(
        &self,
        mut request: Request<Body>,
    ) -> Result<Result<Exchange, Request<Body>>, ClientError> {
        while let Some(mut connection) = self.pool.take() {
            match connection.send(&self.endpoint, request).await {
                Ok(response) => return Ok(Ok(self.exchange(connection, response, None))),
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
        Ok(Err(request))
    }

    pub(crate) async fn send_on_new(
        &self,
        transport: Transport,
        timings: ConnectTimings,
        request: Request<Body>,
    ) -> Result<Exchange, ClientError> {
        let connection = Box::pin(Connection::start(transport)).await;
        let mut connection = connection.map_err(|cause| self.broke(cause))?;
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

    pub(crate) fn broke(&self, cause: impl Into<Breakage>) -> ClientError {
        ClientError::Http { authority: self.endpoint.authority().to_string(), cause: cause.into() }
    }
}
