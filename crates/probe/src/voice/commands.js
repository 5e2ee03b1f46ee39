// What the probe does inside a voice page.

const MOST_BUTTONS = 6;

/**
 * @param {import("../../../../web/sdk/src/voice/types").Voice} voice
 * @param {boolean} isAnsweredInWriting
 */
// biome-ignore lint/correctness/noUnusedVariables: the script around this one hands them to the probe.
function voiceCommands(voice, isAnsweredInWriting) {
  const microphone = replaceMicrophone(voice.setMicrophone);
  const currentCall = findCall();
  if (!isAnsweredInWriting) findSpeakers(voice.addReply);
  /** @type {AudioBuffer} */
  let recording;

  return {
    ...elementCommands,

    /** Gives null for what the browser cannot decode. @param {string} base64 */
    async load(base64) {
      const { buffer } = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
      try {
        recording = await new OfflineAudioContext(1, 1, 48_000).decodeAudioData(buffer);
      } catch {
        return null;
      }
      let peak = 0;
      for (let channel = 0; channel < recording.numberOfChannels; channel++) {
        for (const sample of recording.getChannelData(channel)) {
          peak = Math.max(peak, Math.abs(sample));
        }
      }
      return { seconds: recording.duration, peak };
    },

    hasMicrophone: () => microphone.state() === "open" || null,

    async state() {
      const call = currentCall();
      if (call) voice.watchConnection(call);
      return {
        microphone: microphone.state(),
        isListening: await voice.ready(),
        isMeasuring: voice.isMeasuring(),
        quietMs: Math.min(voice.quietMs(), performance.now()),
        isSecure: isSecureContext,
      };
    },

    speak: () => microphone.play(recording),

    buttons: () =>
      all("button, [role=button]")
        .filter(isUsable)
        .slice(0, MOST_BUTTONS)
        .map(({ id, localName, classList: [name] }) =>
          id ? `#${CSS.escape(id)}` : localName + (name ? `.${CSS.escape(name)}` : ""),
        ),
  };
}
