// Who the player is: the ticket that outlasts a reload, and the dialog for an account.
import { button, byId, form, h, redraw } from "./dom.js";
import { changed, notify, state, stored } from "./state.js";
import { enter as enterRoom, look, takeRoom } from "./table.js";
import { ask, request } from "./wire.js";
import { t } from "./words.js";

/** @import {Message} from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** @param {Message | null} welcome The reply that let us in; without one, we are a new guest. */
async function become(welcome) {
  // At once: a place on another node comes as pushes, right behind the reply.
  state.view = null;
  takeRoom(welcome?.room ?? null, Boolean(welcome?.watching));
  if (welcome?.voided) notify(t("room.was_voided"));
  const [issued] = await Promise.all([
    request("ticket"),
    request("lang", { lang: document.documentElement.lang }),
  ]);
  if (!issued?.ok) return;
  stored("sessionStorage", "ticket", issued.ticket);
  Object.assign(state, { name: issued.name, registered: Boolean(welcome?.name) });
  changed();
  const match = welcome?.current ?? stored("sessionStorage", "match");
  if (state.room) await look();
  else if (welcome && match) await look(match);
}

/** On each new connection. */
export async function resume() {
  const ticket = stored("sessionStorage", "ticket");
  const reply = ticket ? await request("resume", { ticket }) : null;
  if (reply?.error && reply.error.code !== "bad_credentials") {
    // The ticket may be good once the server can read its records again.
    notify(reply.error.message, { label: t("ui.reconnect"), act: () => location.reload() });
    return;
  }
  if (reply?.error) notify(t("ui.new_guest"));
  await become(reply?.ok ? reply : null);
}

export async function logOut() {
  if (await ask("logout")) await become(null);
}

/** @param {...import("./dom.js").Child} children */
function showDialog(...children) {
  redraw(dialog, h("h2", { id: "dialog-title" }, t("ui.account")), ...children);
  if (!dialog.open) dialog.showModal();
}

const closer = () => button("close", t("ui.close"), () => dialog.close());

/**
 * @param {string} op
 * @param {HTMLFormElement} fields
 */
async function enter(op, fields) {
  const given = new FormData(fields);
  const password = op === "register" && !state.hello?.passwords ? undefined : given.get("password");
  const reply = await request(op, { name: String(given.get("name")).trim(), password });
  if (reply?.error) byId("refused").textContent = reply.error.message;
  if (!reply?.ok) return;
  notify(reply.narration); // first, so that it hides no later refusal
  if (op === "login") {
    await become(reply);
  } else {
    Object.assign(state, { name: reply.name, registered: true });
    stored("sessionStorage", "ticket", (await request("ticket"))?.ticket);
    if (state.room && !state.watching) await enterRoom(state.room.room);
  }
  if (reply.key)
    showDialog(
      h("p", {}, t("ui.your_key")),
      h("p", { class: "key", id: "key" }, reply.key),
      closer(),
    );
  else dialog.close();
  changed();
}

export function openAccount() {
  const passwords = state.hello?.passwords;
  const fields = form(
    () => enter("login", fields),
    h(
      "label",
      {},
      t("ui.name"),
      h("input", {
        id: "name",
        name: "name",
        required: true,
        autocomplete: "username",
        autocapitalize: "none",
      }),
    ),
    h(
      "label",
      {},
      t(passwords ? "ask.password" : "ask.key"),
      h("input", {
        id: "password",
        name: "password",
        type: "password",
        autocomplete: "current-password",
      }),
    ),
    h("p", { id: "refused", class: "lost", role: "alert" }),
    h(
      "div",
      { class: "row" },
      h("button", { id: "login", class: "primary" }, t("ui.login")),
      button("register", t("ui.register"), () => enter("register", fields)),
      closer(),
    ),
  );
  fields.className = "stack";
  showDialog(!passwords && h("p", { class: "quiet" }, t("ui.key_instead")), fields);
}
