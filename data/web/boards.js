import { baseball } from "./baseball.js";
import { hangman } from "./hangman.js";
import { rogue } from "./rogue.js";

/** @type {Record<string, import("./types.js").Board | undefined>} The games that the page offers. */
export const boards = { hangman, baseball, rogue };
