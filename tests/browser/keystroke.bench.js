/** `npm run bench`: the time from a keystroke to the new WGSL in the page, for a kernel of 200 lines. */

import { DIST, launch, Playground, serve } from "./support.js";

const KEYSTROKES = 60;

const round = (/** @type {number} */ n) => `
    tile[lid] = sum * ${n}.5f + in[(gid + ${n}) % size];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < ${2 + (n % 5)}; k++) {
        float near = tile[(lid + k) % 64];
        sum += near > 0.0f ? sqrt(near) : exp(near);
    }
    if (lid < ${n + 1}) sum = fmin(sum, 100.0f);
    barrier(CLK_LOCAL_MEM_FENCE);`;
const rounds = Array.from({ length: 24 }, (_, n) => round(n)).join("");
const kernel = `__kernel void rounds(__global const float *in, __global float *out)
{
    __local float tile[64];
    int lid = get_local_id(0), gid = get_global_id(0);
    int size = get_global_size(0);
    float sum = 123456;${rounds}
    out[gid] = sum;
}`;

const site = await serve(DIST);
const browser = await launch(true);
const tab = new Playground(await browser.newPage({ viewport: { width: 1440, height: 900 } }), site.url);
await tab.load("example=saxpy");
await tab.paste(kernel);
await tab.page.locator("#local .cells").waitFor();
await tab.page.keyboard.press("Control+Home");
await tab.page.locator("#source .cm-line", { hasText: "123456" }).click();
for (const key of ["End", "ArrowLeft"]) await tab.page.keyboard.press(key);

/** @type {number[]} */
const times = [];
for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
  await tab.page.keyboard.press("Shift+ArrowLeft");
  await tab.page.waitForTimeout(100);
  const digit = String(stroke % 2);
  const timer = await tab.page.evaluateHandle((number) => {
    const wgsl = /** @type {Element} */ (document.querySelector("#wgsl .cm-content"));
    let start = 0;
    addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
    /** @type {Promise<number>} */
    const elapsed = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!wgsl.textContent?.includes(number)) return;
        observer.disconnect();
        resolve(performance.now() - start);
      });
      observer.observe(wgsl, { subtree: true, childList: true, characterData: true });
    });
    return { elapsed };
  }, `12345${digit}`);
  await tab.page.keyboard.press(digit);
  times.push(await timer.evaluate(({ elapsed }) => elapsed));
}
await browser.close();
site.close();

times.sort((a, b) => a - b);
const at = (/** @type {number} */ share) => times[Math.floor(share * KEYSTROKES)].toFixed(1);
console.log(`${kernel.split("\n").length} lines, ${KEYSTROKES} keystrokes: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms`);
