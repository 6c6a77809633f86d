// Sends a file in parts, and goes on where it left off: after a lost connection, or when the file is chosen again.
import { api, Problem } from "./api.js";
import { find } from "./dom.js";

const partBytes = 8 << 20;
const longestPauseMS = 15_000;
const tries = 20;
const passing = ["unreachable", "busy", "unavailable", "outcome_unknown", "wrong_offset", "no_such_upload", "rate_limited"];

/** @typedef {{offset: number, track_id: string, number: number, tag_disc?: number, tag_track?: number}} Status */

/**
 * Uploads a file, and returns the finished upload.
 * @param {string} target such as "/albums/ID"
 * @param {File} file
 * @param {{memo: string, signal: AbortSignal, progress: (bytes: number) => void, releaseAt?: string}} options
 *   memo names the file for next time
 * @returns {Promise<Status>}
 */
export async function upload(target, file, { memo, signal, progress, releaseAt = "" }) {
  for (let failures = 0; ; failures++) {
    try {
      if (!localStorage.getItem(memo)) {
        const name = btoa(String.fromCharCode(...new TextEncoder().encode(file.name)));
        const headers = { "Upload-Length": String(file.size), "Upload-Metadata": `filename ${name},release_at ${btoa(releaseAt)}` };
        localStorage.setItem(memo, (await api(`POST ${target}/uploads`, undefined, { headers, signal })).id);
      }
      const path = `/uploads/${localStorage.getItem(memo)}`;
      let { offset } = await api(`GET ${path}`, undefined, { signal });
      for (; offset < file.size; offset += partBytes, failures = 0) {
        progress(offset);
        const headers = { "Upload-Offset": String(offset), "Content-Type": "application/offset+octet-stream" };
        await api(`PATCH ${path}`, file.slice(offset, offset + partBytes), { headers, signal });
      }
      return await api(`GET ${path}`, undefined, { signal });
    } catch (error) {
      const code = error instanceof Problem ? error.code : "";
      if (code === "no_such_upload" || code === "unreadable_audio") localStorage.removeItem(memo);
      if (!passing.includes(code) || failures === tries) throw error;
      await new Promise((resume) => setTimeout(resume, Math.min(100 * 2 ** failures, longestPauseMS)));
    }
  }
}

/**
 * Returns the name under which an upload is remembered.
 * @param {string} target
 * @param {string} path
 * @param {File} file
 * @returns {string}
 */
export const memoOf = (target, path, file) => `upload ${target} ${file.size} ${file.lastModified} ${path}`;

/**
 * Shows how far an upload has come, with a button that stops it, or with no words hides that.
 * @param {HTMLElement} section
 * @param {{words: string, share: number, stop: AbortController}} [state]
 */
export function showProgress(section, state) {
  const box = find(section, ".upload-progress", HTMLElement);
  box.hidden = !state;
  if (!state) return;
  find(box, "p", HTMLElement).textContent = state.words;
  find(box, "progress", HTMLProgressElement).value = state.share;
  find(box, "button", HTMLButtonElement).onclick = () => state.stop.abort();
}
