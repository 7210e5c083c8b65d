import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertPassed, session } from "./support.js";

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
    await tab.shows("#cell", "partial[40] = 105. Written by work-item 40 on line 6. Read by 8, first on line 11.");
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
});
