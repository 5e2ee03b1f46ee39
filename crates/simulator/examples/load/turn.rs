//! What happened in one turn. A seed and the turn's number decide all of it but the date.

use tokenglass_model::{DAY_MS, HOUR_MS};
use tokenglass_simulator::dice::Dice;
use tokenglass_simulator::people::Person;

const PEOPLE: f64 = 400_000.0;
const OPEN_SESSIONS: u64 = 300;
const TURNS_PER_SESSION: u64 = 4;

const FEATURES: &[(f64, &str)] = &[(0.6, "chat"), (0.27, "search"), (0.13, "summarise")];
/// Each with its prefill and the gap between its chunks.
const MODELS: &[(f64, (&str, f64, f64))] = &[
    (0.5, ("simulated-small", 170.0, 16.0)),
    (0.35, ("simulated-large", 330.0, 27.0)),
    (0.15, ("simulated-mini", 120.0, 11.0)),
];
const OUTCOMES: &[(f64, &str)] =
    &[(0.965, "ok"), (0.012, "error"), (0.018, "cancelled"), (0.005, "truncated")];

/// Places the weekly releases and two incidents: a queue in `sg` from 13:00 to 15:00 UTC each day,
/// and slow painting on low devices since the last release.
#[derive(Clone, Copy)]
pub struct Calendar {
    pub until: f64,
}

impl Calendar {
    /// The last came three days before the end.
    fn releases_ago(self, at: f64) -> u64 {
        (((self.until - at) / DAY_MS as f64 + 4.0) / 7.0) as u64
    }

    fn is_rush_hour(at: f64) -> bool {
        (13..15).contains(&(at as i64 % DAY_MS / HOUR_MS))
    }
}

pub struct Turn {
    /// For the details that only one witness sees.
    pub dice: Dice,
    pub id: u128,
    pub trace_id: u128,
    pub span_id: u64,
    pub is_traced: bool,
    /// In turns of other people.
    pub felt_slow_after: Option<u64>,
    pub started_at: f64,
    pub person: Person,
    pub user: u128,
    pub session: u64,
    pub is_first: bool,
    pub feature: &'static str,
    pub model: &'static str,
    /// The minor number of its version.
    pub release: u64,
    pub outcome: &'static str,
    pub input: f64,
    /// DNS, TCP and TLS, on a new connection.
    pub handshakes: Option<[f64; 3]>,
    pub before_sending: f64,
    /// Routing, the database and retrieval, one after another.
    pub preparing: [f64; 3],
    pub prefill: f64,
    pub transit: f64,
    pub paint: f64,
    pub gap: f64,
    pub streaming: f64,
    pub tokens_in: f64,
    pub tokens_cached: f64,
    pub tokens_out: f64,
}

/// Neighbouring seeds give related numbers, so this scatters them with SplitMix64's finaliser.
fn dice_for(parts: &[u64]) -> Dice {
    Dice::new(parts.iter().fold(0, |state: u64, &part| {
        let bits = state.wrapping_add(part).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }))
}

impl Turn {
    pub fn draw(seed: u64, number: u64, ended_at: f64, calendar: Calendar) -> Self {
        let mut dice = dice_for(&[seed, number]);
        let seat = dice.between(0.0, OPEN_SESSIONS as f64) as u64;
        let visit = (number / TURNS_PER_SESSION + seat) / OPEN_SESSIONS;
        let mut of_session = dice_for(&[seed, seat, visit]);
        // Some people come back far more often than others.
        let person = Person::numbered((of_session.between(0.0, 1.0).powi(2) * PEOPLE) as u64);
        let (slowness, round_trip) = (person.device.slowness, person.round_trip_ms);
        let feature = of_session.pick(FEATURES);
        let (model, base_prefill, base_gap) = of_session.pick(MODELS);
        let (outcome, releases_ago) = (dice.pick(OUTCOMES), calendar.releases_ago(ended_at));

        let tokens_in = dice.around(if feature == "summarise" { 2600.0 } else { 1200.0 }, 0.6);
        let cached = if dice.chance(0.2) { 0.0 } else { tokens_in * dice.between(0.6, 0.95) };
        let (tokens_out, gap) = (dice.around(150.0, 0.7).ceil() + 20.0, dice.around(base_gap, 0.2));
        let is_first = dice.chance(1.0 / TURNS_PER_SESSION as f64);
        let handshakes = (is_first || dice.chance(0.1)).then(|| {
            [dice.around(20.0, 0.7), dice.around(round_trip, 0.2), dice.around(round_trip, 0.25)]
        });
        let is_queued = person.region == "sg" && Calendar::is_rush_hour(ended_at);
        let paints_slowly = person.device.class == "low" && releases_ago == 0;

        let mut turn = Self {
            id: dice.id(),
            trace_id: dice.id(),
            span_id: dice.id() as u64 | 1,
            is_traced: dice.chance(0.3),
            felt_slow_after: dice.chance(0.01).then(|| dice.around(200.0, 1.8) as u64),
            started_at: ended_at,
            user: dice_for(&[person.number]).id(),
            session: of_session.id() as u64,
            person,
            is_first,
            feature,
            model,
            release: 400_u64.saturating_sub(releases_ago),
            outcome,
            input: dice.around(7.0 * slowness, 0.5),
            handshakes,
            before_sending: dice.around(1.8 * slowness, 0.6),
            preparing: [
                dice.around(if is_queued { 1800.0 } else { 25.0 }, 0.6),
                dice.around(4.0, 0.6),
                dice.around(if feature == "search" { 110.0 } else { 25.0 }, 0.45),
            ],
            prefill: dice.around(base_prefill + 0.07 * (tokens_in - cached), 0.3),
            transit: dice.around(round_trip, 0.2),
            paint: dice.around(if paints_slowly { 900.0 } else { 8.0 * slowness }, 0.4),
            gap,
            streaming: tokens_out * gap * dice.between(0.95, 1.2),
            tokens_in: tokens_in.ceil(),
            tokens_cached: (cached / 16.0).floor() * 16.0,
            tokens_out,
            dice,
        };
        turn.started_at -= turn.first_output() + turn.streaming;
        turn
    }

    pub fn queue(&self) -> f64 {
        self.preparing.iter().sum()
    }

    /// When the request was on the wire.
    pub fn sent(&self) -> f64 {
        self.input + self.before_sending + self.handshakes.iter().flatten().sum::<f64>()
    }

    pub fn first_output(&self) -> f64 {
        self.sent() + self.queue() + self.prefill + self.transit
    }
}
