import { toast } from "./dom.js";
import { visit } from "./navigation.js";
import { t } from "./text.js";

/**
 * Asks the device where it is. A button with data-to goes there, to what is near; any other fills in its form's lat and lon.
 * @param {HTMLButtonElement} button
 */
export default function locate(button) {
  /** @param {string} name */
  const control = (name) => /** @type {HTMLInputElement} */ (button.form?.elements.namedItem(name));
  const { to } = button.dataset;
  /** @param {Record<string, string>} near */
  const go = (near) => visit(`${to}?${new URLSearchParams({ ...near, kind: control("kind").value, name: control("name").value })}`);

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
