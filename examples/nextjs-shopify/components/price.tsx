import { formatMoney } from "@/lib/format";
import type { Money } from "@/lib/fragments";

type Offer = { price: Money; compareAtPrice: Money | null };

export function isReduced({ price, compareAtPrice }: Offer): boolean {
  return compareAtPrice !== null && Number(compareAtPrice.amount) > Number(price.amount);
}

export function Price({ offer, from }: { offer: Offer; from?: boolean }) {
  const formerPrice = isReduced(offer) && offer.compareAtPrice;
  return (
    <p className={formerPrice ? "price reduced" : "price"}>
      {from && "From "}
      <data value={offer.price.amount}>{formatMoney(offer.price)}</data>
      {formerPrice && <s>{formatMoney(formerPrice)}</s>}
    </p>
  );
}
