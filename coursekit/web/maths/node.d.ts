// What typeset.mjs uses of Node. Node's own types would add its globals to the page's scripts too.
declare module "node:fs" {
  export function readFileSync(descriptor: number, encoding: "utf8"): string;
}
declare module "node:module" {
  export function createRequire(from: string): (path: string) => any;
}
declare module "node:process" {
  export const argv: string[];
  export const stdout: { write(text: string): void };
}
