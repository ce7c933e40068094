// A playground's link: #playground=NAME&v=1&data=STATE, with the state as JSON in base64url. It holds no code.

/** @import {State} from "./session.js" */
import { fragment, linked, target } from "../shared/links.js";
import { isObject } from "../store/items.js";

/**
 * @param {string} name
 * @param {State} state
 */
export function linkTo(name, state) {
  const bytes = Array.from(new TextEncoder().encode(JSON.stringify(state)), (byte) => String.fromCharCode(byte));
  const data = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return fragment("playground", name, { data });
}

/**
 * What the address has for this playground, if anything: a state for Python to check, or why there is none.
 * @param {string} name
 * @returns {{state?: unknown, fault?: string} | undefined}
 */
export function readLink(name) {
  const link = linked("playground");
  if (!link) return undefined;
  if (link.name !== name) return target() ? undefined : { fault: "it names no playground of this page" };
  if (link.foreign && link.fields.get("v")) return { fault: "it was made by another version of this course" };
  try {
    const bytes = atob((link.fields.get("data") ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    const text = new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(bytes, (c) => c.charCodeAt(0)));
    const state = JSON.parse(text);
    return isObject(state) ? { state } : { fault: "it holds no points" };
  } catch {
    return { fault: "it is cut short or damaged" };
  }
}
