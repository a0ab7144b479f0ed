// Dots on the balls while Ctrl is held, and a line from the held one to where it is wanted.

import { BALLS } from "spring-rig";
import * as THREE from "three";

const onTop = { depthTest: false, transparent: true };
const plain = new THREE.MeshBasicMaterial({ color: 0x7cc4ff, opacity: 0.85, ...onTop });
const chosen = new THREE.MeshBasicMaterial({ color: 0xff7a45, ...onTop });
const sphere = new THREE.SphereGeometry(0.014, 12, 8);
const dots = BALLS.map(() => new THREE.Mesh(sphere, plain));
const line = new THREE.Line(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ color: 0xff7a45, ...onTop }));
line.frustumCulled = false;

export const markers = new THREE.Group().add(...dots, line);
markers.renderOrder = 1;
markers.visible = false;

/**
 * @param {import("spring-rig/three").Character} character
 * @param {import("spring-rig/three").PuppetControls} controls
 */
export function updateMarkers(character, { armed, hovered, held }) {
  markers.visible = armed || held !== null;
  if (!markers.visible) return;
  for (const [index, ball] of BALLS.entries()) {
    const dot = dots[index];
    const isChosen = ball === (held ?? hovered)?.ball;
    character.ball(ball, dot.position);
    dot.visible = isChosen || !held;
    dot.material = isChosen ? chosen : plain;
    dot.scale.setScalar(isChosen ? 1.8 : 1);
  }
  line.visible = held !== null;
  if (held) line.geometry.setFromPoints([character.ball(held.ball), held.target]);
}
