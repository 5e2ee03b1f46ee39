import { expect } from "@playwright/test";
import { exportFromNode, exportFromPython } from "./support/exporters";
import { eventually, type Turn, test } from "./support/rig";

const attributes = {
  "llm.first_token_ms": 250.5,
  "gen_ai.request.model": "mock-chat",
  "gen_ai.usage.input_tokens": 21,
};

function expectOneTurnEach(turns: Turn[], apps: string[]) {
  expect(turns.map((turn) => turn.dimensions.app).sort()).toEqual(apps.toSorted());
  for (const turn of turns) {
    expect(turn).toMatchObject({
      dimensions: { model: "mock-chat", witness: "server" },
      metrics: { "ttft.server": 250.5, "tokens.input": 21 },
    });
  }
}

test("Python's exporters deliver over every transport and compression", async ({ rig }) => {
  const apps = ["protobuf", "json", "grpc"].flatMap((transport) =>
    ["none", "gzip", "deflate"].map((compression) => `python-${transport}-${compression}`),
  );
  const { delivered, complaints } = await exportFromPython(rig.collector.url, attributes);
  expect(complaints).toBe("");
  expect(delivered).toEqual(Object.fromEntries(apps.map((app) => [app, true])));
  await eventually(async () => expectOneTurnEach(await rig.turns(), apps));
});

test("Node's exporters deliver over every transport and compression", async ({ rig }) => {
  const apps: string[] = [];
  for (const transport of ["protobuf", "json", "grpc"] as const) {
    for (const compression of ["none", "gzip"]) {
      const app = `node-${transport}-${compression}`;
      await exportFromNode(rig.collector.url, { app, transport, compression, attributes });
      apps.push(app);
    }
  }
  await eventually(async () => expectOneTurnEach(await rig.turns(), apps));
});
