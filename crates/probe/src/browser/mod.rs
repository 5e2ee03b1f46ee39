//! Takes rounds on a page in the installed Chromium. What is done there is up to a [`Visitor`].

pub(crate) mod devtools;
mod executable;
mod prober;
mod process;
pub(crate) mod reports;
mod tab;
mod throttle;

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

pub use executable::find as find_browser;
pub use prober::{Answer, BrowserProber, Visitor};
pub(crate) use tab::{Press, Tab};
pub use throttle::Throttle;

/// Finds elements, for the script of any visitor. It must be put into a block of its own.
pub(crate) const ELEMENTS: &str = include_str!("elements.js");

pub struct Settings {
    pub url: Url,
    pub browser: PathBuf,
    pub profile: Option<PathBuf>,
    pub is_headful: bool,
    pub reloads_each_round: bool,
    pub throttle: Throttle,
    pub timeout: Duration,
}
