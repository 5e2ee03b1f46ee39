"""What the caller says and the stand-ins answer, and the delays that are planted in them."""

import subprocess
from dataclasses import dataclass
from functools import cache

import numpy as np
import soxr

MICROPHONE_RATE = 16_000
REPLY_RATE = 24_000

# In seconds.
ASR_DELAY = 0.15
FIRST_TOKEN_DELAY = 0.4
TOKEN_GAP = 0.03
TTS_DELAY = 0.2
TOOL_DELAY = 0.5
REALTIME_SILENCE = 0.5
# The model is this slow on half a sentence, so that the second half always comes first.
HESITATION = 3.0

# Tests look for this in what is stored. It is in every transcript, reply and tool result.
MARK = "MARKED"
TOOL = "find_order"
REPLY = f"{MARK} reply number one. It is on its way."
STORY = (
    f"{MARK} story, part one. Once upon a time there was a parcel that went all round the world."
)


@dataclass(frozen=True)
class Step:
    """One exchange. With two phrases, the caller pauses between them long enough to be cut off."""

    name: str
    phrases: tuple[str, ...]
    is_cut_in_on: bool = False


QUESTION = Step("question", ("Where is my parcel today",))
# The model opens this reply at once with a chunk that holds no text, as some vendors do.
EARLY_ROLE = Step("early_role", ("What time does the shop open",))
TOOL_CALL = Step("tool", ("Please look up my last order",))
INTERRUPTED = Step("interrupted", ("Tell me a very long story",), is_cut_in_on=True)
INTERRUPTION = Step("question", ("No, stop, when do you close tonight",))
SPLIT = Step("split", ("I would like to ask about", "the price of the blue one"))


def answer(transcript: str) -> tuple[float, str | None]:
    """The model's delay, and its reply. None is a tool call."""
    if transcript.endswith(SPLIT.phrases[0]):
        return HESITATION, REPLY
    if transcript.endswith(TOOL_CALL.phrases[0]):
        return FIRST_TOKEN_DELAY, None
    return FIRST_TOKEN_DELAY, STORY if transcript.endswith(INTERRUPTED.phrases[0]) else REPLY


@cache
def speech(text: str, rate: int) -> bytes:
    """16-bit samples, with no silence at either end."""
    wav = subprocess.run(["espeak-ng", "--stdout", text], capture_output=True, check=True).stdout
    samples = np.frombuffer(wav[44:], np.int16)
    loud = np.flatnonzero(np.abs(samples) > 300)
    own_rate = int.from_bytes(wav[24:28], "little")
    return bytes(soxr.resample(samples[loud[0] : loud[-1]], own_rate, rate).tobytes())


def spoken_reply(text: str) -> bytes:
    """About 40 ms a letter of one recording, so that synthesis takes no time of its own."""
    return speech(STORY, REPLY_RATE)[: len(text) * REPLY_RATE * 2 // 25]
