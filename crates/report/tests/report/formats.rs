use serde_json::json;
use tokenglass_report::Format;

use crate::support::*;

#[test]
fn text_from_the_file_stays_text() {
    let mut lines = page_run(3);
    lines[0]["url"] = json!("<script>a</script>");
    fail(&mut lines[3], "\u{1b}[2J\n# [x](y) <img>");
    let report = report(&[text(&lines)], &[]);
    let [terminal, markdown, page] =
        [Format::Text, Format::Markdown, Format::Html].map(|format| report.render(format).unwrap());
    assert!(terminal.contains("1 round failed:  [2J # [x](y) <img>\n"), "{terminal}");
    assert!(markdown.contains(r"\# \[x\](y) \<img\>"), "{markdown}");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_withheld_quantile_is_a_dash_or_an_empty_cell() {
    let report = report(&[text(&page_run(11))], &[]);
    for (format, row) in [
        (
            Format::Text,
            "ttft.visible   visible   ms    10       0  421.0  425.0  429.0    –    –  430.0",
        ),
        (
            Format::Markdown,
            "| ttft.visible | visible | ms | 10 | 0 | 421.0 | 425.0 | 429.0 | – | – | 430.0 |",
        ),
        (Format::Csv, ",warm,ttft.visible,visible,ms,10,0,421.0,425.0,429.0,,,430.0,nearest-rank"),
    ] {
        let output = report.render(format).unwrap();
        assert!(output.contains(row), "{output}");
    }
}
