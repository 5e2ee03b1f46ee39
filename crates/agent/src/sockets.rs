//! Accepts WebSockets, and keeps each conversation alive from one to the next.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::link::{Break, Link};
use crate::messages::{FromPage, ToPage};
use crate::{Agent, conversation};

const MOST_CONVERSATIONS: usize = 64;
const LONGEST_MESSAGE: usize = 64 * 1024;
/// For a silent or blocked connection, and then again for the next.
const PATIENCE: Duration = Duration::from_secs(30);
const BROKEN: u16 = 4000;
const BUSY: u16 = 4001;

/// Where each conversation takes its next socket.
pub(crate) type Streams = Mutex<HashMap<u128, mpsc::Sender<WebSocket>>>;

#[derive(Deserialize)]
pub(crate) struct Address {
    stream: String,
}

pub(crate) async fn accept(
    State(agent): State<Arc<Agent>>,
    Query(Address { stream }): Query<Address>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let Some(id) = u128::from_str_radix(&stream, 16).ok().filter(|_| stream.len() == 32) else {
        return (StatusCode::BAD_REQUEST, "stream must be 32 hex digits").into_response();
    };
    let upgrade = upgrade.max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE);
    upgrade.read_buffer_size(4096).on_upgrade(move |mut socket| async move {
        match find_or_start(&agent, id) {
            // If the stream has just ended, the page connects again and is told so.
            Some(sockets) => drop(sockets.send(socket).await),
            None => close(&mut socket, BUSY, "the agent is busy with 64 conversations").await,
        }
    })
}

fn find_or_start(agent: &Arc<Agent>, id: u128) -> Option<mpsc::Sender<WebSocket>> {
    let mut streams = agent.streams.lock();
    streams.retain(|_, sockets| !sockets.is_closed());
    if !streams.contains_key(&id) && streams.len() < MOST_CONVERSATIONS {
        let (sender, sockets) = mpsc::channel(1);
        let (inbox, from_page) = mpsc::channel(64);
        let (to_page, outbox) = mpsc::unbounded_channel();
        tokio::spawn(conversation::run(agent.clone(), from_page, to_page));
        tokio::spawn(Stream { link: Link::default(), inbox, outbox }.run(sockets));
        streams.insert(id, sender);
    }
    streams.get(&id).cloned()
}

struct Stream {
    link: Link,
    inbox: mpsc::Sender<FromPage>,
    outbox: mpsc::UnboundedReceiver<ToPage>,
}

impl Stream {
    async fn run(mut self, mut sockets: mpsc::Receiver<WebSocket>) {
        while let Ok(Some(mut socket)) = timeout(PATIENCE, sockets.recv()).await {
            let cause = loop {
                tokio::select! {
                    Some(newer) = sockets.recv() => socket = newer,
                    Err(cause) = self.serve(&mut socket) => break cause,
                }
            };
            if let Break::Stream(reason) = cause {
                return close(&mut socket, BROKEN, reason).await;
            }
        }
    }

    /// May be dropped at any await: the link holds all that is not yet delivered.
    async fn serve(&mut self, socket: &mut WebSocket) -> Result<Infallible, Break> {
        const GONE: Break = Break::Stream("the conversation has ended");
        self.link.connect();
        loop {
            while let Some(frame) = self.link.next_to_write() {
                let written = timeout(PATIENCE, socket.send(frame)).await;
                written.ok().and_then(Result::ok).ok_or(Break::Connection)?;
            }
            let room = self.inbox.reserve().await.or(Err(GONE))?;
            tokio::select! {
                message = self.outbox.recv() => self.link.send(message.ok_or(GONE)?)?,
                frame = timeout(PATIENCE, socket.recv()) => {
                    let Ok(Some(Ok(frame))) = frame else { return Err(Break::Connection) };
                    if let Some(message) = self.link.receive(frame)? {
                        room.send(message);
                    }
                }
            }
        }
    }
}

async fn close(socket: &mut WebSocket, code: u16, reason: &'static str) {
    let farewell = async {
        drop(socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await);
        // Hanging up on unread frames would reset the connection, and lose the reason.
        while let Some(Ok(_)) = socket.recv().await {}
    };
    timeout(Duration::from_secs(1), farewell).await.unwrap_or_default();
}
