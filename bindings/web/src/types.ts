// The plain values that cross to and from the WebAssembly modules.

/** The 19 joints, parents first. Each is the bone that it turns: the shoulder is the upper arm. */
// biome-ignore format: a row for each part of the body
export const JOINTS = Object.freeze([
  "pelvis", "torso", "chest", "neck", "head",
  "left_collar", "left_shoulder", "left_elbow", "left_wrist",
  "right_collar", "right_shoulder", "right_elbow", "right_wrist",
  "left_hip", "left_knee", "left_ankle",
  "right_hip", "right_knee", "right_ankle",
] as const);

const TIPS = ["head_top", "left_fingertip", "right_fingertip", "left_toe", "right_toe"] as const;
/** The 24 places where the body can be held: the joints, then five tips. */
export const BALLS = Object.freeze([...JOINTS, ...TIPS] as const);

export type Joint = (typeof JOINTS)[number];
export type Ball = (typeof BALLS)[number];
/** What becomes of a part that is let go: `"live"` eases it back, and `"pose"` leaves it there. */
export type Mode = "live" | "pose";
/** How hard a step works to meet its drives. Less is for distant characters. */
export type Quality = "full" | "reduced" | "draft";

/** `[x, y, z]`, in an array or a typed array. */
export type Vec3 = ArrayLike<number>;
export type Triple = [x: number, y: number, z: number];
/** A quaternion, `[x, y, z, w]`. */
export type Quat = ArrayLike<number>;
export type Quadruple = [x: number, y: number, z: number, w: number];
export type Axes = Readonly<Record<"left" | "up" | "forward", Readonly<Triple>>>;
/** Each bone's local transform, in the skeleton's order: translation, rotation (`xyzw`) and scale. */
export type Pose = Float32Array;

/** How many numbers of a {@link Pose} belong to one bone. */
export const FLOATS_PER_BONE = 10;

/** One node of your skeleton, with its local transform at rest. */
export interface Bone {
  name?: string;
  /** An index into the same list, before or after this bone. A root has none, `null` or -1. */
  parent?: number | null;
  translation?: Vec3;
  rotation?: Quat;
  scale?: Vec3;
}

/** What you know beyond the bare skeleton. */
export interface Hints {
  /** Joints whose bones are known, by name or index. `null` says that the character lacks an optional joint. */
  fixed?: Partial<Record<Joint, string | number | null>>;
  /** For each bone, how much skin it moves. Tells bones from controls. */
  skinWeights?: ArrayLike<number>;
  /** The pose in which the skin was bound, for a character that does not stand at rest. */
  bindPose?: Pose;
  /** Poses from its clips, to the same end. A hundred are plenty. */
  frames?: readonly Pose[];
  /** The scene's up. Left out, it is inferred. */
  up?: Vec3;
  /** Whether the scene's axes are left-handed, as Babylon.js's are by default. */
  leftHanded?: boolean;
}

/** A solid, as it is at the start of a step. You move it. */
export type Shape<Vector = Vec3, Rotation = Quat> = (
  | { form: "sphere"; centre: Vector; radius: number }
  | { form: "capsule"; ends: readonly [Vector, Vector]; radius: number }
  | { form: "cuboid"; centre: Vector; halfSize: Vector; rotation?: Rotation }
  | { form: "plane"; point: Vector; normal: Vector }
) & {
  /** In units a second. */
  velocity?: Vector;
  /** The axis, times radians a second. */
  spin?: Vector;
  /** Kilograms, beside a body of 70. Without one, it does not give way. */
  mass?: number;
  /** The coefficient for a limp body. A part with full tone slides freely. */
  friction?: number;
};

/** All the points within `radius` of the line between two ends. */
export interface Capsule<Vector = [x: number, y: number, z: number]> {
  ends: [Vector, Vector];
  radius: number;
}

export interface Gusts {
  /** How far the wind's speed strays from its mean, from 0 to 1. Unless given, as on open ground. */
  gusts?: number;
  /** Chooses the gusts. */
  seed?: number;
}

/** Takes a puppet's scene space into the world. What is not given stays as it was, and at first changes nothing. */
export interface Place {
  translation?: Vec3;
  rotation?: Quat;
  /** Metres in one scene unit. */
  scale?: number;
}

/** What a ball is linked to. */
export type Anchor =
  /** Another actor's ball. In a clasp, what meets is the middle of each one's capsule. */
  | { kind: "ball" | "clasp"; actor: number; ball: Ball }
  /** `offset` is left, up and forward from the joint, in metres as on a body of 1.75 m. */
  | { kind: "body"; actor: number; joint: Joint; offset: Vec3 }
  /** `shape` is an index, and `offset` is from its centre, on its own axes. */
  | { kind: "shape"; shape: number; offset: Vec3 };

/** What a body did to a shape in the last step. The force is on the shape, in newtons. */
export interface Reaction {
  shape: number;
  joint: Joint;
  force: Triple;
  point: Triple;
}

/** One entry of a script's `actions`, such as `{ string: "wave", until: 2 }`, or its JSON. */
export type Action = object | string;
/** What a script's file holds, parsed or not. */
export type Script = object | string;

/** What a character's body is doing. Its points and directions are in the world. */
export interface Status {
  doing: "standing" | "walking" | "sitting_down" | "seated" | "standing_up" | "falling" | "lying" | "getting_up";
  /** On the ground: between its feet or, if it is seated or down, under its hips. */
  at: Triple;
  /** The level way that it faces or, if it lies, that from its hips to its head. */
  facing: Triple;
  /** While it is on its way: the point of the ground that it will stop on. */
  to: Triple | null;
  /** While it is falling or lying, the side that is down. */
  lies_on: "back" | "face" | "left" | "right" | null;
  /** Whether it has given up its last walk, because the way was blocked after it had set off. */
  blocked: boolean;
}

/** Something that has happened, `t` seconds into the last script or else the world. Characters are given by name. */
export type WorldEvent = { t: number; who: string } & (
  | { event: "joins" | "leaves"; group: number }
  | { event: "greets" | "avoids"; whom: string }
  | { event: "gives_up"; on: string }
  | { event: "takes_turn" | "gives_turn"; to: string | null }
  | { event: "speaks"; line: number; text?: string; sound?: string }
  | { event: "breaks_off" }
  | { event: "predictionFeedback"; id: string; start: number; end: number }
  | { event: "blockProgress"; id: string }
  | { event: "syncPointProgress"; id: string; time: number }
  | { event: "warningFeedback"; id: string; type: string; description: string }
);

/** A script's `place`: metres over the floor, and degrees toward the left. */
export interface Mark {
  left?: number;
  forward?: number;
  turn?: number;
  /** Metres that the character is scaled to. */
  height?: number;
}

/** One of a pose's weights: a morph target of a bone's mesh or, with no bone, something else that a clip animates. */
export interface Weight {
  bone: number | null;
  name: string;
}
