// The loudspeaker and the microphone.

/** @type {AudioContext | undefined} */
let shared;

function context() {
  shared ??= new AudioContext();
  shared.resume();
  return shared;
}

/** Starts mono samples. */
export function play(/** @type {Float32Array<ArrayBuffer>} */ samples, /** @type {number} */ sampleRate) {
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(context(), { buffer });
  const speaker = { hasEnded: false, stop: () => source.stop() };
  source.onended = () => Object.assign(speaker, { hasEnded: true });
  source.connect(context().destination);
  source.start();
  return speaker;
}

/** Its `take` gives the samples since the last, or nothing while the browser asks the user, and throws if they refuse. */
export function listen() {
  if (!navigator.mediaDevices) throw new Error("a browser lends the microphone only to an https page, or on loopback");
  const stream = navigator.mediaDevices.getUserMedia({ audio: true });
  /** @type {number[] | Error | undefined} */
  let heard;
  const opening = stream.then(async (mediaStream) => {
    await context().audioWorklet.addModule("listener.js");
    const listener = new AudioWorkletNode(context(), "listener", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    listener.port.onmessage = ({ data }) => {
      heard ??= [];
      // No frame takes them while the page is hidden.
      if (Array.isArray(heard) && heard.length < context().sampleRate) heard.push(...data);
    };
    const source = new MediaStreamAudioSourceNode(context(), { mediaStream });
    source.connect(listener);
    return source;
  });
  opening.catch((cause) => {
    heard = new Error(`no microphone can be opened: ${cause.message}`);
  });
  return {
    rate: context().sampleRate,
    take() {
      if (heard instanceof Error) throw heard;
      return heard && new Float32Array(heard.splice(0));
    },
    stop() {
      stream.then((it) => it.getTracks().map((track) => track.stop())).catch(() => {});
      opening.then((source) => source.disconnect()).catch(() => {});
    },
  };
}
