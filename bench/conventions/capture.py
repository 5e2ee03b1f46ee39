"""Runs each tracing package against the simulated model and saves its export as a fixture."""

import argparse
import gzip
import json
import os
import subprocess
import sys
import threading
from importlib.metadata import version
from pathlib import Path

from recorder import Export, Recorder

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
FIXTURES = REPOSITORY / "crates/otlp/tests/fixtures"

# For each fixture, the emitter and the packages that shape its spans.
CONVENTIONS = {
    "otel-genai": ("with_otel_genai.py", ["opentelemetry-instrumentation-genai-openai", "openai"]),
    "openinference": ("with_openinference.py", ["openinference-instrumentation-openai", "openai"]),
    "openllmetry": ("with_openllmetry.py", ["opentelemetry-instrumentation-openai", "openai"]),
    "langfuse": ("with_langfuse.py", ["langfuse", "openai"]),
    "ai-sdk-7": ("with-ai-sdk-7.js", ["ai", "@ai-sdk/otel", "@ai-sdk/openai-compatible"]),
    "ai-sdk-6": ("with-ai-sdk-6.js", ["ai-6", "openai-compatible-2"]),
}


def run(emitter: str, model_url: str) -> Recorder:
    with Recorder(model_url) as recorder:
        threading.Thread(target=recorder.serve_forever, daemon=True).start()
        # A bare environment, so that no setting of the caller's sends spans anywhere else.
        environment = {
            "PATH": os.environ["PATH"],
            "OPENAI_BASE_URL": f"{recorder.url}/v1",
            "OPENAI_API_KEY": "MARKED-KEY",
            "OTEL_EXPORTER_OTLP_ENDPOINT": recorder.url,
            "PROMPT": "MARKED-PROMPT: where is my parcel?",
        }
        program = sys.executable if emitter.endswith(".py") else "node"
        subprocess.run([program, HERE / "emitters" / emitter], env=environment, check=True)
        recorder.shutdown()
    return recorder


def versions(emitter: str, packages: list[str]) -> dict[str, str]:
    if emitter.endswith(".py"):
        return {package: version(package) for package in packages}
    paths = (HERE / "node_modules" / package / "package.json" for package in packages)
    manifests = (json.loads(path.read_text()) for path in paths)
    return {manifest["name"]: manifest["version"] for manifest in manifests}


def refuse_local_paths(name: str, export: Export) -> None:
    body = gzip.decompress(export.body) if export.content_encoding == "gzip" else export.body
    for path in (REPOSITORY, Path.home(), sys.prefix):
        if os.fsencode(path) in body:
            sys.exit(f"{name}: the export holds the local path {path}")


def capture(name: str, model_url: str) -> None:
    emitter, packages = CONVENTIONS[name]
    recorder = run(emitter, model_url)
    if len(recorder.exports) != 1:
        sys.exit(f"{name}: expected one export, got {len(recorder.exports)}")
    [export] = recorder.exports
    refuse_local_paths(name, export)

    file = name + (".json" if export.content_type == "application/json" else ".pb")
    file += ".gz" if export.content_encoding == "gzip" else ""
    truth = {
        "packages": versions(emitter, packages),
        "export": {
            "file": file,
            "path": export.path,
            "content_type": export.content_type,
            "content_encoding": export.content_encoding,
        },
        "model": recorder.truth,
    }
    (FIXTURES / file).write_bytes(export.body)
    (FIXTURES / f"{name}.truth.json").write_text(json.dumps(truth, indent=2) + "\n")
    print(f"{file}: {len(export.body)} bytes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="http://127.0.0.1:4318/demo/model/v1", metavar="URL")
    parser.add_argument("--only", action="append", choices=CONVENTIONS)
    arguments = parser.parse_args()
    FIXTURES.mkdir(parents=True, exist_ok=True)
    for convention in arguments.only or CONVENTIONS:
        capture(convention, arguments.model)
