// Every node is built here, and strings only ever become text.

/** h("a.card.wide", {href}, ...children) makes an element. Empty children are skipped. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** svg("path", {d}, ...children) makes an SVG element, which takes attributes where HTML has properties. */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity));
  return element;
}

/** Shows children in parent, leaving alone those that look the same, so that focus and clicks survive a refresh. */
export function show(parent, children) {
  children.forEach((child, index) => {
    const shown = parent.children[index];
    if (!shown) parent.append(child);
    else if (shown.isEqualNode(child)) return;
    else if (isContainer(shown) && shown.cloneNode().isEqualNode(child.cloneNode()) && isContainer(child)) show(shown, [...child.children]);
    else shown.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastElementChild.remove();
}

const isContainer = (element) => element.children.length > 0 && element.children.length === element.childNodes.length;

export function notify(message) {
  Object.assign(document.getElementById("notice"), { textContent: message, hidden: !message });
}

/** A button that is busy while its action runs. key tells it apart from one with the same label. */
export function actionButton(label, key, action) {
  const button = h("button.quiet", { name: key }, label);
  button.onclick = async () => {
    button.disabled = true;
    await action().catch((error) => notify(error.message));
    button.disabled = false;
  };
  return button;
}

export const badge = (text, tone) => h(`span.badge.${tone}`, {}, text);

export const empty = (text) => h("p.empty", {}, text);

export const count = (number) => number.toLocaleString("en");

export function table(headings, rows) {
  const row = (cells, tag) => h("tr", {}, cells.map((cell) => h(tag, {}, cell)));
  return h("div.scroll", {}, h("table", {}, h("thead", {}, row(headings, "th")), h("tbody", {}, rows.map((cells) => row(cells, "td")))));
}

export function duration(seconds) {
  const [unit, size] = [["d", 86400], ["h", 3600], ["min", 60]].find(([, size]) => seconds >= size) ?? ["s", 1];
  return `${Math.floor(seconds / size)} ${unit}`;
}

export function when(time) {
  if (!time) return "never";
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const text = seconds < -1 ? `in ${duration(-seconds)}` : `${duration(Math.max(seconds, 0))} ago`;
  return h("time", { title: new Date(time).toLocaleString() }, text);
}
