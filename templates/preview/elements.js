// Text from a note only ever enters the page through these, as text.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const byId = (id) => document.getElementById(id);

// The second click of a double click does nothing, since it may land on another button than the first.
export const onSingleClick = (action) => (event) => event.detail > 1 || action();
export const choiceButton = (text, action) => element("button", { onclick: onSingleClick(action) }, text);

// Leaves in place what is there already, since a frame that is moved loads again.
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index]));
}

// Parts of the page that last from one drawing to the next, since a button that is replaced loses the focus, or a click.
export class Parts {
  #last = new Map();
  #next = new Map();

  // Returns the element of the part with this key. `make` gives an object with `element`, `update` and perhaps `close`.
  place(key, make, ...content) {
    const part = this.#last.get(key) ?? make();
    this.#next.set(key, part);
    part.update(...content);
    return part.element;
  }

  // Ends a drawing, and drops the parts that it did not place.
  finish() {
    this.#last.forEach((part, key) => this.#next.has(key) || part.close?.());
    [this.#last, this.#next] = [this.#next, new Map()];
  }

  get = (key) => this.#last.get(key);
  all = () => [...this.#last.values()];
}

// A reason is written to follow a colon in the terminal. A first word of one letter may be a symbol, whose case matters.
export const sentence = (text) => text.replace(/^(a |\p{Ll}{2})/u, (start) => start[0].toUpperCase() + start.slice(1)).replace(/(?<=[^.?!\]])$/, ".");
export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const noteName = (source) => source.replace(/\.(md|txt)$/, "") || "Drills";

export function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.has(item[key]) ? groups.get(item[key]).push(item) : groups.set(item[key], [item]);
  return groups;
}
