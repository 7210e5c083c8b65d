/** Shipped shaders use the device's own sub-groups only where the page has asked for them, and give the same results. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, test } from "node:test";
import { clport, exportSession, ROOT } from "./support.js";

const CASES = path.join(ROOT, "tests/cases/sub-groups");

describe("sub-groups in a browser", () => {
  const { folder, shared, verdict } = exportSession();
  before(async () => {
    clport("export", path.join(CASES, "votes.toml"), "-o", path.join(folder, "fitted"));
    fs.cpSync(path.join(folder, "fitted"), path.join(folder, "built"), { recursive: true });
    const source = path.join(folder, "built/kernels.cl");
    fs.writeFileSync(source, fs.readFileSync(path.join(CASES, "votes.toml"), "utf8").split("'''\n")[1]);
    clport("build", source, "-I", CASES, "-cl-std=CL3.0", "-o", path.dirname(source));
    await shared.page.addInitScript(() => {
      const [{ requestDevice }, { createShaderModule }] = [GPUAdapter.prototype, GPUDevice.prototype];
      if (location.search) {
        GPUAdapter.prototype.requestDevice = function () {
          return requestDevice.call(this);
        };
      }
      /** @param {GPUShaderModuleDescriptor} descriptor */
      GPUDevice.prototype.createShaderModule = function (descriptor) {
        if (descriptor.code.includes("subgroupBallot(")) document.body.dataset.own = "yes";
        return createShaderModule.call(this, descriptor);
      };
    });
  });

  for (const form of ["fitted", "built"]) {
    for (const query of ["", "?no-features"]) {
      test(form + query, async () => {
        await shared.page.goto(`${shared.site.url}${form}/index.html${query}`);
        const { ok, text } = await verdict();
        assert.ok(ok, text);
        assert.equal(await shared.page.evaluate(() => document.body.dataset.own), query ? undefined : "yes");
      });
    }
  }
});
