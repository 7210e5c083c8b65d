import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { assertPassed, ROOT, session } from "./support.js";

describe("local memory", () => {
  const browser = session();

  test("steps through a group's barriers, and says who wrote and read an element", async () => {
    const { tab } = browser;
    await tab.open("example=reduce");
    await tab.shows(".stepper", "Barrier 1 of 7, line 7");
    await tab.page.getByLabel("Group x").fill("1");
    await tab.shows(".cells [data-index='0']", /^65$/);
    await tab.click("Next barrier");
    await tab.shows(".cells [data-index='0']", /^162$/);
    await tab.shows("#source .cm-counterpart", "barrier");
    await tab.page.hover(".cells [data-index='40']");
    await tab.shows("#cell", "partial[40] = 105. Written by work-item 104, local id 40, on line 6. Read by 72 on line 11.");
    await tab.page.locator(".cells").press("ArrowLeft");
    await tab.shows("#cell", "partial[39] = 104");
    await tab.click("Heat map");
    await tab.page.locator(".cells.heat").waitFor();
    await tab.click("Values");
  });

  test("a pointer shows what it points at", async () => {
    const { tab } = browser;
    await tab.open("example=pointer-in-local");
    await tab.shows(".cells [data-index='1']", "&text[5]");
  });

  test("bank conflicts vanish with padding, which looks unset", async () => {
    const { tab } = browser;
    await tab.open("example=transpose-conflicts");
    await tab.shows("#traffic", /\d\d(\.\d+)?-way conflict/);
    assertPassed(await tab.run(() => tab.click("Show the fix")));
    await tab.page.locator(".cells [data-index='32'].unset").hover();
    await tab.shows("#cell", "tile[0][32] is unset");
    assert.doesNotMatch(await tab.text("#traffic"), /-way conflict/);
  });

  test("a finding jumps to its line and its element", async () => {
    const { tab } = browser;
    await tab.open("example=reduce-mistake");
    await tab.page.getByLabel("Barrier", { exact: true }).fill("0");
    await tab.page.locator(".problem .link").first().click();
    await tab.shows("#cell", /data-race partial\[\d+\]/);
    await tab.page.waitForFunction(() => getSelection()?.toString().includes("partial[lid"));
  });

  test("a finding shows the very element, barrier and work-items that it names, even on a phone", async () => {
    const { tab } = browser;
    await tab.page.setViewportSize({ width: 360, height: 740 });
    await tab.openJob(`code = """
__kernel void k(__global int *out) {
    __local int t[4096];
    int l = get_local_id(0);
    for (int i = l; i < 4096; i += 64) t[i] = i;
    for (int round = 0; round < 100; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (round != 70 || get_group_id(0) != 2) continue;
        if (l == 3) out[0] = t[4000];
        if (l == 9) t[4000] = 1;
        if (l == 4) out[1] = t[5];
        if (l == 8) t[5] = 1;
    }
    out[1000 + l] = 0;
}"""
buffers.out = { len = 2 }
launch = [{ global = [256], local = [64], args = ["out"] }]`);
    const show = (/** @type {string} */ hasText) => tab.page.locator(".problem", { hasText }).getByRole("button", { name: "Show in local memory" });
    assert.equal(await show("out-of-bounds").count(), 0);
    await show("t[5]").click();
    await tab.shows("#cell", /t\[5\] = 1\. Written by work-item 136, local id 8, on line 11\..*no barrier between: read by 132 on line 10/);
    await show("t[4000]").click();
    await tab.shows("#cell", /data-race t\[4000\] = 1\. Written by work-item 137.*read by 131 on line 8/);
    await tab.shows(".stepper", "Barrier 72 of 100");
    await tab.page.waitForFunction(() => {
      const { x, y } = /** @type {Element} */ (document.querySelector(".pointed")).getBoundingClientRect();
      return document.elementFromPoint(x + 3, y + 3)?.getAttribute("data-index") === "4000";
    });
    await tab.page.setViewportSize({ width: 1440, height: 900 });
    for (const barrier of [99, 3]) {
      await tab.page.getByLabel("Barrier", { exact: true }).fill(String(barrier - 1));
      await tab.shows(".stepper", `Barrier ${barrier} of 100, line 6`);
      await tab.shows("#cell", `t[4000] = ${barrier > 71 ? 1 : 4000}.`);
    }
  });

  test("a sampled run shows its local memory and its traffic", async () => {
    const { tab } = browser;
    const source = fs.readFileSync(path.join(ROOT, "kernels/matrix-product.cl"), "utf8");
    await tab.openJob(`code = '''\n${source}'''
buffers = { a = { len = 262144, fill = 1 }, b = { len = 262144, fill = 2 }, c = { len = 262144 } }
launch = [{ global = [512, 512], local = [16, 16], args = ["a", "b", "c", 512] }]`);
    await tab.shows("#traffic", /32 loads.*from a sample: \d+ of the 1,024 groups/s);
    await tab.shows(".stepper", "of 64");
    await tab.shows(".cells [data-index='0']", /^1/);
  });

  test("each launch has its traffic, with or without local memory", async () => {
    const { tab } = browser;
    await tab.openJob(`code = """
__kernel void first(__global int *x) { x[get_global_id(0)] = 1; }
__kernel void second(__global int *y) { y[get_global_id(0)] *= 2; }"""
buffers.x = { len = 64 }
launch = [{ kernel = "first", global = [64], args = ["x"] }, { kernel = "second", global = [64], args = ["x"] }]`);
    await tab.shows("#traffic", /x global\s*line 1/);
    await tab.page.getByLabel("Launch to trace").selectOption("2: second");
    await tab.shows("#traffic", /y global\s*line 2\s*1 load/);
  });
});
