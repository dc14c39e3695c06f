import type { Image } from "@/lib/fragments";

const widths = [200, 400, 800, 1200, 1600];

/** These hosts resize an image themselves, given a width in this parameter. */
const resizers = [
  { prefix: "https://cdn.shopify.com/", parameter: "width" },
  { prefix: "https://images.ctfassets.net/", parameter: "w" },
];

function srcSet(url: string): string | undefined {
  const resizer = resizers.find(({ prefix }) => url.startsWith(prefix));
  if (!resizer) return undefined;
  const candidates = widths.map((width) => {
    const sized = new URL(url);
    sized.searchParams.set(resizer.parameter, String(width));
    return `${sized} ${width}w`;
  });
  return candidates.join(", ");
}

type Props = { image: Image | null | undefined; sizes: string; eager?: boolean };

export function Picture({ image, sizes, eager }: Props) {
  if (!image) return <span className="picture" />;
  return (
    <img className="picture" src={image.url} srcSet={srcSet(image.url)} sizes={sizes} alt={image.altText ?? ""} loading={eager ? "eager" : "lazy"} />
  );
}
