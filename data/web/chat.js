import { byId, form, h, redraw } from "./dom.js";
import { state } from "./state.js";
import { ask } from "./wire.js";
import { t } from "./words.js";

const KEPT = 200;

/** @type {string | undefined} The room whose lines are shown. */
let place;
const title = h("h2", { id: "chat-title" });
const lines = h("ol", { class: "lines", tabindex: 0 });
const input = h("input", { type: "text", id: "say", required: true, autocomplete: "off" });
const send = h("button", { id: "send" });

/**
 * @param {string} text
 * @param {string} [from] Without it, the line is the arcade's own.
 */
export function addToChat(text, from) {
  drawChat();
  const speaker = from && h("b", {}, h("bdi", {}, from), " ");
  lines.append(h("li", { class: !from && "quiet" }, speaker, h("bdi", {}, text)));
  if (lines.children.length > KEPT) lines.firstChild?.remove();
  lines.scrollTop = lines.scrollHeight;
}

async function say() {
  const text = input.value;
  if (!(await ask("say", { text }))) return;
  addToChat(text, state.name);
  input.value = input.value.replace(text, "");
}

/** Its elements are never made anew, which would break off an input method's composing. */
export function drawChat() {
  const room = state.room?.room ?? state.view?.room;
  if (room !== place) lines.replaceChildren();
  place = room;
  title.textContent = t(room ? "ui.chat.room" : "ui.chat.lobby");
  input.placeholder = input.ariaLabel = t("ui.say");
  input.maxLength = state.hello?.limits.chat_characters ?? 0;
  send.textContent = t("ui.send");
  if (!title.isConnected)
    redraw(
      byId("chat"),
      title,
      h("div", { role: "log", "aria-labelledby": "chat-title" }, lines),
      form(say, input, send),
    );
}
