import { api } from "./api.js";
import { toast } from "./dom.js";
import { refreshSoon } from "./live.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";

/**
 * Starts a rebuild at the press of its button, and shows the progress of any that runs.
 * @param {HTMLElement} list
 * @param {AbortSignal} left
 */
export default function projections(list, left) {
  if (list.querySelector(".badge:not(.good)")) refreshSoon(left);
  list.addEventListener("click", async ({ target: button }) => {
    if (!(button instanceof HTMLButtonElement)) return;
    const here = location.pathname;
    button.disabled = true;
    refreshSoon(left);
    await api(`POST /admin/replays?projections=${encodeURIComponent(button.value)}`)
      .then(() => toast(t("projections.rebuilt")), ({ message }) => toast(message));
    if (location.pathname === here) await refresh();
  });
}
