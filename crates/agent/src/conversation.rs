//! One page's conversation: joins the endpointer, the transcripts, the trigger and the replies.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokenglass_stream::Outcome;
use tokenglass_voice::{Action, Call, Endpointer, Mode, PromptBuilder, Speech};
use tokenglass_voice::{Tally, Trigger, TriggerRule};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::sleep_until;

use crate::Agent;
use crate::exchange::{Closing, Exchange};
use crate::messages::{FromPage, ToPage};
use crate::reply::{Piece, Reply};
use crate::services::ServiceError;
use crate::switches::{Remedy, Switches};
use crate::trail::Trail;
use crate::transcriber::{Heard, Transcriber};

/// In one pause. Each is a request to pay for.
const MOST_PARTIALS: usize = 5;

struct Conversation {
    agent: Arc<Agent>,
    to_page: mpsc::UnboundedSender<ToPage>,
    pieces: mpsc::UnboundedSender<(Call, Piece)>,
    switches: Switches,
    endpointer: Endpointer,
    transcriber: Transcriber,
    trigger: Trigger<Piece>,
    /// The trigger's tally when the last exchange closed.
    tallied: Tally,
    prompts: Arc<Mutex<PromptBuilder>>,
    /// The last call that was started and not cancelled.
    call: Option<(JoinHandle<()>, Trail)>,
    exchange: Option<Exchange>,
}

pub(crate) async fn run(
    agent: Arc<Agent>,
    mut from_page: mpsc::Receiver<FromPage>,
    to_page: mpsc::UnboundedSender<ToPage>,
) {
    let (pieces, mut replies) = mpsc::unbounded_channel();
    let switches = Switches::default();
    let mut conversation = Conversation {
        to_page,
        pieces,
        endpointer: Endpointer::new(switches.endpointing()),
        switches,
        transcriber: Transcriber::new(agent.clone()),
        trigger: Trigger::new(TriggerRule::default()),
        tallied: Tally::default(),
        prompts: Arc::new(Mutex::new(PromptBuilder::new(&agent.settings.system_prompt, ""))),
        call: None,
        exchange: None,
        agent,
    };
    loop {
        let ended = conversation.exchange.as_ref().filter(|exchange| exchange.end.is_some());
        let settles_at = ended.map(Exchange::settles_at);
        tokio::select! {
            message = from_page.recv() => match message {
                Some(message) => conversation.receive(message),
                None => return conversation.close_exchange(Closing::Quiet),
            },
            Some(heard) = conversation.transcriber.next() => conversation.read(heard),
            Some((call, piece)) = replies.recv() => {
                let allowed = conversation.trigger.reply(call, piece);
                conversation.act(allowed.map(Action::Speak));
            }
            () = sleep_until(settles_at.unwrap_or_else(Instant::now).into()), if settles_at.is_some() => {
                conversation.close_exchange(Closing::Quiet);
            }
        }
    }
}

impl Conversation {
    fn receive(&mut self, message: FromPage) {
        match message {
            FromPage::Audio(pcm) => {
                let samples = pcm.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
                self.listen(&samples.collect::<Vec<_>>());
            }
            FromPage::Configure(mut switches) => {
                switches.delays.take_if(|_| !self.agent.settings.is_simulated);
                self.endpointer.settings = switches.endpointing();
                self.switches = switches;
            }
            FromPage::Ping { id } => self.send(ToPage::Pong { id }),
        }
    }

    fn listen(&mut self, samples: &[i16]) {
        let now = Instant::now();
        self.transcriber.push(samples);
        for event in self.endpointer.push(samples, now) {
            match event {
                Speech::Started => self.start_utterance(now),
                Speech::Paused => self.transcriber.pause(),
                Speech::Resumed => {
                    self.transcriber.speak(Vec::new());
                    self.cancel_call();
                }
                Speech::Ended { last_voice } => {
                    let audio = self.transcriber.ask_final(self.switches.delays);
                    let exchange = Exchange::new(last_voice, now, audio);
                    self.send(ToPage::Exchange { traceparent: exchange.trace.traceparent() });
                    self.exchange = Some(exchange);
                }
            }
        }
        let (at_once, most) = if self.switches.has(Remedy::EarlyStart) && self.call.is_none() {
            (TriggerRule::default().repeats as usize, MOST_PARTIALS)
        } else {
            (1, usize::from(self.endpointer.settings.mode != Mode::Fixed))
        };
        self.transcriber.ask_partial(at_once, most, self.switches.delays);
    }

