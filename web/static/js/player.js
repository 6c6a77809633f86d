// The player. A click on any [data-play] plays the track that it names. The parts are in player/.
import "./player/bar.js";
import "./player/cues.js";
import "./player/install.js";
import "./player/lockscreen.js";
import "./player/marks.js";
import "./player/offer.js";
import "./player/options.js";
import "./player/sheet.js";
import { audio, now, open, restore, toggle } from "./player/engine.js";

document.addEventListener("click", (event) => {
  const id = /** @type {Element} */ (event.target).closest("[data-play]")?.getAttribute("data-play");
  if (id && id === now.track?.id && !(now.link?.preview && audio.paused)) toggle(); // it may have been bought since
  else if (id) open(id);
});

restore();
