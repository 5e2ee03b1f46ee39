//! Labels are anyone's text, and must not steer whatever shows them.

/// Replaces what could move a cursor, start a line of its own or reorder the text.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}
