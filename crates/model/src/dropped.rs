//! Values that were left out, each with one named reason.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DropReason {
    /// The catalogue has no such metric or dimension.
    UnknownName,
    /// Assembly works this value out, so it cannot be stated.
    Derived,
    /// No real measurement has this value.
    Impossible,
    /// The mark contradicts the order of the others.
    OutOfOrder,
    /// The parts are longer than the stretch that they divide.
    ExceedsStretch,
    /// The device slept, or its clock moved, during the turn.
    ClockJump,
    /// The dimension already has as many distinct values as it may.
    TooManyValues,
    /// The evidence can be read in more than one way.
    Ambiguous,
}

impl DropReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::UnknownName => "unknown_name",
            Self::Derived => "derived",
            Self::Impossible => "impossible",
            Self::OutOfOrder => "out_of_order",
            Self::ExceedsStretch => "exceeds_stretch",
            Self::ClockJump => "clock_jump",
            Self::TooManyValues => "too_many_values",
            Self::Ambiguous => "ambiguous",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Dropped {
    pub field: String,
    pub reason: DropReason,
    pub message: String,
}

impl Dropped {
    pub fn new(field: impl Into<String>, reason: DropReason, message: impl Into<String>) -> Self {
        Self { field: field.into(), reason, message: message.into() }
    }
}
