import { type Camera, Plane, Raycaster, Vector2, Vector3 } from "three";
import { BALLS, type Ball } from "../types.js";
import type { Avatar } from "./avatar.js";
import type { Character } from "./character.js";

/** CSS pixels from a ball within which the pointer takes it. */
const REACH = 40;
/** CSS pixels. A right-drag shorter than this is a click. */
const CLICK = 4;
/** N·s for a click, and for each body height of a right-drag. */
const CLICK_IMPULSE = 30;
const AIMED_IMPULSE = 150;
/** Body heights that a hundred pixels of scrolling move a held ball. */
const WHEEL_STEP = 0.04;
/** Pixels in a wheel event's unit, by its `deltaMode`. */
const WHEEL_UNITS = [1, 33, 100];

interface Spot<Handled> {
  readonly character: Handled;
  readonly ball: Ball;
}

interface Gesture<Handled> extends Spot<Handled> {
  readonly pointerId: number;
  readonly shoving: boolean;
  readonly pressed: Vector2;
  /** From the pointer to the ball on the screen, so that a grab off centre moves nothing. */
  readonly offset: Vector2;
  readonly origin: Vector3;
  /** Where the ball is wanted. */
  readonly target: Vector3;
}

/**
 * With Ctrl or Cmd held: drag a joint to pull it, and scroll to take it further or nearer; right-click to shove it
 * away, or right-drag to aim the shove. A finger needs no key. Camera controls get every other event.
 */
export class PuppetControls<Handled extends Avatar = Character> {
  /** Those that can be handled. Change the list at any time. */
  characters: Handled[];
  camera: Camera;
  readonly #element: HTMLElement;
  readonly #listening = new AbortController();
  readonly #raycaster = new Raycaster();
  #pointer: Vector2 | null = null;
  #keyHeld = false;
  #gesture: Gesture<Handled> | null = null;
  /** Whether the last press was ours. Windows asks for its menu only after the release. */
  #tookPress = false;

