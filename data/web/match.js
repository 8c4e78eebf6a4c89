// The screen of a match: its seats, its board, and what can be done beside moving.
import { boards } from "./boards.js";
import { button, h } from "./dom.js";
import { optionsOf } from "./home.js";
import { moment } from "./records.js";
import { readyButton, roomPanel } from "./room.js";
import { changed, go, notify, state } from "./state.js";
import { act, addToLog, leave } from "./table.js";
import { ask } from "./wire.js";
import { hasRow, splitNarration, t } from "./words.js";

/** @import {Seat, View} from "./types.js" */

const LOW_BANK_MS = 5 * 60 * 1000;

// The button that has been pressed once, with its match and turn.
let doubted = "";

/** @param {Element} clock */
function tick(clock) {
  const seconds = Math.max(
    Math.ceil((Number(clock.getAttribute("data-due")) - Date.now()) / 1000),
    0,
  );
  clock.textContent = t("ui.seconds", { seconds });
  return clock;
}
setInterval(() => document.querySelectorAll(".clock").forEach(tick), 500);

/**
 * @param {View} view
 * @param {Seat} seat
 */
function seatCard(view, seat) {
  const measure = Object.keys(seat).find((name) => hasRow(`ui.score.${name}`));
  const member = state.room?.players.find(({ name }) => name === seat.name);
  const away = member ? member.away : seat.away;
  const bank = seat.status === "playing" ? (seat.bank_ms ?? LOW_BANK_MS) : LOW_BANK_MS;
  const doing = seat.awaited ? "seating.thinking" : "seating.waiting";
  return h(
    "li",
    { class: seat.awaited ? "awaited" : seat.status },
    h("b", {}, seat.name, seat.seat === view.seat && ` ${t("seating.own")}`),
    h("span", {}, t(`ui.score.${measure}`, seat)),
    h(
      "span",
      {},
      t(away ? "seating.away" : seat.status === "playing" ? doing : `outcome.${seat.status}`),
    ),
    seat.clock_ms
      ? tick(h("span", { class: "clock", "data-due": state.viewAt + seat.clock_ms }))
      : null,
    bank < LOW_BANK_MS && h("span", {}, t("ui.bank", { minutes: Math.ceil(bank / 60000) })),
  );
}

/** @param {View} view */
async function hint(view) {
  const reply = await ask("hint", { match: view.match });
  if (!reply) return;
  const { lines } = splitNarration(reply.narration);
  addToLog(lines);
  view.hinted = true;
  changed();
  notify(lines.join(" · "));
}

/**
 * A button that asks again at its first press.
 * @param {string} id
 * @param {View} view
 * @param {() => unknown} action
 */
function carefulButton(id, view, action) {
  const press = `${id} ${view.match} ${view.turn}`;
  if (doubted === press) return button(id, t(`ui.${id}_sure`), () => ((doubted = ""), action()));
  return button(id, t(`ui.${id}`), () => ((doubted = press), changed()));
}

/** @param {View} view */
function duringMatch(view) {
  if (view.finished) return [];
  return [
    view.hinted && button("hint", t("ui.hint"), () => hint(view)),
    !view.hinted && !view.mode && carefulButton("hint", view, () => hint(view)),
    carefulButton("resign", view, () => act("resign", { match: view.match })),
  ];
}

/** @param {View} view */
function afterMatch({ game, match, mode, room }) {
  const primary = { class: "primary" };
  if (mode === "daily")
    return [button("again", t("ui.results"), () => go(`daily/${game}`), primary)];
  const again = () => act("new", { game, options: optionsOf(game) });
  return [
    room ? readyButton("again") : button("again", t("ui.again"), again, primary),
    button("replay", t("ui.replay"), () => go(`replay/${match}`)),
  ];
}

/**
 * What the match counts for, or by when.
 * @param {View} view
 */
function standingNote(view) {
  const playing = view.status === "playing";
  if (view.mode === "practice") return t("mark.practice");
  if (view.hinted) return t("mark.hinted");
  if (view.closes_at)
    return t(playing ? "ui.closes" : "ui.opens", { time: moment(view.closes_at) });
  if (playing) return view.finished && t("ui.finished");
  return view.unrated ? t(`unrated.${view.unrated}`) : view.rated && t("seating.rated");
}

/** @param {View} view */
export function matchScreen(view) {
  const playing = view.status === "playing";
  const waiting = playing && !view.your_turn && t(state.watching ? "ui.watching" : "ui.waiting");
  const note = standingNote(view);
  const hasBoard = !(view.mode === "race" && view.seat === undefined);
  return [
    h(
      "section",
      { class: `cabinet ${view.game}-cabinet`, id: "match", "data-status": view.status },
      h(
        "h1",
        { class: "marquee" },
        t(`game.${view.game}`),
        view.mode && h("span", { class: "tag" }, t(`mode.${view.mode}`)),
      ),
      view.seats &&
        h(
          "ul",
          { class: "seats" },
          view.seats.map((seat) => seatCard(view, seat)),
        ),
      h("p", { class: `headline ${view.status}` }, state.headline || waiting),
      note && h("p", { class: "quiet standing-note" }, note),
      hasBoard && boards[view.game]?.draw(view, state.events),
      h(
        "div",
        { class: "row actions" },
        !state.watching && (playing ? duringMatch : afterMatch)(view),
        (state.watching || view.finished || (view.room && !playing)) &&
          button("leave-match", t("ui.leave"), leave),
      ),
    ),
    !playing && view.room && state.room && !state.watching && roomPanel(state.room),
  ];
}

/**
 * Under a Korean input method a key has no Latin letter, so its place on the keyboard decides.
 * @param {KeyboardEvent} event
 */
export function pressOnBoard(event) {
  const { view } = state;
  const target = /** @type {Element} */ (event.target);
  const taken =
    event.key === "Enter" ? "input, select, summary, a, button:not(.keypad *)" : "input, select";
  if (
    !view ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.repeat ||
    target.closest(taken)
  )
    return;
  if (event.key === "Enter" && target.matches(":focus-visible:is(.keypad *)")) return;
  const place = /^(?:Key|Digit|Numpad)(.)$/.exec(event.code)?.[1];
  const key = /^[a-z0-9]$/i.test(event.key) ? event.key.toUpperCase() : (place ?? event.key);
  if (boards[view.game]?.press(key, view)) event.preventDefault();
}
