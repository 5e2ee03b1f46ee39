//! Numbers messages both ways, so that each arrives once and in order across reconnects. This is
//! the server's side of `openSocket` in `tokenglass/remedies`. Nothing here does I/O.

use std::collections::VecDeque;

use axum::extract::ws::Message;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::messages::{FromPage, ToPage};

/// Over five minutes of speech.
const MOST_UNACKED_BYTES: usize = 16 << 20;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Break {
    /// The connection is of no more use, and the page may make another.
    Connection,
    /// The stream is over, for this reason.
    Stream(&'static str),
}

#[derive(Default)]
pub(crate) struct Link {
    /// The number of the next message from the page.
    expected: u64,
    /// The number of the first in `unacked`.
    acked: u64,
    unacked: VecDeque<(Message, usize)>,
    unacked_bytes: usize,
    /// The number of the next to write. Absent until the page has said what it has.
    cursor: Option<u64>,
    owes_ack: bool,
}

impl Link {
    pub fn connect(&mut self) {
        (self.cursor, self.owes_ack) = (None, true);
    }

    pub fn send(&mut self, message: ToPage) -> Result<(), Break> {
        let number = self.acked + self.unacked.len() as u64;
        let (size, frame) = if let ToPage::Audio(pcm) = message {
            (pcm.len(), Message::binary([&(number as u32).to_be_bytes(), &pcm[..]].concat()))
        } else {
            let mut object = json!(message);
            object["seq"] = number.into();
            let text = object.to_string();
            (text.len(), Message::text(text))
        };
        self.unacked.push_back((frame, size));
        self.unacked_bytes += size;
        if self.unacked_bytes > MOST_UNACKED_BYTES {
            return Err(Break::Stream("the page has left 16 MiB unacknowledged"));
        }
        Ok(())
    }

    pub fn next_to_write(&mut self) -> Option<Message> {
        if std::mem::take(&mut self.owes_ack) {
            return Some(Message::text(json!({"ack": self.expected}).to_string()));
        }
        let cursor = self.cursor.as_mut()?;
        let (frame, _) = self.unacked.get((*cursor - self.acked) as usize)?;
        *cursor += 1;
        Some(frame.clone())
    }

    /// Returns what the frame holds, unless it is a repeat or only serves the link.
    pub fn receive(&mut self, frame: Message) -> Result<Option<FromPage>, Break> {
        let unnumbered = Break::Stream("the page sent a message without a number");
        let (number, message) = match frame {
            Message::Binary(bytes) => {
                let number = u32::from_be_bytes(*bytes.first_chunk().ok_or(unnumbered)?);
                if !bytes.len().is_multiple_of(2) {
                    return Err(Break::Stream("audio must be whole 16-bit samples"));
                }
                (number.into(), FromPage::Audio(bytes.slice(4..)))
            }
            Message::Text(text) => {
                let object: Value = serde_json::from_str(&text).unwrap_or_default();
                if let Some(ack) = object["ack"].as_u64() {
                    return self.release(ack).map(|()| None);
                }
                let number = object["seq"].as_u64().ok_or(unnumbered)?;
                let unknown = Break::Stream("the page sent neither a valid configure nor a ping");
                (number, FromPage::deserialize(object).or(Err(unknown))?)
            }
            // 1001 is a page that was closed.
            Message::Close(Some(close)) if matches!(close.code, 1000 | 1001 | 4000..5000) => {
                return Err(Break::Stream("closed by the page"));
            }
            Message::Close(_) => return Err(Break::Connection),
            Message::Ping(_) | Message::Pong(_) => return Ok(None),
        };
        if number > self.expected {
            return Err(Break::Connection);
        }
        self.owes_ack = true;
        let is_new = number == self.expected;
        self.expected += u64::from(is_new);
        Ok(is_new.then_some(message))
    }

    fn release(&mut self, ack: u64) -> Result<(), Break> {
        let count = ack.checked_sub(self.acked).filter(|&n| n <= self.unacked.len() as u64);
        let count = count.ok_or(Break::Stream("the agent has lost the conversation"))?;
        let sizes = self.unacked.drain(..count as usize).map(|(_, size)| size);
        self.unacked_bytes -= sizes.sum::<usize>();
        self.acked = ack;
        self.cursor = self.cursor.max(Some(ack));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(number: u32) -> Message {
        Message::binary([&number.to_be_bytes()[..], &(number as u16).to_le_bytes()].concat())
    }

    fn ack(number: u32) -> Message {
        Message::text(json!({"ack": number}).to_string())
    }

    /// The page sends numbered samples and the agent echoes them, over connections that break.
    #[test]
    fn no_frame_is_lost_or_doubled_across_reconnects() {
        let mut dice = fastrand::Rng::with_seed(7);
        let (mut link, mut echoed) = (Link::default(), 0);
        while echoed < 2000 {
            link.connect();
            assert_eq!(link.next_to_write(), Some(ack(link.expected as u32)));
            assert_eq!(link.next_to_write(), None);
            link.receive(ack(echoed)).unwrap();
            // A page may resend what the agent already has.
            let first = (link.expected as u32).saturating_sub(dice.u32(..3));
            for number in first..first + dice.u32(..9) {
                if let Some(FromPage::Audio(pcm)) = link.receive(frame(number)).unwrap() {
                    link.send(ToPage::Audio(pcm)).unwrap();
                }
            }
            let written: Vec<_> = std::iter::from_fn(|| link.next_to_write()).collect();
            for arrived in written.into_iter().take(dice.usize(..9)) {
                if matches!(arrived, Message::Binary(_)) {
                    assert_eq!(arrived, frame(echoed));
                    echoed += 1;
                }
            }
        }
    }

    #[test]
    fn a_gap_ends_the_connection_and_nonsense_the_stream() {
        let broken = |frame| Link::default().receive(frame).unwrap_err();
        assert_eq!(broken(frame(1)), Break::Connection);
        let unknown = Message::text(r#"{"seq": 0, "type": "audio"}"#);
        for frame in [ack(1), unknown, Message::text("["), Message::binary(vec![0; 5])] {
            assert!(matches!(broken(frame), Break::Stream(_)));
        }
    }

    #[test]
    fn a_page_that_acknowledges_nothing_is_given_up() {
        let mut link = Link::default();
        let mut send = || link.send(ToPage::Audio(vec![0; 1 << 20].into()));
        assert_eq!((0..20).take_while(|_| send().is_ok()).count(), 16);
    }
}