    fn start_utterance(&mut self, now: Instant) {
        let cut_off = self.exchange.as_mut().filter(|exchange| now < exchange.settles_at());
        let earlier = cut_off.map(|exchange| std::mem::take(&mut exchange.audio));
        self.close_exchange(if earlier.is_some() { Closing::Split } else { Closing::CutIn });
        self.transcriber.speak(earlier.unwrap_or_default());
        self.send(ToPage::Listening);
    }

    fn read(&mut self, heard: Heard) {
        match heard {
            Heard::Partial(partial) => {
                self.endpointer.transcript(&partial.text);
                if self.switches.has(Remedy::EarlyStart) {
                    let actions = self.trigger.partial(&partial.text, partial.confidence);
                    self.act(actions);
                }
            }
            Heard::Final(result) => {
                let Some(exchange) = &mut self.exchange else { return };
                exchange.asr = self.transcriber.take_stage();
                exchange.asr.iter_mut().for_each(|stage| stage.close(&result));
                exchange.question = result.as_ref().map_or("", |heard| &heard.text).to_owned();
                let actions = self.trigger.finish(&exchange.question);
                self.act(actions);
                match result {
                    Err(error) => self.end_exchange(Outcome::Error, Some(error), None),
                    // A cough, say.
                    Ok(_) if self.call.is_none() => {
                        self.end_exchange(Outcome::Cancelled, None, None)
                    }
                    Ok(_) => {}
                }
            }
        }
    }

    fn act(&mut self, actions: impl IntoIterator<Item = Action<Piece>>) {
        for action in actions {
            match action {
                Action::Start(call, question) => {
                    let trail = Trail::default();
                    let reply = Reply {
                        agent: self.agent.clone(),
                        switches: self.switches.clone(),
                        prompts: self.prompts.clone(),
                        trail: trail.clone(),
                        call,
                        pieces: self.pieces.clone(),
                    };
                    self.call = Some((tokio::spawn(reply.run(question)), trail));
                }
                Action::Cancel(_) => self.call.take().iter().for_each(|(task, _)| task.abort()),
                Action::Commit(_) => {
                    if let (Some(exchange), Some((_, trail))) = (&mut self.exchange, &self.call) {
                        exchange.trail = trail.clone();
                        let text = exchange.question.clone();
                        self.send(ToPage::Question { text });
                    }
                }
                Action::Speak(piece) => self.speak(piece),
            }
        }
    }

    fn speak(&mut self, piece: Piece) {
        let Some(exchange) = &mut self.exchange else { return };
        match piece {
            Piece::Text(text) => {
                exchange.answer.push_str(&text);
                self.send(ToPage::Answer { text });
            }
            Piece::Audio(pcm) => {
                exchange.first_audio.get_or_insert_with(Instant::now);
                self.send(ToPage::Audio(pcm));
            }
            Piece::Done { prefix_reuse } => self.end_exchange(Outcome::Ok, None, prefix_reuse),
            Piece::Failed(error) => self.end_exchange(Outcome::Error, Some(error), None),
        }
    }

    fn end_exchange(
        &mut self,
        how: Outcome,
        error: Option<ServiceError>,
        prefix_reuse: Option<f64>,
    ) {
        self.exchange.iter_mut().for_each(|exchange| exchange.end = Some((Instant::now(), how)));
        let error = error.map(|error| error.to_string()).inspect(|error| tracing::warn!("{error}"));
        let Tally { hits, wasted } = self.trigger.tally();
        self.send(ToPage::End { error, early_hits: hits, wasted_calls: wasted, prefix_reuse });
    }

    fn close_exchange(&mut self, closing: Closing) {
        self.cancel_call();
        let Some(mut exchange) = self.exchange.take() else { return };
        exchange.asr = exchange.asr.or_else(|| self.transcriber.take_stage());
        if closing != Closing::Split && exchange.first_audio.is_some() {
            self.prompts.lock().remember(&exchange.question, &exchange.answer);
        }
        let before = std::mem::replace(&mut self.tallied, self.trigger.tally());
        let (hits, wasted) = (self.tallied.hits - before.hits, self.tallied.wasted - before.wasted);
        self.agent.spans.push(exchange.spans(closing, &self.switches, Tally { hits, wasted }));
    }

    fn cancel_call(&mut self) {
        let cancellation = self.trigger.reset();
        self.act(cancellation);
    }

    fn send(&self, message: ToPage) {
        // If the page has gone, the next turn of the loop finds out.
        drop(self.to_page.send(message));
    }
}
