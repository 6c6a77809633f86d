import { api } from "./api.js";
import { element, find } from "./dom.js";
import { attempt } from "./forms.js";
import { t } from "./text.js";

const mostPhotos = 9;

/**
 * Uploads a post's photos as they are chosen, and shows them in the form.
 * @param {HTMLFormElement} form
 */
export default function compose(form) {
  const input = find(form, "[type=file]", HTMLInputElement);
  const add = find(form, ".compose-add", HTMLElement);
  const send = find(form, "button.button", HTMLButtonElement);
  const full = () => form.querySelectorAll(".compose-photo").length >= mostPhotos;

  /** @param {{id: string, small_url: string}} photo */
  function show(photo) {
    const remove = element("button", { type: "button", ariaLabel: t("post.remove_photo") }, "×");
    const tile = element("div", { className: "compose-photo" },
      element("img", { src: photo.small_url, alt: "" }), element("input", { type: "hidden", name: "photo_ids[]", value: photo.id }), remove);
    remove.addEventListener("click", () => {
      tile.remove();
      add.hidden = false;
      input.focus();
    });
    add.before(tile);
    add.hidden = full();
  }

  input.addEventListener("change", () => attempt(form, async () => {
    const files = [...(input.files ?? [])];
    const failures = [];
    input.value = "";
    send.disabled = input.disabled = true;
    for (const file of files) {
      if (full()) {
        failures.push(t("post.too_many_photos"));
        break;
      }
      await api("POST /photos", file).then(show, (error) => failures.push(`${file.name}: ${error.message}`));
    }
    send.disabled = input.disabled = false;
    if (failures.length) throw new Error(failures.join(" "));
  }));
}
