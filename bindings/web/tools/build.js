// Compiles the WebAssembly modules, and starts dist/ afresh with each as a JavaScript module that holds its own bytes.
// So there is no file for a bundler to lose, and nothing to await.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const MODULES = ["solver", "world"];
const TARGET = "wasm32-unknown-unknown";

const at = (/** @type {string} */ path) => new URL(`../${path}`, import.meta.url);

/**
 * In ASCII: a character from `(` on for a byte's remainder by 84, after one of `$%&` for a quotient that is not 0.
 * Unlike base64 it keeps equal bytes equal, so it gzips a fifth smaller.
 */
function encode(/** @type {Buffer} */ bytes) {
  return Array.from(
    bytes,
    (byte) => ["", ..."$%&"][Math.floor(byte / 84)] + String.fromCharCode(40 + (byte % 84)),
  ).join("");
}

/** Its source goes into each module. */
function decode(/** @type {string} */ text) {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < 40) bytes[length] = 84 * (code - 35);
    else bytes[length++] += code - 40;
  }
  return bytes.subarray(0, length);
}

// RUSTFLAGS would replace the flags in wasm/.cargo/config.toml, and with them the vector instructions.
const { RUSTFLAGS: _, ...env } = process.env;
const cargo = (/** @type {string} */ verb, /** @type {string[]} */ ...rest) =>
  execFileSync("cargo", [verb, "--locked", "--target-dir=target", ...rest], { cwd: at("wasm"), env, stdio: "inherit" });
cargo("build", "--release", "--target", TARGET, ...MODULES.map((name) => `--bin=${name}`));
cargo("run", "--package=bindgen", "target/bound", ...MODULES.map((name) => `target/${TARGET}/release/${name}.wasm`));

for (const folder of ["dist", "src/wasm"]) rmSync(at(folder), { recursive: true, force: true });
for (const folder of ["dist/wasm", "src/wasm"]) mkdirSync(at(folder), { recursive: true });
for (const name of MODULES) {
  const bound = (/** @type {string} */ ending) => readFileSync(at(`wasm/target/bound/${name}${ending}`));
  const start = `initSync({ module: (${decode})(${JSON.stringify(encode(bound("_bg.wasm")))}) });`;
  // The generator repeats this key for each function that is imported, and bundlers warn of that.
  const glue = `${bound(".js")}`.replace(/( *"\.\.\/values\.js": \w+,\n)+/, "$1");
  writeFileSync(at(`dist/wasm/${name}.js`), `${glue}\n${start}\n`);
  // The types of the loaders and of `using` would need libraries that a project may not have turned on.
  const types = `${bound(".d.ts")}`.replace(/export type InitInput.*/s, "").replaceAll(/.*Symbol\.dispose.*\n/g, "");
  writeFileSync(at(`src/wasm/${name}.d.ts`), types);
  writeFileSync(at(`dist/wasm/${name}.d.ts`), types.replaceAll(/.*\n.*@internal.*\n.*\n.*\n/g, ""));
}
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(at(`../../${licence}`), at(licence));
