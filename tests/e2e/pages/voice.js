// A conversation in tones: a made-up microphone, and an agent that can reply through any route.

window.faults = [];
addEventListener("error", ({ message }) => faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => faults.push(`${reason}`));
addEventListener("securitypolicyviolation", ({ blockedURI }) => faults.push(blockedURI));

window.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
window.until = async (condition) => {
  while (!condition()) await sleep(20);
};

/** Call it after a click. Sound that reaches `speaker` is played. */
window.openCall = async () => {
  const context = new AudioContext();
  await context.resume();
  const microphone = context.createMediaStreamDestination();
  const speaker = context.createGain();
  speaker.connect(context.destination);

  /** Resolves when the tone is over. Times are seconds from now. */
  const beep = (into, from, to) => {
    const tone = new OscillatorNode(context, { frequency: 410 });
    tone.connect(new GainNode(context, { gain: 0.3 })).connect(into);
    tone.start(context.currentTime + from);
    tone.stop(context.currentTime + to);
    return new Promise((resolve) => tone.addEventListener("ended", resolve));
  };
  return { context, microphone: microphone.stream, mouth: microphone, speaker, beep };
};

/** Sends `stream` to a new peer connection, which is played as a call is, and returns that. */
window.callOverWebRtc = async (stream, microphone) => {
  const [near, far] = [new RTCPeerConnection(), new RTCPeerConnection()];
  near.onicecandidate = ({ candidate }) => far.addIceCandidate(candidate);
  far.onicecandidate = ({ candidate }) => near.addIceCandidate(candidate);
  near.ontrack = ({ track }) => {
    const element = document.body.appendChild(new Audio());
    Object.assign(element, { autoplay: true, srcObject: new MediaStream([track]) });
  };
  near.addTrack(microphone.getTracks()[0]);
  far.addTrack(stream.getTracks()[0]);
  await near.setLocalDescription();
  await far.setRemoteDescription(near.localDescription);
  await far.setLocalDescription();
  await near.setRemoteDescription(far.localDescription);
  await until(() => near.connectionState === "connected");
  return near;
};
