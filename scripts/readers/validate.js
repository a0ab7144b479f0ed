// Prints the errors that Khronos's validator finds in each glTF file named on the command line, as JSON.

import { readFile } from "node:fs/promises";
import path from "node:path";
import process from "node:process";
import validator from "gltf-validator";

/**
 * @param {string} file
 * @returns {Promise<string[]>}
 */
async function errors(file) {
  const bytes = async (/** @type {string} */ name) => new Uint8Array(await readFile(name));
  const externalResourceFunction = (/** @type {string} */ uri) =>
    bytes(path.join(path.dirname(file), decodeURIComponent(uri)));
  const report = await validator.validateBytes(await bytes(file), { externalResourceFunction, maxIssues: 0 });
  const found = report.issues.messages.filter((message) => message.severity === 0);
  return found.map((message) => `${message.code} at ${message.pointer ?? message.offset}`);
}

/** @type {Record<string, string[]>} */
const results = {};
for (const file of process.argv.slice(2)) {
  results[file] = await errors(file);
}
process.stdout.write(JSON.stringify(results));