  /** With an empty list, it is taken to be for `Character`s. */
  constructor(characters: never[], camera: Camera, element: HTMLElement);
  constructor(characters: Handled[], camera: Camera, element: HTMLElement);
  constructor(characters: Handled[], camera: Camera, element: HTMLElement) {
    this.characters = characters;
    this.camera = camera;
    this.#element = element;
    // Capturing listeners run before those of camera controls on the same element.
    const options = { capture: true, passive: false, signal: this.#listening.signal };
    element.addEventListener("pointerdown", (event) => this.#press(event), options);
    element.addEventListener("pointermove", (event) => this.#move(event), options);
    element.addEventListener("pointerup", (event) => this.#lift(event), options);
    element.addEventListener("pointercancel", (event) => this.#lift(event), options);
    element.addEventListener("lostpointercapture", (event) => this.#lift(event), options);
    element.addEventListener("pointerleave", () => this.#leave(), options);
    element.addEventListener("wheel", (event) => this.#scroll(event), options);
    element.addEventListener("contextmenu", (event) => this.#tookPress && event.preventDefault(), options);
    const view = element.ownerDocument.defaultView;
    view?.addEventListener("keydown", (event) => this.#noteKeys(event), options);
    view?.addEventListener("keyup", (event) => this.#noteKeys(event), options);
    view?.addEventListener("blur", () => this.#noteKeys({ ctrlKey: false, metaKey: false }), options);
  }

  /** Whether Ctrl or Cmd is down: the time to show where the balls are. */
  get armed(): boolean {
    return this.#keyHeld;
  }

  /** The ball that a press would take now. */
  get hovered(): Spot<Handled> | null {
    return this.#keyHeld && this.#pointer && !this.#gesture ? this.#nearest(this.#pointer) : null;
  }

  /** The ball in hand, and the point that it is being pulled or aimed at. */
  get held(): (Spot<Handled> & { readonly target: Readonly<Vector3> }) | null {
    return this.#gesture;
  }

  /** Lets go, and stops listening. */
  dispose(): void {
    this.#listening.abort();
    this.#letGo();
  }

  #press(event: PointerEvent): void {
    if (this.#gesture) {
      // A second finger must not move the camera under the first.
      take(event);
      return;
    }
    this.#noteKeys(event);
    const pointer = new Vector2(event.clientX, event.clientY);
    const wanted = (this.#keyHeld || event.pointerType === "touch") && (event.button === 0 || event.button === 2);
    const spot = wanted ? this.#nearest(pointer) : null;
    this.#tookPress = spot !== null;
    if (!spot) return;
    take(event);
    this.#element.setPointerCapture(event.pointerId);
    const origin = spot.character.ball(spot.ball);
    const offset = this.#onScreen(origin).sub(pointer);
    const shoving = event.button === 2;
    this.#pointer = pointer;
    this.#gesture = {
      ...spot,
      pointerId: event.pointerId,
      shoving,
      pressed: pointer,
      offset,
      origin,
      target: origin.clone(),
    };
    this.#follow();
  }

  #move(event: PointerEvent): void {
    if (this.#gesture && this.#gesture.pointerId !== event.pointerId) return;
    this.#noteKeys(event);
    this.#pointer = new Vector2(event.clientX, event.clientY);
    this.#follow();
  }

  #leave(): void {
    if (!this.#gesture) this.#pointer = null;
  }

  #scroll(event: WheelEvent): void {
    if (!this.#gesture) return;
    take(event);
    const notches = (event.deltaY * WHEEL_UNITS[event.deltaMode]) / 100;
    const distance = -notches * WHEEL_STEP * heightOf(this.#gesture.character);
    const moved = this.#gesture.target.clone().addScaledVector(this.camera.getWorldDirection(new Vector3()), distance);
    if (!this.#isInFront(moved)) return;
    this.#gesture.target.copy(moved);
    this.#follow();
  }

  #lift(event: PointerEvent): void {
    const gesture = this.#gesture;
    if (gesture?.pointerId !== event.pointerId) return;
    take(event);
    this.#letGo();
    const { character, ball, origin, target, pressed, shoving } = gesture;
    if (!shoving || event.type !== "pointerup" || !this.#offers(character)) return;
    const clicked = pressed.distanceTo(new Vector2(event.clientX, event.clientY)) < CLICK;
    const impulse = clicked
      ? this.#aim(pressed).ray.direction.clone().multiplyScalar(CLICK_IMPULSE)
      : target
          .clone()
          .sub(origin)
          .multiplyScalar(AIMED_IMPULSE / heightOf(character));
    character.shove(ball, impulse);
  }

  #letGo(): void {
    const gesture = this.#gesture;
    this.#gesture = null;
    if (gesture && !gesture.shoving && !gesture.character.disposed) gesture.character.release(gesture.ball);
  }

  /** Keeps the target under the pointer, at its own depth. */
  #follow(): void {
    if (this.#gesture && !this.#offers(this.#gesture.character)) this.#letGo();
    if (!this.#gesture || !this.#pointer) return;
    const { character, ball, offset, target, shoving } = this.#gesture;
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.camera.getWorldDirection(new Vector3()), target);
    this.#aim(this.#pointer.clone().add(offset)).ray.intersectPlane(plane, target);
    if (!shoving) character.pull(ball, target);
  }

  #offers(character: Handled): boolean {
    return !character.disposed && this.characters.includes(character);
  }

  #noteKeys({ ctrlKey, metaKey }: { ctrlKey: boolean; metaKey: boolean }): void {
    this.#keyHeld = ctrlKey || metaKey;
  }

  #nearest(pointer: Vector2): Spot<Handled> | null {
    let nearest: Spot<Handled> | null = null;
    let least = REACH;
    const point = new Vector3();
    this.camera.updateWorldMatrix(true, false);
    const bounds = this.#element.getBoundingClientRect();
    for (const character of this.characters.filter(({ object, disposed }) => object.visible && !disposed)) {
      for (const ball of BALLS) {
        const distance = this.#onScreen(character.ball(ball, point), bounds).distanceTo(pointer);
        if (distance < least && this.#isInFront(point)) [nearest, least] = [{ character, ball }, distance];
      }
    }
    return nearest;
  }

  #isInFront(point: Vector3): boolean {
    return point.clone().applyMatrix4(this.camera.matrixWorldInverse).z < 0;
  }

  #onScreen(point: Vector3, { left, top, width, height } = this.#element.getBoundingClientRect()): Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new Vector2(left + ((1 + x) * width) / 2, top + ((1 - y) * height) / 2);
  }

  #aim({ x, y }: Vector2): Raycaster {
    const { left, top, width, height } = this.#element.getBoundingClientRect();
    this.#raycaster.setFromCamera(new Vector2((2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height), this.camera);
    return this.#raycaster;
  }
}

function take(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function heightOf({ rig, object }: Avatar): number {
  return rig.height * object.matrixWorld.getMaxScaleOnAxis();
}
