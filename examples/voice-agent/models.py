"""Three local models and a few notes to search, behind OpenAI's interfaces."""

import io
import json
import os
import re
import threading
import wave
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import soxr
import torch
import uvicorn
from fastapi import FastAPI, File
from fastapi.responses import StreamingResponse
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from pydantic import BaseModel
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DynamicCache,
    WhisperForConditionalGeneration,
    WhisperProcessor,
)

ASR, LLM, VOICE = (os.environ[name] for name in ("ASR_MODEL", "LLM_MODEL", "PIPER_VOICE"))
MOST_TOKENS = 80
PCM_RATE = 24_000
NOTES = [
    "Tokenglass measures how long people wait for an AI reply.",
    "A voice turn lasts from the last word spoken to the first sound heard.",
]


def load_voice(name: str) -> Any:
    locale, speaker, quality = name.split("-")
    path = f"{locale[:2]}/{locale}/{speaker}/{quality}/{name}.onnx"
    files = [hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json")]
    return PiperVoice.load(*files)


processor = WhisperProcessor.from_pretrained(ASR)
whisper = WhisperForConditionalGeneration.from_pretrained(ASR)
tokenizer = AutoTokenizer.from_pretrained(LLM)
llm = AutoModelForCausalLM.from_pretrained(LLM, dtype=torch.float32)
piper = load_voice(VOICE)
# Each model uses every core, so two at once are slower than one after the other.
cores = threading.Lock()
app = FastAPI()


class Chat(BaseModel):
    messages: list[dict[str, str]]


class Speech(BaseModel):
    input: str


class Search(BaseModel):
    query: str


def recognise(samples: Any) -> dict[str, Any]:
    with cores, torch.inference_mode():
        features = processor(samples, sampling_rate=16_000, return_tensors="pt").input_features
        result = whisper.generate(
            features,
            language="en",
            max_new_tokens=MOST_TOKENS,
            return_dict_in_generate=True,
            output_scores=True,
        )
    logprobs = [float(scores[0].log_softmax(-1).max()) for scores in result.scores]
    text = processor.decode(result.sequences[0], skip_special_tokens=True)
    return {"text": text, "segments": [{"text": text, "avg_logprob": float(np.mean(logprobs))}]}


def generate(prompt: list[int]) -> Iterator[int]:
    """One token a step, so that synthesis gets its turn and a cancelled call stops."""
    cache, unread = DynamicCache(), prompt
    for _ in range(MOST_TOKENS):
        with cores, torch.inference_mode():
            logits = llm(torch.tensor([unread]), cache=cache, logits_to_keep=1).logits
        unread = [int(logits[0, -1].argmax())]
        if unread == [tokenizer.eos_token_id]:
            return
        yield unread[0]


def answer(messages: list[dict[str, str]]) -> Iterator[str]:
    def event(delta: dict[str, str], finish: str | None = None, **rest: Any) -> str:
        choices = [{"delta": delta, "finish_reason": finish}]
        return f"data: {json.dumps({'model': LLM, 'choices': choices, **rest})}\n\n"

    chat = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    prompt = tokenizer.encode(chat)
    tokens: list[int] = []
    sent = ""
    for token in generate(prompt):
        tokens.append(token)
        # A token may end in the middle of a character.
        text = tokenizer.decode(tokens).rstrip("\ufffd")
        yield event({"content": text[len(sent) :]})
        sent = text
    usage = {"prompt_tokens": len(prompt), "completion_tokens": len(tokens)}
    yield event({}, "stop" if len(tokens) < MOST_TOKENS else "length", usage=usage)
    yield "data: [DONE]\n\n"


def synthesize(text: str) -> Iterator[bytes]:
    sentences = iter(piper.synthesize(text))
    while True:
        with cores:
            sentence = next(sentences, None)
        if sentence is None:
            return
        yield soxr.resample(sentence.audio_int16_array, sentence.sample_rate, PCM_RATE).tobytes()


def long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{5,}", text.lower()))


@app.post("/v1/audio/transcriptions")
def transcriptions(file: Annotated[bytes, File()]) -> dict[str, Any]:
    with wave.open(io.BytesIO(file)) as wav:
        pcm = np.frombuffer(wav.readframes(wav.getnframes()), np.int16)
    return recognise(pcm.astype(np.float32) / 32768)


@app.post("/v1/vector_stores/notes/search")
def search(request: Search) -> dict[str, Any]:
    found = [note for note in NOTES if long_words(note) & long_words(request.query)]
    return {"data": [{"content": [{"type": "text", "text": note}]} for note in found]}


@app.post("/v1/chat/completions")
def completions(request: Chat) -> StreamingResponse:
    return StreamingResponse(answer(request.messages), media_type="text/event-stream")


@app.post("/v1/audio/speech")
def speech(request: Speech) -> StreamingResponse:
    return StreamingResponse(synthesize(request.input), media_type="audio/pcm")


if __name__ == "__main__":
    # A model's first call is several times slower than the rest.
    recognise(np.zeros(16_000, np.float32))
    next(answer([{"role": "user", "content": "Hello"}]))
    next(synthesize("Hello"))
    uvicorn.run(app, port=int(os.environ["MODELS_PORT"]), log_level="warning")
