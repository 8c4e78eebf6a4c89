// The arcade's floor: a cabinet for each game, the rooms, and who is here.
import { openAccount } from "./account.js";
import { boards } from "./boards.js";
import { button, form, h } from "./dom.js";
import { go, state } from "./state.js";
import { act, challenge, enter, queue, takeMoved, watch } from "./table.js";
import { ask, request } from "./wire.js";
import { t } from "./words.js";

/** @import {Message, Option, Room, Rules} from "./types.js" */

const MOST_LISTED = 12;

/** @type {Record<string, Record<string, string | number | boolean>>} By game. */
const chosen = {};

/** @param {string} game */
export function optionsOf(game) {
  return { ...chosen[game], private: undefined };
}

/** @param {string} game */
async function daily(game) {
  if (!state.registered) return openAccount();
  const reply = await ask("daily", { game });
  if (reply?.view) takeMoved(reply);
  if (reply) go(reply.view ? "play" : `daily/${game}`);
}

/**
 * @param {string} game
 * @param {Option} option
 */
function optionField(game, { name, type, min = 0, max = 0, choices }) {
  const own = (chosen[game] ??= {});
  const id = `${game}-${name}`;
  const values = choices ?? Array.from({ length: max - min + 1 }, (_, step) => min + step);
  const input =
    type === "boolean"
      ? h("input", {
          type: "checkbox",
          id,
          checked: Boolean(own[name]),
          change: (event) => (own[name] = event.target.checked),
        })
      : h(
          "select",
          { id, change: (event) => (own[name] = values[event.target.selectedIndex]) },
          values.map((value) =>
            h("option", { selected: value === own[name] }, t(`ui.choice.${value}`)),
          ),
        );
  return h("label", {}, t(`ui.option.${name}`), input);
}

/**
 * @param {Rules} rules
 * @param {boolean} unfinished
 */
function cabinet({ game, modes, options }, unfinished) {
  const start = () => act("play", { game, options: unfinished ? undefined : optionsOf(game) });
  /** @param {string} mode */
  const create = (mode) =>
    act("create", { game, mode, options: optionsOf(game), private: chosen[game].private });
  return h(
    "section",
    { class: `cabinet ${game}-cabinet`, "aria-labelledby": `${game}-title` },
    h("h2", { class: "marquee", id: `${game}-title` }, t(`game.${game}`)),
    h("div", { class: "tube" }, boards[game]?.picture()),
    h("p", { class: "blurb" }, t(`blurb.${game}`)),
    button(`play-${game}`, t(unfinished ? "ui.continue" : "ui.play"), start, {
      class: "primary big",
    }),
    h(
      "div",
      { class: "halves" },
      button(`daily-${game}`, t("ui.daily"), () => daily(game)),
      button(`queue-${game}`, t("ui.queue"), () => queue(game)),
      modes.map((mode) =>
        button(`create-${game}-${mode}`, t("ui.together", { mode: t(`mode.${mode}`) }), () =>
          create(mode),
        ),
      ),
    ),
    h(
      "details",
      { id: `options-${game}` },
      h("summary", { id: `open-options-${game}` }, t("ui.options")),
      [...options, { name: "private", type: "boolean" }].map((option) => optionField(game, option)),
    ),
  );
}

/** @param {Room} room */
function roomLine({ room, game, mode, playing, players, seats }) {
  return h(
    "li",
    {},
    h(
      "span",
      {},
      h("b", {}, room),
      ` ${t(`game.${game}`)} · ${t(`mode.${mode}`)} · ${players.length}/${seats}`,
    ),
    !playing && players.length < seats && button(`join-${room}`, t("ui.join"), () => enter(room)),
    button(`watch-${room}`, t("ui.watch"), () => watch({ room })),
  );
}

/** @param {Message} player */
function playerLine({ name, doing, game, room }) {
  const activity = [t(`doing.${doing}`), ...(game ? [t(`game.${game}`)] : [])].join(" · ");
  const other = name !== state.name;
  return h(
    "li",
    {},
    h(
      "span",
      {},
      h("b", {}, name),
      " ",
      h("span", { class: "quiet" }, other ? activity : t("seating.own")),
    ),
    other &&
      (room || doing === "playing") &&
      button(`follow-${name}`, t("ui.watch"), () => watch({ name })),
    other && !room && button(`challenge-${name}`, t("ui.challenge"), () => challenge(name)),
  );
}

function codeForm() {
  const label = t("ui.code");
  const traits = { required: true, autocomplete: "off", autocapitalize: "characters", lang: "en" };
  return form(
    (fields) => enter(String(fields.get("code")).normalize("NFKC").trim()),
    h("input", {
      type: "text",
      id: "code",
      name: "code",
      placeholder: label,
      "aria-label": label,
      ...traits,
    }),
    h("button", { id: "join" }, t("ui.join")),
  );
}

export async function homeScreen() {
  const [menu, rooms, who] = await Promise.all(["lobby", "rooms", "who"].map((op) => request(op)));
  if (!menu?.ok || !rooms?.ok || !who?.ok || !state.hello) return null;
  const offered = state.hello.rules.filter(({ game }) => boards[game]);
  /** @param {string} game */
  const unfinished = (game) =>
    menu.games.some((/** @type {Message} */ item) => item.game === game && item.unfinished);
  return [
    h("h1", { class: "unseen" }, t("ui.nav.home")),
    h(
      "div",
      { class: "cabinets" },
      offered.map((rules) => cabinet(rules, unfinished(rules.game))),
    ),
    h(
      "div",
      { class: "columns" },
      h(
        "section",
        { class: "panel stack" },
        h("h2", {}, t("ui.rooms")),
        rooms.count
          ? h("ul", { class: "listing" }, rooms.rooms.slice(0, MOST_LISTED).map(roomLine))
          : h("p", { class: "quiet" }, t("ui.no_rooms")),
        codeForm(),
      ),
      h(
        "section",
        { class: "panel stack" },
        h("h2", {}, `${t("ui.here")} · ${who.count}`),
        h("ul", { class: "listing" }, who.players.slice(0, MOST_LISTED).map(playerLine)),
      ),
    ),
  ];
}
