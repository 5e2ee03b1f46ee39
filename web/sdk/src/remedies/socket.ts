import { decode, type Encoded, encode, type Payload, sizeOf } from "./socket-wire.js";

export type SocketState = "connecting" | "open" | "closed";

export interface SocketOptions<Message = Record<string, unknown>> {
  onAudio?(audio: ArrayBuffer): void;
  onMessage?(message: Message): void;
  /** "closed" is final, and comes with its reason. */
  onState?(state: SocketState, reason?: string): void;
  /** There is room again, after `send` refused. */
  onDrain?(): void;
  /** `send` refuses while this much waits for the server's acknowledgement. Default: 1 MiB. */
  maxUnackedBytes?: number;
  /** A connection that owes an answer for this long is replaced. Default: 5000. */
  timeoutMs?: number;
}

export interface Socket {
  /** Returns false, and does not take the payload, when the socket is full or closed. */
  send(payload: Payload): boolean;
  /** Ends the stream at once. What is not yet acknowledged may be lost. */
  close(): void;
  readonly unackedBytes: number;
}

const NORMAL = 1000;
const BROKEN_STREAM = 4000;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5000;

/**
 * A WebSocket that reconnects. Both sides number what they send and keep it until it is
 * acknowledged, so that each message arrives once and in order.
 */
export function openSocket<Message = Record<string, unknown>>(
  url: string | URL,
  options: SocketOptions<Message> = {},
): Socket {
  const { maxUnackedBytes = 2 ** 20, timeoutMs = 5000 } = options;
  const address = new URL(url, globalThis.location?.href);
  address.protocol = address.protocol.replace("http", "ws");
  const id = crypto.getRandomValues(new Uint8Array(16));
  address.searchParams.set(
    "stream",
    id.reduce((hex, byte) => hex + byte.toString(16).padStart(2, "0"), ""),
  );

  const unacked: Encoded[] = [];
  let [acked, expected, unackedBytes, failures] = [0, 0, 0, 0];
  let state: SocketState = "connecting";
  let hasRefused = false;
  let socket: WebSocket;
  /** Until the next attempt, or until the server's answer is overdue. */
  let timer: ReturnType<typeof setTimeout> | undefined;

  function setTimer(action?: () => void, ms = timeoutMs): void {
    clearTimeout(timer);
    timer = action && setTimeout(action, ms);
  }

  function enter(next: SocketState, reason?: string): void {
    if (state === next) return;
    state = next;
    options.onState?.(next, reason);
  }

  const acknowledge = () => socket.send(JSON.stringify({ ack: expected }));

  function connect(): void {
    socket = new WebSocket(address);
    socket.binaryType = "arraybuffer";
    socket.onopen = acknowledge;
    socket.onmessage = ({ data }) => receive(data);
    socket.onclose = ({ code, reason }) => {
      if (code !== NORMAL && code < BROKEN_STREAM) reconnect();
      else finish(NORMAL, reason || `the server closed the stream with code ${code}`);
    };
    setTimer(reconnect);
  }

  function hangUp(code?: number): void {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close(code);
  }

  function reconnect(): void {
    // Without a code, which tells the server to keep the stream.
    hangUp();
    // Random, so that the clients of a restarted server do not return all at once.
    const longest = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
    setTimer(connect, longest * (0.5 + Math.random() / 2));
    enter("connecting");
  }

  function finish(code: number, reason: string): void {
    hangUp(code);
    setTimer();
    enter("closed", reason);
  }

  function receive(data: string | ArrayBuffer): void {
    const received = decode(data);
    if (!received) finish(BROKEN_STREAM, "the server sent a message without a number");
    else if ("ack" in received) release(received.ack);
    else if (received.seq > expected) reconnect();
    else if (received.seq === expected) {
      expected++;
      acknowledge();
      if ("audio" in received) options.onAudio?.(received.audio);
      else options.onMessage?.(received.message as Message);
    }
  }

  function release(ack: number): void {
    if (ack < acked || ack > acked + unacked.length) {
      finish(BROKEN_STREAM, "the server has lost the stream");
      return;
    }
    const isGreeting = state === "connecting";
    if (isGreeting || ack > acked) {
      for (const data of unacked.splice(0, ack - acked)) unackedBytes -= sizeOf(data);
      acked = ack;
      setTimer(unacked.length ? reconnect : undefined);
    }
    if (isGreeting) {
      failures = 0;
      for (const data of unacked) socket.send(data);
      enter("open");
    }
    if (hasRefused && unackedBytes <= maxUnackedBytes / 2) {
      hasRefused = false;
      options.onDrain?.();
    }
  }

  connect();
  return {
    send(payload) {
      if (state === "closed") return false;
      if (unackedBytes >= maxUnackedBytes) {
        hasRefused = true;
        return false;
      }
      const data = encode(acked + unacked.length, payload);
      unacked.push(data);
      unackedBytes += sizeOf(data);
      if (state === "open") {
        socket.send(data);
        if (timer === undefined) setTimer(reconnect);
      }
      return true;
    },
    close: () => finish(NORMAL, "closed by the page"),
    get unackedBytes() {
      return unackedBytes;
    },
  };
}
