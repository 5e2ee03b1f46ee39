//! WebSockets pass as they are, unmeasured. An offer of any other upgrade is ignored.

use http::request::Parts;
use http::{HeaderMap, HeaderValue, Request, Response, StatusCode, header};
use http_body_util::BodyExt;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokenglass_client::{Body, Client, ClientError};

use crate::headers;
use crate::reply::Reply;

pub(crate) struct Handshake {
    client: OnUpgrade,
}

impl Handshake {
    pub fn asked_by(request: &mut Parts) -> Option<Self> {
        if !headers::lists(&request.headers, header::UPGRADE, "websocket") {
            return None;
        }
        request.extensions.remove().map(|client| Self { client })
    }

    pub async fn relay(
        self,
        upstream: &Client,
        mut request: Request<Body>,
    ) -> Result<Response<Body>, ClientError> {
        name_the_upgrade(request.headers_mut());
        let mut response = upstream.send(request).await?.response;
        headers::prepare_response(response.headers_mut());
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            name_the_upgrade(response.headers_mut());
            let server = hyper::upgrade::on(&mut response);
            tokio::spawn(async move {
                let Ok((client, server)) = tokio::try_join!(self.client, server) else { return };
                let (mut client, mut server) = (TokioIo::new(client), TokioIo::new(server));
                // A failure closes both sides, which is all that either needs to know.
                let _ = tokio::io::copy_bidirectional(&mut client, &mut server).await;
            });
        }
        Ok(response.map(|body| Reply::new(body, None).boxed_unsync()))
    }
}

fn name_the_upgrade(headers: &mut HeaderMap) {
    headers.insert(header::CONNECTION, HeaderValue::from_static("upgrade"));
    headers.insert(header::UPGRADE, HeaderValue::from_static("websocket"));
}
