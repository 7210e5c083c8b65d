/** Whole lines, marked as the counterpart of what is being pointed at. */

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Line numbers, from 1. */
export const setMarks = StateEffect.define<number[]>();

const marked = Decoration.line({ class: "cm-counterpart" });

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, newDoc, docChanged }) {
    const lines = effects.findLast((effect) => effect.is(setMarks))?.value as number[] | undefined;
    if (!lines) return docChanged ? Decoration.none : old;
    const present = lines.filter((line) => line >= 1 && line <= newDoc.lines);
    return Decoration.set(present.map((line) => marked.range(newDoc.line(line).from)), true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
