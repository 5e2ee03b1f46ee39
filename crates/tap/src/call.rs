//! Watches one POST from its head to its end, and reports it if it was a model call.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Instant, SystemTime};

use http::response::Parts;
use http::{HeaderMap, HeaderValue, Request, StatusCode, header};
use tokenglass_client::{Body, ConnectTimings};
use tokenglass_export::is_name;
use tokenglass_stream::{Ending, Framing, Measurement, Meter, Outcome};

use crate::Role;
use crate::gunzip::{self, Decoder};
use crate::headers::{self, SERVER_TIMING};
use crate::model_paths::{self, PathId};
use crate::prompt::PendingPrompt;
use crate::proxy::Proxy;
use crate::span::Record;
use crate::standby::{FirstToken, Switch};
use crate::trace::Trace;

/// Reports when it is dropped, as that is all the notice given of a client that leaves.
pub(crate) struct Call {
    proxy: Arc<Proxy>,
    started: Instant,
    started_at: SystemTime,
    trace: Trace,
    path: PathId,
    pub is_on_model_path: bool,
    model_in_path: Option<String>,
    retries: Option<u32>,
    prompt: PendingPrompt,
    connected: Option<ConnectTimings>,
    status: Option<StatusCode>,
    decoder: Decoder,
    meter: Meter,
    ending: Option<Ending>,
    pub switch: Option<Box<Switch>>,
    /// While the standby's policy waits for it.
    pub first_token: Option<FirstToken>,
}

impl Call {
    pub fn begin(proxy: &Arc<Proxy>, request: &mut Request<Body>) -> Self {
        let (started, started_at) = (Instant::now(), SystemTime::now());
        gunzip::offer_only_gzip(request.headers_mut());
        let (trace, prompt) = (Trace::join(request.headers_mut()), proxy.prompts.watch(request));
        let path = request.uri().path();
        let retries = headers::values(request.headers(), "x-stainless-retry-count").next();
        Self {
            proxy: proxy.clone(),
            started,
            started_at,
            trace,
            path: proxy.model_paths.id(path),
            is_on_model_path: proxy.model_paths.holds(path),
            model_in_path: model_paths::model_in(path).filter(is_name).map(str::to_owned),
            retries: retries.and_then(|count| count.parse().ok()),
            prompt,
            connected: None,
            status: None,
            decoder: Decoder::Unreadable,
            meter: Meter::default(),
            ending: None,
            switch: None,
            first_token: None,
        }
    }

    /// The upstream gave no answer, and the client gets `status` from the tap.
    pub fn failed(&mut self, status: StatusCode) {
        self.status = Some(status);
    }

    /// Gives the call back if its reply is worth watching.
    pub fn answered(mut self, head: &mut Parts, connected: Option<ConnectTimings>) -> Option<Self> {
        (self.status, self.connected) = (Some(head.status), connected);
        let headers = &mut head.headers;
        let content_type = headers::values(headers, header::CONTENT_TYPE).next().unwrap_or("");
        let has_length = headers.contains_key(header::CONTENT_LENGTH);
        let framing = Framing::of(content_type, has_length).filter(|_| head.status.is_success());

        // A redirect is no call: the request that follows it is.
        self.is_on_model_path &= !head.status.is_redirection();
        let may_stream = framing.is_some() && !has_length;
        if may_stream {
            headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
        }
        if !self.is_on_model_path && framing.is_none_or(|framing| framing == Framing::Json) {
            return None;
        }
        if let Some(framing) = framing {
            (self.meter, self.decoder) = (Meter::new(framing), Decoder::of(headers));
        }
        // A reply that cannot be read would pass for a token that never comes.
        self.first_token.take_if(|_| matches!(self.decoder, Decoder::Unreadable));
        self.read_server_timing(headers);
        self.trace.announce(headers);
        Some(self)
    }

    pub fn read_server_timing(&mut self, headers: &HeaderMap) {
        let lines: Vec<_> = headers::values(headers, SERVER_TIMING).collect();
        self.meter.server_timing(&lines.join(","));
    }

    pub fn read(&mut self, arrived: Instant, bytes: &[u8]) {
        let at = arrived.saturating_duration_since(self.started);
        if !self.decoder.decode(bytes, |plain| self.meter.read(at, plain)) {
            self.meter.lose_track();
        }
        if let Some(first_token) = self.first_token.take_if(|_| self.meter.has_output()) {
            first_token.came();
        }
    }

    pub fn end(mut self, ending: Ending) {
        self.ending = Some(ending);
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let duration = self.started.elapsed();
        let was_cut = self.proxy.is_cutting.load(Ordering::Relaxed);
        let ending = self.ending.unwrap_or(if was_cut { Ending::Broke } else { Ending::Cancelled });
        let mut reply = std::mem::take(&mut self.meter).finish(ending);
        if self.status.is_some_and(|status| !status.is_success()) {
            reply.outcome = Outcome::Error;
        }
        // A vendor's unknown format is not guessed at. A backend's own format has to be.
        if reply.dialect.is_none() && self.proxy.role == Role::Model {
            let Measurement { outcome, server, .. } = reply;
            reply = Measurement { outcome, server, ..Measurement::default() };
        }
        if !self.is_on_model_path {
            if reply.dialect.is_none() && reply.gaps.is_none() {
                return;
            }
            self.proxy.model_paths.learn(self.path);
        }
        reply.model = reply.model.filter(is_name);
        if let (Some(standby), Some(switch)) = (&self.proxy.standby, &self.switch) {
            standby.count(switch);
        }
        let record = Record {
            trace: self.trace,
            started: self.started,
            started_at: self.started_at,
            duration,
            connected: self.connected,
            status: self.status,
            retries: self.retries,
            model_in_path: self.model_in_path.take(),
            reply,
            switch: self.switch.take(),
        };
        self.proxy.spans.push((record, self.prompt.clone()));
    }
}
