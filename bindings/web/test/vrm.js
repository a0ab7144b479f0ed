// Small model files.

import { figure } from "./figure.js";

/** A GLB whose scene is its first node. */
export function glbOf(/** @type {object} */ content, binary = Buffer.alloc(0)) {
  const json = JSON.stringify({ asset: { version: "2.0" }, scenes: [{ nodes: [0] }], ...content });
  const words = (/** @type {number[]} */ ...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const data = binary.length > 0 ? [words(binary.length, 0x004e4942), binary] : [];
  const chunks = Buffer.concat([words(text.length, 0x4e4f534a), text, ...data]);
  return Buffer.concat([words(0x46546c67, 2, 12 + chunks.length), chunks]);
}

export const FACE = figure().length;

/**
 * The figure as a VRM whose names say nothing. Its own map leaves out the neck, and its blink is the second morph
 * target of a face in two parts.
 */
export function vrm(version = 1, skull = 0.2) {
  const bones = figure();
  const side = version === 0 ? -1 : 1;
  const nodes = bones.map(({ name, translation: [x, y, z] }, index) => {
    const children = bones.flatMap(({ parent }, child) => (parent === index ? [child] : []));
    return { name: `n${index}`, children: name === "Head" ? [FACE] : children, translation: [side * x, y, side * z] };
  });
  const stated = bones.map(({ name }, node) => ({ bone: name[0].toLowerCase() + name.slice(1), node }));
  const humanBones = stated.filter(({ bone }) => bone !== "neck");
  const extensions =
    version === 0
      ? {
          VRM: {
            humanoid: { humanBones },
            blendShapeMaster: {
              blendShapeGroups: [{ presetName: "blink", binds: [{ mesh: 0, index: 1, weight: 100 }] }],
            },
          },
        }
      : {
          VRMC_vrm: {
            humanoid: { humanBones: Object.fromEntries(humanBones.map(({ bone, node }) => [bone, { node }])) },
            expressions: { preset: { blink: { morphTargetBinds: [{ node: FACE, index: 1, weight: 1 }] } } },
          },
        };
  const corners = Buffer.from(new Float32Array([-0.08, 0, 0, 0.08, 0, 0, 0, skull, 0]).buffer);
  const part = { attributes: { POSITION: 0 }, targets: [{ POSITION: 0 }, { POSITION: 0 }] };
  const content = {
    nodes: [...nodes, { mesh: 0 }],
    meshes: [{ primitives: [part, part] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [-0.08, 0, 0], max: [0.08, skull, 0] },
    ],
    bufferViews: [{ buffer: 0, byteLength: corners.length }],
    buffers: [{ byteLength: corners.length }],
    extensions,
  };
  return glbOf(content, corners);
}
