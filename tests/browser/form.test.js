import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertFailed, assertPassed, session } from "./support.js";

describe("the launch form", () => {
  const browser = session();

  test("a scalar and a buffer's content reach the run and the job file", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.click("Launch");
    assertFailed(await tab.set("a", "2.5f"), /mismatch/);
    assertPassed(await tab.run(() => tab.click("Remove the job's expectations")));
    assertPassed(await tab.run(() => tab.page.getByLabel("Content of x").selectOption("fill")));
    assertPassed(await tab.set("fill of x", "4"));
    assert.deepEqual((await tab.rows())[0].map(Number), [0, 10, 20, 20]);
    await tab.click("Job file");
    await tab.shows("#source .cm-content", 'x = { type = "float", len = 1024, fill = 4 }');
  });

  test("an edit of the job file reaches the form", async () => {
    const { tab } = browser;
    await tab.open("example=reduce");
    await tab.click("Job file");
    await tab.page.locator("#source .cm-line", { hasText: "local = [64]" }).click();
    for (const key of ["End", "ArrowLeft", "Backspace", "Backspace", "3", "2"]) await tab.page.keyboard.press(key);
    await tab.click("Launch");
    assert.equal(await tab.page.getByLabel("Local size").inputValue(), "32");
  });

  test("sizes and a __local length are checked against the kernel", async () => {
    const { tab } = browser;
    await tab.open("example=reduce");
    await tab.click("Launch");
    assertFailed(await tab.set("Global size", "250"), /work-size.*256/s);
    assertPassed(await tab.set("Global size", "256"));
    assertFailed(await tab.set("partial", "8"), /out-of-bounds/);
  });

  test("a dropped .csv fills a buffer, and what is downloaded as .npy can be dropped", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.paste("__kernel void negate(__global float *x) { if (get_global_id(0) < 4) x[get_global_id(0)] *= -1; }");
    assertPassed(await tab.run(() => tab.drop("numbers.csv", "1.5\n2\n3\n4\n")));
    assert.deepEqual((await tab.rows())[0], ["0", "1.5", "-1.5", "-1.5"]);
    const { name, bytes } = await tab.download(() => tab.page.getByLabel("Download", { exact: true }).selectOption(".npy"));
    assertPassed(await tab.run(() => tab.drop(name, bytes)));
    assert.deepEqual((await tab.rows())[0], ["0", "-1.5", "1.5", "1.5"]);
  });

  test("a dropped picture of another size refits the launch", async () => {
    const { tab } = browser;
    await tab.open("example=tiled-filter");
    const picture = await tab.page.screenshot({ clip: { x: 0, y: 0, width: 100, height: 40 } });
    assertPassed(await tab.run(() => tab.drop("photo.png", picture)));
    await tab.page.getByRole("img", { name: "lit: wgpu, 100 by 40" }).waitFor();
    await tab.click("Launch");
    assert.equal(await tab.page.getByLabel("Global size").inputValue(), "112, 48");
  });

  test("a file that is of no use, or damaged, says so", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.drop("letter.docx", "hello");
    await tab.shows("#notices", "letter.docx is no kernel");
    await tab.drop("job.zip", "hello");
    await tab.shows("#notices", "job.zip cannot be read");
    await tab.drop("photo.png", "hello");
    await tab.shows("#notices", "cannot read photo.png");
  });
});
