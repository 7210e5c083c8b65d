import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { zipSync } from "fflate";
import { assertFailed, assertPassed, session } from "./support.js";

const SCALE = `__kernel void scale(__global const float *in, __global float *out, float gain, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = gain * in[i];
}
`;
const NEGATE = "__kernel void negate(__global const float *values, __global float *result) { result[get_global_id(0)] = -values[get_global_id(0)]; }\n";

/** The numbers from 1 on. @param {number} rows */
const csv = (rows) => Array.from({ length: rows }, (_, row) => `${row + 1}\n`).join("");

describe("the document", () => {
  const browser = session();
  /** @param {string} label */
  const field = (label) => browser.tab.page.getByLabel(label, { exact: true });
  /** The first engine's values in the table. */
  const values = async () => (await browser.tab.rows()).map((row) => Number(row.at(-2)));

  async function scaleOwnData() {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.paste(SCALE);
    assertPassed(await tab.run(() => tab.drop("mine.csv", csv(3))));
    await tab.click("Launch");
    assertPassed(await tab.set("gain", "2"));
  }

  test("each key typed in a lifted kernel stays", async () => {
    const { tab } = browser;
    await tab.paste('const char *s = "__kernel void k(__global int *x) { x[get_global_id(0)] = 1; }";\nint main() {}');
    await tab.click("Lifted kernel");
    await tab.page.focus("#source .cm-content");
    await tab.page.keyboard.press("Control+End");
    await tab.page.keyboard.type("// typed");
    await tab.page.reload();
    await tab.shows("#source .cm-content", /^__kernel.*\/\/ typed$/);
  });

  test("a value counts as it is typed, for a run and for a reload", async () => {
    const { tab } = browser;
    await scaleOwnData();
    await field("gain").fill("");
    await tab.page.keyboard.type("1.5e1");
    assertPassed(await tab.run(() => tab.page.keyboard.press("Control+Enter")));
    assert.equal(await field("gain").inputValue(), "1.5e1");
    assert.deepEqual(await values(), [15, 30, 45]);
    await field("gain").fill("7");
    await tab.page.reload();
    assertPassed(await tab.verdict());
    assert.deepEqual(await values(), [7, 14, 21]);
  });

  test("guesses are marked and follow the data, and what was typed stays", async () => {
    const { tab } = browser;
    await scaleOwnData();
    await tab.shows(".lesson", /guesses.*n = 3/);
    assert.deepEqual([await field("n").getAttribute("title"), await field("gain").getAttribute("title")], ["A guess", null]);
    assertPassed(await tab.run(() => tab.drop("more.csv", csv(2000))));
    assert.deepEqual([await field("n").inputValue(), await field("gain").inputValue()], ["2000", "2"]);
  });

  test("data outlasts a paste, another kernel and an unreadable file", async () => {
    const { tab } = browser;
    await scaleOwnData();
    await tab.click("scale.cl");
    assertPassed(await tab.paste(SCALE + NEGATE));
    await tab.drop("mine.csv", "1,2\n3\n");
    await tab.shows("#notices", "cannot read mine.csv");
    assert.deepEqual(await values(), [2, 4, 6]);
    await tab.click("Launch");
    assertPassed(await tab.run(() => field("Kernel").selectOption("negate")));
    assert.deepEqual(await values(), [-1, -2, -3]);
    assert.equal(await tab.text("#notices"), "");
  });

  test("one history undoes a paste with its launch, a field and a file", async () => {
    const { tab } = browser;
    await scaleOwnData();
    await tab.click("scale.cl");
    await tab.paste(NEGATE);
    assertPassed(await tab.run(() => tab.page.keyboard.press("Control+Z")));
    await tab.shows("#source .cm-content", "gain * in[i]");
    assert.deepEqual(await values(), [2, 4, 6]);
    await tab.run(() => tab.click("Undo"));
    assert.notEqual(await field("gain").inputValue(), "2");
    await tab.run(() => tab.click("Undo"));
    assert.notEqual(await field("n").inputValue(), "3");
    await tab.click("Redo");
    await tab.run(() => tab.click("Redo"));
    assert.deepEqual(await values(), [2, 4, 6]);
  });

  test("a result and a notice go with their revision", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    assertPassed(await tab.run(() => tab.drop("ten.csv", csv(10))));
    await tab.shows("#notices", "fitted");
    await tab.append("// more");
    await tab.shows("#verdict", "Not run");
    assert.equal(await tab.page.locator("#verdict[data-ok], #notices p, #results .view").count(), 0);
  });

  test("a draft keeps a large file, and loses it when it is deleted", async () => {
    const { tab } = browser;
    await scaleOwnData();
    assertPassed(await tab.run(() => tab.drop("large.csv", `# ${"-".repeat(1_100_000)}\n8\n9\n`)));
    await tab.page.reload();
    assertPassed(await tab.verdict());
    assert.deepEqual(await values(), [16, 18]);
    await tab.click("Gallery");
    tab.page.once("dialog", (dialog) => dialog.accept());
    await tab.click("Delete");
    const id = tab.page.url().split("=")[1];
    const keys = await tab.page.evaluate(
      () =>
        new Promise((resolve) => {
          const opening = indexedDB.open("clport");
          opening.onsuccess = () => {
            const request = opening.result.transaction("pieces").objectStore("pieces").getAllKeys();
            request.onsuccess = () => resolve(request.result.flat());
          };
        }),
    );
    assert.ok(!keys.includes(id));
  });

  test("a full store is reported for as long as it is full", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.page.evaluate(() => {
      for (let size = 1 << 22; size > 0; size >>= 1) {
        try {
          localStorage.setItem(`filler${size}`, "x".repeat(size));
        } catch {
          // A smaller one may fit.
        }
      }
    });
    await tab.page.focus("#source .cm-content");
    await tab.page.keyboard.type(" ");
    await tab.shows("#notices", "storage is full");
    await tab.page.evaluate(() => localStorage.clear());
    await tab.append("// kept");
    assert.equal(await tab.text("#notices"), "");
  });

  test("an archive from a Mac opens as its kernel and its data", async () => {
    const { tab } = browser;
    const files = { "work/negate.cl": NEGATE, "work/a.csv": csv(2), "work/b.csv": csv(5), "__MACOSX/work/._negate.cl": "\0" };
    const archive = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
    assertPassed(await tab.run(() => tab.drop("work.zip", archive)));
    assert.deepEqual(await values(), [-1, -2]);
    assert.deepEqual(await tab.page.locator("#source .tabs button").allInnerTexts(), ["negate.cl", "Launch", "Job file"]);
    await tab.shows("#notices", "b.csv is kept");
  });

  test("a file with a typo, a missing header or a missing option shows its own error", async () => {
    const { tab } = browser;
    assertFailed(await tab.run(() => tab.drop("typo.cl", SCALE.replace("void", "viod"))), /viod/);
    assertFailed(await tab.run(() => tab.drop("generic.cl", `#include "types.h"\n${SCALE.replaceAll("float", "T")}`)), /types\.h.*drop that file/s);
    assertFailed(await tab.run(() => tab.drop("types.h", "// empty")), /\bT\b/);
    await tab.click("Launch");
    assertPassed(await tab.set("Build options", "-DT=float"));
    assertPassed(await tab.set("gain", "3"));
  });

  test("a kernel typed over an example runs, and its buffers can be renamed and removed", async () => {
    const { tab } = browser;
    await tab.open("example=transpose");
    await tab.page.focus("#source .cm-content");
    await tab.page.keyboard.press("Control+A");
    await tab.page.keyboard.type(NEGATE.trim());
    assertPassed(await tab.run(() => tab.page.keyboard.press("Control+Enter")));
    await tab.click("Launch");
    await field("Name of buffer 2").press("End");
    await tab.page.keyboard.type("_two");
    assertPassed(await tab.run(() => tab.page.keyboard.press("Enter")));
    await tab.shows("#results .tabs", "result_two");
    await tab.run(() => tab.click("Add a buffer"));
    assertPassed(await tab.run(() => tab.click("Remove buffer1")));
    assert.deepEqual(await tab.page.locator("#results .tabs button").allInnerTexts(), ["values", "result_two"]);
  });

  test("a running mean of the user's own table is right", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.paste(`__kernel void smooth(__global const float *prices, __global float *mean, int window, int count) {
      int i = get_global_id(0), k = 0;
      if (i >= count) return;
      float sum = 0;
      for (; k < window && k <= i; k++) sum += prices[i - k];
      mean[i] = sum / k;
    }`);
    await tab.run(() => tab.drop("prices.csv", `price\n${csv(4)}`));
    await tab.click("Launch");
    assertPassed(await tab.set("window", "2"));
    assert.deepEqual(await values(), [1, 1.5, 2.5, 3.5]);
  });

  test("where no guess fits, the page asks for the sizes", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    const verdict = await tab.paste("__kernel void back(__global int *a, __global int *b) { int i = get_global_id(0); b[i] = a[i - 1000000]; }");
    assertFailed(verdict, /out-of-bounds.*give its sizes/s);
    await tab.shows(".lesson", "give its sizes");
  });

  test("a picture is fitted after a failed run too", async () => {
    const { tab } = browser;
    await tab.open("example=transpose");
    await tab.append("oops");
    assertFailed(await tab.run(() => tab.page.click("#run")), /error/);
    const picture = await tab.page.screenshot({ clip: { x: 0, y: 0, width: 50, height: 700 } });
    await tab.run(() => tab.drop("tall.png", picture));
    await tab.click("Launch");
    assert.deepEqual([await field("Global size").inputValue(), await field("Shape of turned").inputValue()], ["64, 176", "700, 50"]);
  });

  test("a fix keeps const, and one that brings a new error is not offered", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    const fixes = tab.page.getByRole("button", { name: /^Fix/ });
    await tab.paste("__kernel void k(__global const int *a, __global int *b) { int *p = a; b[get_global_id(0)] = *p; }");
    await fixes.click();
    await tab.shows("#source .cm-content", "__global const int *p = a");
    assertFailed(await tab.paste("__kernel void k(__global int *a) { int own = 1; int *p = a; p = &own; *a = *p; }"), /address-space/);
    assert.equal(await fixes.count(), 0);
    await tab.open("example=saxpy");
    await tab.click("Launch");
    assertFailed(await tab.set("Global size", "1030"), /work-size/);
    assert.equal(await fixes.count(), 0);
    await tab.open("example=search-mistake");
    assert.equal(await fixes.count(), 0);
    await tab.open("example=pointer-in-local-mistake");
    await fixes.click();
    await tab.shows("#verdict", "Not run");
    assertPassed(await tab.run(() => tab.page.click("#run")));
  });
});
