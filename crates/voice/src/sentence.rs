//! Reads from a transcript whether its speaker has more to say.

/// Words that hardly ever end a statement.
const DANGLING_WORDS: [&str; 24] = [
    "a", "an", "and", "although", "because", "but", "er", "for", "from", "if", "into", "my", "of",
    "or", "our", "than", "the", "their", "uh", "um", "unless", "whether", "with", "your",
];
/// These do end statements ("I would like to."), so they count only without a full stop.
const LEADING_WORDS: [&str; 10] =
    ["about", "at", "i", "in", "is", "like", "on", "so", "to", "want"];
const DANGLING_CHINESE: [&str; 15] = [
    "然后", "但是", "可是", "因为", "所以", "而且", "还有", "或者", "如果", "就是", "那个", "我想",
    "请问", "关于", "呃",
];
const CLOSERS: [char; 11] = ['"', '\'', ')', ']', '”', '’', '）', '」', '』', '》', '】'];
const LEAST_WORDS_UNPUNCTUATED: usize = 4;

/// How a transcript ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sentence {
    /// With closing punctuation.
    Closed,
    /// With no sign either way.
    Open,
    /// With a comma, an ellipsis, a filler, or a word such as "and", "the" or "因为".
    Unfinished,
}

impl Sentence {
    /// Judges English or Chinese text.
    pub fn of(transcript: &str) -> Self {
        let text = transcript.trim_end_matches(|c: char| c.is_whitespace() || is_closer(c));
        if text.ends_with(['?', '!', '？', '！']) {
            return Self::Closed;
        }
        // Recognisers put a full stop after anything, so the words before it decide.
        let bare = text.trim_end_matches(['.', '。']);
        let has_stop = bare.len() < text.len();
        let word = bare.rsplit(|c: char| c.is_whitespace() || is_chinese(c)).next().unwrap_or("");
        let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        let dangles = text.ends_with("...")
            || bare.ends_with([',', ';', ':', '-', '—', '…', '，', '、', '；', '：'])
            // As in "plan A".
            || (is_among(&DANGLING_WORDS) && word != "A")
            || (is_among(&LEADING_WORDS) && !has_stop)
            || DANGLING_CHINESE.iter().any(|ending| bare.ends_with(ending));
        match (dangles, has_stop) {
            (true, _) => Self::Unfinished,
            (false, true) => Self::Closed,
            (false, false) => Self::Open,
        }
    }
}

/// Some recognisers leave partials without punctuation, so enough words will also do.
pub(crate) fn reads_as_complete(transcript: &str) -> bool {
    match Sentence::of(transcript) {
        Sentence::Closed => !words(transcript).is_empty(),
        Sentence::Open => words(transcript).len() >= LEAST_WORDS_UNPUNCTUATED,
        Sentence::Unfinished => false,
    }
}

/// What was said, without case, spacing or punctuation. Each Chinese character is a word. Signs
/// that change the meaning stay: "1.5" is not "1:5", and "-5" is not "5".
pub(crate) fn words(transcript: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut chars = transcript.chars().flat_map(char::to_lowercase).peekable();
    while let Some(c) = chars.next() {
        let is_in_number = c.is_ascii() && chars.peek().is_some_and(char::is_ascii_digit);
        if is_chinese(c) {
            spaced.extend([' ', c, ' ']);
        } else if c.is_alphanumeric() || is_in_number || "%+#$€£¥".contains(c) {
            spaced.push(c);
        } else if !matches!(c, '\'' | '’') {
            spaced.push(' ');
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub(crate) fn is_chinese(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

pub(crate) fn is_closer(c: char) -> bool {
    CLOSERS.contains(&c)
}
