"""Exports one turn through every transport and compression of the official Python exporters.

Each turn's app names its route. Prints, as JSON, whether each exporter reported success.
"""

import json
import sys
import time

import grpc
from opentelemetry.exporter.otlp.common.http import Compression as JsonCompression
from opentelemetry.exporter.otlp.json.http.trace_exporter import OTLPSpanExporter as Json
from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter as Grpc
from opentelemetry.exporter.otlp.proto.http import Compression as ProtobufCompression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter as Protobuf
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SpanExportResult

collector, attributes = sys.argv[1], json.loads(sys.argv[2])
transports = [
    ("protobuf", Protobuf, f"{collector}/v1/traces", ProtobufCompression),
    ("json", Json, f"{collector}/v1/traces", JsonCompression),
    ("grpc", Grpc, collector, grpc.Compression),
]

delivered = {}
for transport, exporter, endpoint, compressions in transports:
    for compression in compressions:
        app = f"python-{transport}-{compression.name.lower().replace('nocompression', 'none')}"
        provider = TracerProvider(resource=Resource({"service.name": app}))
        started = time.time_ns() - 1_000_000_000
        tracer = provider.get_tracer("test")
        span = tracer.start_span("llm", attributes=attributes, start_time=started)
        span.end(started + 1_000_000_000)
        result = exporter(endpoint=endpoint, compression=compression).export([span])
        delivered[app] = result is SpanExportResult.SUCCESS
print(json.dumps(delivered))
