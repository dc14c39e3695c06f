"use client";

import { useEffect, useState, type ReactNode } from "react";
import type { Image } from "@/lib/fragments";
import type { Product, Variant } from "@/lib/product";
import { firstOnSale, valueOf, variantNumber, variantWith } from "@/lib/variants";
import { Picture } from "./picture";
import { Price } from "./price";

type Choices = Pick<Product, "images" | "options" | "variants">;
type Props = { product: Choices; heading: ReactNode; storeUrl: string | undefined; children: ReactNode };

/** The gallery and the variant picker, which share the chosen variant. */
export function ProductView({ product, heading, storeUrl, children }: Props) {
  const [chosen, setChosen] = useState<string | null>(null);
  const [viewed, setViewed] = useState<Image | null>(null);
  // One cached page serves every ?variant=, so only the browser can read it.
  useEffect(() => setChosen(new URLSearchParams(location.search).get("variant")), []);
  const variant = product.variants.find((each) => variantNumber(each) === chosen) ?? firstOnSale(product.variants);

  function choose(next: Variant) {
    setChosen(variantNumber(next));
    setViewed(null);
    const address = new URL(location.href);
    address.searchParams.set("variant", variantNumber(next));
    history.replaceState(null, "", address);
  }

  return (
    <div className="product">
      <Gallery images={product.images} shown={viewed ?? variant?.image ?? product.images[0]} onView={setViewed} />
      <div className="details">
        {heading}
        {variant && (
          <>
            <Price offer={variant} />
            <OptionPicker product={product} current={variant} onChoose={choose} />
            <Purchase variant={variant} storeUrl={storeUrl} />
          </>
        )}
        {children}
      </div>
    </div>
  );
}

function Gallery({ images, shown, onView }: { images: Image[]; shown: Image | undefined; onView: (image: Image) => void }) {
  return (
    <div className="gallery">
      <Picture image={shown} sizes="(max-width: 50rem) 100vw, 40rem" eager />
      {images.length > 1 && (
        <div className="thumbnails">
          {images.map((image, index) => (
            <button key={index} type="button" aria-label={`Picture ${index + 1}`} aria-pressed={image.url === shown?.url} onClick={() => onView(image)}>
              <Picture image={image} sizes="5rem" />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function OptionPicker({ product, current, onChoose }: { product: Choices; current: Variant; onChoose: (variant: Variant) => void }) {
  const options = product.options.filter(({ values }) => values.length > 1 || values[0] !== "Default Title");
  return options.map(({ name, values }) => (
    <fieldset key={name} className="option">
      <legend>
        {name} <span>{valueOf(current, name)}</span>
      </legend>
      {values.map((value) => {
        const target = variantWith(product.variants, current, name, value);
        if (!target) return null;
        return (
          <button key={value} type="button" className={target.availableForSale ? "pill" : "pill sold-out"} aria-pressed={target === current} onClick={() => onChoose(target)}>
            {value}
          </button>
        );
      })}
    </fieldset>
  ));
}

/** UDL holds no carts, so buying is a link to Shopify's own checkout. */
function Purchase({ variant, storeUrl }: { variant: Variant; storeUrl: string | undefined }) {
  const available = variant.availableForSale;
  return (
    <div className="purchase">
      {available && storeUrl ? (
        <a className="button" href={`${storeUrl.replace(/\/+$/, "")}/cart/${variantNumber(variant)}:1`}>Buy now</a>
      ) : (
        <button type="button" className="button" disabled>{available ? "Checkout is not connected" : "Sold out"}</button>
      )}
      <p aria-live="polite">
        <span className={available ? "stock available" : "stock"}>{available ? "In stock" : "Out of stock"}</span>
        <span>{variant.sku}</span>
      </p>
    </div>
  );
}
