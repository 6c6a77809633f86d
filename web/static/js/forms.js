// A form with data-api="POST /albums" is sent there as JSON. Then the page is shown again, unless the form says:
//   data-then="/albums/{id}"  go there, with fields of the answer filled in
//   data-reload               load that page afresh, which stops the player
//   data-done="Saved"         words to show on success
//   data-confirm="Sure?"      words to ask first
// A button with its own data-api, data-then or data-confirm overrides the form's.
import { api } from "./api.js";
import { element, find, toast } from "./dom.js";
import { refresh, visit } from "./navigation.js";
import { toMinorUnits } from "./text.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/**
 * Returns a form's fields as a JSON body. A name such as "a.b" nests, and "a[]" gathers a list. Numbers, boxes and
 * dates get their JSON types, data-money turns whole units into minor ones, and data-json parses the value.
 * A time with data-local is sent as typed, with no zone. An empty field is left out, unless it has data-keep.
 * @param {HTMLFormElement} form
 * @returns {Record<string, any>}
 */
export function fieldsOf(form) {
  /** @type {Record<string, any>} */
  const body = {};
  for (const control of /** @type {Control[]} */ ([...form.elements])) {
    if (!control.name || control.matches(":disabled, button, fieldset, [type=file]")) continue;
    const path = control.name.replace("[]", "").split(".");
    const name = /** @type {string} */ (path.pop());
    const parent = path.reduce((object, key) => (object[key] ??= {}), body);
    const value = valueOf(control);
    if (control.name.endsWith("[]")) (parent[name] ??= []).push(...(value === undefined ? [] : [value]));
    else if (value !== undefined) parent[name] = value;
  }
  return body;
}

/**
 * @param {Control} control
 * @returns {unknown}
 */
function valueOf(control) {
  const { type, value, dataset } = control;
  const checked = control instanceof HTMLInputElement && control.checked;
  if (type === "checkbox" && !control.name.endsWith("[]")) return checked;
  if ((type === "checkbox" || type === "radio") && !checked) return undefined;
  if (value === "") return "keep" in dataset ? "" : undefined;
  if ("money" in dataset) return toMinorUnits(value);
  if ("json" in dataset) return JSON.parse(value);
  if (type === "datetime-local" && !("local" in dataset)) return new Date(value).toISOString();
  return type === "number" || type === "range" ? Number(value) : value;
}

/**
 * Shows a part of a form that was hidden and disabled, and puts the cursor in it.
 * @param {HTMLFormElement} form
 * @param {string} selector
 */
export function reveal(form, selector) {
  const part = find(form, selector, HTMLElement);
  part.hidden = false;
  part.removeAttribute("disabled");
  /** @type {HTMLElement | null} */ (part.querySelector("input:enabled"))?.focus();
}

/**
 * Does a form's work once at a time, and shows in the form why it failed.
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} work
 */
export async function attempt(form, work) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector(".form-error")?.remove();
  try {
    await work();
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (form.querySelector("input:not([type=hidden]), textarea, select")) {
      form.append(element("p", { className: "form-error", role: "alert" }, message));
    } else {
      toast(message);
    }
  } finally {
    form.ariaBusy = "false";
  }
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const said = { ...form.dataset, ...event.submitter?.dataset };
  if (said.api || said.module) event.preventDefault(); // never put a form's fields in an address
  if (!said.api || (said.confirm && !confirm(said.confirm))) return;
  const route = said.api;
  attempt(form, async () => {
    const answer = await api(route, fieldsOf(form));
    const next = said.then?.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(answer[name]));
    if (said.done) toast(said.done);
    if ("reload" in said) location.assign(next ?? location.href);
    else await (next ? visit(next) : refresh());
  });
});
