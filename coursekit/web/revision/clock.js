// The mock exam's clock. It stops nobody: past the end it counts the extra time, which the score then states.

import { counted } from "../shared/dom.js";

/** @typedef {{began: number, minutes: number, ended?: number}} Clock */

/** @type {(clock: Clock) => number} */
const secondsLeft = ({ began, minutes, ended = Date.now() }) => Math.round(minutes * 60 - (ended - began) / 1000);

/**
 * @param {HTMLElement} face
 * @param {() => Clock | undefined} running
 * @returns {() => void} Shows the time at once.
 */
export function runClock(face, running) {
  function tick() {
    const clock = running();
    face.hidden = !clock;
    if (!clock) return;
    const left = secondsLeft(clock);
    const time = `${Math.floor(Math.abs(left) / 60)}:${`${Math.abs(left) % 60}`.padStart(2, "0")}`;
    face.textContent = left > 0 ? `${time} left` : `Time is up: ${time} over`;
    face.role = left > 0 || left < -1 ? "timer" : "alert";
    face.classList.toggle("over", left <= 0);
  }
  setInterval(tick, 1000);
  return tick;
}

/** @param {Clock} clock One that has ended. */
export function timeTaken(clock) {
  const taken = Math.max(1, Math.ceil(clock.minutes - secondsLeft(clock) / 60));
  return `You took ${counted(taken, "minute")}, ${taken > clock.minutes ? "more than" : "of"} the ${clock.minutes} allowed.`;
}
