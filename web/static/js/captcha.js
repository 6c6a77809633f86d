import { element } from "./dom.js";
import { t } from "./text.js";

/**
 * Asks for the digits of a captcha. Returns the value of the Storyhall-Captcha header, or nothing if the person gave up.
 * @param {{id: string, image_url: string, audio_url: string}} captcha
 * @param {string} prompt
 * @returns {Promise<string>}
 */
export function solve(captcha, prompt) {
  const digits = element("input", { name: "captcha", inputMode: "numeric", autocomplete: "off", required: true, autofocus: true });
  const dialog = element("dialog", { className: "captcha", ariaLabel: prompt }, element("form", { className: "stack", method: "dialog" },
    element("p", {}, prompt),
    element("img", { src: captcha.image_url, alt: t("captcha.picture"), width: 240, height: 80 }),
    element("audio", { src: captcha.audio_url, controls: true, preload: "none", ariaLabel: t("captcha.hear") }),
    element("label", { className: "field" }, element("span", {}, t("captcha.digits")), digits),
    element("div", { className: "row" },
      element("button", { className: "button", value: "solved" }, t("captcha.go_on")),
      element("button", { className: "button quiet", formNoValidate: true }, t("captcha.cancel")))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue ? `${captcha.id} ${digits.value.normalize("NFKC").replace(/\D/g, "")}` : "");
  }));
}
