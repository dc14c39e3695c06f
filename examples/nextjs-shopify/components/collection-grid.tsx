import Link from "next/link";
import type { CollectionTile } from "@/lib/collections";
import { countOf } from "@/lib/format";
import { collectionPath } from "@/lib/paths";
import { Picture } from "./picture";

export function CollectionGrid({ collections }: { collections: CollectionTile[] }) {
  return (
    <ul className="grid" aria-label="Collections">
      {collections.map((collection) => (
        <li key={collection.id}>
          <Link href={collectionPath(collection.handle)} prefetch={false} className="card collection">
            <Picture image={collection.image ?? collection.products[0]?.featuredImage} sizes="(max-width: 50rem) 50vw, 20rem" />
            <h3>{collection.title}</h3>
            <p className="vendor">{countOf(collection.productsCount, "product")}</p>
          </Link>
        </li>
      ))}
    </ul>
  );
}
