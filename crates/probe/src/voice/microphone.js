// Stands in for the microphone. `mod.rs` joins the voice scripts in a block of their own.

/** @param {(stream: MediaStream) => void} onOpen Called once, when the page first asks. */
// biome-ignore lint/correctness/noUnusedVariables: `commands.js` uses it.
function replaceMicrophone(onOpen) {
  /** @type {MediaStreamAudioDestinationNode | undefined} */
  let output;
  /** @type {MediaStreamTrack[]} */
  const given = [];

  function open() {
    const context = new AudioContext({ sampleRate: 48_000 });
    const opened = new MediaStreamAudioDestinationNode(context, { channelCount: 1 });
    // A microphone also delivers between utterances, and an agent needs that silence.
    const silence = new ConstantSourceNode(context, { offset: 0 });
    silence.connect(opened);
    silence.start();
    onOpen(opened.stream);
    return opened;
  }

  const devices = window.MediaDevices?.prototype;
  if (devices) {
    const { getUserMedia } = devices;
    // Chromium's fake device answers first, so refusals and video are as the page expects.
    devices.getUserMedia = async function (constraints) {
      const stream = await getUserMedia.call(this, constraints);
      for (const fake of stream.getAudioTracks()) {
        fake.stop();
        stream.removeTrack(fake);
        output ??= open();
        for (const track of output.stream.clone().getTracks()) {
          track.applyConstraints = async () => {};
          given.push(track);
          stream.addTrack(track);
        }
      }
      return stream;
    };
  }

  return {
    state() {
      const live = given.filter(({ readyState }) => readyState === "live");
      if (live.length === 0) return output ? "closed" : "unasked";
      return live.some(({ enabled }) => enabled) ? "open" : "muted";
    },
    /** @param {AudioBuffer} buffer */
    play(buffer) {
      if (!output) return;
      const speech = new AudioBufferSourceNode(output.context, { buffer });
      speech.connect(output);
      speech.start();
    },
  };
}
