// node screenshot.mjs REPLAY.html PICTURE.png [FRAGMENT [WIDTH HEIGHT]] saves a picture of a replay.

import { writeFileSync } from "node:fs";
import { Browser } from "./browser.mjs";

const [replay, picture, fragment = "frame=0", width = 1100, height = 700] = process.argv.slice(2);
const browser = await Browser.start(Number(width), Number(height));
try {
  await browser.open(replay, fragment);
  writeFileSync(picture, await browser.screenshot());
  if (browser.errors.length > 0) throw new Error(browser.errors.join("\n"));
} finally {
  await browser.close();
}
