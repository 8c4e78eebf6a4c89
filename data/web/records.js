// Leaderboards, achievements, history, replays, and how the daily challenge went.
import { button, h } from "./dom.js";
import { state } from "./state.js";
import { ask } from "./wire.js";
import { splitNarration, t } from "./words.js";

/** @import {Message} from "./types.js" */

/**
 * @param {string} path
 * @param {string} label
 * @param {boolean} [current]
 */
export function link(path, label, current = false) {
  return h(
    "a",
    {
      href: `#/${path}`,
      id: `to-${path}-${label}`.replaceAll(" ", "-"),
      "aria-current": current && "page",
    },
    label,
  );
}

/** @param {string} name */
const playerLink = (name) => h("a", { href: `#/stats/${encodeURIComponent(name)}` }, name);

/** @param {Message} board */
function ranking(board) {
  /** @type {Message[]} */
  const places = [...board.top];
  if (board.you && !places.some(({ name }) => name === board.you.name)) places.push(board.you);
  const rows = places.map(({ rank, name, score, provisional }) =>
    h(
      "li",
      { class: name === state.name && "own" },
      h("i", {}, rank),
      h("span", {}, playerLink(name), provisional && ` ${t("provisional")}`),
      h("b", {}, score),
    ),
  );
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t(`board.${board.board}`)),
    rows.length
      ? h("ul", { class: "listing ranks" }, rows)
      : h("p", { class: "quiet" }, t("ui.nobody")),
  );
}

/**
 * @param {string} [asked]
 * @param {string} [kind]
 * @param {string} [page]
 */
export async function topScreen(asked, kind = "people", page = "1") {
  const games = state.hello?.rules.map((rules) => rules.game) ?? [];
  const game = asked ?? games[0];
  const reply = await ask("top", { game, [kind]: true, page: Number(page) });
  if (!reply) return null;
  return [
    h("h1", {}, t("ui.nav.top")),
    h(
      "div",
      { class: "row apart" },
      h(
        "nav",
        { class: "tabs" },
        games.map((each) => link(`top/${each}/${kind}`, t(`game.${each}`), each === game)),
      ),
      h(
        "nav",
        { class: "tabs" },
        ["people", "bots"].map((each) =>
          link(`top/${game}/${each}`, t(`ui.${each}`), each === kind),
        ),
      ),
    ),
    h("div", { class: "columns" }, reply.boards.map(ranking)),
    h(
      "nav",
      { class: "tabs" },
      Number(page) > 1 && link(`top/${game}/${kind}/${Number(page) - 1}`, t("ui.page_back")),
      reply.next_page && link(`top/${game}/${kind}/${reply.next_page}`, t("ui.page_on")),
    ),
    h("p", { class: "quiet" }, t("top.note")),
  ];
}

/**
 * The narration has a line `#title` before each game's lines of `label: value`.
 * @param {string} narration
 */
