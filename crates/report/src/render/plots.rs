//! The page's plots. They are placed in percent, so that they fit any width and their text does
//! not shrink.

use maud::{Markup, html};
use tokenglass_analysis::Bucket;
use tokenglass_model::{Metric, Unit};

use super::amount;
use super::block::{Phases, Point, total};
use crate::Kind;

pub fn phases(phases: &Phases) -> Markup {
    let longest = total(&phases.typical).max(total(&phases.slow));
    let colour =
        |name: Metric| format!("background:var(--{},var(--edge))", name.name().replace('.', "-"));
    html! {
        div.bars {
            @for (label, band) in [("typical", &phases.typical), ("slow", &phases.slow)] {
                @if !band.is_empty() {
                    span { (label) }
                    div.track {
                        @for phase in band {
                            i style={ "width:" (percent(phase.value, longest)) ";" (colour(phase.name)) }
                                title={ (phase.name.name()) ": " (amount(phase.value, Unit::Ms)) } {}
                        }
                    }
                    span.figure { (amount(total(band), Unit::Ms)) }
                }
            }
        }
        ul.legend { @for name in phases.names() { li { i style=(colour(name)) {} (name.name()) } } }
    }
}

pub fn histogram(buckets: &[Bucket]) -> Markup {
    let most = buckets.iter().map(|bucket| bucket.count).max().unwrap_or(0) as f64;
    html! {
        div.bars {
            @for Bucket { from, to, count } in buckets {
                span.figure { (from) " to " (to) " ms" }
                div.track { @if *count > 0 { i.count style={ "width:" (percent(*count as f64, most)) } {} } }
                span.figure { (count) }
            }
        }
    }
}

pub fn timeline(points: &[Point]) -> Markup {
    let longest = points.iter().filter_map(|point| point.wait).fold(1.0, f64::max);
    let power = 10f64.powf(longest.log10().floor());
    let step = [0.5, 1.0, 2.0]
        .map(|step| step * power)
        .into_iter()
        .find(|step| longest <= 5.0 * step)
        .unwrap_or(power);
    let steps = (longest / step).ceil();
    let height = |wait: f64| percent(steps * step - wait, steps * step);
    html! {
        div.timeline {
            svg role="img" aria-label="The wait of each round, in the order that they ran" {
                @for tick in (0..=steps as u32).map(|index| f64::from(index) * step) {
                    line x1="0" x2="100%" y1=(height(tick)) y2=(height(tick)) {}
                    text x="-8" y=(height(tick)) { (tick) " ms" }
                }
                @for (index, Point { seq, kind, wait }) in points.iter().enumerate() {
                    @let x = percent(index as f64 + 0.5, points.len() as f64);
                    @if let Some(wait) = wait {
                        circle.cold[*kind == Kind::Cold] cx=(x) cy=(height(*wait)) r="3.5" {
                            title { "seq " (seq) ": " (amount(*wait, Unit::Ms)) }
                        }
                    } @else {
                        line.lost x1=(x) x2=(x) y1="0" y2="100%" { title { "seq " (seq) ": failed" } }
                    }
                }
            }
        }
        ul.legend {
            @for (label, colour) in [("warm", "accent"), ("cold", "cold"), ("failed", "bad")] {
                li { i style={ "background:var(--" (colour) ")" } {} (label) }
            }
        }
    }
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.2}%", if whole > 0.0 { 100.0 * part / whole } else { 0.0 })
}
