//! From a question to the pieces of its spoken answer: retrieval, the model, and synthesis.

use std::future::ready;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use tokenglass_export::{Value, ms, text};
use tokenglass_voice::{Call, Chunker, InOrder, Prompt, PromptBuilder};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use crate::Agent;
use crate::services::ServiceError;
use crate::switches::{Remedy, Switches};
use crate::trail::Trail;

/// Enough to have the next chunk ready when one has played.
const SYNTHESES_AT_ONCE: usize = 2;

pub(crate) enum Piece {
    Text(String),
    Audio(Bytes),
    Done { prefix_reuse: Option<f64> },
    Failed(ServiceError),
}

pub(crate) struct Reply {
    pub agent: Arc<Agent>,
    pub switches: Switches,
    pub prompts: Arc<Mutex<PromptBuilder>>,
    pub trail: Trail,
    pub call: Call,
    pub pieces: UnboundedSender<(Call, Piece)>,
}

impl Reply {
    pub async fn run(self, question: String) {
        self.emit(self.answer(&question).await.unwrap_or_else(Piece::Failed));
    }

    async fn answer(&self, question: &str) -> Result<Piece, ServiceError> {
        if let Some(delays) = self.switches.delays {
            tokio::time::sleep(delays.between_stages()).await;
        }
        let prompt = self.prompt(question, &self.retrieve(question).await?);
        let (chunks, to_speak) = mpsc::unbounded_channel();
        tokio::try_join!(self.write(&prompt, chunks), self.speak(to_speak))?;
        Ok(Piece::Done { prefix_reuse: prompt.prefix_reuse })
    }

    async fn retrieve(&self, question: &str) -> Result<String, ServiceError> {
        let Some(store) = &self.agent.services.retrieval else { return Ok(String::new()) };
        let stage = self.trail.open("retrieval");
        let found = store.search(question, self.switches.delays).await;
        stage.lock().close(&found);
        found
    }

    fn prompt(&self, question: &str, context: &str) -> Prompt {
        let is_stable = self.switches.has(Remedy::StablePrompt);
        let mut prompt = self.prompts.lock().build(question, if is_stable { context } else { "" });
        if !is_stable && !context.is_empty() {
            // The usual place: after the instructions, and so ahead of the whole history.
            prompt.messages[0].content += &format!("\n\n{context}");
            prompt.prefix_reuse = None;
        }
        prompt
    }

    async fn write(
        &self,
        prompt: &Prompt,
        chunks: UnboundedSender<String>,
    ) -> Result<(), ServiceError> {
        let is_chunked = self.switches.has(Remedy::Chunker);
        let mut chunker = if is_chunked { Chunker::default() } else { Chunker::new(usize::MAX) };
        let stage = self.trail.open("llm");
        stage.lock().note([("llm.prefix_repeat", prompt.prefix_reuse.map(Value::DoubleValue))]);
        let pass_on = |chunk| drop(chunks.send(chunk));
        let on_text = |text: &str| chunker.push(text).into_iter().for_each(pass_on);
        let services = &self.agent.services;
        let written = services.chat(&prompt.messages, self.switches.delays, &stage, on_text).await;
        stage.lock().close(&written);
        written.map(|()| chunker.finish().into_iter().for_each(pass_on))
    }

    async fn speak(&self, mut chunks: UnboundedReceiver<String>) -> Result<(), ServiceError> {
        let order = &Mutex::new(InOrder::default());
        let chunks = stream::poll_fn(|context| chunks.poll_recv(context));
        // Services refuse text with nothing to pronounce.
        let chunks = chunks.filter(|chunk| ready(chunk.contains(char::is_alphanumeric)));
        let spoken = chunks.enumerate().map(Ok).try_for_each_concurrent(
            SYNTHESES_AT_ONCE,
            |(index, chunk)| async move {
                let emit = |piece| {
                    order.lock().push(index, piece).into_iter().for_each(|piece| self.emit(piece))
                };
                emit(Piece::Text(chunk.clone()));
                self.synthesize(chunk.trim(), |pcm| emit(Piece::Audio(pcm))).await?;
                order.lock().finish(index).into_iter().for_each(|piece| self.emit(piece));
                Ok(())
            },
        );
        spoken.await
    }

    async fn synthesize(&self, chunk: &str, emit: impl Fn(Bytes)) -> Result<(), ServiceError> {
        let (settings, stage) = (&self.agent.settings, self.trail.open("tts"));
        stage.lock().note([("tts.model", text(Some(&settings.tts.model)))]);
        let mut start = Some(stage.lock().start);
        let on_audio = |pcm| {
            stage.lock().note([("tts.first_audio_ms", ms(start.take().map(|at| at.elapsed())))]);
            emit(pcm);
        };
        let services = &self.agent.services;
        let spoken = services.speak(chunk, &settings.voice, self.switches.delays, on_audio).await;
        stage.lock().close(&spoken);
        spoken
    }

    fn emit(&self, piece: Piece) {
        // Nobody listens once the conversation is over.
        drop(self.pieces.send((self.call, piece)));
    }
}
