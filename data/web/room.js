// A room between matches, and the queue.
import { button, h } from "./dom.js";
import { notify, state } from "./state.js";
import { act, leave } from "./table.js";
import { t } from "./words.js";

/** @import {Member, Room} from "./types.js" */

const STRENGTHS = ["easy", "normal", "hard"];

/** @param {string} title */
function botChoices(title) {
  return h(
    "div",
    { class: "row", role: "group", "aria-label": title },
    h("span", { class: "quiet lead" }, title),
    STRENGTHS.map((strength) =>
      button(`bot-${strength}`, t(`ui.choice.${strength}`), () => act("bot", { strength })),
    ),
  );
}

/** @param {Room} room */
function invitation(room) {
  const value = new URL(`#/room/${room.room}`, location.href).href;
  const link = h("input", {
    type: "text",
    id: "link",
    readonly: true,
    value,
    "aria-label": t("ui.link"),
  });
  const copy = () => {
    link.select();
    // A page without HTTPS has no other way to the clipboard.
    if (document.execCommand("copy")) notify(t("ui.copied"));
  };
  return h("div", { class: "row" }, link, button("copy", t("ui.copy"), copy));
}

/**
 * @param {Member} member
 * @param {boolean} hosting
 */
function memberLine(member, hosting) {
  const marks = /** @type {const} */ (["host", "bot", "ready"]).filter((mark) => member[mark]);
  const { name } = member;
  return h(
    "li",
    {},
    h(
      "span",
      {},
      h("b", {}, name),
      " ",
      h("span", { class: "quiet" }, marks.map((mark) => t(`room.${mark}`)).join(" ")),
      member.away && h("span", { class: "quiet" }, " ", t("seating.away")),
    ),
    hosting && !member.host && button(`kick-${name}`, t("ui.kick"), () => act("kick", { name })),
  );
}

/** @param {string} id */
export function readyButton(id) {
  const own = state.room?.players.find((member) => member.name === state.name);
  return button(id, t(own?.ready ? "ui.waiting" : "ui.ready"), () => act("ready"), {
    class: "primary",
  });
}

/** @param {Room} room */
export function roomPanel(room) {
  const hosting = room.players.some((member) => member.host && member.name === state.name);
  const title = `${t(`game.${room.game}`)} · ${t(`mode.${room.mode}`)} · ${room.players.length}/${room.seats}`;
  return h(
    "section",
    { class: "panel stack", id: "room" },
    h("h1", {}, t("ui.room", room)),
    h("p", { class: "quiet" }, title, h("br", {}), t(`started.${room.mode}`)),
    invitation(room),
    h(
      "ul",
      { class: "listing" },
      room.players.map((member) => memberLine(member, hosting)),
    ),
    hosting && room.players.length < room.seats && botChoices(t("ui.add_bot")),
    h(
      "div",
      { class: "row" },
      !state.view && readyButton("ready"),
      hosting && button("start", t("ui.start"), () => act("start")),
      !state.view && button("leave", t("ui.leave"), leave),
    ),
  );
}

/** For the queue, and for following a player who has not moved yet. */
export function waitingPanel() {
  return h(
    "section",
    { class: "panel stack", id: "waiting" },
    h("h1", {}, state.queuedFor ? t(`game.${state.queuedFor}`) : t("ui.watching")),
    h("p", { class: "pulse" }, state.queuedFor ? t("ui.searching") : state.headline),
    state.queuedFor && botChoices(t("ui.play_bot")),
    h("div", { class: "row" }, button("leave", t("ui.leave"), leave)),
  );
}
