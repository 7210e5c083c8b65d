/** Whole C host programs in the page. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { assertFailed, assertPassed, ROOT, scratchFolder, session } from "./support.js";

/** @param {string} name */
const example = (name) => fs.readFileSync(path.join(ROOT, "kernels", name), "utf8");

/** The example in one file. @param {string} name */
const whole = (name) => example(`${name}.c`).replace('#include "host.h"', () => example("host.h"));

describe("host programs", () => {
  const browser = session();
  const stdout = () => browser.tab.page.textContent("#stdout");

  for (const file of fs.readdirSync(path.join(ROOT, "kernels")).filter((name) => /^host-.*\.c$/.test(name))) {
    test(`kernels/${file}`, async () => {
      const verdict = await browser.tab.open(`example=${path.parse(file).name}`);
      const finding = example(file).match(/^\/\/ finding: ([a-z-]+)/)?.[1];
      if (finding) return assertFailed(verdict, new RegExp(`^error: ${finding} line \\d+`));
      assertPassed(verdict);
      assert.equal(verdict.text, "");
    });
  }

  test("a link's launch shows its WGSL, buffers and local memory, and opens as a job", async () => {
    const { tab } = browser;
    assertPassed(await tab.openFile("kernels/host-local.c"));
    assert.equal(await stdout(), "4\n3\n2\n1\n8\n7\n6\n5\n");
    await tab.shows("#wgsl", "fn reverse(");
    await tab.shows("#local", "tile");
    await tab.click("Calls");
    await tab.shows(".calls", "clBuildProgram");
    await tab.click("launch 1: reverse");
    await tab.shows("#results", "data");
    assert.deepEqual((await tab.rows())[0], ["0", "1", "4", "4"]);
    assertPassed(await tab.run(() => tab.click("Open as a job")));
    await tab.shows(".lesson", "as its program launched it");
  });

  test("a late launch is reached by running again", async () => {
    const { tab } = browser;
    const many = whole("host-size").replace("    clEnqueueNDRange", "for (n = 1; n < 100 && !clSetKernelArg(squares, 1, 4, &n); n++) clEnqueueNDRange");
    await tab.open("example=saxpy");
    await tab.paste(many.replace("out[n - 1]", "out[0]"));
    await tab.click("Launch");
    await tab.set("Number of the launch", "90");
    await tab.run(() => tab.click("Open as a job"));
    await tab.click("Job file");
    await tab.shows("#source .cm-content", "args.n = 90");
  });

  test("a pasted program's fix mends it, and a pasted kernel ends the program", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    assertFailed(await tab.paste(whole("host-nul-mistake")), /^error: truncated-source.*does not notice/s);
    await tab.page.getByRole("button", { name: /^Fix: / }).click();
    await tab.shows("#source .cm-content", "'\\\\0'");
    assertPassed(await tab.run(() => tab.page.click("#run")));
    assert.equal(await stdout(), "Hi!\n");
    assertPassed(await tab.paste("__kernel void ones(__global int *x) { x[get_global_id(0)] = 1; }"));
    await tab.shows("#wgsl", "fn ones(");
  });

  test("output streams in, and Stop ends an endless loop", async () => {
    const { tab } = browser;
    const file = path.join(scratchFolder(), "endless.c");
    fs.writeFileSync(file, '#include <stdio.h>\nint main(void) { puts("<b>begun</b>"); for (;;); }');
    const stopped = tab.openFile(file);
    await tab.shows("#stdout", "<b>begun</b>");
    await tab.click("Stop");
    assertFailed(await stopped, /stopped/);
  });

  test("an endless kernel can be stopped, and the next program runs", async () => {
    const { tab } = browser;
    const endless = whole("host-size").replace("if (i < n)", "for (;;)").replace("    clEnqueueNDRange", 'puts("launching"); clEnqueueNDRange');
    await tab.open("example=saxpy");
    const stopped = tab.paste(endless);
    await tab.shows("#stdout", "launching");
    await tab.click("Stop");
    assertFailed(await stopped, /stopped/);
    assertPassed(await tab.open("example=host-nul"));
  });

  test("a dropped file is read, and a written one is shown and downloaded", async () => {
    const { tab } = browser;
    const copies = '#include <stdio.h>\nint main(void) { fprintf(fopen("out.txt", "w"), "got %c", fgetc(fopen("in.pgm", "r"))); }';
    await tab.open("example=saxpy");
    assertFailed(await tab.paste(copies), /did fopen fail/);
    const dataTransfer = await tab.page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["P5"], "in.pgm"));
      return transfer;
    });
    assertPassed(await tab.run(() => tab.page.dispatchEvent("#results", "drop", { dataTransfer })), "");
    await tab.click("Files");
    await tab.shows("#results", "got P");
    assert.equal(String((await tab.download(() => tab.click("Download out.txt"))).bytes), "got P");
  });

  test("a fragment gets its cause, and another language's kernel is lifted", async () => {
    const { tab } = browser;
    const verdict = await tab.paste("So I call clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL); and it fails?");
    assertFailed(verdict, /^error: argument.*size in bytes.*only a part/s);
    assert.doesNotMatch(verdict.text, /syntax/);
    const rust = 'use ocl::ProQue;\nfn main() {\n  let src = r#"\n__kernel void twos(__global int *x) { x[get_global_id(0)] = 2; }\n"#;\n}\n';
    const lifted = await tab.paste(rust);
    assertPassed(lifted);
    assert.match(lifted.text, /clport exec/);
  });
});
