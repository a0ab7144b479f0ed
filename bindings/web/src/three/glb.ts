import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

/** `glTF`, `JSON` and `BIN`, as little-endian numbers. */
const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];

/** Puts a loaded file together again, with its first buffer inside, so that it need not be fetched twice. */
export async function glbOf({ parser }: GLTF): Promise<ArrayBuffer> {
  const [first, ...others] = parser.json.buffers ?? [];
  const binary: ArrayBuffer = first ? await parser.getDependency("buffer", 0) : new ArrayBuffer(0);
  const buffers = first && [{ ...first, uri: undefined }, ...others];
  const json = new TextEncoder().encode(JSON.stringify({ ...parser.json, buffers }));
  const chunk = (kind: number, data: BufferSource, filler: string) => {
    const padding = filler.repeat(-data.byteLength & 3);
    return new Blob([Uint32Array.of(data.byteLength + padding.length, kind), data, padding]);
  };
  const chunks = new Blob([chunk(JSON_CHUNK, json, " "), chunk(BINARY_CHUNK, binary, "\0")]);
  return new Blob([Uint32Array.of(MAGIC, 2, 12 + chunks.size), chunks]).arrayBuffer();
}
