//! One request's way through the tap.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use http::{Method, Request, Response, StatusCode};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokenglass_client::{Body, BoxError, Client, ClientError, Exchange};

use crate::call::Call;
use crate::model_paths::ModelPaths;
use crate::prompt::PromptReader;
use crate::refusal::Refusal;
use crate::reply::Reply;
use crate::span::SpanQueue;
use crate::standby::Standby;
use crate::{Role, Settings, headers, target, websocket};

/// The one path that the tap answers itself.
const METRICS_PATH: &str = "/_tokenglass/metrics";

pub(crate) struct Proxy {
    upstream: Client,
    pub standby: Option<Arc<Standby>>,
    pub role: Role,
    pub model_paths: ModelPaths,
    pub prompts: PromptReader,
    pub spans: SpanQueue,
    /// From now on it is the tap that ends calls, not their clients.
    pub is_cutting: AtomicBool,
}

impl Proxy {
    pub fn new(settings: Settings, spans: SpanQueue) -> Self {
        Self {
            upstream: Client::new(settings.upstream),
            standby: settings.standby.map(|standby| Arc::new(Standby::new(standby))),
            role: settings.role,
            model_paths: ModelPaths::new(settings.model_paths),
            prompts: PromptReader::start(settings.role),
            spans,
            is_cutting: AtomicBool::new(false),
        }
    }

    /// hyper drops this future, or the reply's body, when the client leaves. That cancels the
    /// upstream's call.
    pub async fn handle(
        self: Arc<Self>,
        request: Request<Incoming>,
        peer: IpAddr,
    ) -> Response<Body> {
        if request.uri().path() == METRICS_PATH {
            let of_standby = self.standby.as_deref().map(Standby::metrics);
            return crate::counters::page(&self.spans.counters, &of_standby.unwrap_or_default());
        }
        self.forward(request, peer).await.unwrap_or_else(Refusal::into_response)
    }

    async fn forward(
        self: &Arc<Self>,
        request: Request<Incoming>,
        peer: IpAddr,
    ) -> Result<Response<Body>, Refusal> {
        let (mut head, body) = request.into_parts();
        let target = target::under(self.upstream.endpoint().base_path(), &head)?;
        if self.role == Role::Backend {
            headers::name_the_client(&mut head, peer);
        }
        head.uri = target;
        let websocket = websocket::Handshake::asked_by(&mut head);
        headers::prepare_request(&mut head.headers);

        let body = body.map_err(BoxError::from).boxed_unsync();
        let mut request = Request::from_parts(head, body);
        if let Some(handshake) = websocket {
            return Ok(handshake.relay(&self.upstream, request).await?);
        }
        let mut call = (request.method() == Method::POST).then(|| Call::begin(self, &mut request));

        let sent = match (&self.standby, &mut call) {
            // Boxed, so that a tap without a standby carries no room for it.
            (Some(standby), Some(call)) if call.is_on_model_path => {
                Box::pin(standby.send(&self.upstream, request, call)).await
            }
            _ => self.upstream.send(request).await,
        };
        if let (Err(error), Some(call)) = (&sent, &mut call)
            && !is_fault_of_client(error)
        {
            call.failed(StatusCode::BAD_GATEWAY);
        }
        let Exchange { response, connected } = sent?;
        let (mut head, body) = response.into_parts();
        headers::prepare_response(&mut head.headers);
        let call = call.and_then(|call| call.answered(&mut head, connected));
        Ok(Response::from_parts(head, Reply::new(body, call).boxed_unsync()))
    }
}

/// The request's own body broke off.
fn is_fault_of_client(error: &ClientError) -> bool {
    matches!(error, ClientError::Http { cause, .. } if cause.is_user())
}
