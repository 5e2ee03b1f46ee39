//! Times a streaming endpoint on the callback basis.

mod body;
mod call;
mod caller;
mod dialect;
mod key;
mod lag;
mod report;
mod target;

pub use call::{Call, Wishes};
pub use dialect::Dialect;

use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use crate::{Ended, Run};
use caller::Caller;
use lag::LagWatch;

/// Waking up costs more than reading a chunk. With this many streams, the probe pauses before each
/// look at its sockets, so that one wake-up serves several. A reading may be late by the pause.
const MANY_STREAMS: u32 = 128;
const GATHERING: Duration = Duration::from_millis(1);

/// Takes the rounds on one thread of their own. Handing each chunk from thread to thread would
/// cost more than reading it, and on one thread a single timer shows how late the probe is.
pub async fn measure(run: Run, call: Call, stop: impl Future + Send + 'static) -> Result<Ended> {
    let measure = move || {
        #[cfg(unix)]
        make_room_for_sockets(run.lanes());
        let mut builder = tokio::runtime::Builder::new_current_thread();
        if run.lanes() >= MANY_STREAMS {
            builder.on_thread_park(|| std::thread::sleep(GATHERING));
        }
        let runtime = builder.enable_all().build()?;
        let ended = runtime.block_on(async {
            let (call, lag) = (Rc::new(call), LagWatch::start());
            run.side_by_side(|| Caller::new(call.clone(), lag.clone()), stop).await
        });
        // A name lookup that has timed out may still be going on.
        runtime.shutdown_background();
        ended
    };
    tokio::task::spawn_blocking(measure).await?
}

/// Linux doubles a process's table of descriptors when it is full, which holds the thread up for
/// 10 ms or more. One high descriptor makes it grow now, before any round is timed.
#[cfg(unix)]
fn make_room_for_sockets(lanes: u32) {
    // An open loop does not know its number of connections. This is just below the usual limit.
    const LEAST: u32 = 1023;
    let highest = lanes.saturating_add(64).max(LEAST).try_into().unwrap_or(i32::MAX);
    // Where the limit is lower, the table grows as it is needed.
    rustix::io::fcntl_dupfd_cloexec(std::io::stderr(), highest).ok();
}
