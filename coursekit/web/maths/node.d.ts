// What typeset.mjs and drills/marker.js use of Node. Node's own types would add its globals to the page's scripts too.
declare module "node:fs" {
  export function readFileSync(descriptor: number, encoding: "utf8"): string;
}
declare module "node:module" {
  export function createRequire(from: string): (path: string) => any;
}
declare module "node:readline" {
  export function createInterface(streams: { input: unknown }): AsyncIterable<string>;
}
declare module "node:process" {
  export const argv: string[];
  export const stdin: unknown;
  export const stdout: { write(text: string): void };
}
