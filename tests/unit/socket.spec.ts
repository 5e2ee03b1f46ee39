import { expect, test } from "@playwright/test";
import { openSocket } from "../../web/sdk/src/remedies/socket";
import { createEchoServer } from "./support/numbered-server";
import { createDice, simulate } from "./support/simulation";

/** Plays `script` to a socket on a simulated network, and returns what the app heard. */
function connect(script, options = {}, dice = createDice(1)) {
  const network = { server: createEchoServer(), connections: [], isDown: false, clock: undefined };
  class WebSocket {
    constructor(url) {
      Object.assign(this, { url: `${url}`, isCut: network.isDown, due: { up: 0, down: 0 } });
      network.connections.push(this);
      this.carry("down", () => {
        this.read = network.server.accept((data) => this.deliver(data));
        this.onopen?.();
      });
    }
    /** In order, after a random delay, unless the connection is cut first. */
    carry(way, action) {
      const { clock } = network;
      this.due[way] = Math.max(this.due[way], clock.now + 1 + dice.below(80));
      clock.after(this.due[way] - clock.now, () => this.isCut || action());
    }
    deliver(data) {
      const copy = typeof data === "string" ? data : new Uint8Array(data).buffer;
      this.carry("down", () => this.onmessage?.({ data: copy }));
    }
    send(data) {
      this.carry("up", () => this.read(typeof data === "string" ? data : Buffer.from(data)));
    }
    close() {}
    cut(code = 1006, reason = "") {
      this.isCut = true;
      this.onclose?.({ code, reason });
    }
  }

  const [heard, states] = [[], []];
  simulate(
    { WebSocket, Math: Object.create(Math, { random: { value: dice.random } }) },
    (clock) => {
      network.clock = clock;
      const socket = openSocket("http://127.0.0.1/voice?user=1", {
        onAudio: (audio) => heard.push(Buffer.from(audio)),
        onMessage: (message) => heard.push(message),
        onState: (state, reason) => states.push(reason ?? state),
        ...options,
      });
      script({ socket, clock, network, current: () => network.connections.at(-1) });
    },
  );
  return { heard, states, ...network };
}

test("no frame is lost, doubled or reordered across reconnects, either way", () => {
  let reconnects = 0;
  for (let seed = 1; seed <= 100; seed++) {
    const dice = createDice(seed);
    const sent = [];
    const script = ({ socket, clock, network, current }) => {
      for (let index = 0; index < 80; index++) {
        const payload = dice.random() < 0.2 ? { index } : Buffer.alloc(1 + dice.below(9), index);
        if (socket.send(payload)) sent.push(payload);
        clock.advance(dice.pick([0, 20, 20, 300]));
        network.isDown = dice.random() < 0.1;
        const fate = dice.random();
        if (fate < 0.08) current().cut();
        // Without a word, as when a phone changes networks.
        else if (fate < 0.1) current().isCut = true;
      }
      network.isDown = false;
      sent.push({ last: true });
      while (!socket.send({ last: true })) clock.advance(100);
      clock.advance(60_000);
    };
    const { heard, server, connections } = connect(
      script,
      { maxUnackedBytes: 200, timeoutMs: 1000 },
      dice,
    );
    expect(JSON.stringify(server.received), `seed ${seed}`).toBe(JSON.stringify(sent));
    expect(JSON.stringify(heard), `seed ${seed}`).toBe(JSON.stringify(sent));
    expect(new Set(connections.map(({ url }) => url)).size).toBe(1);
    reconnects += connections.length - 1;
  }
  expect(reconnects).toBeGreaterThan(300);
});

test("a full socket refuses, and says when there is room again", () => {
  let drains = 0;
  const script = ({ socket, clock }) => {
    const taken = [1, 2, 3].map(() => socket.send(new Int16Array(48)));
    expect([taken, socket.unackedBytes, drains]).toEqual([[true, true, false], 200, 0]);
    clock.advance(1000);
    expect([socket.unackedBytes, drains]).toEqual([0, 1]);
  };
  const { connections } = connect(script, { maxUnackedBytes: 200, onDrain: () => drains++ });
  expect(connections[0].url).toMatch(/^ws:\/\/127.0.0.1\/voice\?user=1&stream=[0-9a-f]{32}$/);
});

const endings = {
  "the server has lost the stream": ({ network, current }) => {
    network.server = createEchoServer();
    current().cut();
  },
  "the server sent a message without a number": ({ current }) => current().deliver("hello"),
  "too many calls": ({ current }) => current().cut(4001, "too many calls"),
  "closed by the page": ({ socket }) => socket.close(),
};
for (const [reason, cause] of Object.entries(endings)) {
  test(`the stream ends for good with "${reason}"`, () => {
    const { states, connections } = connect((scene) => {
      scene.socket.send({ type: "hello" });
      scene.clock.advance(1000);
      cause(scene);
      scene.clock.advance(60_000);
      expect(scene.socket.send({ type: "more" })).toBe(false);
    });
    expect(states.at(-1)).toBe(reason);
    expect(connections.length).toBeLessThanOrEqual(2);
  });
}
