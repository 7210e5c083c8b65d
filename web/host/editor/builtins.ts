/** Completion and hover, from the compiler's own table of built-ins. */

import { autocompletion, completeAnyWord, type CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { element, prose } from "./dom";

interface Builtin {
  name: string;
  signature: string;
  about: string;
}

const builtins = new Map<string, Builtin>();

export function setBuiltins(json: string): void {
  for (const builtin of JSON.parse(json) as Builtin[]) builtins.set(builtin.name, builtin);
}

function card({ signature, about }: Builtin): HTMLElement {
  return element("div", "builtin-card", element("pre", "", signature), prose(about));
}

const hover = hoverTooltip(({ state }, position) => {
  const word = state.wordAt(position);
  const builtin = word && builtins.get(state.sliceDoc(word.from, word.to));
  return builtin ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: card(builtin) }) } : null;
});

export function assistance(reserved: string[]): Extension {
  const complete: CompletionSource = async (context) => {
    const word = context.matchBefore(/\b[A-Za-z_]\w+/) ?? (context.explicit ? context.matchBefore(/\w*/) : null);
    const inProse = /comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
    if (!word || inProse) return null;
    const written = (await completeAnyWord(context))?.options ?? [];
    const options = [
      ...[...builtins.values()].map((builtin) => ({ label: builtin.name, info: () => card(builtin) })),
      ...reserved.map((label) => ({ label })),
      ...written.filter(({ label }) => !builtins.has(label) && !reserved.includes(label)).map(({ label }) => ({ label, boost: 1 })),
    ];
    return { from: word.from, options, validFor: /^\w*$/ };
  };
  return [hover, autocompletion({ override: [complete], icons: false })];
}
