import type { Diagnostic } from "./types.js";

/** What every function of this package throws. Its message lists the errors among `diagnostics`. */
export class ClportError extends Error {
  override readonly name = "ClportError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(errors.map(shown).join("\n"));
    this.diagnostics = diagnostics;
  }
}

function shown({ file, line, column, code, message, hints }: Diagnostic): string {
  const place = file === null ? "" : `${file}:${line}:${column}: `;
  return [`${place}error[${code}]: ${message}`, ...hints].join("\n  help: ");
}

export function failure(code: string, message: string, ...hints: string[]): ClportError {
  const nowhere = { file: null, line: null, column: null, labels: [], fixes: [] };
  return new ClportError([{ code, severity: "error", message, hints, ...nowhere }]);
}

/** A value's kind, for a message: `a Float32Array`, `undefined`. */
export function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  const name = typeof value === "object" ? (value.constructor?.name ?? "Object") : typeof value;
  return `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
}
