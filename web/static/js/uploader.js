// Uploads files and folders to an album, in playing order. It carries on while its owner visits other pages.
import { api } from "./api.js";
import { element, find, toast } from "./dom.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";
import { memoOf, showProgress, upload } from "./tus.js";

/** @typedef {{path: string, file: File}} Chosen */
/** @typedef {import("./tus.js").Status & {path: string, memo: string}} Uploaded */

/** @type {Map<string, {section: HTMLElement, turn: Promise<void>, failures: string[], release: string}>} by album */
const albums = new Map();

/**
 * @param {HTMLElement} section
 */
export default function uploader(section) {
  const { album = "", audio = "" } = section.dataset;
  const state = albums.get(album) ?? { section, turn: Promise.resolve(), failures: [], release: "" };
  albums.set(album, Object.assign(state, { section }));
  const showFailures = () => find(state.section, ".upload-failures", HTMLElement)
    .replaceChildren(...state.failures.map((words) => element("li", { className: "form-error" }, words)));
  showFailures();
  const release = find(section, "[name=release_at]", HTMLInputElement);
  release.value = state.release; // the page is drawn again after each batch, and the next must not go out early

  /** @param {Chosen[] | Promise<Chosen[]>} chosen */
  function take(chosen) {
    if (!release.reportValidity()) return;
    const releaseAt = (state.release = release.value) && new Date(release.value).toISOString();
    const warn = (/** @type {Event} */ event) => event.preventDefault();
    const fail = (/** @type {string} */ words) => (state.failures.push(words), showFailures());
    state.failures = [];
    addEventListener("beforeunload", warn);
    state.turn = state.turn
      .then(async () => uploadAll(album, await chosen, audio.split(" "), releaseAt, () => state.section, fail))
      .catch((error) => fail(error.message))
      .then(async () => {
        removeEventListener("beforeunload", warn);
        showProgress(state.section);
        if (state.section.isConnected) await refresh();
      });
  }

  section.addEventListener("change", (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input === release) {
      state.release = release.value;
      return;
    }
    take([...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    input.value = "";
  });
  const zone = find(section, ".drop-zone", HTMLElement);
  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
    });
  }
  zone.addEventListener("drop", ({ dataTransfer }) => {
    const entries = [...(dataTransfer?.items ?? [])].map((item) => item.webkitGetAsEntry());
    take(Promise.all(entries.map(filesIn)).then((lists) => lists.flat()));
  });
}

/**
 * @param {FileSystemEntry | null} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesIn(entry) {
  if (!entry) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) { // a reader gives a hundred at a time
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

const stem = (/** @type {string} */ path) => path.replace(/\.[^./]*$/, "");
const extension = (/** @type {string} */ path) => path.slice(stem(path).length).toLowerCase();

/**
 * Returns files in the order that the server gives them.
 * @template {{path: string, tag_disc?: number, tag_track?: number}} F
 * @param {F[]} files
 * @returns {Promise<F[]>}
 */
async function inOrder(files) {
  const { order } = await api("POST /file-order", { files: files.map((f) => ({ path: f.path, disc: f.tag_disc, track: f.tag_track })) });
  return order.map((/** @type {number} */ i) => files[i]);
}

/**
 * @param {string} album
 * @param {Chosen[]} chosen
 * @param {string[]} formats
 * @param {string} releaseAt empty for at once
 * @param {() => HTMLElement} section
 * @param {(words: string) => void} fail
 */
async function uploadAll(album, chosen, formats, releaseAt, section, fail) {
  const visible = chosen.filter(({ path }) => !/(^|\/)(\.|__MACOSX\/)/.test(path));
  const transcripts = new Map(visible.filter(({ path }) => /\.(srt|vtt)$/i.test(path)).map((c) => [stem(c.path), c]));
  const tracks = visible.filter(({ path }) => formats.includes(extension(path)));
  if (tracks.length === 0) return fail(t("upload.no_audio"));

  const [target, stop, total] = [`/albums/${album}`, new AbortController(), tracks.reduce((sum, { file }) => sum + file.size, 1)];
  /** @type {Uploaded[]} */
  const uploaded = [];
  let sent = 0;
  for (const [i, { path, file }] of (await inOrder(tracks)).entries()) {
    const [words, memo] = [t("upload.sending", { Number: i + 1, Total: tracks.length, Name: path }), memoOf(target, path, file)];
    const progress = (/** @type {number} */ bytes) => showProgress(section(), { words, share: (sent + bytes) / total, stop });
    const transcript = transcripts.get(stem(path));
    try {
      progress(0);
      const status = await upload(target, file, { memo, signal: stop.signal, progress, releaseAt });
      uploaded.push({ ...status, path, memo });
      if (transcript) await api(`PUT /tracks/${status.track_id}/transcript`, transcript.file).catch((e) => fail(`${transcript.path}: ${e.message}`));
    } catch (error) {
      if (stop.signal.aborted) return fail(t("upload.stopped"));
      fail(`${path}: ${/** @type {Error} */ (error).message}`);
    }
    sent += file.size;
  }
  if (uploaded.length === 0) return;
  await rearrange(album, uploaded);
  // After a failure they stay remembered, so that the folder can be dropped again and adds only what is missing.
  if (uploaded.length === tracks.length) for (const { memo } of uploaded) localStorage.removeItem(memo);
  toast(t("upload.added", { Count: uploaded.length }));
}

/**
 * Orders the new tracks again now that their tags are known, unless other tracks have come between them.
 * @param {string} album
 * @param {Uploaded[]} uploaded
 */
async function rearrange(album, uploaded) {
  const numbers = uploaded.map(({ number }) => number);
  const [from, ordered] = [Math.min(...numbers), await inOrder(uploaded)];
  if (Math.max(...numbers) - from === uploaded.length - 1 && ordered.some(({ number }, i) => number !== from + i)) {
    await api(`PUT /albums/${album}/track-order`, { from, track_ids: ordered.map(({ track_id }) => track_id) });
  }
}
