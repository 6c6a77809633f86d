// The controls on a lock screen, a headset or a keyboard.
import { actions } from "./bar.js";
import { audio, length, on, play, position, seek } from "./engine.js";

/** @type {[MediaSessionAction, MediaSessionActionHandler][]} */
const handlers = [
  ["play", play],
  ["pause", () => audio.pause()],
  ["previoustrack", actions.previous],
  ["nexttrack", actions.next],
  ["seekbackward", ({ seekOffset }) => (seekOffset ? seek(position() - seekOffset) : actions.back())],
  ["seekforward", ({ seekOffset }) => (seekOffset ? seek(position() + seekOffset) : actions.forward())],
  ["seekto", ({ seekTime }) => seek(seekTime ?? 0)],
];

if ("mediaSession" in navigator) {
  const session = navigator.mediaSession;
  for (const [action, handler] of handlers) session.setActionHandler(action, handler);
  on("track", ({ title, author, album_title, large_cover_url }) => {
    const src = large_cover_url ?? new URL("../../app-512.png", import.meta.url).href;
    session.metadata = new MediaMetadata({ title, artist: author || album_title, album: album_title, artwork: [{ src }] });
  });
  on("state", () => {
    session.playbackState = audio.paused ? "paused" : "playing";
    session.setPositionState({ duration: length(), position: Math.min(position(), length()), playbackRate: audio.playbackRate });
  });
}
