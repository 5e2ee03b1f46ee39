//! Numbers as people read them. Times stay in milliseconds, so that a column can be scanned.

use tokenglass_model::Unit;

pub const UNKNOWN: &str = "–";

pub fn symbol(unit: Unit) -> &'static str {
    match unit {
        Unit::Ms => "ms",
        Unit::Ratio => "%",
        Unit::Fps => "fps",
        Unit::Count => "",
    }
}

/// In the unit that [`symbol`] names.
pub fn figure(value: Option<f64>, unit: Unit) -> String {
    match (value, unit) {
        (None, _) => UNKNOWN.to_owned(),
        (Some(value), Unit::Count) => format!("{value:.0}"),
        (Some(value), Unit::Ratio) => format!("{:.1}", value * 100.0),
        (Some(value), Unit::Ms | Unit::Fps) => format!("{value:.1}"),
    }
}

/// With its sign, unless it rounds to nothing.
pub fn signed(value: f64, unit: Unit) -> String {
    let size = figure(Some(value.abs()), unit);
    if size == figure(Some(0.0), unit) {
        return size;
    }
    format!("{}{size}", if value < 0.0 { '-' } else { '+' })
}

pub fn amount(value: f64, unit: Unit) -> String {
    let gap = if matches!(unit, Unit::Ms | Unit::Fps) { " " } else { "" };
    format!("{}{gap}{}", figure(Some(value), unit), symbol(unit))
}
