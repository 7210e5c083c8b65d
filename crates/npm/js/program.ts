/** A compiled source, which gives the runner a shader for each launch. */

import * as compiler from "./bindings.js";
import { isRegion } from "./runner/arguments.js";
import type { Source } from "./runner/bound.js";
import { argumentShapes, isFitted, shapeOf } from "./runner/clport-fitted.js";
import { tryFma } from "./runner/clport-fma.js";
import { images } from "./runner/clport-images.js";
import { printf } from "./runner/clport-printf.js";
import { variables } from "./runner/clport-variables.js";
import type { Recipe, Signature } from "./runner/data.js";
import { failure, kindOf } from "./runner/error.js";
import { launcher } from "./runner/launcher.js";
import type { Program } from "./types.js";
import { call, lasting } from "./wasm.js";

const MOST_ANSWERS_KEPT = 128;

export function open(source: string, options: string): Program {
  const compiled = lasting(() => new compiler.Program(source, options));
  const ask = (question: (program: compiler.Program) => string) => JSON.parse(call(() => question(compiled())));
  const print = printf(ask((program) => program.formats()));
  const [bufferOfVariables, resetVariables] = variables();

  const kept = new Map<string, Recipe[]>();
  function recipes(key: string, question: (program: compiler.Program) => string): Recipe[] {
    const answer: Recipe[] = kept.get(key) ?? ask(question);
    if (kept.size === MOST_ANSWERS_KEPT) kept.clear();
    kept.set(key, answer);
    return answer;
  }

  function sourceOf({ kernel }: Record<string, unknown>): Source {
    if (typeof (kernel ?? "") !== "string") throw failure("job", `\`kernel\` must be a name, and is ${kindOf(kernel)}`);
    const signature: Signature = ask((program) => program.signature(kernel as string | undefined));
    const { name } = signature;
    return {
      signature,
      isFitted,
      tryFma: signature.has_fma ? tryFma : undefined,
      images,
      printf: print,
      variables: bufferOfVariables,
      sizes: (stated, args) => ask((program) => program.sizes(name, JSON.stringify(stated), JSON.stringify(argumentShapes(args)))),
      // Textures, and different ranges of one buffer, need a shader for any launch.
      *recipes(device, sizes, args) {
        const [adapter, shape] = [describe(device), JSON.stringify(shapeOf(sizes, args))];
        const hasRanges = argumentShapes(args).some((it) => Array.isArray(it) && it[0] < 0);
        if (!hasRanges && !args.some((given) => isRegion(given) && given.copy)) yield* recipes(adapter + shape + name, (program) => program.fitted(name, shape, adapter));
        yield* recipes(adapter + name, (program) => program.recipes(name, adapter));
      },
    };
  }

  return { diagnostics: ask((program) => program.diagnostics()), resetVariables, ...launcher(sourceOf, "kernel") };
}

/** As `Adapter` of `clport-wgsl` reads it. */
function describe({ limits, features, adapterInfo }: GPUDevice): string {
  return JSON.stringify({
    name: adapterInfo?.architecture,
    isSoftware: adapterInfo?.isFallbackAdapter,
    subGroups: features.has("subgroups") && adapterInfo?.subgroupMinSize ? { least: adapterInfo.subgroupMinSize, most: adapterInfo.subgroupMaxSize } : null,
    storageBuffers: limits.maxStorageBuffersPerShaderStage,
    groupItems: limits.maxComputeInvocationsPerWorkgroup,
    groupSize: [limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY, limits.maxComputeWorkgroupSizeZ],
    localBytes: limits.maxComputeWorkgroupStorageSize,
    groups: limits.maxComputeWorkgroupsPerDimension,
  });
}
