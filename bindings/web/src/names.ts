// The words that stand for the solver's enums, in the solver's order.

/** The 19 joints, parents first. Each is the bone that it turns: the shoulder is the upper arm. */
export const JOINTS = Object.freeze([
  "pelvis",
  "torso",
  "chest",
  "neck",
  "head",
  "left_collar",
  "left_shoulder",
  "left_elbow",
  "left_wrist",
  "right_collar",
  "right_shoulder",
  "right_elbow",
  "right_wrist",
  "left_hip",
  "left_knee",
  "left_ankle",
  "right_hip",
  "right_knee",
  "right_ankle",
] as const);

/** The 24 places where the body can be held: the joints, then five tips. */
export const BALLS = Object.freeze([
  ...JOINTS,
  "head_top",
  "left_fingertip",
  "right_fingertip",
  "left_toe",
  "right_toe",
] as const);

const MODES = ["live", "pose"] as const;
const QUALITIES = ["full", "reduced", "draft"] as const;

export type Joint = (typeof JOINTS)[number];
export type Ball = (typeof BALLS)[number];
/** What becomes of a part that is let go: `"live"` eases it back, and `"pose"` leaves it there. */
export type Mode = (typeof MODES)[number];
/** How hard a step works to meet its drives. Less is for distant characters. */
export type Quality = (typeof QUALITIES)[number];

function indexer<Name extends string>(kind: string, names: readonly Name[]): (name: Name) => number {
  const indices = new Map(names.map((name, index) => [name, index]));
  return (name) => {
    const index = indices.get(name);
    if (index === undefined) throw new RangeError(`"${name}" is not a ${kind}; choose from ${names.join(", ")}`);
    return index;
  };
}

export const jointIndex = indexer("joint", JOINTS);
export const ballIndex = indexer("ball", BALLS);
export const modeIndex = indexer("mode", MODES);
export const qualityIndex = indexer("quality", QUALITIES);
