import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";
import { folder } from "./support.js";

const read = (path) => readFileSync(`../../${path}`, "utf8");
const schema = JSON.parse(read("schema/robotgate.schema.json"));
const isValid = new Ajv({ strict: false }).compile(schema);

test("editors accept every policy of the project, and the one that init writes", (t) => {
  const { cwd, run } = folder(t, { "robots.txt": "User-agent: GPTBot\nDisallow: /\n" });
  run("init");
  const inFolder = (name, fits) =>
    readdirSync(`../../${name}`, { recursive: true })
      .filter(fits)
      .map((path) => `${name}/${path}`);
  const paths = [...inFolder("policies", Boolean), ...inFolder("examples", (path) => path.endsWith("robotgate.yml"))];
  for (const text of [
    ...paths.map(read),
    read("tests/suite/policy-v1.yml"),
    readFileSync(`${cwd}/robotgate.yml`, "utf8"),
  ]) {
    assert.ok(isValid(parse(text)), JSON.stringify(isValid.errors));
  }
  for (const text of [
    "expcet: []",
    "expect: { bots: ai }",
    "extends: prod",
    "changes: { accept: { bots: ai, newly: allowed } }",
  ]) {
    assert.ok(!isValid(parse(text)), text);
  }
});

test("the schema has the keys and the lint codes that the binary has", (t) => {
  const keys = (yaml) =>
    folder(t, { "robotgate.yml": yaml })
      .run("check")
      .stderr.split("the keys here are")[1]
      .match(/\w+(?=`)/g)
      .sort();
  const own = ({ properties }) => Object.keys(properties).sort();
  assert.deepEqual(keys("zzz: 1"), own(schema));
  assert.deepEqual(keys("expect: { zzz: 1 }"), own(schema.$defs.expectation));
  assert.deepEqual(keys("changes: { accept: { zzz: 1 } }"), own(schema.$defs.accepted));
  const { lints } = JSON.parse(folder(t, {}).run("lint --list --format json").stdout);
  assert.deepEqual(
    lints.map(({ code }) => code),
    schema.$defs.lint.propertyNames.enum,
  );
});
