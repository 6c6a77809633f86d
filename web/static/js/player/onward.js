// What follows a track: the queue, or else the album's next one. Each track names its neighbours, so an album's size is no matter.
import { length, now, on, open, position, prepare, rest, seek, tell } from "./engine.js";
import { firstQueued } from "./queue.js";
import { endsWithTrack } from "./sleep.js";

const prepareSeconds = 15;
const restartSeconds = 5;

/** @returns {string | undefined} */
export const following = () => firstQueued() ?? now.track?.next_id;

export function next() {
  const id = following();
  if (id) open(id);
}

/** Goes to the start of the track or, from there, to the one before. */
export function previous() {
  const id = now.track?.previous_id;
  if (id && position() < restartSeconds + (now.track?.settings.skip_intro_seconds ?? 0)) open(id);
  else seek(0);
}

on("time", ({ settings }) => {
  if (now.link && !now.finished && length() - settings.skip_outro_seconds - position() < prepareSeconds) prepare(following());
});

on("finish", async (track) => {
  const id = following();
  const sleeps = endsWithTrack();
  if (now.link?.preview) tell("locked");
  else if (id && !sleeps) await open(id);
  if (now.track === track && now.finished) rest();
});
