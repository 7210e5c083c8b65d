export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** A paragraph, with what stands between backticks set as code. */
export function prose(text: string, className = ""): HTMLElement {
  return element("p", className, ...text.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part)));
}
