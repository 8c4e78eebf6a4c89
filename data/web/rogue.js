import { button, h } from "./dom.js";
import { fireSprite, heroSprite, monsterSprite } from "./sprites.js";
import { freshLines, play } from "./table.js";
import { t } from "./words.js";

/** @import {Board, View} from "./types.js" */

/**
 * @typedef {{hp: number, max_hp: number, attack: number, max_attack: number, defense: number,
 *   luck: number}} Unit
 * @typedef {{action: string, chance: number, least: number, most: number}} Odds
 * @typedef {View & {phase: string, wave: number, legal: string[], player: Unit, odds?: Odds[],
 *   monster?: Unit & {name: string, boss: boolean}, party?: (Unit & {seat: number})[],
 *   potion?: number, potion_heal?: number}} RogueView
 */

/**
 * @param {string} name
 * @param {Unit} unit
 * @param {Node} figure
 */
function fighter(name, unit, figure) {
  const { hp, max_hp } = unit;
  const stats = {
    attack: unit.attack,
    max_attack: `+${unit.max_attack}%`,
    defense: `${unit.defense}%`,
    luck: unit.luck,
  };
  const bar = { value: hp, max: max_hp, low: max_hp / 4, high: max_hp / 2, optimum: max_hp };
  return h(
    "section",
    { class: hp ? "fighter" : "fighter fallen", "aria-label": name },
    figure,
    h("h2", {}, name),
    h("meter", { ...bar, "aria-label": t("ui.hp") }),
    h("p", { class: "hp" }, h("b", {}, hp), ` / ${max_hp}`),
    h(
      "dl",
      {},
      Object.entries(stats).map(([stat, value]) =>
        h("div", {}, h("dt", {}, t(`rogue.stat.${stat}`)), h("dd", {}, value)),
      ),
    ),
  );
}

/** @param {RogueView} view */
function heroes(view) {
  if (!view.party) return [fighter(t("ui.you"), view.player, heroSprite())];
  return view.party.map((hero) => fighter(view.seats?.[hero.seat].name ?? "", hero, heroSprite()));
}

/**
 * @param {RogueView} view
 * @param {string} move
 * @param {number} index
 */
function choice(view, move, index) {
  const odds = view.odds?.find((entry) => entry.action === move);
  const label = [
    h("kbd", { "aria-hidden": "true" }, index + 1),
    h("b", {}, t(`rogue.move.${move}`)),
    odds && h("span", { class: "chance" }, `${odds.chance}%`),
    h("small", {}, t(`ui.effect.${move}`, odds ?? view)),
  ];
  return button(`choice-${index + 1}`, label, () => play(move), { class: "choice" });
}

/** @type {Board} */
export const rogue = {
  picture: () => h("div", { class: "poster pair" }, heroSprite(), monsterSprite("dokkaebi")),
  /** @param {RogueView} view */
  draw(view) {
    const { monster } = view;
    const tag = monster ? monster.boss && t("ui.boss") : t("ui.camp");
    return h(
      "div",
      { class: "rogue" },
      h("p", { class: "wave" }, t("ui.wave", view), " ", tag && h("span", { class: "tag" }, tag)),
      h(
        "div",
        { class: view.party ? "arena party" : "arena" },
        heroes(view),
        monster
          ? fighter(t(`monster.${monster.name}`), monster, monsterSprite(monster.name))
          : h("div", { class: "fighter camp" }, fireSprite()),
      ),
      view.your_turn &&
        h(
          "div",
          { class: "choices" },
          view.legal.map((move, index) => choice(view, move, index)),
        ),
      h("p", { class: "recent", "aria-hidden": "true" }, freshLines().join(" ")),
    );
  },
  press(key, view) {
    const move = view.your_turn && view.legal[Number(key) - 1];
    if (move) play(move);
    return Boolean(move);
  },
};
