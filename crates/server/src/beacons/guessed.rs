//! Dimensions that the request's headers suggest. Those that the beacon states win over them.

use axum::http::{HeaderMap, header};
use tokenglass_model::beacon::limits;
use tokenglass_model::{Dimension, Dimensions};

// The first match wins: each browser also names those that it descends from.
const BROWSERS: &[(&str, &str)] = &[
    ("Edg/", "Edge"),
    ("EdgA/", "Edge"),
    ("EdgiOS/", "Edge"),
    ("OPR/", "Opera"),
    ("SamsungBrowser/", "Samsung Internet"),
    ("Firefox/", "Firefox"),
    ("FxiOS/", "Firefox"),
    ("Chrome/", "Chrome"),
    ("CriOS/", "Chrome"),
    ("Safari/", "Safari"),
];

const SYSTEMS: &[(&str, &str)] = &[
    ("Android", "Android"),
    ("iPhone", "iOS"),
    ("iPad", "iOS"),
    ("Windows", "Windows"),
    ("CrOS", "ChromeOS"),
    ("Macintosh", "macOS"),
    ("Linux", "Linux"),
];

pub(super) fn dimensions(headers: &HeaderMap, region_header: Option<&str>) -> Dimensions {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let agent = text(header::USER_AGENT.as_str()).unwrap_or("");
    let named_in_agent = |table: &[(&str, &'static str)]| {
        table.iter().find(|(mark, _)| agent.contains(mark)).map(|&(_, name)| name)
    };
    let region = region_header.and_then(text);
    [
        (Dimension::Browser, named_in_agent(BROWSERS)),
        (Dimension::Os, named_in_agent(SYSTEMS)),
        (Dimension::Region, region.filter(|name| (1..=limits::LABEL_CHARS).contains(&name.len()))),
    ]
    .into_iter()
    .filter_map(|(dimension, label)| Some((dimension, label?.to_owned())))
    .collect()
}
