//! The simulated audience: where each person is, and what they use.

use tokenglass_model::{Dimension, Dimensions};

use crate::dice::Dice;

const PEOPLE: f64 = 900.0;

#[derive(Clone, Copy)]
pub struct Device {
    pub class: &'static str,
    pub os: &'static str,
    pub browser: &'static str,
    pub gpu: &'static str,
    pub memory: Option<&'static str>,
    /// How much longer scripts and painting take than on a fast laptop.
    pub slowness: f64,
}

const fn device(
    class: &'static str,
    os: &'static str,
    browser: &'static str,
    gpu: &'static str,
    memory: Option<&'static str>,
    slowness: f64,
) -> Device {
    Device { class, os, browser, gpu, memory, slowness }
}

const DEVICES: &[(f64, Device)] = &[
    (0.20, device("high", "macOS", "Chrome", "Apple M2", Some("8"), 1.0)),
    (0.05, device("low", "Windows", "Chrome", "Intel(R) UHD Graphics 600", Some("2"), 4.0)),
    (0.21, device("mid", "Windows", "Chrome", "Intel(R) UHD Graphics 620", Some("8"), 1.8)),
    (0.08, device("high", "Windows", "Edge", "NVIDIA GeForce RTX 3060", Some("8"), 1.1)),
    (0.05, device("mid", "Linux", "Firefox", "Intel(R) HD Graphics", None, 1.6)),
    (0.16, device("mid", "iOS", "Safari", "Apple GPU", None, 1.5)),
    (0.15, device("mid", "Android", "Chrome", "Adreno (TM) 642L", Some("4"), 2.8)),
    (0.06, device("low", "Android", "Chrome", "Mali-G52 MC2", Some("2"), 5.5)),
    (0.04, device("low", "Android", "Chrome", "PowerVR Rogue GE8320", Some("1"), 6.0)),
];

/// Each with its round trip in milliseconds.
const REGIONS: &[(f64, (&str, f64))] = &[
    (0.36, ("us", 35.0)),
    (0.28, ("eu", 95.0)),
    (0.14, ("sg", 210.0)),
    (0.12, ("br", 150.0)),
    (0.10, ("in", 240.0)),
];

pub struct Person {
    pub number: u64,
    pub region: &'static str,
    pub round_trip_ms: f64,
    pub has_weak_network: bool,
    pub device: Device,
}

impl Person {
    pub fn draw(dice: &mut Dice) -> Self {
        Self::numbered(dice.between(0.0, PEOPLE) as u64)
    }

    /// The same number always gives the same person.
    pub fn numbered(number: u64) -> Self {
        let mut own = Dice::new(number);
        let (region, round_trip_ms) = own.pick(REGIONS);
        let has_weak_network = own.chance(0.04);
        let round_trip_ms = round_trip_ms + if has_weak_network { 450.0 } else { 0.0 };
        Self { number, region, round_trip_ms, has_weak_network, device: own.pick(DEVICES) }
    }

    /// Only Chromium reports memory, the network and long tasks.
    pub fn uses_chromium(&self) -> bool {
        self.device.memory.is_some()
    }

    pub fn dimensions(&self) -> Dimensions {
        let network = if self.has_weak_network { "3g" } else { "4g" };
        [
            (Dimension::User, Some(&*format!("simulated-{:03}", self.number))),
            (Dimension::Region, Some(self.region)),
            (Dimension::Device, Some(self.device.class)),
            (Dimension::Os, Some(self.device.os)),
            (Dimension::Browser, Some(self.device.browser)),
            (Dimension::Gpu, Some(self.device.gpu)),
            (Dimension::Memory, self.device.memory),
            (Dimension::Network, self.uses_chromium().then_some(network)),
        ]
        .into_iter()
        .filter_map(|(dimension, label)| Some((dimension, label?.to_owned())))
        .collect()
    }
}
