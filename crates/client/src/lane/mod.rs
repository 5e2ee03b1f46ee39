//! One exchange at a time, on a connection that nothing else uses.
//!
//! hyper reads each connection in a task of its own, and hands every chunk through a channel. With
//! hundreds of streams, that costs as much as the system's own work. So over HTTP/1.1 a lane
//! reads the socket in the caller's task, and keeps no buffer for a stream between its chunks.

mod decoder;
mod wire;

use std::time::Instant;

use bytes::Bytes;
use http::response::Parts;
use http::{HeaderMap, Request};
use http_body_util::BodyExt;

use crate::connect::connect;
use crate::{Client, ClientError, ConnectTimings, Exchange, full};
use wire::Wire;

/// What a response is made of, in the order of its arrival.
pub enum Part<'a> {
    /// With the timings of the connection, unless that was reused.
    Head(Box<Parts>, Option<ConnectTimings>),
    /// The time is the same for all data of one network read.
    Data(&'a [u8], Instant),
    Trailers(Box<HeaderMap>),
}

pub struct Lane {
    /// Its pool holds the connection where that is HTTP/2.
    client: Client,
    idle: Option<Wire>,
}

impl Lane {
    /// Shares no connection with `client`, and resumes no TLS session.
    pub fn new(client: &Client) -> Self {
        Self { client: client.afresh(), idle: None }
    }

    /// Resolves at the end of the response. Dropping it cancels the exchange.
    pub async fn exchange(
        &mut self,
        request: Request<Bytes>,
        mut take: impl FnMut(Part),
    ) -> Result<(), ClientError> {
        let Self { client, idle } = self;
        let (mut wire, connected) = match idle.take().filter(Wire::is_usable) {
            Some(wire) => (wire, None),
            None => match Box::pin(open(client, &request)).await? {
                Opening::Http1(wire, timings) => (wire, Some(timings)),
                Opening::Http2(exchange) => return read_frames(client, *exchange, take).await,
            },
        };
        let exchange = wire.exchange(client.endpoint(), request, connected, &mut take);
        let is_reusable = exchange.await.map_err(|cause| client.broke(cause))?;
        *idle = is_reusable.then_some(wire);
        Ok(())
    }
}

enum Opening {
    /// The request has yet to be sent.
    Http1(Wire, ConnectTimings),
    Http2(Box<Exchange>),
}

async fn open(client: &Client, request: &Request<Bytes>) -> Result<Opening, ClientError> {
    let request = match client.send_on_kept(request.clone().map(full)).await? {
        Ok(exchange) => return Ok(Opening::Http2(exchange.into())),
        Err(unsent) => unsent,
    };
    let (transport, timings) = connect(client.endpoint(), client.connector(false)).await?;
    if !transport.is_http2 {
        return Ok(Opening::Http1(Wire(transport), timings));
    }
    Ok(Opening::Http2(client.send_on_new(transport, timings, request).await?.into()))
}

async fn read_frames(
    client: &Client,
    Exchange { response, connected }: Exchange,
    mut take: impl FnMut(Part),
) -> Result<(), ClientError> {
    let (head, mut body) = response.into_parts();
    take(Part::Head(head.into(), connected));
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|cause| client.broke(cause))?;
        if let Some(bytes) = frame.data_ref() {
            take(Part::Data(bytes, body.arrived_at()));
        } else if let Ok(trailers) = frame.into_trailers() {
            take(Part::Trailers(trailers.into()));
        }
    }
    Ok(())
}
