// Runs on the audio thread, and posts what the microphone hears.

const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

class Listener extends AudioWorkletProcessor {
  process(/** @type {Float32Array[][]} */ [[samples]]) {
    if (samples) this.port.postMessage(samples);
    return samples !== undefined;
  }
}

registerProcessor("listener", Listener);
