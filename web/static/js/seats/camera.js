// Reads QR codes with the camera: in the browser where it can, and otherwise by sending frames to the site.
import { api, Problem } from "../api.js";

const frameSide = 720;
const framePause = 150;

/**
 * Returns what reads the code in a video's current frame.
 * @param {HTMLVideoElement} video
 * @param {string} route for frames
 * @returns {Promise<() => Promise<string | undefined>>}
 */
async function reader(video, route) {
  const Detector = Reflect.get(window, "BarcodeDetector");
  if ((await Detector?.getSupportedFormats())?.includes("qr_code")) {
    const detector = new Detector({ formats: ["qr_code"] });
    return async () => (await detector.detect(video))[0]?.rawValue;
  }
  const canvas = document.createElement("canvas");
  return async () => {
    const scale = Math.min(1, frameSide / Math.max(video.videoWidth, video.videoHeight));
    [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
    canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
    const frame = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.6));
    return frame ? (await api(route, frame, { signal: AbortSignal.timeout(8000) })).code : undefined;
  };
}

/**
 * Shows the camera and reports each code that it sees, until it is stopped. It throws if there is no camera to use.
 * @param {HTMLVideoElement} video
 * @param {string} route for frames
 * @param {AbortSignal} stopped
 * @param {(code: string) => Promise<void>} saw
 * @param {(trouble: string) => void} troubled hears why frames can't be read, or nothing once they can
 */
export async function scan(video, route, stopped, saw, troubled) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: { ideal: 1280 } } });
  const awake = navigator.wakeLock?.request().catch(() => null);
  try {
    stopped.throwIfAborted();
    video.srcObject = stream;
    await video.play();
    const read = await reader(video, route);
    while (!stopped.aborted) {
      let pause = framePause;
      try {
        const code = !document.hidden && await read();
        troubled("");
        if (code && !stopped.aborted) await saw(code);
      } catch (error) {
        if (!(error instanceof Problem) || error.code !== "busy") troubled(/** @type {Error} */ (error).message);
        pause *= 4;
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
    (await awake)?.release();
  }
}
