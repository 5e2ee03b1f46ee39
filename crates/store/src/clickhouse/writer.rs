//! Groups appends, as each insert makes a part that the engine must merge.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use tokenglass_model::Evidence;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::engine::{BRIEFLY, Engine, off_thread};
use super::evidence::Stored;
use super::limits::{Limits, Verdict};
use super::outline::{self, Entry};
use super::state;
use super::sweeper::Sweeper;
use super::work::{self, Touched};
use crate::{Appended, Result, StoreError};

/// Pieces of evidence that may wait for their insert. Beyond this, appends are refused at once.
const MOST_WAITING: usize = 20_000;
/// A group of this many pieces does not wait for more.
const LARGE_GROUP: usize = 1000;
/// Each day in an insert is a part of its own, so one beacon could make hundreds. A group with more
/// days than this leaves out what retention would remove within the hour.
const FEW_DAYS: usize = 3;

enum Message {
    Append(Vec<Evidence>, Sender),
    Close,
}

struct Sender {
    reply: oneshot::Sender<Result<Appended>>,
    room: OwnedSemaphorePermit,
}

pub(super) struct Writer {
    messages: mpsc::UnboundedSender<Message>,
    room: Arc<Semaphore>,
}

impl Writer {
    /// Small groups begin at least `pace` apart.
    pub fn start(engine: Arc<Engine>, sweeper: Arc<Sweeper>, pace: Duration) -> Self {
        let (messages, queue) = mpsc::unbounded_channel();
        tokio::spawn(run(engine, sweeper, pace, queue));
        Self { messages, room: Arc::new(Semaphore::new(MOST_WAITING)) }
    }

    pub async fn append(&self, evidence: Vec<Evidence>) -> Result<Appended> {
        // An append that is larger than the whole queue still gets in when the queue is empty.
        let needed = evidence.len().clamp(1, MOST_WAITING) as u32;
        let room = self.room.clone().try_acquire_many_owned(needed);
        let (reply, answer) = oneshot::channel();
        let sender = Sender { reply, room: room.map_err(|_| StoreError::Overloaded)? };
        self.messages.send(Message::Append(evidence, sender)).map_err(|_| StoreError::Closed)?;
        answer.await.map_err(|_| StoreError::Closed)?
    }

    pub async fn close(&self) {
        // The only failure is being closed already.
        let _ = self.messages.send(Message::Close);
        self.messages.closed().await;
    }
}

async fn run(
    engine: Arc<Engine>,
    sweeper: Arc<Sweeper>,
    pace: Duration,
    mut queue: mpsc::UnboundedReceiver<Message>,
) {
    let mut due = Instant::now();
    while let Some(Message::Append(evidence, sender)) = queue.recv().await {
        let mut pieces = evidence.len();
        let (mut appends, mut senders, mut is_closing) = (vec![evidence], vec![sender], false);
        while !is_closing {
            let next = if pieces < LARGE_GROUP && Instant::now() < due {
                timeout_at(due, queue.recv()).await.ok().flatten()
            } else {
                queue.try_recv().ok()
            };
            match next {
                Some(Message::Append(evidence, sender)) => {
                    pieces += evidence.len();
                    appends.push(evidence);
                    senders.push(sender);
                }
                Some(Message::Close) => is_closing = true,
                None => break,
            }
        }
        due = Instant::now() + pace;

        let patience = BRIEFLY * pieces.div_ceil(MOST_WAITING).max(1) as u32;
        let outcome = engine.within(patience, commit(&engine, appends)).await;
        sweeper.wake();
        for (index, Sender { reply, room }) in senders.into_iter().enumerate() {
            drop(room);
            // A caller that has gone away needs no answer.
            let _ = reply.send(outcome.as_ref().map(|all| all[index]).map_err(copy));
        }
        if is_closing {
            break;
        }
    }
}

/// The order matters: whoever sees a row of one table must find those that it points to.
async fn commit(engine: &Engine, mut appends: Vec<Vec<Evidence>>) -> Result<Vec<Appended>> {
    let days: HashSet<_> = appends.iter().flatten().map(|it| it.started_at().day()).collect();
    if days.len() > FEW_DAYS
        && let Some(cutoff) = state::cutoff(engine).await?
    {
        appends.iter_mut().for_each(|pieces| pieces.retain(|it| it.started_at() >= cutoff));
    }
    let pieces = Vec::from_iter(appends.iter().flatten());
    let limits = Limits::read(engine, &pieces).await?;
    let group = off_thread(move || Group::of(appends, limits)).await??;
    engine.insert("evidence", &group.stored).await?;
    outline::add(engine, group.entries).await?;
    work::add(engine, group.touched).await?;
    Ok(group.answers)
}

#[derive(Default)]
struct Group {
    stored: Vec<Stored>,
    entries: Vec<Entry>,
    /// With the repeats, as the first attempt may have ended before its work was noted.
    touched: Touched,
    answers: Vec<Appended>,
}

impl Group {
    fn of(appends: Vec<Vec<Evidence>>, mut limits: Limits) -> Result<Self> {
        let mut group = Self::default();
        for pieces in appends {
            let mut answer = Appended::default();
            for piece in pieces {
                let stored = Stored::of(&piece)?;
                let verdict = match &piece {
                    Evidence::Span(span) => limits.admit(span, stored.digest),
                    Evidence::Client(_) => Verdict::Store,
                };
                match verdict {
                    Verdict::Store => {
                        group.entries.extend(Entry::of(&piece, stored.place()));
                        group.stored.push(stored);
                        group.touched.add(&piece);
                    }
                    Verdict::Known => group.touched.add(&piece),
                    Verdict::Refuse => answer.refused_spans += 1,
                }
            }
            group.answers.push(answer);
        }
        Ok(group)
    }
}

/// One failure is the answer to every append of its group.
fn copy(error: &StoreError) -> StoreError {
    match error {
        StoreError::Unreachable(cause) => StoreError::Unreachable(cause.clone()),
        other => StoreError::Database(other.cause()),
    }
}
