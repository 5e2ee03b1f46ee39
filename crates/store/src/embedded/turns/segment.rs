//! Some turns that are kept together and never change. A turn that is remade is only struck out.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_buffer::BooleanBuffer;
use parquet::arrow::arrow_reader::RowSelection;
use tokenglass_model::{Timestamp, TurnId};

use super::batch::{Batch, ID};
use super::file::TurnFile;
use super::summary::Summary;
use crate::Result;

const ROWS_WORTH_A_SIEVE: usize = 256;

/// Whether the columns that are read will soon be read again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    None,
    Likely,
}

#[derive(Clone)]
pub enum Rows {
    InMemory(Batch),
    InFile(Arc<TurnFile>),
}

#[derive(Clone)]
pub struct Segment {
    pub number: u64,
    pub rows: Rows,
    pub summary: Arc<Summary>,
    /// Turns that no longer count here. Some may never have been here.
    pub superseded: Arc<HashSet<[u8; 16]>>,
}

impl Segment {
    pub fn new(number: u64, rows: Rows, summary: Summary) -> Self {
        Self { number, rows, summary: Arc::new(summary), superseded: Arc::default() }
    }

    pub fn in_memory(number: u64, batch: Batch) -> Self {
        let mut summary = Summary::empty();
        summary.add(&batch);
        Self::new(number, Rows::InMemory(batch), summary)
    }

    pub fn file(&self) -> Option<&Arc<TurnFile>> {
        match &self.rows {
            Rows::InFile(file) => Some(file),
            Rows::InMemory(_) => None,
        }
    }

    /// Looking for the row would mean reading the file, so its time alone decides.
    pub fn strike_out(&mut self, gone: &[(TurnId, Timestamp)]) {
        for (id, _) in gone.iter().filter(|(_, start)| self.summary.covers(*start)) {
            Arc::make_mut(&mut self.superseded).insert(id.get().to_be_bytes());
        }
    }

    /// The same, with only those superseded turns that are here. That spares most files a rewrite.
    pub fn with_exact_strikes(&self) -> Result<Self> {
        let mut here = HashSet::new();
        self.read(
            |_| false,
            |batch, counting| {
                let ids = batch.ids();
                here.extend((!&counting).set_indices().map(|row| ids[row]));
                Ok(())
            },
        )?;
        Ok(Self { superseded: Arc::new(here), ..self.clone() })
    }

    /// Calls `take` with each batch in order, and with its rows that count. A batch may have more
    /// columns than are wanted.
    pub fn read(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        take: impl FnMut(&Batch, BooleanBuffer) -> Result<()>,
    ) -> Result<()> {
        self.read_with(Reuse::None, is_wanted, take)
    }

    pub fn read_with(
        &self,
        reuse: Reuse,
        is_wanted: impl Fn(&str) -> bool,
        mut take: impl FnMut(&Batch, BooleanBuffer) -> Result<()>,
    ) -> Result<()> {
        // Few turns are superseded, and the last bits of an id clear the others without hashing.
        let tail = |id: &[u8; 16]| usize::from(u16::from_le_bytes([id[14], id[15]]));
        let mut is_suspect = Vec::new();
        if !self.superseded.is_empty() && self.summary.rows >= ROWS_WORTH_A_SIEVE {
            is_suspect.resize(1 << 16, false);
            self.superseded.iter().for_each(|id| is_suspect[tail(id)] = true);
        }
        let is_superseded =
            |id| is_suspect.get(tail(&id)) != Some(&false) && self.superseded.contains(&id);
        let mut take = |batch: &Batch| {
            let ids = batch.ids();
            let counting = if self.superseded.is_empty() {
                BooleanBuffer::new_set(batch.len())
            } else {
                BooleanBuffer::collect_bool(ids.len(), |row| !is_superseded(ids[row]))
            };
            take(batch, counting)
        };
        let is_read = |name: &str| {
            (is_wanted(name) && self.summary.columns.contains(name))
                || (name == ID && !self.superseded.is_empty())
        };
        let names = self.summary.columns.iter().map(String::as_str).filter(|name| is_read(name));
        let names = Vec::from_iter(names);
        match &self.rows {
            Rows::InMemory(batch) => take(batch),
            Rows::InFile(file) if reuse == Reuse::Likely && !names.is_empty() => {
                file.read_keeping(&names)?.iter().try_for_each(take)
            }
            Rows::InFile(file) => file.read(is_read, None)?.try_for_each(|batch| take(&batch?)),
        }
    }

    /// Only the rows with these `numbers`, which are in order, with the wanted columns.
    pub fn pick(&self, numbers: &[usize], is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Batch>> {
        match &self.rows {
            Rows::InMemory(batch) => {
                let is_picked = |row| numbers.binary_search(&row).is_ok();
                Ok(vec![batch.only(&BooleanBuffer::collect_bool(batch.len(), is_picked))?])
            }
            Rows::InFile(file) => {
                let ranges = numbers.iter().map(|&row| row..row + 1);
                let rows = RowSelection::from_consecutive_ranges(ranges, self.summary.rows);
                let is_read = |name: &str| is_wanted(name) && self.summary.columns.contains(name);
                file.read(is_read, Some(rows))?.collect()
            }
        }
    }
}
