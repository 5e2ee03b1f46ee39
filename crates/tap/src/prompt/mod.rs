//! What a request's body says of a call. A copy is read on a thread of its own while the model
//! works, and is then forgotten.

mod copy;
mod prefix;
mod request;

use std::sync::{Arc, mpsc};
use std::time::Instant;

use http::{Request, header};
use http_body_util::BodyExt;
use parking_lot::Mutex;
use tokenglass_client::Body;
use tokenglass_export::is_name;
use tokio::sync::{Semaphore, oneshot};

use crate::Role;
use copy::{Copy, Copying};
use prefix::PrefixMemory;
use request::ModelRequest;

/// For all copies together.
const MOST_BYTES_HELD: usize = 32 << 20;

#[derive(Debug, Default)]
pub(crate) struct Prompt {
    pub model: Option<String>,
    /// An estimate of the share of the prompt, from its start, that was sent lately.
    pub prefix_repeat: Option<f64>,
}

/// Stays empty unless the whole body passes and fits.
#[derive(Clone, Default)]
pub(crate) struct PendingPrompt(Arc<Mutex<Option<oneshot::Receiver<Prompt>>>>);

impl PendingPrompt {
    pub async fn get(self) -> Prompt {
        let Some(reading) = self.0.lock().take() else { return Prompt::default() };
        reading.await.unwrap_or_default()
    }
}

struct Job {
    body: Copy,
    path: String,
    answer: oneshot::Sender<Prompt>,
}

pub(crate) struct PromptReader {
    jobs: mpsc::Sender<Job>,
    room: Arc<Semaphore>,
}

impl PromptReader {
    pub fn start(role: Role) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        // What a backend receives is not the prompt that it sends.
        let mut memory = (role == Role::Model).then(|| PrefixMemory::new(Instant::now()));
        std::thread::spawn(move || {
            for Job { body, path, answer } in queue {
                let Some(request) = ModelRequest::parse(&body.bytes) else { continue };
                let prefix_repeat = memory.as_mut().and_then(|memory| {
                    memory.share_seen((&path, &request.model), &request.prompt()?, Instant::now())
                });
                // Nobody waits for a request that was no model call.
                let _ = answer.send(Prompt { model: request.model.filter(is_name), prefix_repeat });
            }
        });
        Self { jobs, room: Arc::new(Semaphore::new(MOST_BYTES_HELD)) }
    }

    pub fn watch(&self, request: &mut Request<Body>) -> PendingPrompt {
        let pending = PendingPrompt::default();
        let content_type = request.headers().get(header::CONTENT_TYPE);
        if content_type.is_some_and(|name| name.as_bytes().starts_with(b"multipart/")) {
            return pending;
        }
        let (jobs, slot, path) = (self.jobs.clone(), pending.clone(), request.uri().path().into());
        let when_whole = move |body| {
            let (answer, reading) = oneshot::channel();
            *slot.0.lock() = Some(reading);
            // A failure drops the answer, which leaves the prompt unknown.
            let _ = jobs.send(Job { body, path, answer });
        };
        let body = std::mem::take(request.body_mut());
        *request.body_mut() = Copying::new(body, &self.room, when_whole).boxed_unsync();
        pending
    }
}
