// Uses the replays that record.c writes as a person would. `make test-replay` runs it.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { Browser } from "./browser.mjs";

const FOLDER = "target/tests/replay";
const [WIDTH, HEIGHT] = [900, 600];
// The camera looks at the place where the crate comes to rest.
const MIDDLE = [WIDTH / 2, HEIGHT / 2];
let browser;

const text = (id) => browser.evaluate(`document.getElementById("${id}").innerText`);
const isShown = (id) => browser.evaluate(`!document.getElementById("${id}").hidden`);
const frame = () => browser.evaluate(`document.getElementById("scrub").valueAsNumber`);
// A part of the page that no panel covers.
const picture = () => browser.screenshot({ clip: { x: 300, y: 150, width: 280, height: 280, scale: 1 } });

async function assertRedraws(action) {
  const earlier = await picture();
  await action();
  assert.ok(!earlier.equals(await picture()), "the picture did not change");
}

before(async () => { browser = await Browser.start(WIDTH, HEIGHT); });
after(() => browser?.close());
afterEach(() => {
  assert.deepEqual(browser.errors.splice(0), []);
  assert.deepEqual(browser.requests.splice(0).filter((url) => !/^(file|data):/.test(url)), []);
});

test("scrubbing changes the picture, and scrubbing back restores it", async () => {
  await browser.open(`${FOLDER}/drop.html`, "frame=0");
  const start = await picture();
  await assertRedraws(() => browser.click("#scrub", 0.999));
  assert.equal(await text("clock"), "2.000 s, frame 120 of 120");
  await browser.click("#scrub", 0.001);
  assert.ok(start.equals(await picture()));
});

test("a click on a body marks it and shows its state, with its name as text", async () => {
  await browser.open(`${FOLDER}/drop.html`, "frame=120");
  await assertRedraws(() => browser.drag(MIDDLE));
  assert.equal(await text("body-name"), "</script><img src=x onerror=\"throw 1\"> caisse à outils");
  assert.equal(await text("title"), "<b>Drop</b> & rest");
  assert.equal(await browser.evaluate(`document.querySelectorAll("img, b").length`), 0);
  assert.match(await text("body-state"), /asleep\sMass\s1000 kg\sPosition\s10000000\.00\d, 0\.(49|50)\d, -?0\.00\d m/);
  await browser.drag([WIDTH / 2, 5]);
  assert.equal(await isShown("body"), false);
});

test("a falling body has the speed and energy that gravity gives it", async () => {
  await browser.open(`${FOLDER}/drop.html`, "frame=120");
  await browser.drag(MIDDLE);
  await browser.click("#scrub", 0.001);
  const total = await text("total");
  for (let step = 0; step < 6; step++) await browser.click("#forward");
  assert.match(await text("body-state"), /Velocity\s0\.00, -0\.98, 0\.00 m\/s/);
  assert.equal(await text("total"), total);
});

test("it plays, pauses and steps", async () => {
  await browser.open(`${FOLDER}/drop.html`, "frame=10");
  await browser.click("#back");
  assert.equal(await frame(), 9);
  await browser.click("#play");
  while (await frame() === 9);
  await browser.click("#back");
  const paused = await frame();
  assert.deepEqual([await text("play"), await frame()], ["Play", paused]);
});

test("dragging orbits, and each switch shows or hides its layer", async () => {
  await browser.open(`${FOLDER}/drop.html`, "frame=60");
  await assertRedraws(() => browser.drag(MIDDLE, [WIDTH / 2 + 60, HEIGHT / 2]));
  assert.equal(await isShown("body"), false);
  const labels = ["Shapes", "See through statics", "Bounds", "Broad-phase pairs", "Contacts", "Centres of mass"];
  assert.deepEqual((await text("layers")).split("\n"), labels);
  for (let row = labels.length; row > 0; row--) await assertRedraws(() => browser.click(`#layers label:nth-child(${row}) input`));
});

test("a recording that reached its size limit says so, and others do not", async () => {
  await browser.open(`${FOLDER}/cut_short.html`, "frame=0");
  assert.match(await text("notice"), /size limit of 65,536 bytes/);
  await browser.open(`${FOLDER}/drop.html`, "frame=0");
  assert.equal(await isShown("notice"), false);
});
