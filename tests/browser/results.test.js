import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertFailed, assertPassed, session } from "./support.js";

/** @param {number} len @param {string} more */
const counting = (len, more = "") => `code = "__kernel void count(__global int *n) { n[get_global_id(0)] = get_global_id(0); }"
launch = [{ global = [${len}], args = ["n"] }]
buffers.n = { type = "int", len = ${len}, shape = [4, ${len / 4}] }
${more}`;

/** A job that runs `body` for each element `i` of `v`. @param {string} type @param {string} buffer @param {number} len @param {string} body */
const each = (type, buffer, len, body) => `code = "__kernel void k(__global ${type} *v) { int i = get_global_id(0); ${body}; }"
launch = [{ global = [${len}], args = ["v"] }]
buffers.v = { len = ${len}, ${buffer} }`;

/** @param {import("playwright-core").Locator} canvas */
const drawn = (canvas) =>
  canvas.evaluate((/** @type {HTMLCanvasElement} */ it) => [...(it.getContext("2d")?.getImageData(0, 0, it.width, it.height).data ?? [])]);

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
    assert.equal(name, "y-wgpu.csv");
    assert.deepEqual(bytes.toString().split("\n").slice(0, 3).map(Number), [10, 10.5, 11]);
  });

  test("a PNG holds what is drawn, and a download names the engine that gave it", async () => {
    const { tab } = browser;
    await tab.open("example=matrix-product");
    const menu = tab.page.getByLabel("Download", { exact: true });
    const value = await menu.locator("optgroup[label=sim] option", { hasText: ".png" }).getAttribute("value");
    const { name, bytes } = await tab.download(() => menu.selectOption({ value: value ?? "" }));
    assert.equal(name, "c-sim.png");
    const saved = await tab.page.evaluate(async (file) => {
      const context = new OffscreenCanvas(64, 64).getContext("2d");
      context?.drawImage(await createImageBitmap(new Blob([new Uint8Array(file)])), 0, 0);
      return [...(context?.getImageData(0, 0, 64, 64).data ?? [])];
    }, [...bytes]);
    assert.ok(new Set(saved).size > 100);
    assert.deepEqual(saved, await drawn(tab.page.getByRole("img", { name: /^c: sim/ })));
  });

  test("each picture has its own range, and a fourth lane of zero hides nothing", async () => {
    const { tab } = browser;
    await tab.openJob(each("float", "shape = [2, 2], values = [2, 3, 4, 5]", 4, "v[i] *= 100"));
    assert.deepEqual(await tab.page.locator("figcaption").allInnerTexts(), ["before, 2.0 to 5.0", "wgpu, 200.0 to 500.0", "sim, 200.0 to 500.0"]);
    assert.deepEqual((await drawn(tab.page.locator("canvas").first())).filter((_, at) => at % 4 === 0), [0, 85, 170, 255]);
    await tab.openJob(each("float4", "shape = [2, 1]", 2, "v[i] = (float4)(1, i, 0, 0)"));
    assert.deepEqual(await drawn(tab.page.locator("canvas").first()), [255, 0, 0, 255, 255, 255, 0, 255]);
  });

  test("volumes and images have the coordinates that a kernel uses", async () => {
    const { tab } = browser;
    await tab.openJob(each("int", "shape = [2, 2, 2]", 8, "v[i] = i"));
    const canvas = tab.page.locator("canvas").first();
    const { width = 0, height = 0 } = (await canvas.boundingBox()) ?? {};
    await canvas.hover({ position: { x: width * 0.75, y: height * 0.6 } });
    await tab.shows("figcaption", "(1, 0, 1) = 5");
    assert.equal((await tab.rows())[6][0], "6 (0, 1, 1)");
    await tab.openJob(`code = """__kernel void k(__write_only image2d_t v) {
    write_imagef(v, (int2)(get_global_id(0), get_global_id(1)), get_global_id(0) + 10.0f * get_global_id(1)); }"""
buffers.v.image = { width = 2, height = 2, order = "RGBA", channel = "FLOAT" }
launch = [{ global = [2, 2], args = ["v"] }]`);
    const rows = (await tab.rows()).map(([place, value]) => [place.replace(/^\d+ /, ""), parseFloat(value)].join(" "));
    assert.deepEqual([...new Set(rows)].slice(0, 3), ["(0, 0) 0", "(1, 0) 1", "(0, 1) 10"]);
  });

  test("every lane is plotted, and so is a value between two NaNs", async () => {
    const { tab } = browser;
    await tab.openJob(each("float2", "fill = 0", 5, "v[i] = (float2)(i, i % 2 ? NAN : -i)"));
    await tab.click("Plot");
    await tab.page.getByRole("img", { name: /Plot of v.*, from 0.0 to 4.0/ }).waitFor();
    const dots = await tab.page.getByRole("img", { name: /from -4.0 to/ }).locator(".dots").first().getAttribute("d");
    assert.equal(dots?.match(/M/g)?.length, 3);
    await tab.shows(".legend", "2 not finite");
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
