//! The tap's place in a trace, by W3C Trace Context.

use std::iter;

use http::{HeaderMap, HeaderValue};

use crate::headers::{self, SERVER_TIMING};

const TRACEPARENT: &str = "traceparent";
const SAMPLED: u8 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Trace {
    pub trace_id: u128,
    pub span_id: u64,
    pub parent_id: Option<u64>,
    flags: u8,
}

impl Trace {
    /// Continues the request's trace or starts one, and becomes the parent of the upstream's spans.
    pub fn join(request: &mut HeaderMap) -> Self {
        let span_id = fastrand::u64(1..);
        let sent: Vec<_> = headers::values(request, TRACEPARENT).map(parse).collect();
        let trace = if let [Some((trace_id, parent_id, flags))] = sent[..] {
            Self { trace_id, span_id, parent_id: Some(parent_id), flags }
        } else {
            request.remove("tracestate");
            Self { trace_id: fastrand::u128(1..), span_id, parent_id: None, flags: SAMPLED }
        };
        request.insert(TRACEPARENT, ascii(trace.traceparent()));
        trace
    }

    /// Goes before the upstream's own entries, so that a page adopts the outermost span.
    pub fn announce(&self, response: &mut HeaderMap) {
        let own = ascii(format!("traceparent;desc=\"{}\"", self.traceparent()));
        let theirs: Vec<_> = response.get_all(SERVER_TIMING).iter().cloned().collect();
        response.remove(SERVER_TIMING);
        for value in iter::once(own).chain(theirs) {
            response.append(SERVER_TIMING, value);
        }
    }

    fn traceparent(&self) -> String {
        format!("00-{:032x}-{:016x}-{:02x}", self.trace_id, self.span_id, self.flags)
    }
}

fn ascii(text: String) -> HeaderValue {
    text.try_into().expect("printable ASCII is a valid header value")
}

fn parse(traceparent: &str) -> Option<(u128, u64, u8)> {
    let mut fields = traceparent.split('-');
    let mut hex = |digits: usize| {
        let field = fields.next().filter(|field| field.len() == digits)?;
        let is_lowercase = field.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        u128::from_str_radix(field, 16).ok().filter(|_| is_lowercase)
    };
    let (version, trace_id, parent_id, flags) = (hex(2)?, hex(32)?, hex(16)?, hex(2)?);
    // Only later versions may add fields.
    let is_known = version != 0xff && (version > 0 || fields.next().is_none());
    (is_known && trace_id != 0 && parent_id != 0).then_some((
        trace_id,
        parent_id as u64,
        flags as u8,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDS: &str = "000000000000000000000000000000ab-00000000000000cd";

    #[test]
    fn reads_this_version_and_later_ones() {
        assert_eq!(parse(&format!("00-{IDS}-03")), Some((0xab, 0xcd, 3)));
        assert_eq!(parse(&format!("01-{IDS}-00-more")), Some((0xab, 0xcd, 0)));
    }

    #[test]
    fn ignores_what_is_malformed() {
        let malformed = [
            format!("00-{IDS}"),
            format!("00-{IDS}-01-more"),
            format!("ff-{IDS}-01"),
            format!("00-{}-01", IDS.to_uppercase()),
            format!("00-{}-01", IDS.replace("ab", "00")),
            format!("00-{}-01", IDS.replace("cd", "00")),
            format!("00-{IDS}-+1"),
        ];
        for traceparent in malformed {
            assert_eq!(parse(&traceparent), None, "{traceparent}");
        }
    }
}
