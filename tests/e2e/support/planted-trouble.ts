import { createHash } from "node:crypto";
import { expect } from "@playwright/test";

/** A label that is also one of the dashboard's messages, and has a slot and code in it. */
export const REGION = "Overview {time} `sg`";

/** A budget that the planted trouble misses. */
export const ALERTING = `alerts.check_seconds = 1
  budgets = [{ rule = "ttft.visible p95 < 1s" }]`;

/** Sends 200 chats, of which the 50 in one region queue for 2 s. Returns the id of one of those. */
export async function plantQueueing(url: string): Promise<string> {
  const now = Date.now();
  const turns = Array.from({ length: 200 }, (_, index) => {
    const isHit = index % 4 === 0;
    const queue = (isHit ? 2000 : 40) + (index % 7);
    const first = queue + 300;
    // Evenly spaced turns would be found to have a period.
    const digest = createHash("md5").update(String(index)).digest();
    return {
      id: digest.toString("hex"),
      started_at: now - 10_000 - digest.readUInt16BE(),
      outcome: "ok",
      dimensions: { user: `u${index}`, region: isHit ? REGION : "eu", felt_slow: index === 0 },
      marks: {
        request: 10,
        first_output: first,
        first_answer: first,
        dom: first + 5,
        visible: first + 20,
      },
      measures: { "phase.queue": queue, "phase.prefill": 250, "no.such": 1 },
    };
  });
  const body = JSON.stringify({ version: 1, turns });
  expect((await fetch(`${url}/v1/beacons`, { method: "POST", body })).status).toBe(202);
  return turns[0].id;
}
