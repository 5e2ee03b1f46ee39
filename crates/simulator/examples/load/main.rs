//! Sends seeded, simulated beacons and spans to a collector. `bench/ingest`, `bench/query` and
//! `bench/crash` start it. It shares the cores with what it measures, so it writes its bytes by hand.

mod beacon;
mod connection;
mod json;
mod options;
mod protobuf;
mod spans;
mod traffic;
mod turn;

use std::fs::File;
use std::io::{self, Write};
use std::process::exit;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use connection::Connection;
use options::Options;
use traffic::{Counts, TOLD_TO_STOP, Traffic};

fn main() {
    let options = Options::parse(std::env::args().skip(1)).unwrap_or_else(|cause| fail(&cause));
    let ledger = options.ledger.as_ref().map(File::create).transpose();
    let ledger = ledger.unwrap_or_else(|cause| fail(&format!("--ledger: {cause}")));
    let traffic = Mutex::new(Traffic::new(&options));
    let acknowledged = Mutex::new(Counts::default());
    let started = Instant::now();
    let report = || {
        let Counts { turns, resent, spans, traces, bytes, retries } = *lock(&acknowledged);
        let seconds = started.elapsed().as_secs_f64();
        let line = serde_json::json!({
            "seconds": seconds, "turns": turns, "resent": resent, "spans": spans,
            "traces": traces, "bytes": bytes, "retries": retries,
        });
        println!("{line}");
    };

    if options.turns.is_none() && options.seconds.is_none() {
        thread::spawn(|| {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            TOLD_TO_STOP.store(true, Ordering::Relaxed);
        });
    }

    let (running, all_done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        for running in vec![running; options.connections] {
            scope.spawn(|| {
                let _running = running;
                send_all(&options, &traffic, &acknowledged, ledger.as_ref())
                    .unwrap_or_else(|cause| fail(&cause.to_string()));
            });
        }
        while all_done.recv_timeout(Duration::from_secs(1)) == Err(mpsc::RecvTimeoutError::Timeout)
        {
            report();
        }
    });
    report();
}

fn send_all(
    options: &Options,
    traffic: &Mutex<Traffic>,
    acknowledged: &Mutex<Counts>,
    ledger: Option<&File>,
) -> io::Result<()> {
    let mut connection = Connection::new(options);
    loop {
        let Some(request) = lock(traffic).next() else { return Ok(()) };
        let retries = connection.deliver(&request)?;
        if let Some(mut ledger) = ledger {
            ledger.write_all(request.ledger.as_bytes())?;
        }
        lock(acknowledged).add(Counts { retries, ..request.counts });
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(|_| fail("a sender panicked"))
}

fn fail(cause: &str) -> ! {
    eprintln!("load: {cause}");
    exit(2)
}
