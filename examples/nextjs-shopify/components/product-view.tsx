"use client";

import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import type { Image } from "@/lib/fragments";
import type { Product } from "@/lib/product";
import type { Swatch } from "@/lib/product-extras";
import { paramsFor, selectionIn, valueIn, variantOf, withValue, type Selection } from "@/lib/variants";
import { useMarket, useWords } from "./market-context";
import { Picture } from "./picture";
import { Price, UnitPrice } from "./price";
import { Purchase, type Checkout } from "./purchase";

type Choices = Pick<Product, "images" | "options" | "variants"> & { swatches: Swatch[] };
type Props = { product: Choices; heading: ReactNode; checkout: Checkout; children: ReactNode };

/** The gallery and the variant picker. The address alone holds the selection, so the server renders the same variant. */
export function ProductView({ product, heading, checkout, children }: Props) {
  const { images, variants } = product;
  const market = useMarket();
  const words = useWords();
  const selection = selectionIn(useSearchParams(), variants);
  const variant = variantOf(variants, selection);

  function choose(option: string, value: string) {
    // The address is ahead of `selection` while React is still rendering the click before.
    const latest = selectionIn(new URLSearchParams(location.search), variants);
    history.replaceState(null, "", `?${paramsFor(withValue(latest, option, value), variants)}`);
  }

  return (
    <div className="product">
      <Gallery key={variant?.image?.url} images={images} first={variant?.image ?? images[0]} />
      <div className="details">
        {heading}
        <div aria-live="polite">
          {variant ? <Price market={market} offer={variant} /> : <p className="price">{words.notMade}</p>}
          {variant && <UnitPrice market={market} variant={variant} />}
        </div>
        <OptionPicker product={product} selection={selection} onChoose={choose} />
        <Purchase variant={variant} selection={selection} checkout={checkout} />
        {children}
      </div>
    </div>
  );
}

function Gallery({ images, first }: { images: Image[]; first: Image | undefined }) {
  const words = useWords();
  const [shown, show] = useState(first);
  return (
    <div className="gallery">
      <Picture image={shown} sizes="(max-width: 50rem) 100vw, 40rem" eager />
      {images.length > 1 && (
        <div className="thumbnails">
          {images.map((image, index) => (
            <button key={index} type="button" aria-label={words.picture(index + 1)} aria-pressed={image.url === shown?.url} onClick={() => show(image)}>
              <Picture image={image} sizes="5rem" />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

type PickerProps = { product: Choices; selection: Selection; onChoose: (option: string, value: string) => void };

/** A choice never changes another. One that is sold out or not made with the others is marked, and can still be picked. */
function OptionPicker({ product, selection, onChoose }: PickerProps) {
  const words = useWords();
  const options = product.options.filter(({ values }) => values.length > 1 || values[0] !== "Default Title");
  return options.map(({ name, values }) => (
    <fieldset key={name} className="option">
      <legend>
        {name} <span>{valueIn(selection, name)}</span>
      </legend>
      {values.map((value) => {
        const target = variantOf(product.variants, withValue(selection, name, value));
        const mark = !target ? "notMade" : target.availableForSale ? undefined : "soldOut";
        const swatch = product.swatches.find((each) => each.option === name && each.value === value);
        return (
          <button key={value} type="button" className="pill" data-mark={mark} aria-label={mark && `${value}, ${words[mark]}`} aria-pressed={value === valueIn(selection, name)} onClick={() => onChoose(name, value)}>
            {swatch && <i className="swatch" style={{ backgroundColor: swatch.color }} />}
            {value}
          </button>
        );
      })}
    </fieldset>
  ));
}
