// Compares our schemas, patterns and formats with Ajv and JavaScript's regular expressions.
// tool/tests/properties/export.rs generates the cases.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv07 from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** @type {(name: string) => any[]} */
const cases = (name) =>
  JSON.parse(readFileSync(`${process.env.BINARIES}/../tmp/ajv/${name}.json`, "utf8"));

/** @type {(Ajv: typeof Ajv07) => Ajv07} */
const strict = (Ajv) => addFormats(new Ajv({ strict: true, unicodeRegExp: true }));

// Our schemas name no draft, so a client may read them as either.
for (const [draft, Ajv] of Object.entries({ "draft-07": Ajv07, "2020-12": Ajv2020 })) {
  test(`strict mode compiles every generated schema as ${draft}`, (t) => {
    const all = [...cases("input-schemas"), ...cases("output-schemas")];
    const distinct = new Set(all.map((schema) => JSON.stringify(schema)));
    const ajv = strict(Ajv);
    for (const schema of distinct) {
      assert.doesNotThrow(() => ajv.compile(JSON.parse(schema)), schema);
    }
    assert.ok(distinct.size > 1000);
    assert.throws(() => ajv.compile({ type: "string", pattern: "\\-" }), /Invalid escape/);
    t.diagnostic(`${distinct.size} schemas`);
  });
}

test("ajv-formats accepts whatever our formats accept", (t) => {
  const ajv = strict(Ajv2020);
  const accepted = cases("formats");
  const formats = new Set(accepted.map(([format]) => format));
  for (const format of formats) {
    const isValid = ajv.compile({ type: "string", format });
    const texts = new Set(accepted.filter(([name]) => name === format).map(([, text]) => text));
    const refused = [...texts].filter((text) => !isValid(text));
    assert.deepEqual(refused, [], format);
    t.diagnostic(`${texts.size} of ${format}`);
  }
  assert.equal(formats.size, 5);
});

test("a pattern that we accept compiles with the u flag and matches the same texts", (t) => {
  const accepted = [...cases("patterns"), ...cases("properties")].filter(({ texts }) => texts);
  for (const { pattern, texts } of accepted) {
    // The specification starts a match only between code points. V8 also starts one inside a
    // surrogate pair, where `\B` holds, so the search is spelled out here.
    const regex = new RegExp(`^[^]*?(?:${new RegExp(pattern, "u").source})`, "u");
    for (const [text, matches] of texts) {
      assert.equal(regex.test(text), matches, JSON.stringify({ pattern, text }));
    }
  }
  assert.ok(accepted.length > 1000);
  t.diagnostic(`${accepted.length} patterns`);
});

test("a pattern that we refuse is invalid, or uses look-around or a back-reference", (t) => {
  const refused = cases("patterns").filter(({ error }) => error);
  for (const { pattern, error } of refused) {
    // JavaScript lets two alternatives share a group's name only since 2025.
    if (/look-ahead|back-references|unique identifier/.test(error)) continue;
    assert.throws(() => new RegExp(pattern, "u"), SyntaxError, `${pattern}: ${error}`);
  }
  assert.ok(refused.length > 1000);
  t.diagnostic(`${refused.length} patterns`);
});
