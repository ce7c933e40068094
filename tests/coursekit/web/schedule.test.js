// When passed work comes back, as properties. test_properties.py runs this under Node.

import assert from "node:assert/strict";
import test from "node:test";
import * as fc from "fast-check";
import { afterTry, dayAfter, dueOf } from "../../../coursekit/web/drills/schedule.js";

fc.configureGlobal({ seed: 1, numRuns: 300 });
process.env.TZ = "Europe/London"; // its days are not all 24 hours long

const HOUR = 3_600_000;
const start = fc.integer({ min: Date.UTC(2027, 0, 1), max: Date.UTC(2028, 0, 1) });
const days = (from, to) => Math.round((to - dayAfter(from, 0)) / (24 * HOUR));
const tried = (before, passed, at) => ({ ...afterTry(before, passed, at), at });

test("each pass on time, or late, lengthens the wait", () => {
  fc.assert(
    fc.property(start, fc.nat(200), (first, late) => {
      let [result, now] = [undefined, first];
      const waits = Array.from({ length: 7 }, () => {
        result = tried(result, true, now);
        const wait = days(now, dueOf(result));
        assert.equal(new Date(dueOf(result)).getHours(), 0);
        now = dueOf(result) + late * HOUR;
        return wait;
      });
      assert.deepEqual(waits, [1, 3, 7, 16, 35, 75, 75]);
    }),
  );
});

test("a pass before it is due changes nothing, and a miss begins again", () => {
  fc.assert(
    fc.property(start, fc.array(fc.tuple(fc.boolean(), fc.nat(100)), { maxLength: 12 }), (first, tries) => {
      let [result, now] = [undefined, first];
      for (const [passed, hours] of tries) {
        now += hours * HOUR;
        const next = tried(result, passed, now);
        if (!passed) assert.equal(dueOf(next), Infinity);
        else if (!result?.passed) assert.equal(days(now, dueOf(next)), 1);
        else if (now < dueOf(result)) assert.deepEqual([dueOf(next), next.passes], [dueOf(result), result.passes]);
        else assert.equal(next.passes, result.passes + 1);
        result = next;
      }
    }),
  );
});

test("a pass from before there were intervals counts as the first", () => {
  fc.assert(
    fc.property(start, (at) => {
      const old = { passed: true, at };
      assert.equal(days(at, dueOf(old)), 1);
      assert.equal(days(dueOf(old), dueOf(tried(old, true, dueOf(old)))), 3);
    }),
  );
});
