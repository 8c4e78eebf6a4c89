// Pixel figures. A monster's is drawn from its name, so that a new one needs no picture.
import { svg } from "./dom.js";

const HERO = [
  "....aaa....",
  "...aaaaa..b",
  "...aoaoa..b",
  "...aaaaa..b",
  "....aaa...b",
  "bbaaaaaaabb",
  "bb.aaaaa.ab",
  "bb.aaaaa...",
  "...aa.aa...",
  "..aaa.aaa..",
];
const FIRE = [
  ".....a.....",
  "....aa..a..",
  "..a.aaa....",
  "...aaaaa...",
  "..aaabaaa..",
  "..aabbbaa..",
  "..aabbbaa..",
  "...abbba...",
  ".ooo...ooo.",
  "...ooooo...",
];
// A monster's left half: # is always there, and ? by chance.
const MONSTER = [
  "?.?...",
  ".??.??",
  "..?###",
  "?.#o##",
  "??####",
  "?.##??",
  "??####",
  "..?###",
  ".??.?.",
  "??.#..",
];

/**
 * @param {string[]} rows
 * @param {string} kind
 */
function sprite(rows, kind) {
  /** @param {string} ink */
  const path = (ink) =>
    rows
      .flatMap((row, y) => [...row].map((dot, x) => (dot === ink ? `M${x} ${y}h1v1h-1z` : "")))
      .join("");
  return svg(
    "svg",
    { class: `sprite ${kind}`, viewBox: "0 0 11 10", "aria-hidden": "true" },
    [..."abo"].map((ink) => svg("path", { class: `ink-${ink}`, d: path(ink) })),
  );
}

export const heroSprite = () => sprite(HERO, "hero");
export const fireSprite = () => sprite(FIRE, "fire");

/** @param {string} name */
export function monsterSprite(name) {
  let seed = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65521, 7);
  const toss = () => (seed = (seed * 75 + 74) % 65537) % 2;
  const rows = MONSTER.map((pattern) => {
    const half = [...pattern].map((dot) => (dot === "#" || (dot === "?" && toss()) ? "a" : dot));
    return [...half, ...half.slice(0, -1).reverse()].join("");
  });
  return sprite(rows, `hue-${seed % 4}`);
}
