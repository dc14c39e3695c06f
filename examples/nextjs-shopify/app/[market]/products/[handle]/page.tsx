import type { Metadata } from "next";
import { Description } from "@/components/description";
import { Link } from "@/components/market-context";
import { ProductGrid } from "@/components/product-grid";
import { ProductView } from "@/components/product-view";
import { RatingSummary, Reviews } from "@/components/reviews";
import { Story } from "@/components/story";
import { marketIn } from "@/lib/market";
import { handleIn, type RouteProps } from "@/lib/paths";
import { getProduct } from "@/lib/product";
import { getStory } from "@/lib/story";
import { wordsFor } from "@/lib/words";

export async function generateMetadata({ params }: RouteProps<"handle">): Promise<Metadata> {
  const { seo, title, description, status } = await getProduct(await marketIn(params), await handleIn(params));
  return { title: seo.title || title, description: seo.description || description, robots: { index: status === "ACTIVE" } };
}

export default async function ProductPage({ params }: RouteProps<"handle">) {
  const market = await marketIn(params);
  const words = wordsFor(market);
  const handle = await handleIn(params);
  const [product, story] = await Promise.all([getProduct(market, handle), getStory(market, handle)]);
  const { images, options, variants, productType } = product;
  const reviews = product.reviews.filter((node) => node.__typename === "PushedNode").filter((node) => node.nodeType === "Review");
  const companions = (product.pairsWith?.references ?? [])
    .filter((node) => node.__typename === "ShopifyProduct")
    .filter((companion) => companion.status === "ACTIVE");

  const heading = (
    <header>
      <p className="eyebrow">{product.vendor}</p>
      <h1>{product.title}</h1>
      <RatingSummary market={market} reviews={reviews} />
    </header>
  );
  return (
    <>
      <nav className="breadcrumb" aria-label={words.breadcrumb}>
        <Link href="/products">{words.shopAll}</Link>
        {productType && <Link href={`/products?${new URLSearchParams({ productType })}`}>{productType}</Link>}
      </nav>
      <ProductView product={{ images, options, variants }} heading={heading} storeUrl={process.env.SHOPIFY_STORE_URL}>
        <Description html={product.descriptionHtml} />
      </ProductView>
      {story && <Story market={market} story={story} />}
      {reviews.length > 0 && <Reviews market={market} reviews={reviews} />}
      {companions.length > 0 && (
        <section className="shelf">
          <header>
            <h2>{words.pairsWith}</h2>
          </header>
          <ProductGrid market={market} hits={companions.map((companion) => ({ product: companion }))} />
        </section>
      )}
    </>
  );
}
