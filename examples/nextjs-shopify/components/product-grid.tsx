import Link from "next/link";
import type { ProductCardData } from "@/lib/fragments";
import { productPath } from "@/lib/paths";
import { Picture } from "./picture";
import { isReduced, Price } from "./price";

export function ProductGrid({ products }: { products: ProductCardData[] }) {
  return (
    <ul className="grid" aria-label="Products">
      {products.map((product) => (
        <li key={product.id}>
          <ProductCard product={product} />
        </li>
      ))}
    </ul>
  );
}

function ProductCard({ product }: { product: ProductCardData }) {
  const offers = product.variants.toSorted((a, b) => Number(a.price.amount) - Number(b.price.amount));
  const cheapest = offers[0];
  // Prefetching would render a page for every card that scrolls past.
  return (
    <Link href={productPath(product.handle)} prefetch={false} className="card">
      <Picture image={product.featuredImage} sizes="(max-width: 50rem) 50vw, 20rem" />
      {!product.availableForSale && <span className="badge">Sold out</span>}
      {product.availableForSale && offers.some(isReduced) && <span className="badge sale">Sale</span>}
      <h3>{product.title}</h3>
      <p className="vendor">{product.vendor}</p>
      {cheapest && <Price offer={cheapest} from={offers.some(({ price }) => price.amount !== cheapest.price.amount)} />}
    </Link>
  );
}
