import { formerPrice } from "@/lib/format";
import type { Hit } from "@/lib/fragments";
import { numberOf, productPath, type Market } from "@/lib/paths";
import { wordsFor } from "@/lib/words";
import { Link } from "./market-context";
import { Picture } from "./picture";
import { Price } from "./price";

export function ProductGrid({ market, hits }: { market: Market; hits: Hit[] }) {
  return (
    <ul className="grid" aria-label={wordsFor(market).products}>
      {hits.map((hit) => (
        <li key={hit.product.id}>
          <ProductCard market={market} {...hit} />
        </li>
      ))}
    </ul>
  );
}

/** Shows the variant that a search matched, or else the whole product from its lowest price. */
function ProductCard({ market, product, variant }: Hit & { market: Market }) {
  const words = wordsFor(market);
  const offers = variant ? [variant] : product.variants.toSorted((a, b) => Number(a.price.amount) - Number(b.price.amount));
  const cheapest = offers[0];
  const { availableForSale } = variant ?? product;
  return (
    <Link href={productPath(product.handle) + (variant ? `?variant=${numberOf(variant)}` : "")} className="card">
      <Picture image={variant?.image ?? product.featuredImage} sizes="(max-width: 50rem) 50vw, 20rem" />
      {!availableForSale && <span className="badge">{words.soldOut}</span>}
      {availableForSale && offers.some(formerPrice) && <span className="badge sale">{words.sale}</span>}
      <h3>{product.title}</h3>
      <p className="vendor">{variant && product.variants.length > 1 ? variant.title : product.vendor}</p>
      {cheapest && <Price market={market} offer={cheapest} from={offers.some(({ price }) => price.amount !== cheapest.price.amount)} />}
    </Link>
  );
}
