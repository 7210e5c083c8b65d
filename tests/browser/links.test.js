import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { assertFailed, assertPassed, clport, Playground, session } from "./support.js";

describe("links and drafts", () => {
  const browser = session();

  /** @param {Playground} tab */
  async function share(tab) {
    await tab.click("Share");
    const link = await tab.page.getByLabel("Link", { exact: true }).inputValue();
    await tab.page.keyboard.press("Escape");
    return link;
  }

  test("the page and the CLI make the same link, and the CLI runs it", async () => {
    const { tab } = browser;
    await tab.open("example=reduce");
    const link = await share(tab);
    assert.equal(link, clport("share", "kernels/reduce.toml", "--base", tab.url));
    assert.deepEqual(JSON.parse(clport("run", link, "--on", "sim", "--json")).runs[0].buffers.sums, [2080, 6176, 10272, 14368]);
  });

  test("a damaged link says so", async () => {
    const { tab } = browser;
    const fragment = clport("share", "kernels/reduce.toml", "--base", tab.url).split("#")[1];
    assertFailed(await tab.load(fragment.slice(0, -20)), /the link is damaged/);
    assertFailed(await tab.load("draft=elsewhere"), /not in this browser/);
  });

  test("a link opens with the spaces and the bracket that a mail gave it", async () => {
    const { tab } = browser;
    const fragment = clport("share", "kernels/reduce.toml", "--base", tab.url).split("#")[1];
    assertPassed(await tab.load(`${fragment.slice(0, 70)} ${fragment.slice(70)}>`));
  });

  test("data too large for a link is offered as a download, which opens again", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.paste("__kernel void peek(__global const uchar *in, __global int *out) { out[get_global_id(0)] = in[get_global_id(0)]; }");
    await tab.run(() => tab.drop("noise.bin", randomBytes(1_200_000)));
    await tab.click("Share");
    await tab.shows("#share", "too large for a link");
    const { name, bytes } = await tab.download(() => tab.click("Download the files"));
    await tab.open("example=saxpy");
    assertPassed(await tab.run(() => tab.drop(name, bytes)));
    await tab.shows(".lesson", "peek");
  });

  test("work survives a reload, and the opening of a link", async () => {
    const { tab } = browser;
    await tab.load("example=scan");
    await tab.append("// my own words");
    await tab.page.reload();
    assertPassed(await tab.verdict());
    await tab.shows("#source .cm-content", "// my own words");

    await tab.openFile("kernels/reduce.toml");
    await tab.append("// other words");
    await tab.click("Gallery");
    await tab.run(() => tab.page.locator("#gallery section", { hasText: "Your drafts" }).getByRole("link", { name: "Prefix sum" }).click());
    await tab.shows("#source .cm-content", "// my own words");
    await tab.load();
    await tab.shows("#source .cm-content", "// other words");
  });

  test("two tabs that edit one draft both keep their work", async () => {
    const { tab } = browser;
    await tab.load("example=saxpy");
    await tab.append("// both");
    const other = new Playground(await tab.page.context().newPage(), tab.url);
    await other.load(tab.page.url().split("#")[1]);
    await other.append(" second");
    await tab.append(" first");
    await other.page.reload();
    await other.shows("#source .cm-content", "// both second");
    await other.page.close();
    await tab.page.reload();
    await tab.shows("#source .cm-content", "// both first");
  });

  test("a draft of version 1 opens", async () => {
    const { tab } = browser;
    const draft = fs.readFileSync(path.join(import.meta.dirname, "samples/draft-v1.json"), "utf8");
    await tab.page.evaluate((json) => localStorage.setItem("clport.draft.frozen", json), draft);
    assertPassed(await tab.open("draft=frozen"));
    assert.deepEqual((await tab.rows())[0], ["0", "42", "42", "42"]);
  });
});
