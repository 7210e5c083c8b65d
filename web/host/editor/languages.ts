/** Highlighting. The colours are in `web/style/code.css`. */

import { HighlightStyle, StreamLanguage, type StreamParser, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { tags } from "@lezer/highlight";

export type Language = "opencl" | "wgsl" | "toml";

const words = (text: string): string[] => text.trim().split(/\s+/);
const among = (list: string[]): Record<string, boolean> => Object.fromEntries(list.map((word) => [word, true]));

const QUALIFIERS = words("kernel global local constant private read_only write_only read_write");
export const OPENCL_KEYWORDS = [
  ...words(`break case const continue default do else enum extern for goto if inline restrict return sizeof
    static struct switch typedef union volatile while __attribute__`),
  ...QUALIFIERS.flatMap((word) => [`__${word}`, word]),
];
export const OPENCL_TYPES = [
  ...words(`void bool signed unsigned size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t image1d_t
    image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t memory_order memory_scope`),
  ...words("flag int uint long ulong float double size_t ptrdiff_t intptr_t uintptr_t").map(
    (held) => `atomic_${held}`,
  ),
  ...words("char uchar short ushort int uint long ulong half float double").flatMap((scalar) =>
    ["", 2, 3, 4, 8, 16].map((lanes) => scalar + lanes),
  ),
];

const marker = (pattern: RegExp) => (stream: StringStream) => (stream.match(pattern), "meta");

const opencl = clike({
  name: "opencl",
  keywords: among(OPENCL_KEYWORDS),
  types: among(OPENCL_TYPES),
  blockKeywords: among(words("case do else for if switch while struct enum union")),
  atoms: among(words("true false NULL")),
  hooks: { "#": marker(/^\s*\w*/) },
});

const wgsl = clike({
  name: "wgsl",
  keywords: among(
    words(`alias break case const continue continuing default else enable fn for if let loop override return
      struct switch var while storage uniform workgroup private function read read_write`),
  ),
  types: among([
    ...words("bool i32 u32 f32 i64 u64 f64 array atomic ptr"),
    ...[2, 3, 4].flatMap((lanes) => ["", "i", "u", "f"].map((scalar) => `vec${lanes}${scalar}`)),
  ]),
  atoms: among(["true", "false"]),
  hooks: { "@": marker(/^\w*/) },
});

/** Gives the names of functions a colour of their own. */
function withCalls(mode: StreamParser<unknown>): StreamLanguage<unknown> {
  const token: typeof mode.token = (stream, state) => {
    const style = mode.token(stream, state);
    return style === "variable" && stream.peek() === "(" ? "builtin" : style;
  };
  return StreamLanguage.define({ ...mode, token });
}

export const LANGUAGES = {
  opencl: withCalls(opencl),
  wgsl: withCalls(wgsl),
  toml: StreamLanguage.define(toml),
};

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, class: "tok-keyword" },
    { tag: [tags.typeName, tags.propertyName], class: "tok-type" },
    { tag: tags.standard(tags.variableName), class: "tok-builtin" },
    { tag: [tags.number, tags.atom], class: "tok-number" },
    { tag: tags.string, class: "tok-string" },
    { tag: tags.comment, class: "tok-comment" },
    { tag: tags.meta, class: "tok-meta" },
  ]),
);
