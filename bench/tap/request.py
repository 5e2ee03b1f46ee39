"""The one request that every route gets."""

import json

KEY = "sk-bench-only-on-loopback"
PROMPT_BYTES = 8000

_MESSAGES = [{"role": "user", "content": "word " * (PROMPT_BYTES // 5)}]
BODY = json.dumps({"model": "bench", "stream": True, "messages": _MESSAGES})


def chat(*headers: str) -> bytes:
    head = [
        "POST /v1/chat/completions HTTP/1.1",
        "host: localhost",
        f"authorization: Bearer {KEY}",
        "content-type: application/json",
        f"content-length: {len(BODY)}",
        *headers,
    ]
    return "\r\n".join([*head, "", BODY]).encode()
