// Making elements. Strings only ever become text nodes, so nobody's text is read as HTML.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Traits */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Traits} traits Attributes, and listeners by their event's name.
 * @param {(Child | Child[])[]} children
 * @returns {T}
 */
function fill(element, traits, children) {
  for (const [name, value] of Object.entries(traits)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat())
    if (child || child === 0) element.append(typeof child === "number" ? String(child) : child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Traits} traits
 * @param {...(Child | Child[])} children
 */
export function h(tag, traits, ...children) {
  return fill(document.createElement(tag), traits, children);
}

/**
 * @param {string} tag
 * @param {Traits} traits
 * @param {...(Child | Child[])} children
 */
export function svg(tag, traits, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), traits, children);
}

/**
 * @param {string} key Its id, by which it keeps the focus when the screen is drawn again.
 * @param {Child | Child[]} label
 * @param {() => unknown} click
 * @param {Traits} [traits]
 */
export function button(key, label, click, traits = {}) {
  return h("button", { type: "button", id: key, click, ...traits }, label);
}

/**
 * A form leaves Enter to an input method for as long as that is composing.
 * @param {(fields: FormData, form: HTMLFormElement) => unknown} send
 * @param {...(Child | Child[])} children
 */
export function form(send, ...children) {
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    send(new FormData(element), element);
  };
  const element = h("form", { class: "row", submit }, ...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces what an element holds, and keeps the focus and what was typed or opened.
 * @param {HTMLElement} element
 * @param {...(Child | Child[])} children
 */
export function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.id;
  const kept = [...element.querySelectorAll("input[id][type=text], details[id]")];
  element.replaceChildren();
  fill(element, {}, children);
  for (const former of kept) {
    const fresh = document.getElementById(former.id);
    if (fresh instanceof HTMLDetailsElement) fresh.open = former.hasAttribute("open");
    else if (fresh instanceof HTMLInputElement && !fresh.readOnly)
      fresh.value = /** @type {HTMLInputElement} */ (former).value;
  }
  if (!focused) return;
  document.getElementById(focused)?.focus({ preventScroll: true });
  if (!element.contains(document.activeElement)) element.focus({ preventScroll: true });
}
