/** The compiler's diagnostics, as CodeMirror shows them. */

import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { element, prose } from "./dom";

/** A line and a column in characters, both from 1. */
export type Position = [line: number, column: number];

export interface Place {
  from: Position;
  to: Position;
}

export interface Problem {
  severity: "error" | "warning" | "note";
  message: string;
  hints: string[];
  place: Place;
}

export function offset(doc: Text, [line, column]: Position): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, column - 1).join("").length;
}

export function diagnostic(doc: Text, { severity, message, hints, place }: Problem): Diagnostic {
  const from = offset(doc, place.from);
  return {
    from,
    to: Math.max(from, offset(doc, place.to)),
    severity: severity === "note" ? "info" : severity,
    message,
    renderMessage: () => element("div", "", prose(message), ...hints.map((hint) => prose(hint, "hint"))),
  };
}
