/**
 * Does some work now and then again after each pause, until the page is left. It rests while the page is hidden, and
 * waits longer after each failure. Pauses vary a little, so that a crowd does not ask in step.
 * @param {AbortSignal} left
 * @param {number} seconds
 * @param {() => Promise<number | void>} work may return the seconds until its next turn
 * @param {{hidden?: boolean}} [options] hidden goes on while the page is hidden
 */
export async function poll(left, seconds, work, { hidden = false } = {}) {
  for (let pause = seconds; !left.aborted;) {
    if (hidden || !document.hidden) pause = await work().then((next) => next ?? seconds, () => Math.min(pause * 2, 20));
    await new Promise((resolve) => setTimeout(resolve, pause * (850 + Math.random() * 300)));
  }
}
