// Joins the address bar, the connection and the screens.
import { resume } from "./account.js";
import { addToChat, drawChat } from "./chat.js";
import { byId, redraw } from "./dom.js";
import { drawHeader, preferredLanguage } from "./header.js";
import { homeScreen } from "./home.js";
import { matchScreen, pressOnBoard } from "./match.js";
import { dailyScreen, historyScreen, replayScreen, statsScreen, topScreen } from "./records.js";
import { roomPanel, waitingPanel } from "./room.js";
import { go, notify, state, stored } from "./state.js";
import { drawLog, enter, takeMoved, takeRoom } from "./table.js";
import { connect, request } from "./wire.js";
import { loadWords, t } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Hello, Message} from "./types.js" */

const HOME_REFRESH_MS = 5000;

function tableScreen() {
  if (state.view) return matchScreen(state.view);
  if (state.room) return [roomPanel(state.room)];
  return state.queuedFor || state.watching ? [waitingPanel()] : null;
}

/** @type {Map<string, (...parts: string[]) => Child[] | null | Promise<Child[] | null>>} */
const screens = new Map(
  Object.entries({
    home: homeScreen,
    play: tableScreen,
    top: topScreen,
    stats: statsScreen,
    history: historyScreen,
    replay: replayScreen,
    daily: dailyScreen,
  }),
);

let ready = false;
let drawings = 0;

function route() {
  const parts = new URLSearchParams(`path=${location.hash.slice(2)}`).get("path")?.split("/") ?? [];
  return { place: parts[0] || "home", parts: parts.slice(1) };
}

async function draw() {
  if (!ready) return;
  const { place, parts } = route();
  if (place === "room") return enter(parts[0] ?? "");
  const drawing = ++drawings;
  const children = await screens.get(place)?.(...parts);
  if (drawing !== drawings) return;
  if (children) redraw(byId("screen"), children);
  else if (place !== "home") location.replace("#/");
  drawHeader(place);
  drawChat();
  byId("log").hidden = place !== "play" || !state.view;
  drawLog();
  stored("sessionStorage", "match", state.view?.match ?? "");
}

/** @param {Message} hello */
async function onHello(hello) {
  const isAgain = Boolean(state.hello);
  ready = false;
  state.hello = /** @type {Hello} */ (hello);
  if (!preferredLanguage()) await loadWords(hello.lang);
  request("narrate", { on: true });
  request("chat", { on: true });
  if (isAgain) {
    addToChat(t("ui.reconnected"));
    notify(t("ui.reconnected"));
  }
  await resume();
  ready = true;
  draw();
}

/** @param {Message} push */
function onUpdate(push) {
  const begins = push.events[0]?.ev === "started";
  // A spectator who plays alone meanwhile goes on with that.
  if (state.watching && state.view?.your_turn) return;
  takeMoved(push);
  if (!state.watching && (begins || push.view.your_turn)) go("play");
}

/** @param {Message} push */
function renameSeat({ former_name, name }) {
  for (const seat of state.view?.seats ?? []) if (seat.name === former_name) seat.name = name;
}

/** @param {Message} push */
function onPush(push) {
  if (push.ev === "hello") {
    onHello(push);
  } else if (push.ev === "update") {
    onUpdate(push);
  } else if (push.ev === "said") {
    addToChat(push.text, push.from);
  } else if (push.ev === "challenged") {
    notify(push.narration, { label: t("ui.join"), act: () => enter(push.room) });
  } else if (push.ev === "room") {
    renameSeat(push);
    takeRoom(push);
    addToChat(push.narration);
  } else {
    // A room that is kept stays on the screen until the server is back.
    if (["room_closed", "kicked", "watch_ended"].includes(push.ev) && !push.kept)
      takeRoom(null, false);
    addToChat(push.narration);
    notify(push.narration);
  }
}

await loadWords(preferredLanguage() ?? "en");
drawHeader("home");
connect(onPush);
document.addEventListener("changed", draw);
document.addEventListener("keydown", (event) => {
  if (route().place === "play" && !byId("dialog").hasAttribute("open")) pressOnBoard(event);
});
addEventListener("hashchange", async () => {
  await draw();
  byId("screen").focus({ preventScroll: true });
  scrollTo(0, 0);
});
setInterval(() => {
  const busy = document.hidden || document.activeElement?.matches("main :is(input, select)");
  if (route().place === "home" && !busy) draw();
}, HOME_REFRESH_MS);
