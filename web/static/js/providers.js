import { api } from "./api.js";
import { toast } from "./dom.js";
import { refresh } from "./navigation.js";

/**
 * Tests each provider that has never been tested.
 * @param {HTMLElement} list
 * @param {AbortSignal} left
 */
export default async function providers(list, left) {
  const tests = [...list.querySelectorAll("[data-untested]")].map((badge) => api(`POST /admin/providers/${badge.getAttribute("data-untested")}/test`));
  if (tests.length === 0) return;
  await Promise.all(tests).then(() => (left.aborted ? undefined : refresh()), ({ message }) => toast(message));
}
