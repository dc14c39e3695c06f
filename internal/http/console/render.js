// A view describes elements, and render makes the document match. Strings only ever become text or attribute values.

/**
 * @typedef {{tag: string, attributes: Record<string, any>, children: Content}} Description
 * @typedef {Description | string | number | false | null | undefined | Contents} Content
 * @typedef {{[index: number]: Content, length: number}} Contents
 */

/** @type {WeakMap<Node, {key: string, attributes: Record<string, any>}>} */
const drawn = new WeakMap();

/**
 * h("a.card.wide", {href}, ...children) describes an element. Empty children are skipped.
 * `key` ties an element to one thing, such as a row to a delivery, wherever it moves among its siblings.
 * While the pointer is over an element with `data-steady`, no child of it comes, goes or moves.
 * @param {string} selector
 * @param {Record<string, any>} attributes
 * @param {Content[]} children
 * @returns {Description}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, attributes: { class: classes.join(" ") || null, ...attributes }, children };
}

/**
 * Elements that stay are kept, and with them the focus, the selection and what has been typed.
 * @param {Element} parent
 * @param {Content} content
 */
export function render(parent, content) {
  const focused = document.activeElement;
  renderChildren(parent, content);
  // An element loses the focus when it is moved.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * A child without a key goes by its place in the view, so one that appears does not displace those after it.
 * @param {Content} content
 * @param {string} place
 * @returns {[string, Description | string][]}
 */
function keyed(content, place) {
  if (typeof content === "number") return [[place, String(content)]];
  if (!content) return [];
  if (typeof content === "string") return [[place, content]];
  if ("tag" in content) return [[`${content.tag} ${content.attributes.key ?? place}`, content]];
  return Array.from(content).flatMap((child, index) => keyed(child, `${place}.${index}`));
}

/** @param {Element} parent @param {Content} content */
function renderChildren(parent, content) {
  const wanted = new Map(keyed(content, "@"));
  const present = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.key, node]));
  const steady = parent.matches("[data-steady]:hover");
  for (const node of steady ? [] : [...parent.childNodes]) if (!wanted.has(drawn.get(node)?.key ?? "")) node.remove();

  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = present.get(key) ?? create(parent, child);
    if (!steady && node === next) next = next.nextSibling;
    else if (!steady) parent.insertBefore(node, next);
    if (typeof child !== "string") update(/** @type {Element} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
    drawn.set(node, { key, attributes: typeof child === "string" ? {} : child.attributes });
  }
}

/** @param {Element} parent @param {Description | string} child @returns {ChildNode} */
function create(parent, child) {
  if (typeof child === "string") return document.createTextNode("");
  return document.createElementNS(child.tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, child.tag);
}

/** @param {Element} element @param {Description} description */
function update(element, { attributes, children }) {
  // A select can take its value only once it has its options.
  renderChildren(element, children);
  const before = drawn.get(element)?.attributes ?? {};
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (name.startsWith("on") || (element.matches("input, select") && ["value", "checked"].includes(name))) {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (name === "key" || value === before[name]) continue;
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
}
