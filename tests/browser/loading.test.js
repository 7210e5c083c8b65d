/** What the first screen loads, and what waits until it is used. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertFailed, assertPassed, clport, scratchFolder, session } from "./support.js";

describe("loading", () => {
  // The service worker would fetch the whole release, once the first screen is complete.
  const browser = session({ first: "", serviceWorkers: "block" });
  const served = () => [...browser.site.served].map((file) => path.basename(file).replace(/-\w+\./, ".")).sort();

  /** The files that `action` asks for, and that nothing has asked for before. @param {() => Promise<unknown>} action */
  async function fetchedBy(action) {
    const before = served();
    await action();
    return served().filter((name) => !before.includes(name));
  }

  function photograph() {
    const file = path.join(scratchFolder(), "lit.jpg");
    clport("run", "kernels/tiled-filter.toml", "--on", "sim", "--save", `lit=${file}`);
    return fs.readFileSync(file);
  }

  test("the first screen is the page and its own example", async () => {
    assertPassed(await browser.tab.verdict());
    const page = ["chunk.js", "clport.bin", "icon.svg", "index.html", "page.js", "style.css", "worker.js"];
    assert.deepEqual([...new Set(served())].filter((name) => !page.includes(name)), ["balloon.png", "tiled-filter.cl"]);
  });

  test("it has at most 1.5 MB, gzipped", { skip: process.env.CLPORT_TEST_QUICK_SITE && "the site is unoptimised" }, (t) => {
    const sizes = [...browser.site.served].map((file) => gzipSync(fs.readFileSync(file), { level: 9 }).length);
    const total = sizes.reduce((a, b) => a + b);
    t.diagnostic(`${total} bytes`);
    assert.ok(total <= 1_500_000, `${total} bytes`);
  });

  test("an example's source comes when it is opened", async () => {
    assert.deepEqual(await fetchedBy(async () => assertPassed(await browser.tab.open("example=scan"))), ["scan.cl"]);
  });

  test("an example that cannot be fetched says so, and opens at the next try", async () => {
    const { tab } = browser;
    await tab.page.route("**/sort-*.cl", (route) => route.abort(), { times: 1 });
    assertFailed(await tab.open("example=sort"), /sort\.cl could not be fetched/);
    assertPassed(await tab.open("example=sort"));
  });

  test("the code for exports and archives comes with the first export that can fetch it", async () => {
    const { tab } = browser;
    await tab.page.context().route("**/export-*.bin", (route) => route.abort(), { times: 1 });
    await tab.click("Export");
    await tab.shows("#notices", "could not be fetched");
    assert.deepEqual(await fetchedBy(() => tab.download(() => tab.click("Export"))), ["export.bin", "zip.js"]);
  });

  test("the JPEG decoder comes with the first photograph", async () => {
    const { tab } = browser;
    await tab.open("example=tiled-filter");
    const drop = async () => assertPassed(await tab.run(() => tab.drop("photo.jpg", photograph())));
    assert.deepEqual(await fetchedBy(drop), ["jpeg.bin", "jpeg.js"]);
    await tab.shows("#notices", "photo.jpg");
    await tab.download(() => tab.click("Export"));
    await tab.drop("cut.jpg", photograph().subarray(0, 40));
    await tab.shows("#notices", "no sound PNG or JPEG");
  });

  test("what runs host programs comes with the first of them", async () => {
    const fetched = await fetchedBy(async () => assertPassed(await browser.tab.open("example=host-nul")));
    assert.deepEqual(fetched, ["host-nul.c", "host.h", "program.bin", "program.js"]);
  });

  test("a finding links to its code's section of the manual", async () => {
    const { tab } = browser;
    assertFailed(await tab.open("example=reduce-mistake"), /data-race/);
    assert.ok(!served().includes("diagnostics.html"));
    const [manual] = await Promise.all([tab.page.context().waitForEvent("page"), tab.page.getByRole("link", { name: "error: data-race" }).first().click()]);
    assert.equal(await manual.innerText("h3:target"), "data-race");
  });
});
