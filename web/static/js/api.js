import { t, words } from "./text.js";

/** A refusal from the API, worded in the page's language. */
export class Problem extends Error {
  /**
   * @param {{code: string, detail: string}} problem
   * @param {string} [message]
   */
  constructor({ code, detail }, message = detail) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}

/**
 * Returns the server's English in the page's language: word for word if that is known, or else by its problem's code.
 * @param {string} detail
 * @param {string} [code]
 * @returns {Promise<string>}
 */
export async function worded(detail, code) {
  if (document.documentElement.lang !== "zh") return detail;
  const exact = await import("./details.js").then(({ inChinese }) => inChinese(detail), () => undefined);
  const general = words[`problem.${code}`];
  return exact ?? (code === "invalid" ? `${general} ${detail}` : (general ?? detail));
}

let position = "";

/**
 * Returns the headers that let a read see this browser's last command, on any node.
 * @returns {Record<string, string>}
 */
export const seen = () => (position ? { "Storyhall-Position": position } : {});

/**
 * Calls a route such as "POST /orders", and returns its answer or throws a Problem. If the site wants a captcha,
 * it asks the person and calls again.
 * @param {string} route
 * @param {unknown} [body] sent as JSON, unless it is form data or a file
 * @param {Omit<RequestInit, "headers"> & {headers?: Record<string, string>}} [options]
 * @returns {Promise<any>}
 */
export async function api(route, body, options = {}) {
  const [method, path] = route.split(" ");
  const raw = body === undefined || body instanceof FormData || body instanceof Blob;
  const unreachable = { code: "unreachable", detail: t("network.down") };
  const response = await fetch(`/api/v1${path}`, {
    ...options,
    method,
    body: raw ? body : JSON.stringify(body),
    headers: { ...seen(), ...(raw ? {} : { "Content-Type": "application/json" }), ...options.headers },
  }).catch((error) => {
    throw options.signal?.aborted ? error : new Problem(unreachable);
  });
  position = response.headers.get("Storyhall-Position") ?? position;
  if (response.ok) return response.status === 204 ? {} : response.json();
  const refusal = await response.json().catch(() => unreachable);
  const problem = new Problem(refusal, await worded(refusal.detail, refusal.code));
  const solved = problem.code?.startsWith("captcha_") && await (await import("./captcha.js")).solve(await api("GET /captchas/new"), problem.message);
  if (!solved) throw problem;
  return api(route, body, { ...options, headers: { ...options.headers, "Storyhall-Captcha": solved } });
}

/**
 * Returns a new Idempotency-Key.
 * @returns {string}
 */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
