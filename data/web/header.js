// The sign over the door: places, language, light or dark, and the account.
import { logOut, openAccount } from "./account.js";
import { button, byId, h, redraw } from "./dom.js";
import { link } from "./records.js";
import { changed, state, stored } from "./state.js";
import { look } from "./table.js";
import { request } from "./wire.js";
import { languages, loadWords, t } from "./words.js";

const root = document.documentElement;
root.dataset.theme = stored("localStorage", "theme");

function switchTheme() {
  const dark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  stored("localStorage", "theme", (root.dataset.theme = dark ? "light" : "dark"));
}

/** The language chosen here before, or the browser's. */
export function preferredLanguage() {
  const wishes = [
    stored("localStorage", "lang"),
    ...navigator.languages.map((tag) => tag.split("-")[0]),
  ];
  return wishes.find((code) => Object.hasOwn(languages, code));
}

/** @param {string} lang */
async function switchLanguage(lang) {
  stored("localStorage", "lang", lang);
  await Promise.all([loadWords(lang), request("lang", { lang })]);
  if (state.view) await look(state.view.match);
  changed();
}

function hasTable() {
  return Boolean(state.view || state.room || state.queuedFor || state.watching);
}

/** @param {string} place */
export function drawHeader(place) {
  const places = ["home", ...(hasTable() ? ["play"] : []), "top", "stats", "history"];
  redraw(
    byId("header"),
    button("skip", t("ui.skip"), () => byId("screen").focus()),
    h(
      "a",
      { class: "sign", href: "#/" },
      h("img", { src: "icon.svg", alt: "" }),
      "oraksil",
      h("span", { lang: "ko" }, "오락실"),
    ),
    h(
      "nav",
      { class: "tabs" },
      places.map((each) => link(each, t(`ui.nav.${each}`), each === place)),
    ),
    h(
      "div",
      { class: "row tools" },
      h(
        "select",
        {
          id: "language",
          "aria-label": t("ui.choose_language"),
          change: (event) => switchLanguage(event.target.value),
        },
        Object.entries(languages).map(([value, name]) =>
          h("option", { value, selected: value === root.lang }, name),
        ),
      ),
      button("theme", "◐", switchTheme, { "aria-label": t("ui.theme"), title: t("ui.theme") }),
      state.registered
        ? button(
            "logout",
            [h("span", { class: "who" }, `${state.name} · `), t("ui.logout")],
            logOut,
          )
        : button("account", t("ui.login"), openAccount),
    ),
  );
}
