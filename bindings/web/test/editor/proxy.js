// A bad network between members and their server, on loopback.

import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Milliseconds that each way takes, so that two members are 150 to 200 apart. */
const [DELAY, JITTER] = [75, 25];

export async function startProxy(/** @type {URL} */ link) {
  let [stalledUntil, seed] = [0, 1];
  const chance = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  /** In order, as TCP does. */
  const carry = (/** @type {import("node:net").Socket} */ from, /** @type {import("node:net").Socket} */ to) => {
    let earlier = Promise.resolve();
    const later = (/** @type {() => void} */ deliver) => {
      const due = performance.now() + DELAY + JITTER * chance();
      earlier = earlier.then(async () => {
        const left = () => Math.max(due, stalledUntil) - performance.now();
        while (left() > 0) await new Promise((go) => setTimeout(go, left()));
        deliver();
      });
    };
    from.on("data", (bytes) => later(() => to.write(bytes)));
    from.on("close", () => later(() => to.end()));
    from.on("error", () => {});
  };
  const server = createServer({ noDelay: true }, (member) => {
    const relay = connect({ host: link.hostname, port: Number(link.port), noDelay: true });
    carry(member, relay);
    carry(relay, member);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const far = new URL(link);
  far.port = `${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  const stall = (/** @type {number} */ seconds) => {
    stalledUntil = performance.now() + 1000 * seconds;
  };
  return { link: far, stall };
}
