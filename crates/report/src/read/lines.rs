//! A file as numbered JSON objects, and their fields by type.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use crate::run::Problem;

pub struct Lines {
    pub file: String,
    pub records: Vec<Record>,
    pub unreadable: Vec<Problem>,
}

pub struct Record {
    pub line: usize,
    pub fields: Map<String, Value>,
}

impl Lines {
    pub fn read(path: &Path) -> Result<Self> {
        let file = path.display().to_string();
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {file}"))?;
        // This follows a byte order mark, so it also reads the UTF-16 that PowerShell writes.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);

        let (mut records, mut unreadable) = (Vec::new(), Vec::new());
        let mut filled =
            (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()).peekable();
        while let Some((line, text)) = filled.next() {
            let message = match serde_json::from_str(text) {
                Ok(Value::Object(fields)) => {
                    records.push(Record { line, fields });
                    continue;
                }
                Ok(_) => "not a JSON object".to_owned(),
                Err(error) if error.is_eof() && filled.peek().is_none() => {
                    "the last line was cut off".to_owned()
                }
                Err(error) => {
                    format!(
                        "not valid JSON: {}",
                        error.to_string().replace("line 1 column", "column")
                    )
                }
            };
            unreadable.push(Problem { file: file.clone(), line, message });
        }
        match (records.first(), unreadable.first()) {
            (None, None) => bail!("{file} is empty"),
            (None, Some(first)) => bail!("{first}. The file must hold one JSON object a line"),
            _ => Ok(Self { file, records, unreadable }),
        }
    }
}

/// An error here is the message of a failed check.
pub type Checked<T> = Result<T, String>;

impl Record {
    pub fn is_header(&self) -> bool {
        self.get("type").is_some_and(|kind| kind == "run")
    }

    /// Null is the same as absent.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.fields.get(name).filter(|value| !value.is_null())
    }

    pub fn typed<'a, T>(
        &'a self,
        name: &str,
        expected: &str,
        convert: impl Fn(&'a Value) -> Option<T>,
    ) -> Checked<Option<T>> {
        let wrong = |value: &Value| format!("{name} is {:.40}, not {expected}", value.to_string());
        self.get(name).map(|value| convert(value).ok_or_else(|| wrong(value))).transpose()
    }

    pub fn time(&self, name: &str) -> Checked<Option<f64>> {
        self.typed(name, "a number of milliseconds", Value::as_f64)
    }

    /// Takes 7.0 too, as data frames write it.
    pub fn whole(&self, name: &str) -> Checked<Option<i64>> {
        self.typed(name, "a whole number", |value| {
            value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64)
        })
    }

    /// As text, so that 7, 7.0 and "7" are one id.
    pub fn input_id(&self) -> Checked<Option<String>> {
        self.typed("input_id", "text or a number", |value| match value {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) if number.is_f64() => number.as_f64().map(|n| n.to_string()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        })
    }
}

pub fn required<T>(name: &str, value: Option<T>) -> Checked<T> {
    value.ok_or_else(|| format!("{name} is missing"))
}
