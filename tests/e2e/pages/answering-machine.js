// A voice page without the SDK. It greets, and answers each utterance in the next of the ways that
// its address names, as in `?way=element&way=silence`.

const WAIT_MS = 900;
const ways = new URLSearchParams(location.search).getAll("way");

document.querySelector("#call").onclick = async () => {
  const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
  const context = new AudioContext();
  const beep = (destination) => {
    const tone = new OscillatorNode(context);
    tone.connect(new GainNode(context, { gain: 0.3 })).connect(destination);
    tone.start();
    tone.stop(context.currentTime + 0.3);
  };
  const line = ways.includes("webrtc") && (await callMyself(context));
  const answers = {
    webaudio: () => beep(context.destination),
    element: () => new Audio("/reply.wav").play(),
    webrtc: () => beep(line),
    text: () => document.querySelector("main").append("An answer in writing."),
    silence() {},
  };
  beep(context.destination);

  const analyser = new AnalyserNode(context);
  context.createMediaStreamSource(microphone).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  let timer;
  setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    if (!samples.some((sample) => sample > 0.02)) return;
    clearTimeout(timer);
    timer = setTimeout(() => answers[ways.shift()](), WAIT_MS);
  }, 10);
};

/** What is played into the returned node comes out of an element, by way of two peers. */
async function callMyself(context) {
  const line = context.createMediaStreamDestination();
  const [agent, page] = [new RTCPeerConnection(), new RTCPeerConnection()];
  agent.onicecandidate = ({ candidate }) => page.addIceCandidate(candidate);
  page.onicecandidate = ({ candidate }) => agent.addIceCandidate(candidate);
  page.ontrack = ({ streams: [srcObject] }) =>
    Object.assign(document.createElement("audio"), { srcObject, autoplay: true }).play();
  agent.addTrack(line.stream.getTracks()[0], line.stream);
  await agent.setLocalDescription();
  await page.setRemoteDescription(agent.localDescription);
  await page.setLocalDescription();
  await agent.setRemoteDescription(page.localDescription);
  return line;
}
