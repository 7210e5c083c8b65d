import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertFailed, assertPassed, session } from "./support.js";

/** @param {number} len @param {string} more */
const counting = (len, more = "") => `code = "__kernel void count(__global int *n) { n[get_global_id(0)] = get_global_id(0); }"
launch = [{ global = [${len}], args = ["n"] }]
buffers.n = { type = "int", len = ${len}, shape = [4, ${len / 4}] }
${more}`;

describe("results", () => {
  const browser = session();

  test("a table of a million elements holds only the rows in view, and reaches its end", async () => {
    const { tab } = browser;
    assertPassed(await tab.openJob(counting(1_000_000)));
    assert.ok((await tab.rows()).length < 40);
    await tab.page.getByLabel("Go to index").fill("765432");
    await tab.shows(".table tbody tr:first-child", "765432");
    await tab.page.locator(".table").evaluate((table) => table.scrollTo(0, table.scrollHeight));
    await tab.shows(".table tbody tr:last-child", "999999");
  });

  test("differing elements are marked in the table and in a difference image", async () => {
    const { tab } = browser;
    assertFailed(await tab.openJob(counting(8, "expect.n.values = [0, 1, 2, 3, 4, 55, 6, 7]")), /mismatch/);
    const reds = await tab.page.getByRole("img", { name: /difference: 1 element/ }).evaluate((canvas) => {
      const pixels = /** @type {HTMLCanvasElement} */ (canvas).getContext("2d")?.getImageData(0, 0, 4, 2).data ?? [];
      return [...pixels].filter((_, at) => at % 4 === 0);
    });
    assert.deepEqual(reds.flatMap((red, at) => (red === 255 ? [at] : [])), [5]);
    await tab.click("Table");
    assert.deepEqual(await tab.page.locator("tr.differs td").allInnerTexts(), ["5", "5", "55"]);
  });

  test("chars are text, and printf is labelled by work-item", async () => {
    const { tab } = browser;
    await tab.open("example=greeting");
    assert.deepEqual(await tab.page.locator(".texts pre").allInnerTexts(), ["Hello␀", "Hello␀", "Hello␀"]);
    await tab.open("example=printf");
    await tab.shows(".texts", /wgpu.*\[4\]group 1 holds 16,25,36,49/s);
  });

  test("a series is plotted for each engine, timed, and downloads as CSV", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    assert.equal(await tab.page.getByRole("img", { name: /Plot of y, from 10.* to 521.5/ }).locator("path").count(), 3);
    await tab.shows(".engines", /wgpu.*\d ms.*sim.*\d ms/);
    const { name, bytes } = await tab.download(() => tab.page.getByLabel("Download", { exact: true }).selectOption(".csv"));
    assert.equal(name, "y.csv");
    assert.deepEqual(bytes.toString().split("\n").slice(0, 3).map(Number), [10, 10.5, 11]);
  });

  test("text from a kernel or a job is only ever text", async () => {
    const { tab } = browser;
    const markup = "<img src=x class=injected>";
    await tab.openJob(`title = "${markup}"
code = '''
#warning ${markup}
__kernel void k(__global char *s) { printf("${markup}"); }
'''
buffers."${markup}" = { type = "char", text = "${markup}" }
launch = [{ global = [1], args = ["${markup}"] }]`);
    for (const place of [".lesson", "#problems", ".texts", "#results .tabs"]) await tab.shows(place, markup);
    await tab.click("Launch");
    await tab.shows(".form", markup);
    assert.equal(await tab.page.locator(".injected").count(), 0);
  });
});
