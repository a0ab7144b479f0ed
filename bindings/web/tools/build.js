// Compiles the WebAssembly modules, and starts dist/ afresh with each as a JavaScript module that holds its own bytes.
// So there is no file for a bundler to lose, and nothing to await.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const MODULES = ["solver"];
const TARGET = "wasm32-unknown-unknown";

const at = (/** @type {string} */ path) => new URL(`../${path}`, import.meta.url);

// RUSTFLAGS would replace the flags in wasm/.cargo/config.toml, and with them the vector instructions.
const { RUSTFLAGS: _, ...env } = process.env;
const cargo = (/** @type {string} */ verb, /** @type {string[]} */ ...rest) =>
  execFileSync("cargo", [verb, "--locked", "--target-dir=target", ...rest], { cwd: at("wasm"), env, stdio: "inherit" });
cargo("build", "--release", "--target", TARGET);
cargo("run", "--package=bindgen", "target/bound", ...MODULES.map((name) => `target/${TARGET}/release/${name}.wasm`));

for (const folder of ["dist", "src/wasm"]) rmSync(at(folder), { recursive: true, force: true });
for (const folder of ["dist/wasm", "src/wasm"]) mkdirSync(at(folder), { recursive: true });
for (const name of MODULES) {
  const bound = (/** @type {string} */ ending) => readFileSync(at(`wasm/target/bound/${name}${ending}`));
  const start = `import { decode } from "../values.js";
initSync({ module: decode("${bound("_bg.wasm").toString("base64")}") });`;
  writeFileSync(at(`dist/wasm/${name}.js`), `${bound(".js")}\n${start}\n`);
  // The types of the loaders and of `using` would need libraries that a project may not have turned on.
  const types = `${bound(".d.ts")}`.replace(/export type InitInput.*/s, "").replaceAll(/.*Symbol\.dispose.*\n/g, "");
  writeFileSync(at(`src/wasm/${name}.d.ts`), types);
  writeFileSync(at(`dist/wasm/${name}.d.ts`), types.replaceAll(/.*\n.*@internal.*\n.*\n.*\n/g, ""));
}
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(at(`../../${licence}`), at(licence));
