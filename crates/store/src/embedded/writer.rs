//! The one thread that writes. Appends that are waiting together share a commit, and so an fsync.

use std::sync::Arc;
use std::thread;

use rusqlite::Connection;
use tokenglass_model::Evidence;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use super::{assembly, leftovers};
use crate::{Appended, Document, Result, StoreError};

/// Pieces of evidence that may wait for the disk. Beyond this, appends are refused at once.
const MOST_WAITING: usize = 20_000;
const JOBS_PER_COMMIT: usize = 1024;

enum Work {
    Append {
        evidence: Vec<Evidence>,
        _room: OwnedSemaphorePermit,
    },
    /// Remakes the turns of one batch of evidence, so that appends get their turn in between.
    Remake {
        after: i64,
    },
    RemoveLeftovers,
    Save(Document, String),
    Close,
}

#[derive(Clone, Copy, Default)]
struct Done {
    appended: Appended,
    /// Where a batch of remaking ended, unless no evidence was left.
    remade_until: Option<i64>,
}

/// Failures are text, because one commit fails all its jobs.
type Reply = std::result::Result<Done, String>;

struct Job {
    work: Work,
    reply: oneshot::Sender<Reply>,
}

pub(super) struct Writer {
    jobs: mpsc::UnboundedSender<Job>,
    room: Arc<Semaphore>,
}

impl Writer {
    pub fn start(db: Connection) -> Self {
        let (jobs, queue) = mpsc::unbounded_channel();
        thread::spawn(move || run(db, queue));
        Self { jobs, room: Arc::new(Semaphore::new(MOST_WAITING)) }
    }

    pub async fn append(&self, evidence: Vec<Evidence>) -> Result<Appended> {
        // An append that is larger than the whole queue still gets in when the queue is empty.
        let needed = evidence.len().clamp(1, MOST_WAITING) as u32;
        let room = self.room.clone().try_acquire_many_owned(needed);
        let room = room.map_err(|_| StoreError::Overloaded)?;
        self.submit(Work::Append { evidence, _room: room }).await.map(|done| done.appended)
    }

    pub async fn rebuild(&self) -> Result<()> {
        let mut next = Some(0);
        while let Some(after) = next {
            next = self.submit(Work::Remake { after }).await?.remade_until;
        }
        self.submit(Work::RemoveLeftovers).await.map(drop)
    }

    pub async fn save(&self, which: Document, body: String) -> Result<()> {
        self.submit(Work::Save(which, body)).await.map(drop)
    }

    pub async fn close(&self) {
        // The only failure is being closed already.
        let _ = self.submit(Work::Close).await;
        self.jobs.closed().await;
    }

    async fn submit(&self, work: Work) -> Result<Done> {
        let (reply, answer) = oneshot::channel();
        self.jobs.send(Job { work, reply }).map_err(|_| StoreError::Closed)?;
        answer.await.map_err(|_| StoreError::Closed)?.map_err(StoreError::Database)
    }
}

fn run(mut db: Connection, mut queue: mpsc::UnboundedReceiver<Job>) {
    let mut jobs = Vec::new();
    let mut is_closing = false;
    while !is_closing && queue.blocking_recv_many(&mut jobs, JOBS_PER_COMMIT) > 0 {
        is_closing = jobs.iter().any(|job| matches!(job.work, Work::Close));
        let committed = commit(&mut db, &jobs).map_err(|error| {
            tracing::error!("a write failed: {error}");
            match error {
                StoreError::Database(cause) => cause,
                other => other.to_string(),
            }
        });
        for (index, Job { work, reply }) in jobs.drain(..).enumerate() {
            drop(work);
            // A caller that has gone away needs no answer.
            let _ = reply.send(committed.as_ref().map(|all| all[index]).map_err(String::clone));
        }
    }
    // `close` returns when the queue is dropped, so the database goes first.
    drop(db);
}

/// Evidence and its turns commit together, so a crash cannot part them.
fn commit(db: &mut Connection, jobs: &[Job]) -> Result<Vec<Done>> {
    let transaction = db.transaction()?;
    let mut stale = assembly::Stale::default();
    let mut replies = Vec::with_capacity(jobs.len());
    for job in jobs {
        replies.push(match &job.work {
            Work::Append { evidence, .. } => {
                Done { appended: stale.append(&transaction, evidence)?, ..Done::default() }
            }
            Work::Remake { after } => {
                Done { remade_until: stale.add_batch(&transaction, *after)?, ..Done::default() }
            }
            Work::RemoveLeftovers => leftovers::remove(&transaction).map(|()| Done::default())?,
            Work::Save(which, body) => {
                transaction
                    .execute("REPLACE INTO documents VALUES (?, ?)", (which.name(), body))?;
                Done::default()
            }
            Work::Close => Done::default(),
        });
    }
    stale.remake(&transaction)?;
    transaction.commit()?;
    Ok(replies)
}
