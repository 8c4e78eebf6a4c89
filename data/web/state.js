// All that the page knows, and the ways to show something of it.
import { button, byId, h } from "./dom.js";
import { t } from "./words.js";

/** @import {Hello, MatchEvent, Room, View} from "./types.js" */

const NOTICE_MS = 6000;

export const state = {
  hello: /** @type {Hello | null} */ (null),
  name: "",
  registered: false,
  room: /** @type {Room | null} */ (null),
  watching: false,
  queuedFor: "",
  view: /** @type {View | null} */ (null),
  viewAt: 0,
  events: /** @type {MatchEvent[]} */ ([]),
  headline: "",
};

/** Asks for the screen to be drawn again. */
export function changed() {
  document.dispatchEvent(new Event("changed"));
}

/** @param {string} path */
export function go(path) {
  if (location.hash === `#/${path}`) changed();
  else location.hash = `#/${path}`;
}

/**
 * For a screen reader.
 * @param {string} text
 */
export function speak(text) {
  byId("spoken").replaceChildren(h("p", {}, text));
}

/**
 * @param {string} text
 * @param {{label: string, act: () => unknown}} [offer] With one, it stays until it is answered.
 */
export function notify(text, offer) {
  const notice = h("div", { class: "notice" }, h("span", {}, text));
  const dismiss = () => notice.remove();
  if (offer) {
    const accept = () => (dismiss(), offer.act());
    notice.append(button("offer", offer.label, accept, { class: "primary" }));
    notice.append(button("decline", t("ui.close"), dismiss));
  } else {
    setTimeout(dismiss, NOTICE_MS);
  }
  byId("notices").replaceChildren(notice);
}

/**
 * Where the browser forbids storage, the page only forgets.
 * @param {"localStorage" | "sessionStorage"} place
 * @param {string} key
 * @param {string} [value] To store.
 */
export function stored(place, key, value) {
  try {
    if (value !== undefined) window[place].setItem(key, value);
    return window[place].getItem(key) ?? "";
  } catch {
    return "";
  }
}
