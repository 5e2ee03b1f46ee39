//! The query routes under `/api/v1`.

pub(crate) mod budgets;
pub(crate) mod catalogue;
pub(crate) mod compare;
pub(crate) mod diagnosis;
pub(crate) mod export;
pub(crate) mod histogram;
pub(crate) mod openapi;
mod params;
pub(crate) mod phases;
pub(crate) mod releases;
pub(crate) mod series;
pub(crate) mod status;
pub(crate) mod summary;
mod time_range;
pub(crate) mod turns;
