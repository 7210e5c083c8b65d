import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { clport, launch, ROOT, scratchFolder, serve } from "./support.js";

/** One job for each thing that the exported module or page must do. */
const JOBS = [
  "core/scan-three-launches",
  "core/struct-by-value",
  "core/null-argument",
  "core/offset-3d-range",
  "core/float3-layout",
  "core/same-buffer-twice",
  "core/infinity-identity",
  "backend/large-tables",
  "backend/value-from-last-pass",
  "export/large-local-memory",
  "export/printf-formats",
  "export/many-buffers-and-groups",
];

describe("clport export", () => {
  const folder = scratchFolder();
  /** @type {Awaited<ReturnType<typeof serve>>} */ let site;
  /** @type {import("playwright-core").Browser} */ let browser;
  /** @type {import("playwright-core").Page} */ let page;
  let exports = 0;

  before(async () => {
    [site, browser] = await Promise.all([serve(folder), launch(true)]);
    page = await browser.newPage();
    page.setDefaultTimeout(180_000);
  });
  after(async () => {
    await browser?.close();
    site?.close();
  });

  async function verdict() {
    const element = await page.waitForSelector("#verdict[data-ok]");
    return { ok: (await element.getAttribute("data-ok")) === "true", text: await element.innerText() };
  }

  /** @param {string} file */
  async function open(file) {
    clport("export", file, "-o", path.join(folder, String(++exports)));
    await page.goto(`${site.url}${exports}/index.html`);
    return verdict();
  }

  /** A job that adds `by` to `[1, 2]`. @param {{name?: string, title?: string, expected?: string}} changes */
  function openSum({ name = "x", title = "Sum", expected = "values = [4, 5]" }) {
    const [file, key] = [path.join(folder, "sum.toml"), JSON.stringify(name)];
    const lines = [
      `title = ${JSON.stringify(title)}`,
      `code = "kernel void add(global float *x, float by) { x[get_global_id(0)] += by; }"`,
      `buffers.${key} = { type = "float", values = [1, 2] }`,
      `launch = [{ global = [2], args = [${key}, 3] }]`,
      `expect.${key} = { ${expected} }`,
    ];
    fs.writeFileSync(file, lines.join("\n"));
    return open(file);
  }

  for (const job of JOBS) {
    test(job, async () => {
      const { ok, text } = await open(path.join(ROOT, "tests/cases", `${job}.toml`));
      assert.ok(ok && text.includes("the expected results"), `${text}\n${await page.innerText("main")}`);
    });
  }

  test("the verdict follows the job's tolerance", async () => {
    assert.deepEqual(await openSum({ expected: "values = [4, 5.000001], ulp = 1" }).then((it) => it.ok), false);
    assert.match((await verdict()).text, /mismatch: x\[1\] is 5,/);
    assert.ok((await openSum({ expected: "values = [4, 5.000001], ulp = 2" })).ok);
    assert.ok((await openSum({ expected: "values = [5, 4], unordered = true" })).ok);
  });

  test("the module takes the caller's data", async () => {
    await openSum({});
    const sums = await page.evaluate(async (url) => {
      const given = { buffers: { x: Float32Array.of(10, 20) }, values: { by: Float32Array.of(0.5) } };
      return [...(await (await import(url)).run(given)).buffers.x];
    }, `${site.url}${exports}/job.js`);
    assert.deepEqual(sums, [10.5, 20.5]);
  });

  test("names are only ever text", async () => {
    for (const name of ["__proto__", "../</script><b id=made>\"'`${x}\\ é []; // buffers"]) {
      assert.ok((await openSum({ name, title: name })).ok);
      assert.deepEqual([await page.textContent("h1"), await page.textContent("h2"), await page.$("#made")], [name, name, null]);
    }
  });

  test("opened as a file, it says what to do", async () => {
    await openSum({});
    await page.goto(pathToFileURL(path.join(folder, String(exports), "index.html")).href);
    assert.match((await verdict()).text, /Serve this folder/);
  });
});
