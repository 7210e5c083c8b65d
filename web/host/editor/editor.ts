/** One CodeMirror view, which shows one text at a time and remembers each one's cursor. Undo is the page's. */

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { assistance } from "./builtins";
import { highlighting, type Language, LANGUAGES, OPENCL_KEYWORDS, OPENCL_TYPES } from "./languages";
import { marks, setMarks } from "./marks";
import { diagnostic, offset, type Place, type Problem } from "./problems";

/** With `point`, the line under the mouse or the cursor, or 0. Otherwise the whole new text. */
export type Listener = (event: "edit" | "paste" | "point", text: string, line: number) => void;

const fromPage = Annotation.define<boolean>();

const editing: Extension = [
  indentOnInput(),
  indentUnit.of("    "),
  closeBrackets(),
  bracketMatching(),
  keymap.of([
    // The page runs the job; no blank line is wanted.
    { key: "Mod-Enter", run: () => true },
    { key: "Tab", run: acceptCompletion },
    { key: "F8", run: nextDiagnostic },
    indentWithTab,
    ...closeBracketsKeymap,
  ]),
];

/** The smallest one change from `before` to `after`, so that the cursor and the scroll stay. */
function change(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

/** Dropped files are the page's to open. CodeMirror would insert them as text. */
function passFilesOn(event: DragEvent): void {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  dispatchEvent(new DragEvent("drop", { dataTransfer: event.dataTransfer }));
}

export class Editor {
  private readonly view: EditorView;
  private readonly shelved = new Map<string, EditorState>();
  private key = "";
  private pointed = 0;

  constructor(
    parent: HTMLElement,
    private readonly label: string,
    private readonly listener: Listener,
  ) {
    this.view = new EditorView({ parent });
    const { dom } = this.view;
    dom.addEventListener("mousemove", ({ clientY }) => this.point(this.lineAtHeight(clientY)));
    dom.addEventListener("mouseleave", () => this.point(0));
    dom.addEventListener("drop", passFilesOn, { capture: true });
  }

  /** Shows `text`. Texts with one `key` are versions of one file. */
  show(key: string, language: Language, text: string): void {
    const { view } = this;
    if (key !== this.key) {
      this.shelved.set(this.key, view.state);
      view.setState(this.shelved.get(key) ?? EditorState.create({ doc: text, extensions: this.extensions(language) }));
      view.scrollDOM.scrollTo(0, 0);
      this.key = key;
    }
    const [before, after] = [view.state.doc.toString(), text.replace(/\r\n?/g, "\n")];
    if (before === after) return;
    const changes = change(before, after);
    // As after an undo, the cursor goes to what changed.
    const follows = view.hasFocus && !view.state.readOnly;
    const selection = follows ? { anchor: changes.from + changes.insert.length } : undefined;
    view.dispatch({ changes, selection, scrollIntoView: follows, annotations: fromPage.of(true) });
  }

  setProblems(json: string): void {
    const { state } = this.view;
    const problems = JSON.parse(json) as Problem[];
    this.view.dispatch(setDiagnostics(state, problems.map((problem) => diagnostic(state.doc, problem))));
  }

  mark(lines: Uint32Array): void {
    this.view.dispatch({ effects: setMarks.of([...lines]) });
  }

  /** Scrolls to `line`, unless it is in view. */
  reveal(line: number): void {
    const { view } = this;
    // Not `scrollIntoView`, which on a phone would move the page too.
    view.requestMeasure({
      read: () => view.lineBlockAt(offset(view.state.doc, [line, 1])),
      write({ top, bottom }) {
        const { scrollTop, clientHeight } = view.scrollDOM;
        if (top < scrollTop || bottom + 60 > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
      },
    });
  }

  /** Selects the place, and takes the focus. With a `replacement`, edits it as the user would. */
  select(json: string, replacement?: string): void {
    const place = JSON.parse(json) as Place;
    const [from, to] = [place.from, place.to].map((position) => offset(this.view.state.doc, position));
    const edit = replacement === undefined ? { selection: { anchor: from, head: to } } : { changes: { from, to, insert: replacement } };
    this.view.dispatch({ ...edit, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }

  private extensions(language: Language): Extension {
    return [
      language === "wgsl" ? EditorState.readOnly.of(true) : editing,
      language === "opencl" ? assistance([...OPENCL_KEYWORDS, ...OPENCL_TYPES]) : [],
      LANGUAGES[language],
      highlighting,
      lineNumbers(),
      highlightSpecialChars(),
      marks,
      keymap.of(defaultKeymap),
      EditorView.contentAttributes.of({ "aria-label": this.label }),
      EditorView.updateListener.of((update) => this.report(update)),
    ];
  }

  private report({ docChanged, selectionSet, changes, state, startState, transactions }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromPage))) return;
    if (docChanged) {
      // A paste that leaves little of the old text is a new kernel, not an edit.
      let replaced = 0;
      changes.iterChangedRanges((from, to) => (replaced += to - from));
      const pasted = transactions.some((transaction) => transaction.isUserEvent("input.paste"));
      this.pointed = 0;
      this.listener(pasted && replaced >= startState.doc.length * 0.9 ? "paste" : "edit", state.doc.toString(), 0);
    } else if (selectionSet) {
      this.point(state.doc.lineAt(state.selection.main.head).number);
    }
  }

  private lineAtHeight(y: number): number {
    const height = y - this.view.documentTop;
    const block = this.view.lineBlockAtHeight(height);
    return height > block.bottom ? 0 : this.view.state.doc.lineAt(block.from).number;
  }

  private point(line: number): void {
    if (line !== this.pointed) this.listener("point", "", line);
    this.pointed = line;
  }
}
