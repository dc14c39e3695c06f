import { createElement, type ReactNode } from "react";
import { Picture } from "./picture";

type Asset = { contentfulId: string; url: string | null; title: string | null; mimeType: string | null };

type RichNode = {
  nodeType?: string;
  value?: string;
  marks?: { type: string }[];
  data?: { uri?: string; target?: { sys?: { id?: string } } };
  content?: RichNode[];
};

// Headings start below the story's own title.
const blockElements = new Map(
  Object.entries({
    paragraph: "p",
    "heading-1": "h3",
    "heading-2": "h3",
    "heading-3": "h4",
    "heading-4": "h5",
    "heading-5": "h6",
    "heading-6": "h6",
    "unordered-list": "ul",
    "ordered-list": "ol",
    "list-item": "li",
    blockquote: "blockquote",
    "table-row": "tr",
    "table-cell": "td",
    "table-header-cell": "th",
  }),
);

const markElements = new Map(
  Object.entries({ bold: "strong", italic: "em", underline: "u", strikethrough: "s", code: "code", superscript: "sup", subscript: "sub" }),
);

/** Contentful's rich text as elements. No part of it is ever read as HTML. */
export function RichText({ document, assets }: { document: unknown; assets: Asset[] }) {
  if (typeof document !== "object" || document === null) return null;
  return <Part node={document} assets={assets} />;
}

function Part({ node, assets }: { node: RichNode; assets: Asset[] }): ReactNode {
  const children = node.content?.map((child, index) => <Part key={index} node={child} assets={assets} />);
  switch (node.nodeType) {
    case "text":
      return (node.marks ?? []).reduce<ReactNode>((text, mark) => createElement(markElements.get(mark.type) ?? "span", null, text), node.value);
    case "hyperlink":
      return /^(https?:|mailto:|\/)/i.test(node.data?.uri ?? "") ? <a href={node.data?.uri}>{children}</a> : children;
    case "hr":
      return <hr />;
    case "table":
      return <table><tbody>{children}</tbody></table>;
    case "embedded-asset-block": {
      const asset = assets.find(({ contentfulId }) => contentfulId === node.data?.target?.sys?.id);
      if (!asset?.url || !asset.mimeType?.startsWith("image/")) return null;
      return <Picture image={{ url: asset.url, altText: asset.title }} sizes="32rem" />;
    }
    default: {
      const element = blockElements.get(node.nodeType ?? "");
      return element ? createElement(element, null, children) : children;
    }
  }
}
