import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";
import { memoOf, showProgress, upload } from "./tus.js";

/**
 * Replaces a track's audio, and sets its transcript.
 * @param {HTMLElement} section
 */
export default function trackFiles(section) {
  const target = `/tracks/${section.dataset.track}`;
  const failure = find(section, ".form-error", HTMLElement);

  section.addEventListener("change", async (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const file = input.files?.[0];
    if (!file) return;
    const [stop, memo] = [new AbortController(), memoOf(target, file.name, file)];
    const progress = (/** @type {number} */ bytes) => showProgress(section, { words: file.name, share: bytes / file.size, stop });
    failure.hidden = true;
    try {
      if (input.name === "transcript") await api(`PUT ${target}/transcript`, file);
      else await upload(target, file, { memo, signal: stop.signal, progress });
      localStorage.removeItem(memo);
      toast(t("upload.saved"));
      if (section.isConnected) await refresh();
    } catch (error) {
      failure.textContent = stop.signal.aborted ? t("upload.stopped") : /** @type {Error} */ (error).message;
      failure.hidden = false;
    }
    input.value = "";
    showProgress(section);
  });
}
