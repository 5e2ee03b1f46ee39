//! The dimensions that a resource or a span of any convention may state.

use tokenglass_model::beacon::limits::{LABEL_CHARS, TAGS};
use tokenglass_model::{Dimension, Dimensions, DropReason, Dropped};

use crate::attributes::Attributes;

/// Where two name one dimension, the later wins.
const STANDARD: [(&str, Dimension); 10] = [
    ("service.name", Dimension::App),
    ("service.version", Dimension::Release),
    ("faas.instance", Dimension::Instance),
    ("service.instance.id", Dimension::Instance),
    ("deployment.environment", Dimension::Environment),
    ("deployment.environment.name", Dimension::Environment),
    ("user.id", Dimension::User),
    ("gen_ai.conversation.id", Dimension::Session),
    ("session.id", Dimension::Session),
    ("faas.coldstart", Dimension::ColdStart),
];

/// These change how a turn's figures are read, and are not a span's to say.
const RESERVED: [Dimension; 3] = [Dimension::ServerBasis, Dimension::ClockJump, Dimension::Hidden];

#[derive(Clone, Default)]
pub(crate) struct Labels {
    pub dimensions: Dimensions,
    pub dropped: Vec<Dropped>,
}

impl Labels {
    pub fn read_standard(&mut self, attributes: &Attributes) {
        for (key, dimension) in STANDARD {
            // An SDK that was given no service name makes this one up.
            let is_given = |label: &String| !label.starts_with("unknown_service");
            if let Some(label) = attributes.label(key).filter(is_given) {
                self.set(dimension, label);
            }
        }
    }

    /// Reads each `tokenglass.<dimension>`.
    pub fn read_own(&mut self, attributes: &Attributes) {
        for key in attributes.keys() {
            let Some(name) = key.strip_prefix("tokenglass.") else { continue };
            match (Dimension::named(name), attributes.label(key)) {
                (None, _) => {
                    self.leave_out(name, DropReason::UnknownName, "not a dimension".into())
                }
                // The plain convention reads it as the span's own outcome.
                (Some(Dimension::Outcome), _) => {}
                (Some(dimension), _) if is_reserved(&dimension) => {
                    self.leave_out(name, DropReason::Derived, "not for a span to state".into());
                }
                (Some(dimension), Some(label)) => self.set(dimension, label),
                (Some(_), None) => {}
            }
        }
    }

    pub fn set(&mut self, dimension: Dimension, label: String) {
        let other_tags = self.dimensions.keys().filter(|own| own.is_tag() && **own != dimension);
        let allowed = dimension.allowed_values().filter(|all| !all.contains(&label.as_str()));
        let (reason, message) = if !is_label(&label) {
            (DropReason::Impossible, format!("not one line of at most {LABEL_CHARS} characters"))
        } else if let Some(allowed) = allowed {
            (DropReason::Impossible, format!("expected {}", allowed.join(" or ")))
        } else if dimension.is_tag() && other_tags.count() >= TAGS {
            (DropReason::TooManyValues, format!("a span may have {TAGS} tags"))
        } else {
            self.dimensions.insert(dimension, label);
            return;
        };
        self.leave_out(dimension.name(), reason, message);
    }

    fn leave_out(&mut self, name: &str, reason: DropReason, message: String) {
        self.dropped.push(Dropped::new(format!("dimensions.{name:.40}"), reason, message));
    }
}

pub(crate) fn is_reserved(dimension: &Dimension) -> bool {
    dimension.is_derived() || RESERVED.contains(dimension)
}

/// What is longer is dropped and not cut, because its beginning could be content.
pub(crate) fn is_label(text: &str) -> bool {
    text.chars().count() <= LABEL_CHARS && !text.contains(char::is_control)
}
