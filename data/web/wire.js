// The JSON protocol over a WebSocket that comes back by itself.
import { button, byId, redraw } from "./dom.js";
import { notify } from "./state.js";
import { t } from "./words.js";

/** @import {Message} from "./types.js" */

const PARTINGS = ["replaced", "deleted", "banned", "disconnected", "timed_out", "full"];
const PING_MS = 30000;
const LONGEST_RETRY_MS = 8000;

/** @type {WebSocket | undefined} */
let socket;
/** @type {((reply: Message | null) => void)[]} Replies come in the order of their requests. */
const awaited = [];
let failures = 0;

/** @param {(push: Message) => void} onPush */
export function connect(onPush) {
  const url = new URL(".", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const opened = (socket = new WebSocket(url));
  /** @type {Message | undefined} */
  let parting;
  const watchdog = setInterval(() => ping(opened), PING_MS);

  opened.onmessage = (event) => {
    const line = JSON.parse(event.data);
    if ("ok" in line) return awaited.shift()?.(line);
    if (PARTINGS.includes(line.ev)) return void (parting = line);
    if (line.ev === "hello") {
      failures = 0;
      redraw(byId("connection"));
    }
    onPush(line);
  };
  opened.onclose = () => {
    clearInterval(watchdog);
    opened.onmessage = opened.onclose = null;
    for (const resolve of awaited.splice(0)) resolve(null);
    const again = () => connect(onPush);
    if (parting) {
      const full = parting.limit === "connections" ? "full" : `full.${parting.limit}`;
      const cause = parting.narration ?? t(parting.ev === "full" ? full : "ui.turned_away");
      redraw(byId("connection"), cause, button("reconnect", t("ui.reconnect"), again));
    } else {
      redraw(byId("connection"), t("ui.connecting"));
      setTimeout(again, Math.min(250 * 2 ** failures++, LONGEST_RETRY_MS) * (1 + Math.random()));
    }
  };
}

/**
 * A phone that changes networks leaves a socket that never answers, nor closes.
 * @param {WebSocket} opened
 */
async function ping(opened) {
  const giveUp = setTimeout(() => {
    opened.onclose?.(new CloseEvent("close"));
    opened.close();
  }, PING_MS / 2);
  await request("ping");
  clearTimeout(giveUp);
}

/**
 * @param {string} op
 * @param {object} [fields]
 * @returns {Promise<Message | null>} The reply, or null if the connection is down.
 */
export function request(op, fields = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.resolve(null);
  socket.send(JSON.stringify({ op, ...fields }));
  return new Promise((resolve) => awaited.push(resolve));
}

/**
 * The same, but a refusal is shown to the player, and gives null too.
 * @param {string} op
 * @param {object} [fields]
 */
export async function ask(op, fields) {
  const reply = await request(op, fields);
  if (reply?.error) notify(reply.error.message);
  if (reply?.saved === false) notify(t("unsaved"));
  return reply?.ok ? reply : null;
}
