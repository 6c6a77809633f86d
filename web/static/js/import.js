// The server reads each source into batches. This sends them back in order, with the files that they turn out to want.
import { api, Problem, worded } from "./api.js";
import { element, find } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { t } from "./text.js";

/** @typedef {{where: string, cause: string, code?: string, rejected: boolean}} Remark */
/** @typedef {{album_id: string, where: string, files: Record<string, string>}} Wanted */
/** @typedef {{id: string, path: string, disc?: number, track?: number}} Added */
/** @typedef {{name: string, tagged?: boolean, read: (options: string) => Promise<any>}} Source */

const passing = ["busy", "unavailable", "rate_limited", "outcome_unknown", "views_behind", "unreachable"];
const fatal = [...passing, "unauthenticated", "disk_full", "internal"];
const mostRemarksShown = 5000;

/**
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export default function importer(page, signal) {
  const form = find(page, "form", HTMLFormElement);
  const chosen = (/** @type {string} */ name) => [...(find(form, `[name=${name}]`, HTMLInputElement).files ?? [])];
  addEventListener("beforeunload", (event) => form.ariaBusy === "true" && event.preventDefault(), { signal });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const { url, ...options } = fieldsOf(form);
      const folder = new Map(chosen("folder").map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]));
      const sources = sourcesOf(url, chosen("file"), folder);
      if (sources.length === 0) throw new Error(t("import.choose"));
      const run = new Run(find(page, ".import-report", HTMLElement), folder);
      await run.all(sources, String(new URLSearchParams(options)));
    });
  });
}

/**
 * A folder that is chosen with a file is not a source, but holds the audio that the file names.
 * @param {string | undefined} url
 * @param {File[]} files
 * @param {Map<string, File>} folder
 * @returns {Source[]}
 */
function sourcesOf(url, files, folder) {
  /** @type {Source[]} */
  const sources = files.map((file) => ({
    name: file.name,
    read: (options) => send(`POST /imports/file-readings?${options}&name=${encodeURIComponent(file.name)}`, file),
  }));
  if (sources.length === 0 && folder.size > 0) {
    const [name] = [...folder.values()][0].webkitRelativePath.split("/");
    const listed = [...folder].map(([path, file]) => ({ path, bytes: file.size }));
    const texts = [...folder].filter(([, file]) => file.name === "album.jsonl").map(async ([path, file]) => [path, await file.text()]);
    const read = async (/** @type {string} */ options) =>
      send(`POST /imports/folder-readings?${options}`, { name, files: listed, manifests: Object.fromEntries(await Promise.all(texts)) });
    sources.push({ name, tagged: texts.length === 0, read });
  }
  if (url) sources.push({ name: url, read: (options) => send(`POST /imports/url-readings?${options}`, { url }) });
  return sources;
}

/**
 * Calls the API, and again for about a minute while the site is busy or out of reach. That adds nothing twice.
 * @param {string} route
 * @param {unknown} body
 * @returns {Promise<any>}
 */
