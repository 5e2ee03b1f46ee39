//! One simulated turn up to its first painted word, with the troubles that the history shows:
//! slow handshakes in one region, a queue at noon, and a release that is slow on cheap phones.

use tokenglass_model::{
    ClientReport, DAY_MS, Dimension, HOUR_MS, Metric, Outcome, Timestamp, TurnId,
};

use super::dice::Dice;
use super::people::Person;
use super::streaming;

const DAYS_PER_RELEASE: i64 = 4;

pub fn turn(started_at: Timestamp, dice: &mut Dice) -> ClientReport {
    let id = TurnId::new(dice.id()).expect("ids from the dice are never zero");
    let mut report = ClientReport::new(id, started_at, Outcome::Ok);
    let person = Person::draw(dice);
    let slowness = person.device.slowness;
    let feature = dice.pick(&[(0.62, "chat"), (0.26, "search"), (0.12, "summarise")]);
    let release = started_at.0 / DAY_MS / DAYS_PER_RELEASE % 100;
    let is_first_turn = dice.chance(0.3);

    report.dimensions = person.dimensions();
    report.dimensions.extend([
        (Dimension::Source, "simulated".into()),
        (Dimension::App, "simulated-shop".into()),
        (Dimension::Environment, "production".into()),
        (Dimension::Feature, feature.into()),
        (Dimension::Release, format!("2.{release}.0")),
        (
            Dimension::Model,
            format!("simulated-{}", if feature == "search" { "small" } else { "large" }),
        ),
        (Dimension::Protocol, "h2".into()),
        (Dimension::Connection, if is_first_turn { "new" } else { "reused" }.into()),
        (Dimension::FirstTurn, is_first_turn.to_string()),
        (Dimension::Session, format!("simulated-{:03}-{}", person.number, started_at.0 / DAY_MS)),
    ]);

    let request = dice.around(7.0 * slowness, 0.5);
    report.marks.request = Some(request);
    report.marks.feedback = Some(request + dice.around(12.0 * slowness, 0.3));
    if dice.chance(0.008) {
        report.outcome = Outcome::Error;
        report
            .dimensions
            .insert(Dimension::Status, dice.pick(&[(0.7, "429"), (0.3, "503")]).into());
        report.marks.end = Some(request + dice.around(person.round_trip_ms + 80.0, 0.3));
        return report;
    }

    let parts =
        [connect(&person, is_first_turn, dice), server(&mut report, feature, dice)].concat();
    let transit = dice.around(person.round_trip_ms, 0.2);
    let first_output = request + transit + parts.iter().map(|(_, ms)| ms).sum::<f64>();
    let patience = dice.around(9000.0, 0.7);
    if first_output > patience {
        report.outcome = Outcome::Cancelled;
        report.marks.end = Some(request + patience);
        return report;
    }

    let has_slow_renderer =
        release % 2 == 1 && (person.device.class, person.device.os) == ("low", "Android");
    let think =
        if feature == "search" && dice.chance(0.15) { dice.around(700.0, 0.4) } else { 0.0 };
    let dom = first_output + think + dice.around(4.0 * slowness, 0.5);
    let visible = dom + dice.around(if has_slow_renderer { 420.0 } else { 7.0 * slowness }, 0.3);
    report.measures.extend(parts);
    report.marks.first_output = Some(first_output);
    report.marks.first_answer = Some(first_output + think);
    report.marks.dom = Some(dom);
    report.marks.visible = Some(visible);
    report.dimensions.insert(Dimension::Status, "200".into());
    report
        .dimensions
        .insert(Dimension::FeltSlow, (visible > 2000.0 && dice.chance(0.1)).to_string());
    streaming::stream(&mut report, first_output, &person, has_slow_renderer, dice);
    report
}

fn connect(person: &Person, is_new: bool, dice: &mut Dice) -> Vec<(Metric, f64)> {
    let tls = if person.region == "sg" { 1200.0 } else { person.round_trip_ms };
    let mut on_new = |median| if is_new { dice.around(median, 0.2) } else { 0.0 };
    vec![
        (Metric::ConnectDns, on_new(20.0)),
        (Metric::ConnectTcp, on_new(person.round_trip_ms)),
        (Metric::ConnectTls, on_new(tls)),
        (Metric::ConnectOther, dice.around(2.0, 0.4)),
    ]
}

fn server(report: &mut ClientReport, feature: &str, dice: &mut Dice) -> Vec<(Metric, f64)> {
    let input = dice.around(if feature == "summarise" { 5200.0 } else { 1400.0 }, 0.45).round();
    let cached = if dice.chance(0.7) { (input * dice.between(0.6, 0.95)).round() } else { 0.0 };
    report.measures.extend([(Metric::TokensInput, input), (Metric::TokensCached, cached)]);
    let is_noon =
        (12 * HOUR_MS..12 * HOUR_MS + HOUR_MS / 2).contains(&(report.started_at.0 % DAY_MS));
    let usual_queue = if feature == "search" { 120.0 } else { 28.0 };
    vec![
        (Metric::PhaseQueue, dice.around(if is_noon { 1700.0 } else { usual_queue }, 0.5)),
        (Metric::PhasePrefill, dice.around(170.0 + 0.08 * (input - cached), 0.15)),
    ]
}
