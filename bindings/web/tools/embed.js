// Compiles the solver to WebAssembly, and starts dist/ afresh with the result as a JavaScript module.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const at = (/** @type {string} */ path) => new URL(`../${path}`, import.meta.url);

// RUSTFLAGS would replace the flags in wasm/.cargo/config.toml, and with them the vector instructions.
const { RUSTFLAGS: _, ...env } = process.env;
const options = ["--release", "--locked", "--target-dir", "target"];
execFileSync("cargo", ["build", ...options], { cwd: at("wasm"), env, stdio: "inherit" });
const base64 = readFileSync(at("wasm/target/wasm32-unknown-unknown/release/spring_rig_wasm.wasm"), "base64");

rmSync(at("dist"), { recursive: true, force: true });
mkdirSync(at("dist"));
writeFileSync(at("dist/bytes.js"), `export const BASE64 = "${base64}";\n`);
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(at(`../../${licence}`), at(licence));
