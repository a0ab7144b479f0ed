// A member's WebSocket, which keeps connecting until it is closed.

import { tell } from "./news.js";

const RETRY_MS = 1000;
/** Messages that wait while no frame takes them: eight seconds of a full room's. */
const BACKLOG = 8192;

export class Link {
  /** @type {(ArrayBuffer | string)[]} Messages, and why connections have ended. */
  #come = [];
  /** @type {WebSocket | undefined} */
  #socket;
  #isClosed = false;

  constructor(/** @type {string} */ address, /** @type {Uint8Array} */ hello) {
    this.#connect(address.replace(/^http/, "ws"), hello.slice());
  }

  #connect(/** @type {string} */ address, /** @type {Uint8Array<ArrayBuffer>} */ hello) {
    if (this.#isClosed) return;
    const socket = new WebSocket(address);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(hello);
    socket.onmessage = ({ data }) => {
      if (this.#come.length < BACKLOG) this.#come.push(data);
      else socket.close();
      tell();
    };
    socket.onclose = () => {
      this.#come.push(`${address} does not answer`);
      setTimeout(() => this.#connect(address, hello), RETRY_MS);
      tell();
    };
  }

  send(/** @type {Uint8Array<ArrayBuffer>} */ message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  receive() {
    return this.#come.shift();
  }

  close() {
    this.#isClosed = true;
    this.#socket?.close();
  }
}
