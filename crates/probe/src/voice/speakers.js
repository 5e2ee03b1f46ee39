// Finds all that the page plays. WebRTC too is heard through an element or through Web Audio.

/**
 * Calls back with each object that the page constructs.
 * @param {string} name
 * @param {(made: any) => void} onMade
 */
function watchConstructor(name, onMade) {
  const watched = new Proxy(Reflect.get(window, name), {
    construct(...call) {
      const made = Reflect.construct(...call);
      onMade(made);
      return made;
    },
  });
  Reflect.set(window, name, watched);
}

/**
 * Calls back after each call of a method or a setter.
 * @param {{ prototype: object }} type
 * @param {string} name
 * @param {(self: any, ...given: any[]) => void} onCall
 */
function watchCalls({ prototype }, name, onCall) {
  const property = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
  const part = property.set ? "set" : "value";
  const watched = new Proxy(property[part], {
    apply(original, self, given) {
      const result = Reflect.apply(original, self, given);
      onCall(self, ...given);
      return result;
    },
  });
  Object.defineProperty(prototype, name, { ...property, [part]: watched });
}

/** @param {(reply: AudioNode | HTMLMediaElement) => () => void} addReply */
// biome-ignore lint/correctness/noUnusedVariables: `commands.js` uses it.
function findSpeakers(addReply) {
  // A destination cannot be listened to, so whatever feeds one feeds a twin of it too.
  /** @type {WeakMap<object, AudioNode>} */
  const twins = new WeakMap();
  const { connect, disconnect } = AudioNode.prototype;
  watchConstructor("AudioContext", (context) => {
    const twin = new GainNode(context);
    twins.set(context.destination, twin);
    addReply(twin);
  });
  for (const [name, original] of Object.entries({ connect, disconnect })) {
    watchCalls(AudioNode, name, (node, target, output = 0) => {
      if (twins.has(target)) Reflect.apply(original, node, [twins.get(target), output]);
    });
  }

  /** How to stop listening to each. @type {WeakMap<HTMLMediaElement, () => void>} */
  const elements = new WeakMap();
  /** @param {unknown} element */
  const addElement = (element) => {
    if (element instanceof HTMLMediaElement && !elements.has(element)) {
      elements.set(element, addReply(element));
    }
  };
  // An element need not be in the document, where its events could be caught.
  for (const name of ["src", "srcObject", "play"]) watchCalls(HTMLMediaElement, name, addElement);
  watchConstructor("Audio", (element) => element.src && addElement(element));
  addEventListener("loadstart", ({ target }) => addElement(target), true);
  // From then on it is heard only through its graph, which may delay or silence it.
  watchCalls(AudioContext, "createMediaElementSource", (_, element) => {
    elements.get(element)?.();
    elements.set(element, () => {});
  });
}

/** Gives a function that finds the peer connection that carries the microphone. */
// biome-ignore lint/correctness/noUnusedVariables: `commands.js` uses it.
function findCall() {
  /** @type {RTCPeerConnection[]} */
  const connections = [];
  watchConstructor("RTCPeerConnection", (connection) => connections.push(connection));
  return () =>
    connections.find(
      (connection) =>
        connection.connectionState === "connected" &&
        connection.getSenders().some(({ track }) => track?.kind === "audio"),
    );
}
