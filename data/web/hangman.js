import { button, form, h, svg } from "./dom.js";
import { play } from "./table.js";
import { t } from "./words.js";

/** @import {Board, View} from "./types.js" */

/**
 * @typedef {View & {mask: string, misses: string, lives: number, legal: string[],
 *   word?: string}} HangmanView
 */

const KEYS = ["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"];
const STROKES = [
  "M30 148V10",
  "M30 10H105M30 34L54 10",
  "M105 10V32",
  "M105 32a14 14 0 1 0 .01 0",
  "M105 60V100",
  "M105 70L86 88",
  "M105 70L124 88",
  "M105 100L89 128",
  "M105 100L121 128",
];
const FRAME_STROKES = 3;

/** @param {number} lives */
function gallows(lives) {
  const drawn = STROKES.length - lives;
  /** @param {number} index */
  const kind = (index) => (index >= drawn ? "ahead" : index < FRAME_STROKES ? "frame" : "figure");
  return svg(
    "svg",
    { class: "gallows", viewBox: "0 0 150 156", "aria-hidden": "true" },
    svg("path", { class: "frame", d: "M8 148H142" }),
    STROKES.map((d, index) => svg("path", { d, class: kind(index) })),
  );
}

/** @param {HangmanView} view */
function word(view) {
  const spoken = [...(view.word ?? view.mask)].map((letter) => letter.replace("_", t("ui.blank")));
  return h(
    "div",
    { class: "word", role: "img", "aria-label": `${t("ui.word")}: ${spoken.join(", ")}` },
    [...view.mask].map((letter, place) =>
      letter === "_" ? h("span", { class: "missed" }, view.word?.[place]) : h("span", {}, letter),
    ),
  );
}

/**
 * @param {HangmanView} view
 * @param {string} letter
 */
const isLegal = (view, letter) => view.your_turn && view.legal.includes(letter);

/**
 * A used key stays focusable, so that the keyboard's user keeps their place.
 * @param {HangmanView} view
 * @param {string} letter
 */
function key(view, letter) {
  const kind = view.mask.includes(letter) ? "hit" : view.misses.includes(letter) ? "miss" : "";
  return button(`key-${letter}`, letter, () => isLegal(view, letter) && play(letter), {
    class: kind,
    "aria-disabled": String(!isLegal(view, letter)),
  });
}

function solver() {
  const input = h("input", {
    type: "text",
    id: "solve",
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    lang: "en",
    placeholder: t("ui.whole_word"),
    "aria-label": t("ui.whole_word"),
  });
  const send = () => {
    play(`solve ${input.value.normalize("NFKC").trim()}`);
    input.value = "";
  };
  return form(send, input, h("button", { id: "solve-send" }, t("ui.solve")));
}

/** @type {Board} */
export const hangman = {
  picture: () => gallows(2),
  /** @param {HangmanView} view */
  draw: (view) =>
    h(
      "div",
      { class: "hangman" },
      gallows(view.lives),
      h("div", {}, word(view), h("p", { class: "lives" }, t("ui.lives", view))),
      h(
        "div",
        { class: "keys", role: "group", "aria-label": t("ui.letters") },
        KEYS.map((row) =>
          h(
            "div",
            {},
            [...row].map((letter) => key(view, letter)),
          ),
        ),
      ),
      view.your_turn && solver(),
    ),
  press(letter, view) {
    if (isLegal(view, letter)) play(letter);
    return isLegal(view, letter);
  },
};
