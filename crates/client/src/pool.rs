//! The connections that can take another request.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::connection::Connection;

const MOST_KEPT: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct Pool(Arc<Mutex<Vec<Connection>>>);

impl Pool {
    /// The newest with room, which the server is least likely to be closing.
    pub fn take(&self) -> Option<Connection> {
        let mut kept = self.0.lock();
        kept.retain(Connection::is_alive);
        loop {
            let index = kept.iter().rposition(Connection::has_room)?;
            let connection = kept[index].share().unwrap_or_else(|| kept.remove(index));
            if !connection.is_being_closed() {
                return Some(connection);
            }
        }
    }

    pub fn keep(&self, connection: Connection) {
        let mut kept = self.0.lock();
        if kept.len() < MOST_KEPT {
            kept.push(connection);
        }
    }

    pub fn forget(&self, connection: &Connection) {
        self.0.lock().retain(|kept| !Arc::ptr_eq(&kept.lease, &connection.lease));
    }
}
