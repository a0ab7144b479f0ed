// How the WebAssembly modules read and write JavaScript's lists. None of these throws, whatever it is given.

import { BALLS, type Pose } from "./types.js";

type List = ArrayLike<unknown> | undefined;

/** -1 for what is not a list. */
export function lengthOf(list: List): number {
  return typeof list === "object" ? (list?.length ?? -1) : -1;
}

/** -1 for what is not a `Float32Array`. `instanceof` would refuse one from another frame or a test runner's sandbox. */
export function floatsIn(list?: Float32Array): number {
  return list?.[Symbol.toStringTag] === "Float32Array" ? list.length : -1;
}

export function itemAt(list: List, index: number): unknown {
  return list?.[index];
}

export function numberAt(list: List, index: number): number {
  return Number(list?.[index]);
}

export function copy(source: Float32Array, target: Float32Array): void {
  target.set(source);
}

/** Nothing for what is neither an `ArrayBuffer` nor a view of one. */
export function bytesOf(data?: ArrayBuffer | ArrayBufferView): Uint8Array | undefined {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return data?.[Symbol.toStringTag] === "ArrayBuffer" ? new Uint8Array(data) : undefined;
}

/** A time that never comes, since JSON has no infinity. */
const NEVER = 1e9;

/** Text is JSON already. Typed arrays and three.js's vectors become lists. This one may throw. */
export function jsonOf(given: unknown): string {
  const plain = (key: string, value: number | (Iterable<number> & { isVector3?: boolean })) => {
    // As `null`, such a number would read as left out. As text, it is refused.
    if (typeof value === "number" && !Number.isFinite(value)) return key === "until" && value > 0 ? NEVER : `${value}`;
    return typeof value === "object" && (value?.isVector3 || ArrayBuffer.isView(value)) ? [...value] : value;
  };
  return typeof given === "string" ? given : (JSON.stringify(given, plain) ?? "null");
}

const BALL_INDICES = new Map<unknown, number>(BALLS.map((ball, index) => [ball, index]));

/** Far quicker than passing the text. -1 for what is not a ball. */
export function ballIndex(name: unknown): number {
  return BALL_INDICES.get(name) ?? -1;
}

/** Lays out the base poses of a crowd, each followed by room for its output. */
export function gather(members: readonly { base: Pose }[], buffer: Float32Array): void {
  let at = 0;
  for (const { base } of members) {
    buffer.set(base, at);
    // The solver never writes a NaN, so this marks an output that it refused to write.
    buffer[at + base.length] = Number.NaN;
    at += 2 * base.length;
  }
}

/** Copies out the poses that were written. */
export function scatter(buffer: Float32Array, members: readonly { pose: Pose }[]): void {
  let end = 0;
  for (const { pose } of members) {
    end += 2 * pose.length;
    if (!Number.isNaN(buffer[end - pose.length])) pose.set(buffer.subarray(end - pose.length, end));
  }
}
