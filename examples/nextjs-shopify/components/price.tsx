import { formatMoney, formerPrice, type Offer } from "@/lib/format";
import type { Market } from "@/lib/paths";
import type { Variant } from "@/lib/product";
import { wordsFor } from "@/lib/words";

// Node and a browser may space an amount differently, which is no reason for React to render the page again.
export function Price({ market, offer, from }: { market: Market; offer: Offer; from?: boolean }) {
  const words = wordsFor(market);
  const former = formerPrice(offer);
  const amount = formatMoney(market, offer.price);
  return (
    <p className={former ? "price reduced" : "price"}>
      <data value={offer.price.amount} suppressHydrationWarning>{from ? words.from(amount) : amount}</data>
      {former && <span className="unseen">{words.formerly}</span>}
      {former && <s suppressHydrationWarning>{formatMoney(market, former)}</s>}
    </p>
  );
}

/** The price of a litre or a kilogram, which the law of some countries asks for. */
export function UnitPrice({ market, variant }: { market: Market; variant: Variant }) {
  if (!variant.unitPrice || !variant.unitPriceMeasurement) return null;
  const { referenceValue, referenceUnit } = variant.unitPriceMeasurement;
  const amount = `${referenceValue === 1 ? "" : referenceValue} ${referenceUnit?.toLowerCase() ?? ""}`.trim();
  return <p className="unit-price" suppressHydrationWarning>{`${formatMoney(market, variant.unitPrice)} / ${amount}`}</p>;
}
