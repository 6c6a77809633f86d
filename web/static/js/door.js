import { api } from "./api.js";
import { element, find } from "./dom.js";
import { attempt } from "./forms.js";
import { scan } from "./seats/camera.js";
import { t } from "./text.js";

/**
 * @typedef {{id: string, name: string, id_number?: string, tier: string, seat?: {zone?: string, row: string, number: string},
 *   status: string, admitted_at?: string, admitted_by?: string}} Guest
 */

const restMs = 4000; // for which a code must be out of sight before it counts as shown again

/**
 * @param {Guest} guest
 * @returns {string}
 */
const placeOf = ({ tier, seat }) => [tier, seat?.zone !== tier && seat?.zone, seat && t("seats.row", { Name: seat.row }), seat && t("seats.seat", { Number: seat.number })]
  .filter(Boolean).join(t("seats.comma"));

/**
 * @param {Guest} guest
 * @returns {HTMLElement[]}
 */
const about = (guest) => [element("strong", {}, [guest.name, guest.id_number].filter(Boolean).join(" · ")), element("span", {}, placeOf(guest))];

/**
 * Admits tickets by camera, by a typed code or by a name.
 * @param {HTMLElement} page
 * @param {AbortSignal} left
 */
export default function door(page, left) {
  const path = `/doors/${page.dataset.token}`;
  const verdict = find(page, ".verdict", HTMLElement);
  const form = find(page, "form", HTMLFormElement);
  const typed = find(form, "input", HTMLInputElement);
  const guests = find(page, ".guests", HTMLElement);
  const clock = new Intl.DateTimeFormat(document.documentElement.lang, { timeZone: page.dataset.zone, dateStyle: "medium", timeStyle: "medium" });
  const since = (/** @type {Guest} */ g) => [t("door.since", { Time: clock.format(new Date(g.admitted_at ?? 0)) }), g.admitted_by].filter(Boolean).join(" · ");
  /** @type {(text: string) => Promise<{items: Guest[], more: boolean, is_code: boolean}>} */
  const search = (text) => api(`POST ${path}/searches`, { text });

  /**
   * @param {{code: string} | {ticket_id: string}} ticket
   * @returns {Promise<boolean>} whether the site gave an answer
   */
  async function admit(ticket) {
    verdict.dataset.verdict = "";
    verdict.replaceChildren(element("h2", {}, t("door.checking")));
    /** @type {import("./api.js").Problem | null} */
    const refusal = await api(`POST ${path}/admissions`, ticket).then(() => null, (error) => error);
    const again = refusal?.code === "already_admitted";
    const words = element("h2", {}, again ? t("door.again") : (refusal?.message ?? t("door.admitted")));
    verdict.dataset.verdict = refusal ? "bad" : "good";
    verdict.replaceChildren(words);
    verdict.scrollIntoView({ block: "nearest" });
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(refusal ? [200, 100, 200] : 80);
    const [guest] = !refusal || again ? await search(Object.values(ticket)[0]).then(({ items }) => items, () => []) : [];
    if (guest && words.isConnected) verdict.append(...about(guest), ...(again ? [element("strong", {}, since(guest))] : []));
    return refusal?.code !== "unreachable";
  }

  /**
   * @param {Guest} guest
   * @returns {HTMLElement}
   */
  function entry(guest) {
    const onclick = () => attempt(form, () => admit({ ticket_id: guest.id }).then(lookUp));
    const words = element("div", { className: "grow" }, ...about(guest), guest.admitted_at ? element("small", {}, since(guest)) : "");
    const action = guest.status === "valid"
      ? element("button", { className: "button small", onclick, ariaLabel: `${t("door.admit")} ${guest.name} ${placeOf(guest)}` }, t("door.admit"))
      : element("span", { className: "badge" }, guest.admitted_at ? t("door.in") : t("door.void"));
    return element("li", {}, element("div", {}, words, action));
  }

  async function lookUp() {
    const text = typed.value.trim();
    const found = text && await search(text);
    guests.replaceChildren(...(found && !found.is_code ? found.items.map(entry) : []));
    if (!found) return;
    if (found.is_code) {
      typed.value = ""; // ready for a hand scanner's next
      await admit({ code: text });
    } else if (found.more || found.items.length === 0) {
      guests.append(element("li", { className: "muted" }, found.more ? t("door.more") : t("door.nobody")));
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, lookUp);
  });
  watchCamera(page, `POST ${path}/frames`, left, (code) => admit({ code }));
}

/**
 * Has a button start and stop the camera. A ticket that stays in view is scanned once.
 * @param {HTMLElement} page
 * @param {string} route for frames
 * @param {AbortSignal} left
 * @param {(code: string) => Promise<boolean>} admit
 */
function watchCamera(page, route, left, admit) {
  const button = find(page, "[data-camera]", HTMLButtonElement);
  const video = find(page, "video", HTMLVideoElement);
  const trouble = find(page, ".notice", HTMLElement);
  let [last, lastSeen] = ["", 0];
  /** @type {AbortController | undefined} */
  let running;
  /** @param {string} code */
  async function saw(code) {
    const known = code === last && Date.now() - lastSeen < restMs;
    last = known || await admit(code) ? code : "";
    lastSeen = Date.now();
  }
  /** @param {string} words */
  function troubled(words) {
    [trouble.textContent, trouble.hidden] = [words, !words];
  }
  left.addEventListener("abort", () => running?.abort());
  button.addEventListener("click", async () => {
    if (running) return running.abort();
    const camera = (running = new AbortController());
    [video.hidden, button.textContent] = [false, t("door.stop")];
    camera.signal.addEventListener("abort", () => ([video.hidden, button.textContent, running] = [true, t("door.scan"), undefined]));
    await scan(video, route, camera.signal, saw, troubled)
      .catch(() => camera.signal.aborted || troubled(isSecureContext ? t("door.no_camera") : t("door.needs_https")));
    camera.abort();
  });
}
