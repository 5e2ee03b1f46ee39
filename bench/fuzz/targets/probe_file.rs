//! The probe's files, read, reported and compared in every format. A form feed begins a second file.

#![no_main]

use std::path::PathBuf;
use std::{env, fs};

use tokenglass_report::{Comparison, Format, Kind, Report, read_runs};

const FORMATS: [Format; 5] =
    [Format::Text, Format::Json, Format::Csv, Format::Markdown, Format::Html];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let save = |(content, name): (&[u8], &str)| {
        let path = env::temp_dir().join(name);
        fs::write(&path, content).unwrap();
        path
    };
    let files = input.splitn(2, |&byte| byte == 0x0c);
    let paths: Vec<PathBuf> = files.zip(["first.jsonl", "second.jsonl"]).map(save).collect();
    let Ok(runs) = read_runs(&paths) else { return };

    let format = FORMATS[input.len() % FORMATS.len()];
    let budgets = ["ttft.visible p50 < 1s".parse().unwrap()];
    let report = Report::new(runs, &budgets);
    report.objections();
    check(format, &report.render(format).unwrap(), input);

    if let Ok([before, after]) = <[_; 2]>::try_from(read_runs(&paths).unwrap()) {
        let comparison = Comparison::new(before, after, Kind::Warm);
        comparison.objections(true);
        check(format, &comparison.render(format).unwrap(), input);
    }
});

fn check(format: Format, output: &str, input: &[u8]) {
    match format {
        Format::Json => drop(serde_json::from_str::<serde::de::IgnoredAny>(output).unwrap()),
        Format::Html => assert!(!output.contains("<script") && !output.contains("<img")),
        _ => assert!(!output.contains(|c: char| c.is_control() && c != '\n'), "{output:?}"),
    }
    let could_quote_it = input.contains(&b'N') || input.contains(&b'\\');
    assert!(could_quote_it || !output.contains("NaN"), "{output}");
    assert!(output.len() < 100_000 + 200 * input.len(), "{} bytes of output", output.len());
}
