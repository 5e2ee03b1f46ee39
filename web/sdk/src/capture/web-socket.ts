import { hook, listen, now, safe } from "../host";
import type { BeginTurn } from "../turn/tracker";
import type { Turn } from "../turn/turn";
import { holdsPrompt } from "./gestures";

/** Socket.IO puts digits and an event's name around a frame: `42["token",{…}]`. */
const SOCKET_IO = /^4\d+(?:\/[^,]*,\d*)?\["([^"]*)",?(.*)]$/s;

/** Measures the text messages that follow one which a key press or click sent. */
export function followWebSocket(
  socket: WebSocket,
  beginTurn: BeginTurn,
  signal: AbortSignal,
): void {
  const createdAt = now();
  let turn: Turn | undefined;
  let isSocketIo: unknown;

  const onSend = safe((data: unknown) => {
    // Pings and pongs are a few characters, or say what they are.
    if (typeof data !== "string" || /^\d*$|^.{0,20}"p[io]ng"/.test(data)) return;
    const next = beginTurn(socket.url, true);
    if (!next) return;
    if (turn && !turn.endedAt && !turn.isOver) {
      // While a reply is awaited, only a new prompt starts another.
      if (
        !holdsPrompt(next.gesture, data) ||
        (turn.outputReads[0] && turn.gesture === next.gesture)
      )
        return next.giveUp("not a prompt");
      turn.endAs("cancelled");
    }
    turn = next;
    // People chat over sockets too, and their messages come whole.
    turn.needsRhythm = turn.hasNoClose = true;
    // A socket that was opened for this message makes its connecting part of the wait.
    if (createdAt > turn.gesture.pressedAt) turn.requestedAt = createdAt;
  });
  hook(socket, "send", (send, data) => {
    onSend(data);
    return send(data);
  });

  listen<MessageEvent>(socket, "message", signal, ({ data }) => {
    const current = turn;
    if (!current || typeof data !== "string") return;
    const [, event, frame = data] = SOCKET_IO.exec(data) ?? [];
    isSocketIo ||= event;
    // A lone digit is Socket.IO's ping, unless it comes among bare tokens.
    if ((current.outputReads[0] && !isSocketIo) || !/^\d$/.test(data))
      current.timeRead(() => current.readFrame(frame, event));
  });
  listen<CloseEvent>(socket, "close", signal, ({ wasClean }) =>
    turn?.endAs(wasClean ? undefined : "broken"),
  );
}
