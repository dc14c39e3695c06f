import Link from "next/link";
import { connection } from "next/server";
import { CollectionGrid } from "@/components/collection-grid";
import { Picture } from "@/components/picture";
import { ProductGrid } from "@/components/product-grid";
import { getCollections } from "@/lib/collections";
import { productPath } from "@/lib/paths";
import { searchProducts } from "@/lib/search";
import { parseSearch } from "@/lib/search-state";

export default async function Home() {
  // What a build renders would miss the changes made before the server starts.
  await connection();
  const [collections, first, newest] = await Promise.all([
    getCollections(4),
    searchProducts(parseSearch({}), undefined, 8),
    searchProducts(parseSearch({ sort: "newest" }), undefined, 7),
  ]);
  const shopWindow = newest.nodes.filter((product) => product.featuredImage).slice(-3);

  return (
    <>
      <section className="hero">
        <div>
          <p className="eyebrow">For home and away</p>
          <h1>Fewer things, better made.</h1>
          <p className="lead">Everyday goods from small workshops, chosen to be used hard and kept for years.</p>
          <Link href="/products" className="button">Shop everything</Link>
        </div>
        <div className="shop-window">
          {shopWindow.map((product) => (
            <Link key={product.id} href={productPath(product.handle)} aria-label={product.title}>
              <Picture image={product.featuredImage} sizes="(max-width: 50rem) 66vw, 36vw" eager />
            </Link>
          ))}
        </div>
      </section>
      {collections.length > 0 && (
        <section className="shelf">
          <header>
            <h2>Collections</h2>
            <Link href="/collections">See all</Link>
          </header>
          <CollectionGrid collections={collections} />
        </section>
      )}
      <section className="shelf">
        <header>
          <h2>From the shop</h2>
          <Link href="/products">See all</Link>
        </header>
        <ProductGrid products={first.nodes} />
      </section>
    </>
  );
}
