// Drives headless Chromium over its DevTools pipe, so that the tests need no package.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless", "--remote-debugging-pipe", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run",
  "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export class Browser {
  // Console errors and uncaught exceptions, and the address of everything that a page asked for.
  errors = [];
  requests = [];
  #calls = new Map();
  #lastCall = 0;

  // The program is $CHROMIUM, or `chromium` on the path.
  static async start(width, height) {
    const browser = new Browser();
    await browser.#launch();
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    ({ sessionId: browser.session } = await browser.send("Target.attachToTarget", { targetId, flatten: true }));
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.send(`${domain}.enable`);
    await browser.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    return browser;
  }

  async #launch() {
    this.profile = mkdtempSync(join(tmpdir(), "keel-browser-"));
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.child = spawn(process.env.CHROMIUM ?? "chromium", [...FLAGS, `--user-data-dir=${this.profile}`], { stdio });
    await once(this.child, "spawn");
    this.child.on("exit", () => this.#calls.forEach(({ reject }) => reject(new Error("Chromium ended"))));
    let unfinished = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unfinished + text).split("\0");
      unfinished = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive({ id, result, error, method, params }) {
    if (error) this.#calls.get(id).reject(new Error(error.message));
    else if (id) this.#calls.get(id).resolve(result);
    else if (method === "Page.loadEventFired") this.onLoad?.();
    else if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
    else if (method === "Runtime.exceptionThrown") this.errors.push(params.exceptionDetails.exception?.description);
    else if (method === "Runtime.consoleAPICalled" && params.type === "error") this.errors.push(params.args[0]?.value);
    // WebGL reports a bad call as a warning.
    else if (params.entry?.level === "error" || /GL_INVALID|WebGL: /.test(params.entry?.text)) this.errors.push(params.entry.text);
    this.#calls.delete(id);
  }

  send(method, params = {}) {
    const id = ++this.#lastCall;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  async open(path, fragment = "") {
    // Without the blank page, a change of fragment alone would load nothing.
    for (const url of ["about:blank", `${pathToFileURL(path)}#${fragment}`]) {
      const loaded = new Promise((resolve) => { this.onLoad = resolve; });
      const { errorText } = await this.send("Page.navigate", { url });
      if (errorText) throw new Error(`${url}: ${errorText}`);
      await loaded;
    }
  }

  // Evaluates an expression once the page has drawn what is pending.
  async evaluate(expression) {
    const settled = `new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go))).then(() => ${expression})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression: settled, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  // Presses the left button at the first point, and lets go at the last.
  async drag(...points) {
    const mouse = (type, [x, y]) => this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", buttons: 1, clickCount: 1 });
    await mouse("mousePressed", points[0]);
    for (const point of points.slice(1)) await mouse("mouseMoved", point);
    await mouse("mouseReleased", points.at(-1));
  }

  // Clicks an element, at a share of its width.
  async click(selector, share = 0.5) {
    const { x, y, width, height } = await this.evaluate(`document.querySelector("${selector}").getBoundingClientRect().toJSON()`);
    await this.drag([x + share * width, y + height / 2]);
  }

  async screenshot(options = {}) {
    await this.evaluate("0");
    return Buffer.from((await this.send("Page.captureScreenshot", options)).data, "base64");
  }

  async close() {
    this.session = undefined;
    await Promise.allSettled([once(this.child, "exit"), this.send("Browser.close")]);
    rmSync(this.profile, { recursive: true, force: true, maxRetries: 10 });
  }
}
