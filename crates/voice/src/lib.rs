//! Remedies for slow voice agents, for English and Chinese. Each is a small state machine that can
//! be used alone. None does I/O or reads a clock.
//!
//! | Part | Cures |
//! | --- | --- |
//! | [`Endpointer`] | Cutting people off in a pause, and waiting too long after they finish |
//! | [`Trigger`] | A model that idles while the agent waits for the final transcript |
//! | [`PromptBuilder`] | A prompt whose start changes each turn, and so misses the model's cache |
//! | [`Chunker`] and [`InOrder`] | Speech that waits for the whole reply |

#![warn(missing_docs)]

mod chunker;
mod detector;
mod endpointer;
mod in_order;
mod prompt;
mod sentence;
mod trigger;

pub use chunker::Chunker;
pub use detector::{Earshot, FRAME, SAMPLE_RATE, VoiceDetector};
pub use endpointer::{Endpointer, Endpointing, Mode, Speech};
pub use in_order::InOrder;
pub use prompt::{Message, Prompt, PromptBuilder, Role};
pub use sentence::Sentence;
pub use trigger::{Action, Call, Tally, Trigger, TriggerRule};
