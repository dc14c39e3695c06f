import { DomUtils, parseDocument } from "htmlparser2";
import { createElement, type ReactNode } from "react";
import { merchantHref } from "@/lib/paths";
import { Link } from "./market-context";

type HtmlNode = ReturnType<typeof parseDocument>["children"][number];

const kept = new Set("p div ul ol li blockquote h2 h3 h4 h5 h6 strong b em i".split(" "));
const renamed = new Map(Object.entries({ h1: "h2", tr: "div" }));
const dropped = new Set("script style iframe object svg template noscript".split(" "));

/** Keeps the paragraphs, lists, emphasis, links and pictures of a merchant's HTML. Nothing else in it reaches the page. */
export function MerchantHtml({ html }: { html: string }) {
  return <div className="description">{parseDocument(html).children.map(render)}</div>;
}

function render(node: HtmlNode, key: number): ReactNode {
  if (DomUtils.isText(node)) return node.data;
  if (!DomUtils.isTag(node) || dropped.has(node.name)) return null;
  if (node.name === "br") return <br key={key} />;
  const { src, alt = "" } = node.attribs;
  if (node.name === "img") return src && /^(https:)?\/\//.test(src) && <img key={key} src={src} alt={alt} loading="lazy" />;

  const children = node.children.map(render);
  const href = node.name === "a" && merchantHref(node.attribs.href);
  if (href) return <Link key={key} href={href}>{children}</Link>;
  const name = renamed.get(node.name) ?? node.name;
  if (name === "td" || name === "th") return [children, " "];
  return kept.has(name) ? createElement(name, { key }, children) : children;
}
