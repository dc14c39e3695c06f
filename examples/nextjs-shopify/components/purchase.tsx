import { numberOf } from "@/lib/paths";
import type { Variant } from "@/lib/product";
import type { Selection } from "@/lib/variants";
import { useWords } from "./market-context";

type Props = { variant: Variant | undefined; selection: Selection; storeUrl: string | undefined };

/** UDL holds no carts, so buying is a link to Shopify's own checkout. */
export function Purchase({ variant, selection, storeUrl }: Props) {
  const words = useWords();
  const available = variant?.availableForSale;
  const obstacle = !variant ? words.notMade : available ? words.noCheckout : words.soldOut;
  const stock = !variant ? words.notMadeIn(selection.map(({ value }) => value).join(" / ")) : available ? words.inStock : words.outOfStock;
  return (
    <div className="purchase">
      {available && storeUrl ? (
        <a className="button" href={`${storeUrl.replace(/\/+$/, "")}/cart/${numberOf(variant)}:1`}>{words.buyNow}</a>
      ) : (
        <button type="button" className="button" disabled>{obstacle}</button>
      )}
      <p aria-live="polite">
        <span className={available ? "stock available" : "stock"}>{stock}</span>
        <span>{variant?.sku}</span>
      </p>
    </div>
  );
}
