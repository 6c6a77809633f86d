import { api } from "./api.js";
import { attempt } from "./forms.js";

const key = "storyhall-trip";

/**
 * Returns what the last trip to a provider was for, and where to go after it.
 * @returns {{purpose: "login" | "link" | "openid", then: string}}
 */
export const journey = () => ({ purpose: "login", then: "/", ...JSON.parse(localStorage.getItem(key) ?? "{}") });

/**
 * Sends the browser to a provider's page. A provider's app may come back in another tab, so the journey is kept for all.
 * @param {HTMLFormElement} form
 */
export default function trip(form) {
  const { way, purpose, then } = form.dataset;
  const atOnce = "atOnce" in form.dataset;
  const go = () => attempt(form, async () => {
    const { url } = await api("POST /login-trips", { way, purpose });
    localStorage.setItem(key, JSON.stringify({ purpose, then }));
    if (atOnce) location.replace(url);
    else location.assign(url);
  });
  form.addEventListener("submit", go);
  if (atOnce) go();
}
