import { expect } from "@playwright/test";
import { eventually, test } from "./support/rig";

for (const role of ["model", "backend"] as const) {
  test(`the tap keeps a failed turn when its ${role} is down`, async ({ rig }) => {
    const upstream = await rig.model();
    const tap = await rig.tap(upstream.url, role);
    await upstream.stop();

    const response = await fetch(`${tap.url}/v1/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "mock-chat", stream: true, messages: [] }),
    });
    expect(response.status).toBe(502);
    await eventually(async () => expect(await rig.turns()).toMatchObject([{ outcome: "error" }]));
  });
}
