/** What a built module imports. `../../bundle.js` makes one file of it, for the command to embed. */

import type { Source } from "./bound.js";
import type { Recipe, Signature } from "./data.js";
import { launcher, type Launcher } from "./launcher.js";
import { resolveSizes } from "./sizes.js";

export type * from "./api.js";
export { isRegion } from "./arguments.js";
export { checkKeys, ClportError, failure, isBuffer, isObject, kindOf, wholeNumber } from "./error.js";
export { isFloat, sizeOf, viewOf, write } from "./values.js";

export function kernel(signature: Signature, recipes: Recipe[], more?: Partial<Source>): Launcher {
  const source: Source = { signature, sizes: (stated, args) => resolveSizes(signature, stated, args), recipes: () => recipes, ...more };
  return launcher(() => source);
}
