#!/usr/bin/env node
// Opens a report in the `chromium` on PATH, clicks and types as a reader would, and checks what the page then shows.
// Usage: node .ci/browser-test.mjs results/report.html
// The report must list counterexamples of two sizes or more. The DevTools pipe needs no npm package and no port.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

assert.equal(process.argv.length, 3, "usage: node .ci/browser-test.mjs REPORT.html");
const url = pathToFileURL(realpathSync(process.argv[2])).href;
const profile = mkdtempSync(join(tmpdir(), "gainsay-browser-"));
const flags = [
  ...["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking"],
  ...["disable-component-update", "disable-sync", "remote-debugging-pipe", `user-data-dir=${profile}`],
  ...(process.getuid?.() === 0 ? ["no-sandbox"] : []),
];
const browser = spawn("chromium", flags.map((flag) => `--${flag}`), {
  stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  timeout: 180_000,
});
const closed = once(browser, "close");
const gone = closed.then(() => Promise.reject(new Error("Chromium ended before the test did")));
gone.catch(() => {});

const events = [];
let unread = "";
browser.stdio[4].setEncoding("utf8").on("data", (chunk) => {
  const messages = (unread + chunk).split("\0");
  unread = messages.pop();
  for (const message of messages.map((text) => JSON.parse(text))) {
    if (message.method) events.push(message);
    browser.emit(message.method ?? `reply ${message.id}`, message);
  }
});
const next = async (name) => (await Promise.race([once(browser, name), gone]))[0];

let lastId = 0;
let sessionId;
async function send(method, params = {}) {
  browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, sessionId, method, params })}\0`);
  const { result, error } = await next(`reply ${lastId}`);
  assert.ifError(error?.message);
  return result;
}

async function inPage(action, ...values) {
  const expression = `(${action})(...${JSON.stringify(values)})`;
  const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, returnByValue: true });
  assert.ifError(exceptionDetails?.exception?.description);
  return result.value;
}

async function click(selector) {
  const point = await inPage((selector) => {
    const element = window.tested.querySelector(selector);
    element.scrollIntoView({ block: "center", inline: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }, selector);
  for (const type of ["mousePressed", "mouseReleased"]) {
    await send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
  }
}

const visibleRows = () =>
  inPage(() => {
    const rows = [...window.tested.querySelectorAll("tbody tr")].filter((row) => row.offsetHeight > 0);
    return rows.map((row) => [...row.cells].map((cell) => cell.textContent));
  });

async function sortBy(column) {
  await click(`th:nth-child(${column + 1}) button`);
  return visibleRows();
}

async function filterBy(text) {
  await click("input");
  await inPage(() => window.tested.querySelector("input").select());
  await send("Input.insertText", { text });
  return visibleRows();
}

async function checkSortingAndFiltering() {
  const found = await inPage(() => {
    const sizes = (box) => new Set([...box.querySelectorAll("td:nth-child(2)")].map((cell) => cell.textContent));
    const fit = (box) => box.querySelectorAll("th")[1].textContent === "size" && sizes(box).size > 1;
    window.tested = [...document.querySelectorAll(".interactive")].find(fit);
    return Boolean(window.tested);
  });
  assert.ok(found, "the report lists no objects of two sizes");
  const rows = await visibleRows();
  const largest = rows.at(-1)[1];
  assert.deepEqual(await sortBy(1), rows.toSorted((a, b) => a[1] - b[1]), "one click sorts upwards");
  assert.deepEqual(await sortBy(1), rows.toSorted((a, b) => b[1] - a[1]), "a second click sorts downwards");
  assert.deepEqual(await sortBy(0), rows, "the object column restores the order of the file");

  const object = rows.at(-1)[0];
  const mentions = rows.filter((row) => row.some((cell) => cell.includes(object)));
  assert.deepEqual(await filterBy(object), mentions, "text finds the rows that have it");
  assert.deepEqual(await filterBy(`size < ${largest}`), rows.filter((row) => row[1] !== largest), "a comparison");
  assert.deepEqual(await filterBy(`${object} size<${largest} size=${largest}`), [], "every word must match");
  assert.deepEqual(await filterBy(" "), rows, "an empty filter shows every row");

  // Each pair is one and the same double, and the wrong way round as text.
  const big = 10n ** 40n;
  for (const [lesser, greater] of [[`${big - 1n}`, `${big}`], ["-1/3", `-${big}/${3n * big + 1n}`]]) {
    // This leaves the rows in the order of the file, which a sort that saw only ties would keep.
    await sortBy(1);
    await sortBy(0);
    await inPage((first, others) => {
      const cells = window.tested.querySelectorAll("td:nth-child(2)");
      cells.forEach((cell, place) => (cell.textContent = place ? others : first));
    }, greater, lesser);
    assert.equal((await sortBy(1)).at(-1)[1], greater, "sorting is exact");
    assert.deepEqual((await filterBy(`size>${lesser}`)).map((row) => row[1]), [greater], "filtering is exact");
    await filterBy(" ");
  }
}

try {
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Runtime", "Log", "Network"]) await send(`${domain}.enable`);

  for (const width of [1280, 375]) {
    await send("Emulation.setDeviceMetricsOverride", { width, height: 800, deviceScaleFactor: 1, mobile: false });
    await Promise.all([next("Page.loadEventFired"), send("Page.navigate", { url })]);
    const overflow = await inPage(() => {
      document.querySelectorAll("details").forEach((details) => (details.open = true));
      return document.documentElement.scrollWidth - document.documentElement.clientWidth;
    });
    assert.equal(overflow, 0, `the page scrolls sideways at ${width} pixels`);
    assert.ok(await inPage(() => document.querySelector("figure svg path").getBBox().width > 0), "a picture is drawn");
    await checkSortingAndFiltering();
  }

  const seen = (method) => events.filter((event) => event.method === method).map((event) => event.params);
  const requested = new Set(seen("Network.requestWillBeSent").map(({ request }) => request.url));
  assert.deepEqual([...requested], [url], "the page loads nothing else");
  assert.deepEqual([...seen("Runtime.exceptionThrown"), ...seen("Log.entryAdded")], [], "the console is empty");
  console.log("The report sorts, filters and fits, wide and narrow.");
} finally {
  browser.kill();
  await closed;
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
}
