import { button, h } from "./dom.js";
import { changed, speak, state } from "./state.js";
import { play } from "./table.js";
import { t } from "./words.js";

/** @import {Board, MatchEvent, View} from "./types.js" */

/**
 * @typedef {View & {tries: number, digits?: number, zero?: boolean, secret?: string,
 *   own_secret?: string}} BaseballView
 */

// A view leaves `digits` out when it has this value.
const USUAL_DIGITS = 3;

const entry = { match: "", digits: "" };

/**
 * @param {string} key
 * @param {BaseballView} view
 */
function press(key, view) {
  if (!view.your_turn) return false;
  if (key === "Enter" && entry.digits) {
    play(entry.digits);
    entry.digits = "";
  } else if (key === "Backspace") {
    entry.digits = entry.digits.slice(0, -1);
  } else if (/^\d$/.test(key)) {
    entry.digits = (entry.digits + key).slice(0, view.digits ?? USUAL_DIGITS);
  } else {
    return false;
  }
  speak([...entry.digits].join(" "));
  changed();
  return true;
}

/**
 * @param {string} kind
 * @param {number} lit
 * @param {number} count
 */
function lamps(kind, lit, count) {
  const bulbs = Array.from({ length: count }, (_, index) =>
    h("i", { class: index < lit && "lit" }),
  );
  return h("span", { class: `lamps ${kind}` }, h("b", {}, lit), bulbs);
}

/**
 * @param {BaseballView} view
 * @param {MatchEvent[]} guesses
 * @param {string | undefined} name
 */
function scoreboard(view, guesses, name) {
  const count = view.digits ?? USUAL_DIGITS;
  const titles = ["try", "guess", "strikes", "balls"].map((id) =>
    h("th", { scope: "col" }, t(`ui.${id}`)),
  );
  const rows = guesses.map((judged, index) =>
    h(
      "tr",
      {},
      h("td", {}, index + 1),
      h("td", { class: "guess" }, judged.guess),
      h("td", {}, lamps("strike", judged.strikes ?? 0, count)),
      h("td", {}, lamps("ball", judged.balls ?? 0, count)),
    ),
  );
  return h(
    "table",
    { class: "scoreboard" },
    name && h("caption", {}, name),
    h("thead", {}, h("tr", {}, titles)),
    h("tbody", {}, rows.reverse()),
  );
}

/** @param {BaseballView} view */
function keypad(view) {
  /** @type {(key: string, label: string, kind?: string) => HTMLElement} */
  const pad = (key, label, kind) =>
    button(`pad-${key}`, label, () => press(key, view), {
      class: kind,
      disabled: key === "0" && !view.zero,
      "aria-disabled": String(!view.your_turn),
    });
  const shown = view.secret ?? entry.digits;
  const cells = Array.from({ length: view.digits ?? USUAL_DIGITS }, (_, at) =>
    h("span", {}, shown[at]),
  );
  return h(
    "div",
    { class: "pitcher" },
    h("div", { class: "display", role: "img", "aria-label": `${t("ui.guess")}: ${shown}` }, cells),
    h(
      "div",
      { class: "keypad", role: "group", "aria-label": t("ui.keypad") },
      [..."123456789"].map((digit) => pad(digit, digit)),
      pad("Backspace", t("ui.erase"), "worded"),
      pad("0", "0"),
      pad("Enter", t("ui.pitch"), "worded primary"),
    ),
    view.own_secret && h("p", { class: "quiet" }, t("baseball.own", view)),
  );
}

/** @type {Board} */
export const baseball = {
  picture: () =>
    h(
      "div",
      { class: "poster", "aria-hidden": "true" },
      h(
        "div",
        { class: "display" },
        [..."628"].map((digit) => h("span", {}, digit)),
      ),
      h("div", {}, lamps("strike", 1, 3), " ", lamps("ball", 2, 3)),
    ),
  /** @param {BaseballView} view */
  draw(view, events) {
    if (entry.match !== view.match) Object.assign(entry, { match: view.match, digits: "" });
    const judged = events.filter((event) => event.ev === "judged");
    const boards =
      view.mode === "duel" && view.seats
        ? [...view.seats]
            .sort((a, b) => Number(b.seat === view.seat) - Number(a.seat === view.seat))
            .map((seat) =>
              scoreboard(
                view,
                judged.filter((event) => event.seat === seat.seat),
                seat.name,
              ),
            )
        : scoreboard(view, judged, undefined);
    return h(
      "div",
      { class: "baseball" },
      !state.watching && keypad(view),
      h("div", { class: "boards" }, boards),
    );
  },
  press,
};