function factCards(narration) {
  /** @type {Map<string, HTMLElement>} */
  const lists = new Map();
  let title = "";
  for (const line of splitNarration(narration).lines) {
    if (line.startsWith("#")) title = line.slice(1);
    const list = lists.get(title) ?? h("dl", { class: "facts" });
    lists.set(title, list);
    const [label, value] = line.split(": ");
    if (value) list.append(h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  }
  return [...lists].map(([name, list]) =>
    h("section", { class: "panel stack" }, h("h2", {}, name), list),
  );
}

/** @param {Message} badge */
function badgeCard(badge) {
  const { name, earned, value, goal } = badge;
  const counted = !earned && !badge.at_most;
  return h(
    "li",
    { class: earned && "earned" },
    h(
      "i",
      { role: "img", "aria-label": t(earned ? "badge_done" : "badge_none") },
      earned ? "★" : "☆",
    ),
    h("b", {}, t(`badge.${name}`)),
    h("small", {}, t(`badge_about.${name}`, badge)),
    counted && h("progress", { value, max: goal, "aria-label": t("badge_count", badge) }),
  );
}

/** @param {string} [name] */
export async function statsScreen(name) {
  const reply = await ask("stats", { name });
  if (!reply) return null;
  return [
    h("h1", {}, `${t("ui.nav.stats")} · ${reply.name ?? state.name}`),
    name &&
      h("nav", { class: "tabs" }, link(`history/${encodeURIComponent(name)}`, t("ui.nav.history"))),
    h("div", { class: "columns" }, factCards(reply.narration)),
    h("h2", {}, t("ui.badges")),
    h("ul", { class: "badges" }, reply.badges.map(badgeCard)),
  ];
}

/** @param {number} seconds */
export function moment(seconds) {
  return new Date(seconds * 1000).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
}

/** @param {string} [name] */
export async function historyScreen(name) {
  const reply = await ask("history", { name });
  if (!reply) return null;
  const scores = splitNarration(reply.narration).lines;
  /** @type {(match: Message, index: number) => HTMLElement} */
  const line = ({ match, game, mode, outcome, ended_at, hinted }, index) =>
    h(
      "li",
      {},
      h("i", { class: `tag ${outcome}` }, t(`outcome.${outcome}`)),
      h(
        "span",
        {},
        h("b", {}, t(`game.${game}`)),
        ` · ${t(hinted ? "history.hinted" : `mode.${mode}`)} · ${scores[index]}`,
        h("small", {}, moment(ended_at)),
      ),
      link(`replay/${match}`, t("ui.replay")),
    );
  return [
    h("h1", {}, `${t("ui.nav.history")} · ${reply.name ?? state.name}`),
    h(
      "section",
      { class: "panel" },
      scores.length
        ? h("ul", { class: "listing" }, reply.matches.map(line))
        : h("p", { class: "quiet" }, t("history.none")),
    ),
  ];
}

/** @param {string[]} lines */
function stepper(lines) {
  const items = lines.map((line) => h("li", {}, line));
  const list = h("ol", { class: "lines tall", tabindex: 0, "aria-label": t("ui.log") }, items);
  /** @param {number} step */
  const show = (step) => {
    slider.valueAsNumber += step;
    items.forEach((item, index) => {
      item.hidden = index >= slider.valueAsNumber;
      item.classList.toggle("fresh", index + 1 === slider.valueAsNumber);
    });
    slider.ariaValueText = lines[slider.valueAsNumber - 1];
    list.scrollTop = list.scrollHeight;
  };
  const range = { min: 1, max: lines.length, value: lines.length, "aria-label": t("ui.step") };
  const slider = h("input", { type: "range", id: "step", ...range, input: () => show(0) });
  return [
    h(
      "div",
      { class: "row" },
      button("back", t("ui.step_back"), () => show(-1)),
      slider,
      button("on", t("ui.step_on"), () => show(1)),
    ),
    list,
  ];
}

/** @param {string} [match] */
export async function replayScreen(match) {
  const reply = await ask("replay", { match });
  if (!reply) return null;
  const { lines, headline } = splitNarration(reply.narration);
  const notes = h("ol", { class: "lines tall", "aria-live": "polite", hidden: true });
  const review = async () => {
    const reviewed = await ask("review", { match });
    notes.hidden = !reviewed;
    notes.replaceChildren(
      ...splitNarration(reviewed?.narration ?? "").lines.map((line) => h("li", {}, line)),
    );
  };
  return [
    h("h1", {}, `${t("ui.replay")} · ${t(`game.${reply.game}`)}`),
    h(
      "section",
      { class: "panel stack", id: "replayed" },
      h("p", { class: "quiet" }, [moment(reply.ended_at), ...(reply.players ?? [])].join(" · ")),
      stepper(lines),
      headline && h("p", {}, h("b", {}, headline)),
      !reply.players && h("div", { class: "row" }, button("review", t("ui.review"), review)),
      notes,
    ),
  ];
}

/** @param {string} [game] */
export async function dailyScreen(game) {
  const reply = state.registered ? await ask("daily", { game, results: true }) : null;
  if (!reply?.results) return null;
  const { lines, headline } = splitNarration(reply.narration);
  /** @type {(result: Message, index: number) => HTMLElement} */
  const line = (result, index) =>
    h(
      "li",
      { class: JSON.stringify(result) === JSON.stringify(reply.you) && "own" },
      h("span", {}, lines[index]),
      h("progress", { value: result.players, max: reply.players, "aria-hidden": "true" }),
      h("b", {}, result.players),
    );
  return [
    h("h1", {}, `${t("ui.daily")} · ${t(`game.${game}`)}`),
    h(
      "section",
      { class: "panel stack", id: "daily-results" },
      h("p", {}, h("b", {}, headline)),
      h("ul", { class: "listing" }, reply.results.map(line)),
      reply.share &&
        h(
          "label",
          { class: "row" },
          t("ui.share"),
          h("input", { type: "text", readonly: true, value: reply.share }),
        ),
    ),
  ];
}
