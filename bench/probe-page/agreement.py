"""Holds the visible times of `probe page` against the framebuffer, in the same rounds."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from statistics import median

from accuracy import TARGET_MS, p95
from chats import HERE, demo, stock_chat
from pixel_oracle import virtual_screen

# The text of replies. Only the oracle is told: the probe gets a URL and a prompt.
REPLIES = {
    "demo": "#messages > .reply",
    "gradio": "[data-testid=bot] p",
    "chainlit": ".ai-message [role=article]",
}


def take_rounds(binary: str, name: str, url: str, rounds: int) -> list[tuple[float, float]]:
    """The probe's and the oracle's milliseconds, for each round that both of them timed."""
    with tempfile.TemporaryDirectory() as folder, virtual_screen(Path(folder)) as (display, screen):
        record, seen = Path(folder, "probe.jsonl"), Path(folder, "oracle.jsonl")
        command = [binary, "probe", "page", url, "--prompt", "Why is the sky blue?"]
        command += ["--out", str(record), "--rounds", str(rounds), "--timeout", "15s"]
        command += ["--headful", "--browser", str(HERE / "witness.py")]
        env = {**os.environ, "DISPLAY": display, "WITNESS_REPLY": REPLIES[name]}
        env |= {"WITNESS_SCREEN": str(screen), "WITNESS_OUT": str(seen)}
        subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=False)
        if not (record.exists() and seen.exists()):
            return []
        _, *lines = map(json.loads, record.read_text().splitlines())
        truths = map(json.loads, seen.read_text().splitlines())
        pairs = []
        for line, truth in zip(lines, truths, strict=False):
            if line["ok"] and truth is not None:
                pairs.append((line["metrics"]["ttft.visible"], truth))
            else:
                cause = line["err"] or "the oracle saw no reply"
                print(f"{name}, round {line['seq']}: {cause}", file=sys.stderr)
        return pairs


def print_row(name: str, pairs: list[tuple[float, float]], rounds: int) -> bool:
    """Says whether the target was met."""
    if len(pairs) < rounds:
        print(f"| {name} | {len(pairs)} of {rounds} | | | | |", flush=True)
        return False
    ours, truth = (median(column) for column in zip(*pairs, strict=True))
    errors = [probe - oracle for probe, oracle in pairs]
    cells = f"{truth:.1f} | {ours:.1f} | {ours - truth:+.1f}"
    cells += f" | {median(errors):+.1f} / {p95(errors):.1f}"
    print(f"| {name} | {rounds} | {cells} |", flush=True)
    return bool(abs(ours - truth) <= TARGET_MS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", required=True)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--only", choices=REPLIES, action="append")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))

    print("In ms. A round's error is given as signed median / P95 of the absolute value.\n")
    print("| Chat | Rounds | Oracle's median | Probe's median | Difference | A round's error |")
    print("|---|---:|---:|---:|---:|---:|")
    is_met = True
    with tempfile.TemporaryDirectory() as folder, demo(args.binary, Path(folder)) as demo_url:
        for name in args.only or REPLIES:
            model_url = f"{demo_url}model/v1"
            with (
                nullcontext(demo_url)
                if name == "demo"
                else stock_chat(name, model_url, Path(folder))
            ) as url:
                pairs = take_rounds(args.binary, name, url, args.rounds)
            is_met &= print_row(name, pairs, args.rounds)
    print(f"\nMedians within {TARGET_MS} ms: {'met' if is_met else 'MISSED'}")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
