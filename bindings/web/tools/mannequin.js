// Writes the page's default character, unless it is there.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const file = fileURLToPath(new URL("../page/mannequin.glb", import.meta.url));
if (!existsSync(file)) {
  const command = ["run", "--release", "--", "export", "mannequin", "--clip", "Idle", "-o", file];
  execFileSync("cargo", command, { cwd: new URL("../../..", import.meta.url), stdio: "inherit" });
}
