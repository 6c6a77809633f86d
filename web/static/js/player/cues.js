// Chapters and the transcript: lists that follow the audio, and take it to the line that is tapped.
import { api } from "../api.js";
import { element, find } from "../dom.js";
import { clock } from "../text.js";
import { audio, complain, now, on, play, player, position, seek } from "./engine.js";
import { show } from "./parts.js";

/** @typedef {{start_ms: number, text: string}} Cue */

/** How long a list stays where the listener has scrolled it. */
const browsingMS = 5000;

class Cues {
  /** @type {Cue[]} */
  cues = [];
  index = -1;
  touchedAt = 0;

  /** @param {string} name of the panel */
  constructor(name) {
    this.panel = find(player, `[data-panel=${name}]`, HTMLElement);
    this.list = find(this.panel, "ol", HTMLElement);
    this.panel.addEventListener("shown", () => this.reveal("instant"));
    for (const touch of ["wheel", "touchmove", "keydown"]) {
      this.panel.addEventListener(touch, () => (this.touchedAt = Date.now()), { passive: true });
    }
    on("time", () => this.follow());
  }

  /** @param {Cue[]} cues in the order of time */
  fill(cues) {
    [this.cues, this.index] = [cues, -1];
    const lines = document.createDocumentFragment();
    for (const { start_ms, text } of cues) {
      const onclick = () => {
        seek(start_ms / 1000);
        if (audio.paused) play();
      };
      lines.append(element("li", {}, element("button", { onclick }, element("span", {}, text), element("time", {}, clock(start_ms / 1000)))));
    }
    this.list.replaceChildren(lines);
    this.follow();
  }

  follow() {
    const at = position() * 1000 + 1;
    const index = this.cues.findLastIndex((cue) => cue.start_ms <= at);
    if (index === this.index) return;
    this.list.children[this.index]?.removeAttribute("aria-current");
    this.list.children[(this.index = index)]?.setAttribute("aria-current", "true");
    if (Date.now() - this.touchedAt > browsingMS) this.reveal("auto");
  }

  /** @param {ScrollBehavior} behavior */
  reveal(behavior) {
    const line = this.list.children[this.index];
    if (line instanceof HTMLElement) this.panel.scrollTo({ top: line.offsetTop - this.panel.clientHeight / 3, behavior });
  }
}

const chapters = new Cues("chapters");
const transcript = new Cues("transcript");
let transcribed = "";

/** Fetches the transcript once somebody looks at it. */
async function loadTranscript() {
  const { track } = now;
  if (!track?.transcript_url || transcribed === track.id || !transcript.panel.checkVisibility()) return;
  try {
    const { items } = await api(`GET /tracks/${track.id}/cues`);
    if (now.track?.id !== track.id) return;
    transcribed = track.id;
    transcript.fill(items.map((/** @type {Cue & {speaker?: string}} */ { start_ms, speaker, text }) => (
      { start_ms, text: speaker ? `${speaker}: ${text}` : text }
    )));
  } catch (error) {
    complain(error);
  }
}

transcript.panel.addEventListener("shown", loadTranscript);
on("time", () => show("chapter", chapters.cues[chapters.index]?.text ?? ""));
on("track", (track) => {
  chapters.fill(track.chapters.map(({ start_ms, title }) => ({ start_ms, text: title })));
  if (transcribed === track.id) return;
  transcribed = "";
  transcript.fill([]);
  loadTranscript();
});
