import { initVoice } from "tokenglass/voice";
import { byId } from "../page";
import { type Conversation, openConversation } from "./conversation";
import { loadRecording, type Recording } from "./recording";
import { bindSwitches } from "./switches";
import { type About, showAgent, showStatus, showTrouble, showTurn } from "./view";

const query = new URLSearchParams(location.search);
const about: About = await (await fetch("/demo/agent.json")).json();
const session = crypto.getRandomValues(new Uint32Array(2)).join("-");
const source = Symbol.for("tokenglass.probe") in window ? "probe" : undefined;

const voice =
  query.get("measure") === "0"
    ? undefined
    : initVoice({
        endpoint: about.collector,
        app: about.app,
        session,
        worklet: "/demo/voice-worklet.js",
        onTurn: (turn) => showTurn(turn, about.collector),
      });

const microphoneButton = byId<HTMLButtonElement>("microphone");
const sampleButton = byId<HTMLButtonElement>("sample");
let conversation: Conversation | undefined;
let recording: Recording | undefined;
let microphone: MediaStream | undefined;
let input: MediaStream | null = null;

/** Opened on first use, because audio may start only after a click. */
function open(): Conversation {
  conversation ??= openConversation(voice, { session, source });
  return conversation;
}

async function listenTo(stream: MediaStream | null): Promise<void> {
  if (stream === input) return;
  if (input === microphone) for (const track of input.getTracks()) track.stop();
  input = stream;
  microphoneButton.textContent =
    stream === microphone ? "Stop the microphone" : "Use the microphone";
  await open().listenTo(stream);
}

async function toggleMicrophone(): Promise<void> {
  if (input === microphone) return listenTo(null);
  if (!isSecureContext) throw new Error("a microphone needs HTTPS or localhost");
  microphone = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } });
  await listenTo(microphone);
  showStatus("Ask something.");
}

async function askRecorded(): Promise<void> {
  recording ??= await loadRecording(open().context);
  await listenTo(recording.stream);
  await recording.play();
}

let isBusy = false;
function onClick(button: HTMLButtonElement, action: () => Promise<void>): void {
  button.disabled = false;
  button.addEventListener("click", async () => {
    if (isBusy) return;
    isBusy = true;
    await action().catch((error) => showTrouble(`Cannot listen: ${error.message}`));
    isBusy = false;
  });
}

showAgent(about);
bindSwitches(() => conversation?.configure());
onClick(microphoneButton, toggleMicrophone);
onClick(sampleButton, askRecorded);
byId("felt-slow").addEventListener("click", () => voice?.feltSlow());
if (query.get("start") === "microphone") microphoneButton.click();
