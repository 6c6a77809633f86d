import { find, toast } from "./dom.js";
import { visit } from "./navigation.js";
import { t } from "./text.js";

/**
 * Asks the device where it is when the form's [data-locate] is pressed. A form with data-to goes there, to what is
 * near; any other has its lat and lon filled in.
 * @param {HTMLFormElement} form
 */
export default function locate(form) {
  const button = find(form, "[data-locate]", HTMLButtonElement);
  /** @param {string} name */
  const control = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const { to } = form.dataset;
  /** @param {Record<string, string>} near */
  const go = (near) => visit(`${to}?${new URLSearchParams({ ...near, kind: control("kind").value })}`);

  button.addEventListener("click", () => {
    if (button.ariaPressed === "true") return go({});
    button.disabled = true;
    navigator.geolocation.getCurrentPosition(({ coords: { latitude, longitude } }) => {
      button.disabled = false;
      if (to) return go({ near: `${latitude.toFixed(4)},${longitude.toFixed(4)}` }); // to ten metres: an address gets shared
      [control("lat").value, control("lon").value, control("coordinates").value] = [latitude.toFixed(6), longitude.toFixed(6), "wgs84"];
    }, () => {
      button.disabled = false;
      toast(t("venues.no_location"));
    }, { enableHighAccuracy: !to, timeout: 15000, maximumAge: 60000 });
  });
}
