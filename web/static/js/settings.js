import { element, find } from "./dom.js";

/**
 * Offers the zones and currencies that the browser knows. On a new site, it suggests the browser's address and zone.
 * @param {HTMLFormElement} form
 */
export default function settings(form) {
  const options = (/** @type {"timeZone" | "currency"} */ kind) => Intl.supportedValuesOf(kind).map((value) => element("option", { value }));
  find(form, "#zones", HTMLElement).append(...options("timeZone"));
  find(form, "#currencies", HTMLElement).append(...options("currency"));
  if (!("suggest" in form.dataset)) return;
  find(form, "[name=time_zone]", HTMLInputElement).value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) find(form, "[name=public_url]", HTMLInputElement).value = location.origin;
}
