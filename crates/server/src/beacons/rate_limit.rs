//! Limits the turns that one client address may send. Addresses stay in memory.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// A client may run this far ahead of its rate.
const BURST: Duration = Duration::from_secs(10);
const MOST_CLIENTS: usize = 100_000;

pub(crate) struct RateLimit {
    time_per_turn: Duration,
    /// For each client, when the turns that it has sent will have been paid for.
    paid_at: Mutex<HashMap<IpAddr, Instant>>,
}

impl RateLimit {
    pub fn new(turns_per_second: NonZeroU32) -> Self {
        let time_per_turn = Duration::from_secs(1) / turns_per_second.get();
        Self { time_per_turn, paid_at: Mutex::default() }
    }

    /// Charges for one turn, before the body is read, so that refusing costs little.
    pub fn admit(&self, client: IpAddr, now: Instant) -> bool {
        let mut clients = self.paid_at.lock();
        if clients.len() >= MOST_CLIENTS {
            clients.retain(|_, paid_at| *paid_at > now);
            // Forgetting debts bounds the memory, and keeps this sweep rare.
            if clients.len() > MOST_CLIENTS / 2 {
                clients.clear();
            }
        }
        let paid_at = clients.entry(subscriber(client)).or_insert(now);
        let is_within = *paid_at < now + BURST;
        if is_within {
            *paid_at = now.max(*paid_at) + self.time_per_turn;
        }
        is_within
    }

    /// Charges for the further turns that an admitted beacon turned out to hold.
    pub fn charge(&self, client: IpAddr, turns: usize) {
        if let Some(paid_at) = self.paid_at.lock().get_mut(&subscriber(client)) {
            *paid_at += self.time_per_turn * turns as u32;
        }
    }
}

/// One IPv6 subscriber holds a whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_gets_its_burst_and_then_its_rate() {
        let limit = RateLimit::new(NonZeroU32::new(2).unwrap());
        let admitted = |client: &str, at| {
            (0..100).filter(|_| limit.admit(client.parse().unwrap(), at)).count()
        };
        let start = Instant::now();
        assert_eq!(admitted("2001:db8::1", start), 20);
        assert_eq!(admitted("2001:db8::2", start), 0);
        assert_eq!(admitted("2001:db8:0:1::1", start), 20);
        assert_eq!(admitted("2001:db8::1", start + Duration::from_secs(3)), 6);
    }
}
