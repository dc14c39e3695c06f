import { useState } from "react";
import { numberOf, type Market } from "@/lib/paths";
import type { Variant } from "@/lib/product";
import type { Plan } from "@/lib/product-extras";
import type { Selection } from "@/lib/variants";
import { useMarket, useWords } from "./market-context";

export type Checkout = { storeUrl: string | undefined; plans: Record<string, Plan[]>; requiresPlan: boolean };

/** UDL holds no carts, so buying is a link to Shopify's own checkout. */
export function Purchase({ variant, selection, checkout }: { variant: Variant | undefined; selection: Selection; checkout: Checkout }) {
  const market = useMarket();
  const words = useWords();
  const [planId, setPlanId] = useState<string>();
  const plans = (variant && checkout.plans[variant.shopifyId]) ?? [];
  const ways = checkout.requiresPlan ? plans : [undefined, ...plans];
  const plan = plans.find(({ shopifyId }) => shopifyId === planId) ?? ways[0];

  const available = variant?.availableForSale;
  const obstacle = !variant ? words.notMade : available ? words.noCheckout : words.soldOut;
  const stock = !variant ? words.notMadeIn(selection.map(({ value }) => value).join(" / ")) : available ? words.inStock : words.outOfStock;
  return (
    <div className="purchase">
      {plans.length > 0 && (
        <fieldset className="plans">
          <legend>{words.howToBuy}</legend>
          {ways.map((way) => (
            <label key={way?.shopifyId ?? ""}>
              <input type="radio" name="plan" checked={way === plan} onChange={() => setPlanId(way?.shopifyId)} />
              {way?.name ?? words.oneTime}
            </label>
          ))}
          {plan && <small>{words.planPrice}</small>}
        </fieldset>
      )}
      {available && checkout.storeUrl && ways.length > 0 ? (
        <a className="button" href={checkoutUrl(checkout.storeUrl, market, variant, plan)}>{words.buyNow}</a>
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

/** A cart permalink cannot carry a selling plan, so a plan is added to the cart as a theme's product form would add it. */
function checkoutUrl(storeUrl: string, market: Market, variant: Variant, plan: Plan | undefined): string {
  // Shopify takes the checkout's language from the path, as in /de/cart.
  const cart = market.language && !market.language.primary ? `/${market.language.locale}/cart` : "/cart";
  const url = new URL(plan ? `${cart}/add?id=${numberOf(variant)}&quantity=1&selling_plan=${numberOf(plan)}` : `${cart}/${numberOf(variant)}:1`, storeUrl);
  if (market.country) url.searchParams.set("country", market.country.isoCode);
  return url.href;
}
