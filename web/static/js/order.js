import { api } from "./api.js";
import { toast } from "./dom.js";
import { refresh, visit } from "./navigation.js";

/**
 * Has WeChat's own browser ask for the payment.
 * @param {string} parameters as JSON
 */
function payInWeChat(parameters) {
  const invoke = () => Reflect.get(window, "WeixinJSBridge").invoke("getBrandWCPayRequest", JSON.parse(parameters), refresh);
  if ("WeixinJSBridge" in window) invoke();
  else document.addEventListener("WeixinJSBridgeReady", invoke, { once: true });
}

/**
 * Keeps an unsettled order's page current. With ?pay=now it goes on to the provider as soon as that is ready, and
 * with ?pay=wechat, on the way back from WeChat's authorisation, it starts the payment first.
 * @param {HTMLElement} article
 * @param {AbortSignal} left
 */
export default async function order(article, left) {
  const { order: id, steps, status } = article.dataset;
  const asked = new URLSearchParams(location.search).get("pay");
  const onward = /** @type {HTMLElement | null} */ (article.querySelector("[data-onward]"));
  const jsapi = onward?.dataset.jsapi;
  if (jsapi) onward?.addEventListener("click", () => payInWeChat(jsapi));
  if (asked && onward) {
    history.replaceState(null, "", location.pathname); // so that coming back does not leave again
    if (asked === "now") onward.click();
    else await api(`POST /orders/${id}/payments`, { pay_with: "wechat" }).then(() => visit("?pay=now", { stay: true }), ({ message }) => toast(message));
  }
  for (let pause = 200; status === "awaiting_payment" || status === "refunding"; pause = Math.min(pause * 1.5, 3000)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (left.aborted) return;
    const now = await api(`GET /orders/${id}`, undefined, { signal: left }).catch(() => null);
    if (now && now.history.length !== Number(steps)) return refresh();
  }
}
