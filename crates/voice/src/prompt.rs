//! Builds prompts whose start stays the same, so that a model can reuse its work on it.

use std::collections::VecDeque;

const HISTORY_CHARS: usize = 8000;

/// Who a message is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The app.
    System,
    /// The speaker.
    User,
    /// The model.
    Assistant,
}

impl Role {
    /// As chat APIs spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

/// One message of a chat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// Who it is from.
    pub role: Role,
    /// What it says.
    pub content: String,
}

/// What to send to the model.
#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    /// System and profile, history, and last the context and the question.
    pub messages: Vec<Message>,
    /// The share of its characters, from the start, that the last prompt had too. A cache can hit
    /// on no more of this conversation. Absent for the first prompt.
    pub prefix_reuse: Option<f64>,
}

/// Orders the stable parts of a prompt first, and trims history in rare, large steps.
///
/// ```
/// let mut builder = tokenglass_voice::PromptBuilder::new("Answer briefly.", "Name: Mei");
/// builder.build("Is it late?", "");
/// builder.remember("Is it late?", "No.");
/// let prompt = builder.build("Is it cold?", "It is 3 °C outside.");
/// assert!(prompt.prefix_reuse > Some(0.5));
/// ```
#[derive(Debug, Clone)]
pub struct PromptBuilder {
    system: String,
    history: VecDeque<[Message; 2]>,
    most_history_chars: usize,
    last: Option<Vec<Message>>,
}

impl PromptBuilder {
    /// `system` is the same for everyone, and `profile` for one user. Either may be empty. Neither
    /// should hold what changes each turn, such as the time.
    pub fn new(system: &str, profile: &str) -> Self {
        let system = paragraphs(system, profile);
        Self { system, history: VecDeque::new(), most_history_chars: HISTORY_CHARS, last: None }
    }

    /// Sets how many characters of history are kept. Default: 8,000.
    pub fn with_history_limit(self, most_history_chars: usize) -> Self {
        Self { most_history_chars, ..self }
    }

    /// Adds an exchange. Past the limit, the oldest go until half of it is free: dropping one each
    /// turn would break the prefix each turn. The newest stays if it fits the limit at all.
    pub fn remember(&mut self, question: &str, answer: &str) {
        self.history.push_back([message(Role::User, question), message(Role::Assistant, answer)]);
        let mut held = chars(self.history.iter().flatten());
        if held <= self.most_history_chars {
            return;
        }
        while held > self.most_history_chars / self.history.len().clamp(1, 2) {
            held -= chars(self.history.pop_front().iter().flatten());
        }
    }

    /// `context` is what holds for this turn only, such as retrieved text. It may be empty.
    pub fn build(&mut self, question: &str, context: &str) -> Prompt {
        let system = (!self.system.is_empty()).then(|| message(Role::System, &self.system));
        let history = self.history.iter().flatten().cloned();
        let asked = Message { role: Role::User, content: paragraphs(context, question) };
        let messages: Vec<_> = system.into_iter().chain(history).chain([asked]).collect();
        let last = self.last.replace(messages.clone());
        let reused = last.map(|last| shared_chars(&last, &messages) as f64);
        Prompt { prefix_reuse: reused.map(|n| n / chars(&messages).max(1) as f64), messages }
    }
}

fn message(role: Role, content: &str) -> Message {
    Message { role, content: content.to_owned() }
}

fn paragraphs(first: &str, second: &str) -> String {
    let gap = if first.is_empty() || second.is_empty() { "" } else { "\n\n" };
    format!("{first}{gap}{second}")
}

fn chars<'a>(messages: impl IntoIterator<Item = &'a Message>) -> usize {
    messages.into_iter().map(|message| message.content.chars().count()).sum()
}

fn shared_chars(old: &[Message], new: &[Message]) -> usize {
    let whole = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let part = match (old.get(whole), new.get(whole)) {
        (Some(old), Some(new)) if old.role == new.role => {
            old.content.chars().zip(new.content.chars()).take_while(|(a, b)| a == b).count()
        }
        _ => 0,
    };
    chars(&new[..whole]) + part
}
