"""The Pipecat example, with further routes for a streaming recogniser and a realtime model."""

from bot import API_KEY, BASE_URL, app, converse, turn_taking
from fastapi import WebSocket
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.openai.realtime.llm import OpenAIRealtimeLLMService
from pipecat.services.openai.stt import OpenAIRealtimeSTTService
from pipecat.services.openai.tts import OpenAITTSService

from . import script
from .garbage import collect_slowly

REALTIME_URL = f"{BASE_URL.replace('http', 'ws')}/realtime"


async def find_order(params: FunctionCallParams, name: str) -> None:
    """Finds an order.

    Args:
        name: Who placed it.
    """
    await collect_slowly(within=script.TOOL_DELAY)
    await params.result_callback({"order": script.MARK})


def new_context() -> LLMContext:
    return LLMContext([{"role": "user", "content": f"{script.MARK} prompt"}], tools=[find_order])


@app.websocket("/streaming")
async def streaming(socket: WebSocket) -> None:
    user, assistant = LLMContextAggregatorPair(new_context(), user_params=turn_taking())
    asr = OpenAIRealtimeSTTService.Settings(model="simulated-asr")
    llm = OpenAILLMService.Settings(model="simulated-chat")
    tts = OpenAITTSService.Settings(model="simulated-tts")
    await converse(
        socket,
        OpenAIRealtimeSTTService(
            base_url=REALTIME_URL, api_key=API_KEY, settings=asr, ttfs_p99_latency=0.5
        ),
        user,
        OpenAILLMService(base_url=BASE_URL, api_key=API_KEY, settings=llm),
        OpenAITTSService(base_url=BASE_URL, api_key=API_KEY, settings=tts),
        assistant=assistant,
    )


@app.websocket("/realtime")
async def realtime(socket: WebSocket, vad: bool = True) -> None:
    detector = LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer() if vad else None)
    user, assistant = LLMContextAggregatorPair(new_context(), user_params=detector)
    settings = OpenAIRealtimeLLMService.Settings(model="simulated-realtime")
    model = OpenAIRealtimeLLMService(base_url=REALTIME_URL, api_key=API_KEY, settings=settings)
    await converse(socket, user, model, assistant=assistant)
