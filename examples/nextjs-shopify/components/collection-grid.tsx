import type { CollectionTile } from "@/lib/collections";
import { collectionPath, type Market } from "@/lib/paths";
import { wordsFor } from "@/lib/words";
import { Link } from "./market-context";
import { Picture } from "./picture";

export function CollectionGrid({ market, collections }: { market: Market; collections: CollectionTile[] }) {
  const words = wordsFor(market);
  return (
    <ul className="grid" aria-label={words.collections}>
      {collections.map((collection) => (
        <li key={collection.id}>
          <Link href={collectionPath(collection.handle)} className="card collection">
            <Picture image={collection.image ?? collection.products[0]?.featuredImage} sizes="(max-width: 50rem) 50vw, 20rem" />
            <h3>{collection.title}</h3>
            <p className="vendor">{words.productCount(collection.productsCount)}</p>
          </Link>
        </li>
      ))}
    </ul>
  );
}
