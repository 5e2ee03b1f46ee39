//! Notes the stages of an exchange as they run, for export when it is over.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokenglass_export::{KeyValue, Value, those_known};
use tokenglass_stream::Outcome;

#[derive(Clone)]
pub(crate) struct Stage {
    pub name: &'static str,
    pub start: Instant,
    /// Absent where it was cut short.
    pub end: Option<(Instant, Outcome)>,
    pub attributes: Vec<KeyValue>,
}

impl Stage {
    pub fn new(name: &'static str, start: Instant) -> Self {
        Self { name, start, end: None, attributes: Vec::new() }
    }

    pub fn note(&mut self, values: impl IntoIterator<Item = (&'static str, Option<Value>)>) {
        self.attributes.extend(those_known(values));
    }

    pub fn close<T, E>(&mut self, result: &Result<T, E>) {
        let outcome = if result.is_ok() { Outcome::Ok } else { Outcome::Error };
        self.end = Some((Instant::now(), outcome));
    }
}

/// The stages of one reply. They outlive its task, which may be aborted at any moment.
#[derive(Clone, Default)]
pub(crate) struct Trail(Arc<Mutex<Vec<Arc<Mutex<Stage>>>>>);

impl Trail {
    pub fn open(&self, name: &'static str) -> Arc<Mutex<Stage>> {
        let stage = Arc::new(Mutex::new(Stage::new(name, Instant::now())));
        self.0.lock().push(stage.clone());
        stage
    }

    pub fn stages(&self) -> Vec<Stage> {
        self.0.lock().iter().map(|stage| stage.lock().clone()).collect()
    }
}
