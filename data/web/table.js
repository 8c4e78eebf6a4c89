// Where the player is: in a match, a room or the queue. Requests that change it, and their news.
import { byId, h, redraw } from "./dom.js";
import { changed, go, notify, speak, state } from "./state.js";
import { ask, request } from "./wire.js";
import { splitNarration, t } from "./words.js";

/** @import {Message, Moved, Room} from "./types.js" */

const log = h("ol", { class: "lines", tabindex: 0, "aria-labelledby": "log-title" });

export function drawLog() {
  redraw(byId("log"), h("h2", { id: "log-title" }, t("ui.log")), log);
  log.scrollTop = log.scrollHeight;
}

/** @param {string[]} lines */
export function addToLog(lines) {
  for (const older of log.querySelectorAll(".fresh")) older.classList.remove("fresh");
  log.append(...lines.map((line) => h("li", { class: "fresh" }, line)));
  log.scrollTop = log.scrollHeight;
}

/** The lines of the last move. */
export function freshLines() {
  return [...log.querySelectorAll(".fresh")].map((line) => line.textContent ?? "");
}

/**
 * Takes a reply or push that has a view.
 * @param {Message} message
 */
export function takeMoved(message) {
  const { view, events, history, narration } = /** @type {Moved} */ (message);
  const { lines, headline } = splitNarration(narration);
  const whole = history || events?.[0]?.ev === "started";
  const another = view.match !== state.view?.match;
  if (whole || another) {
    state.events = [];
    log.replaceChildren();
  }
  state.events.push(...(history ?? events ?? []));
  Object.assign(state, { view, viewAt: Date.now(), headline, queuedFor: "" });
  if (view.room && state.room?.room !== view.room) state.room = null;
  addToLog(history ? lines.slice(0, -1) : lines);
  if (history) addToLog(lines.slice(-1));
  speak([...freshLines(), headline].join(" "));
  if (another && !whole) look(view.match);
  changed();
}

/** @param {string} [match] */
export async function look(match) {
  const reply = await request("look", { match });
  if (reply?.ok) takeMoved(reply);
  else if (reply?.error.code === "memory_limit") notify(reply.error.message);
}

/**
 * @param {Message | null} room
 * @param {boolean} [watching]
 */
export function takeRoom(room, watching = state.watching) {
  if (state.view && (state.view.room || room) && state.view.room !== room?.room) state.view = null;
  if (!room && state.watching) state.view = null;
  Object.assign(state, { room: /** @type {Room | null} */ (room), watching, queuedFor: "" });
  changed();
}

/**
 * Sends a request that answers with a view or a room, and shows it.
 * @param {string} op
 * @param {object} [fields]
 */
export async function act(op, fields) {
  const reply = await ask(op, fields);
  if (reply?.view) takeMoved(reply);
  else if (reply?.players) takeRoom(reply, op === "watch");
  if (reply?.view || reply?.players) go("play");
  return reply;
}

/** @param {string} move */
export async function play(move) {
  const reply = await ask("move", { move, match: state.view?.match, turn: state.view?.turn });
  if (reply) takeMoved(reply);
  return Boolean(reply);
}

/**
 * A room that has no seat to give is watched instead.
 * @param {string} room
 */
export async function enter(room) {
  const reply = await request("join", { room });
  if (reply?.ok) takeRoom(reply, false);
  else if (["room_full", "room_playing"].includes(reply?.error.code)) await watch({ room });
  else if (reply && reply.error.code !== "in_room") notify(reply.error.message);
  location.replace(state.room || state.view?.room ? "#/play" : "#/");
}

/** @param {{room?: string, name?: string}} whom */
export async function watch(whom) {
  const reply = await act("watch", whom);
  if (reply?.playing) await look();
  if (!reply || reply.room) return;
  Object.assign(state, { room: null, view: null, watching: true, headline: reply.narration });
  go("play");
}

/** @param {string} game */
export async function queue(game) {
  if (!(await ask("queue", { game }))) return;
  Object.assign(state, { room: null, view: null, watching: false, queuedFor: game });
  go("play");
}

/** @param {string} name */
export async function challenge(name) {
  const reply = await ask("challenge", { name });
  if (reply) await enter(reply.room);
}

export async function leave() {
  await request("leave");
  state.view = null;
  takeRoom(null, false);
  go("");
}
