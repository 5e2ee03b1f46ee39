#!/usr/bin/env python3
"""Stands in for the browser, so that the pixel oracle times the very rounds that the probe does.

It starts the real browser and passes the probe's commands on. The oracle's clock starts as an Enter
passes, and stops when text of the new reply is in the framebuffer. So that such text can be told
from the echo and from spinners, a style sheet strikes it through in magenta, which moves nothing.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from pixel_oracle import BROWSER_FLAGS, HEIGHT, WIDTH, Keyboard, Rect, Region, measure

COMMANDS, MESSAGES = 3, 4
LINE_PX = 10
STEP_PX = 4
# Blue, green and red, each as a table that gives 1 for a fitting value. Text may be translucent.
BRIGHT, DARK = bytes(v >= 0xD0 for v in range(256)), bytes(v <= 0x60 for v in range(256))
MAGENTA = (BRIGHT, DARK, BRIGHT)
TIMEOUT_S = 10
# Stock pages link to fonts and style sheets elsewhere.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

MARK_NEW_REPLIES = """
;{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:is(%(reply)s):not([data-earlier], [data-earlier] *) {
    text-decoration: line-through %(line)dpx #f0f !important;
  }`);
  document.adoptedStyleSheets.push(sheet);
  addEventListener("input", () => {
    for (const reply of document.querySelectorAll(`%(reply)s`)) reply.dataset.earlier = "";
  }, true);
}"""


class MarkedText(Region):
    """A grid of pixels, fine enough that a line through one word cannot miss it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, Rect(0, 0, WIDTH, HEIGHT))
        self._rows = self._rows[:: LINE_PX - 1]

    def read(self) -> list[bytes]:
        fitting = -1
        for channel, table in enumerate(MAGENTA):
            rows = (self._map[row.start + channel : row.stop : 4 * STEP_PX] for row in self._rows)
            fitting &= int.from_bytes(b"".join(rows).translate(table), "big")
        return [b"marked"] if fitting else []


class RelayedKey(Keyboard):
    def __init__(self, pipe: int, command: bytes) -> None:
        self._pipe, self._command = pipe, command

    def enter(self) -> None:
        os.write(self._pipe, self._command)


def read_commands(pipe: int) -> Iterator[bytes]:
    unfinished = b""
    while more := os.read(pipe, 1 << 16):
        *whole, unfinished = (unfinished + more).split(b"\0")
        yield from whole


def time_round(screen: MarkedText, key: RelayedKey) -> None:
    was_clear = not screen.read()
    milliseconds = measure(screen, key, TIMEOUT_S)["key_to_pixel_ms"]
    with open(os.environ["WITNESS_OUT"], "a") as out:
        print(json.dumps(milliseconds if was_clear else None), file=out)


def main() -> int:
    from_probe = os.dup(COMMANDS)
    browser_end, to_browser = os.pipe()
    os.dup2(browser_end, COMMANDS)
    command_line = [os.environ.get("CHROMIUM", "chromium"), *sys.argv[1:], *BROWSER_FLAGS]
    command_line += [LOOPBACK_ONLY, "--no-proxy-server"]
    browser = subprocess.Popen(command_line, pass_fds=(COMMANDS, MESSAGES))
    for descriptor in (browser_end, COMMANDS, MESSAGES):
        os.close(descriptor)

    screen = MarkedText(Path(os.environ["WITNESS_SCREEN"]))
    marking = MARK_NEW_REPLIES % {"reply": os.environ["WITNESS_REPLY"], "line": LINE_PX}
    for text in read_commands(from_probe):
        command = json.loads(text)
        if command["method"] == "Page.addScriptToEvaluateOnNewDocument":
            command["params"]["source"] += marking
        encoded = json.dumps(command).encode() + b"\0"
        if command["params"].get("type") == "keyDown":
            key = RelayedKey(to_browser, encoded)
            threading.Thread(target=time_round, args=(screen, key)).start()
        else:
            os.write(to_browser, encoded)
    os.close(to_browser)
    return browser.wait()


if __name__ == "__main__":
    sys.exit(main())