async function send(route, body) {
  for (let pause = 250; ; pause *= 2) {
    try {
      return await api(route, body);
    } catch (error) {
      if (!(error instanceof Problem) || !passing.includes(error.code) || pause > 60_000) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}

/** One import, and its report. It goes on while other pages of the site are shown. */
class Run {
  tally = { albums: 0, tracks: 0, known_albums: 0, known_tracks: 0, copied: 0 };
  rejected = 0;
  source = "";

  /**
   * @param {HTMLElement} report
   * @param {Map<string, File>} folder
   */
  constructor(report, folder) {
    this.report = report;
    this.folder = folder;
    this.bar = find(report, "progress", HTMLProgressElement);
    this.remarks = find(report, ".list", HTMLElement);
  }

  /**
   * @param {Source[]} sources
   * @param {string} options
   */
  async all(sources, options) {
    const heading = find(this.report, "h2", HTMLElement);
    heading.textContent = t("import.running");
    this.remarks.replaceChildren();
    this.report.hidden = false;
    this.report.scrollIntoView({ block: "nearest" });
    try {
      for (const source of sources) await this.one(source, options);
      heading.textContent = t("import.done");
    } catch (error) {
      heading.textContent = t("import.stopped");
      throw error;
    } finally {
      this.bar.value ||= 0;
    }
  }

  /**
   * @param {Source} source
   * @param {string} options
   */
  async one(source, options) {
    this.source = source.name;
    this.bar.removeAttribute("value");
    const { batches = [] } = await this.take("", source.read(options));
    /** @type {Map<string, Added[]>} */
    const added = new Map();
    const known = this.tally.known_tracks;
    this.bar.max = batches.length || 1;
    for (const [i, batch] of batches.entries()) {
      const { wanted = [] } = await this.take(batch.albums[0].where, send("POST /imports", batch));
      for (const [n, one] of /** @type {Wanted[]} */ (wanted).entries()) {
        this.bar.value = i + n / wanted.length;
        const outcome = await this.take(one.where, send(`POST /albums/${one.album_id}/imported-files`, this.formOf(one)));
        if (outcome.added) added.set(one.album_id, [...(added.get(one.album_id) ?? []), outcome.added]);
      }
      this.bar.value = i + 1;
    }
    if (source.tagged && this.tally.known_tracks === known) await orderByTags(added);
  }

  /**
   * The server fetches what has a URL, and reports a path that is not sent.
   * @param {Wanted} wanted
   * @returns {FormData}
   */
  formOf(wanted) {
    const form = new FormData();
    form.append("wanted", JSON.stringify(wanted));
    for (const [part, path] of Object.entries(wanted.files)) {
      const file = this.folder.get(path) ?? this.folder.get(path.replace(/^[^/]*\//, ""));
      if (file) form.append(part, file);
    }
    return form;
  }

  /**
   * Shows an answer's counts and remarks. A refusal becomes a remark, unless the import can't go on after it.
   * @param {string} where
   * @param {Promise<any>} call
   * @returns {Promise<any>}
   */
  async take(where, call) {
    const answer = await call.catch((error) => {
      if (!(error instanceof Problem) || fatal.includes(error.code)) throw error;
      return { remarks: [{ where, cause: error.detail, code: error.code, rejected: true }] };
    });
    for (const name of /** @type {(keyof Run["tally"])[]} */ (Object.keys(this.tally))) this.tally[name] += answer[name] ?? 0;
    for (const { where, cause, code, rejected } of /** @type {Remark[]} */ (answer.remarks ?? [])) {
      this.rejected += Number(rejected);
      if (this.remarks.childElementCount >= mostRemarksShown) continue;
      const badge = element("span", { className: rejected ? "badge bad" : "badge" }, rejected ? t("import.rejected") : t("import.note"));
      const place = [this.source, await worded(where)].filter(Boolean).join(", ");
      const words = element("span", { className: "grow" }, element("span", {}, await worded(cause, code)), element("small", {}, place));
      this.remarks.append(element("li", {}, element("div", {}, words, badge)));
    }
    const copied = this.tally.copied ? ` ${t("import.copied", this.tally)}` : "";
    find(this.report, ".tally", HTMLElement).textContent = t("import.tally", { ...this.tally, rejected: this.rejected }) + copied;
    return answer;
  }
}

/**
 * Tags are known only once the files are there, so a folder that was imported whole is put in their order last.
 * @param {Map<string, Added[]>} added by album
 */
async function orderByTags(added) {
  for (const [album, tracks] of added) {
    /** @type {{order: number[]}} */
    const { order } = await send("POST /file-order", { files: tracks.map(({ path, disc, track }) => ({ path, disc, track })) });
    if (order.some((from, to) => from !== to)) await send(`PUT /albums/${album}/track-order`, { track_ids: order.map((i) => tracks[i].id) });
  }
}
