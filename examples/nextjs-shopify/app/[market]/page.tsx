import type { Metadata } from "next";
import { CollectionGrid } from "@/components/collection-grid";
import { Link } from "@/components/market-context";
import { Picture } from "@/components/picture";
import { ProductGrid } from "@/components/product-grid";
import { alternatesOf } from "@/lib/addresses";
import { getCollections } from "@/lib/collections";
import { marketIn } from "@/lib/market";
import { productPath, type RouteProps } from "@/lib/paths";
import { searchProducts } from "@/lib/search";
import { parseSearch } from "@/lib/search-state";
import { wordsFor } from "@/lib/words";

export async function generateMetadata({ params }: RouteProps): Promise<Metadata> {
  return { alternates: await alternatesOf(await marketIn(params), "/") };
}

export default async function Home({ params }: RouteProps) {
  const market = await marketIn(params);
  const words = wordsFor(market);
  const everything = parseSearch(new URLSearchParams());
  const [collections, first, newest] = await Promise.all([
    getCollections(market, 4),
    searchProducts(market, everything, undefined, 8),
    searchProducts(market, { ...everything, sort: "newest" }, undefined, 7),
  ]);
  const shopWindow = newest.exact.map((hit) => hit.product).filter((product) => product.featuredImage).slice(-3);

  return (
    <>
      <section className="hero">
        <div>
          <p className="eyebrow">{words.heroEyebrow}</p>
          <h1>{words.heroTitle}</h1>
          <p className="lead">{words.heroLead}</p>
          <Link href="/products" className="button">{words.shopEverything}</Link>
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
            <h2>{words.collections}</h2>
            <Link href="/collections">{words.seeAll}</Link>
          </header>
          <CollectionGrid market={market} collections={collections} />
        </section>
      )}
      <section className="shelf">
        <header>
          <h2>{words.fromTheShop}</h2>
          <Link href="/products">{words.seeAll}</Link>
        </header>
        <ProductGrid market={market} hits={first.exact} />
      </section>
    </>
  );
}
