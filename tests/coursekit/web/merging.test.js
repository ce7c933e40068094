// The store's merging, as properties. test_properties.py runs this under Node.

import assert from "node:assert/strict";
import test from "node:test";
import * as fc from "fast-check";
import { canonical, edited, isItem, merge } from "../../../coursekit/web/store/items.js";
import { fromVersion1 } from "../../../coursekit/web/store/version1.js";

fc.configureGlobal({ seed: 1, numRuns: 500 });

const time = fc.nat(4); // few values, so that there are ties, and clocks that run backwards
const value = fc.record({ text: fc.constantFrom("", "a", "b", "我") });
const result = fc.record({ passed: fc.constantFrom(true, false, null), at: time });
const draft = fc.record({ value, at: time, seen: fc.dictionary(fc.constantFrom("p", "q", "r"), time) });
const item = fc.record({ result, drafts: fc.array(draft, { maxLength: 3 }) }, { requiredKeys: ["drafts"] });
const same = (a, b) => assert.equal(canonical(a), canonical(b));
const holds = (name, ...property) => test(name, () => fc.assert(fc.property(...property)));

holds("order does not matter", item, item, (a, b) => same(merge(a, b), merge(b, a)));
holds("grouping does not matter", item, item, item, (a, b, c) => same(merge(merge(a, b), c), merge(a, merge(b, c))));
holds("repetition does not matter", item, item, (a, b) => same(merge(merge(a, b), b, a), merge(a, b)));

holds("merging changes neither copy, and gives an item that a file can hold", item, item, (a, b) => {
  const before = canonical([a, b]);
  const stored = JSON.parse(JSON.stringify(merge(a, b)));
  assert.equal(canonical([a, b]), before);
  assert.ok(isItem(stored));
  same(merge(stored), merge(a, b));
});

holds("only a newer result replaces a result, and a pass wins a tie", result, item, (mine, other) => {
  const kept = merge({ result: mine, drafts: [] }, other).result;
  if (!other.result || other.result.at < mine.at) same(kept, mine);
  else if (other.result.at > mine.at) same(kept, other.result);
  else assert.equal(kept.passed === true, mine.passed === true || other.result.passed === true);
});

const device = fc.nat(2);
const step = fc.oneof(fc.record({ types: device, now: time }), fc.record({ from: device, to: device }));

holds("a text is lost only to a writer who had seen it", fc.array(step, { maxLength: 25 }), (steps) => {
  const copies = [0, 1, 2].map(() => ({ drafts: [] }));
  const writers = ["p", "q", "r"];
  const [typed, overwritten] = [[], new Set()];
  for (const [i, { types, now, from, to }] of steps.entries()) {
    if (types === undefined) {
      copies[to] = merge(copies[to], copies[from]);
      continue;
    }
    const shown = copies[types].drafts.slice(0, 1);
    if (shown[0]?.seen[writers[types]] !== shown[0]?.at) writers[types] = `tab ${i}`; // as a view does for another's draft
    copies[types] = merge(copies[types], { drafts: [edited({ text: `${i}` }, shown, writers[types], now)] });
    typed.push(`${i}`);
    overwritten.add(shown[0]?.value.text);
  }
  const left = merge(...copies).drafts.map(({ value }) => value.text);
  assert.deepEqual(left.sort(), typed.filter((text) => !overwritten.has(text)).sort());
});

const old = fc.record(
  { text: fc.string(), passed: fc.option(fc.oneof(fc.boolean(), fc.string())), at: time, helped: fc.boolean() },
  { requiredKeys: ["text"] },
);

holds("of two items of version 1, both texts are kept", old, old, (a, b) => {
  const { drafts } = merge(fromVersion1(a), fromVersion1(b));
  assert.deepEqual(new Set(drafts.map(({ value }) => value.text)), new Set([a.text, b.text]));
});

holds("an old file does not bring back what was edited since", old, value, time, (before, after, now) => {
  const mine = { drafts: [edited(after, fromVersion1(before).drafts, "p", now)] };
  same(merge(mine, fromVersion1(before)).drafts, mine.drafts);
});

holds("a view or a look at the steps in version 1 undoes no pass", time, fc.boolean(), (at, helped) => {
  const passed = fromVersion1({ passed: true, solved: true, at: 1 });
  const looked = fromVersion1({ variant: 1, typed: [], at, ...(helped && { helped, passed: false }) });
  assert.equal(merge(passed, looked).result.passed, true);
});
