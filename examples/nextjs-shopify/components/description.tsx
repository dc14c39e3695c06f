import { DomUtils, parseDocument } from "htmlparser2";
import { createElement, type ReactNode } from "react";

type HtmlNode = ReturnType<typeof parseDocument>["children"][number];

const kept = new Set("p div ul ol li blockquote h3 h4 h5 h6 strong b em i".split(" "));
const renamed = new Map(Object.entries({ h1: "h3", h2: "h3", tr: "div" }));
const dropped = new Set("script style iframe object svg template noscript".split(" "));

/** Keeps the paragraphs, lists and emphasis of a merchant's HTML. No attribute or other element reaches the page. */
export function Description({ html }: { html: string }) {
  return <div className="description">{parseDocument(html).children.map(render)}</div>;
}

function render(node: HtmlNode, key: number): ReactNode {
  if (DomUtils.isText(node)) return node.data;
  if (!DomUtils.isTag(node) || dropped.has(node.name)) return null;
  if (node.name === "br") return <br key={key} />;
  const name = renamed.get(node.name) ?? node.name;
  const children = node.children.map(render);
  if (name === "td" || name === "th") return [children, " "];
  return kept.has(name) ? createElement(name, { key }, children) : children;
}
