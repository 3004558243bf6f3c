// Makes elements. Every string becomes a text node, so nothing in a shader is ever markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes, ...children) =>
  furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Replaces the contents of one part of the page.
 * @type {(id: string, ...children: Child[]) => void}
 */
export const fill = (id, ...children) => {
  const part = document.getElementById(id);
  part?.replaceChildren();
  if (part) furnish(part, {}, children);
};

/** @type {(...names: (string | false | undefined)[]) => string} */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * A sentence in which `backticks` enclose code.
 * @type {(text: string) => Child[]}
 */
export const prose = (text) =>
  text.split("`").map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));
