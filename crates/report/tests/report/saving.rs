use serde_json::Value;

use crate::support::*;

#[test]
fn the_way_that_a_file_was_saved_changes_nothing() {
    let mut lines = page_run(12);
    let plain = text(&lines);
    let seq_first = |line: &Value| {
        let fields = line.as_object().unwrap().iter().rev();
        let fields: Vec<_> = fields.map(|(key, value)| format!("{key:?} : {value}")).collect();
        format!("{{ {} }}\n", fields.join(", "))
    };
    let reordered: String = lines.iter().map(seq_first).collect();
    lines[1..].reverse();
    let variants: [(&str, Vec<u8>); 8] = [
        ("BOM", format!("\u{feff}{plain}").into()),
        ("UTF-16", format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("CRLF", plain.replace('\n', "\r\n").into()),
        ("blank lines", format!("\n{}", plain.replace('\n', "\n \t\n")).into()),
        ("no last newline", plain.trim_end().into()),
        ("key order", reordered.into()),
        ("extra fields", plain.replace(r#""seq""#, r#""note":{"a":[1]},"seq""#).into()),
        ("line order", text(&lines).into()),
    ];
    let result = |content: &[u8]| {
        let mut run = run_of(&[content]);
        run["file"].take();
        run
    };
    for (name, content) in variants {
        assert_eq!(result(&content), result(plain.as_bytes()), "{name}");
    }
}
