// Serves the folder above this one, and opens it in the Chromium on PATH, or the browser that CHROMIUM names.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";
import { chromium } from "playwright-core";

export const launch = (/** @type {string[]} */ ...args) =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic", ...args],
  });

export async function startBrowser(viewport = { width: 480, height: 400 }) {
  const server = await context({ logLevel: "silent" });
  const { port } = await server.serve({
    servedir: fileURLToPath(new URL("..", import.meta.url)),
    host: "127.0.0.1",
    port: 0,
  });
  const browser = await launch();
  const page = await browser.newPage({ viewport, hasTouch: true });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const close = async () => {
    await browser.close();
    await server.dispose();
  };
  return { page, errors, close, origin: `http://127.0.0.1:${port}` };
}
