import type { Metadata } from "next";
import { Link } from "@/components/market-context";
import { MerchantHtml } from "@/components/merchant-html";
import { ProductGrid } from "@/components/product-grid";
import { ProductView } from "@/components/product-view";
import { RatingSummary, Reviews } from "@/components/reviews";
import { SizeGuide } from "@/components/size-guide";
import { Story } from "@/components/story";
import { alternatesOf, found, marketsSelling } from "@/lib/addresses";
import { marketIn } from "@/lib/market";
import { handleIn, type RouteProps } from "@/lib/paths";
import { getProduct } from "@/lib/product";
import { getAdminFields, getPlans, getSizeGuide } from "@/lib/product-extras";
import { getStory } from "@/lib/story";
import { wordsFor } from "@/lib/words";

export async function generateMetadata({ params }: RouteProps<"handle">): Promise<Metadata> {
  const market = await marketIn(params);
  const product = await found(market, getProduct(market, await handleIn(params)));
  const selling = await marketsSelling([product.id], [`ShopifyProduct:${product.handle}`]);
  return {
    title: product.seo.title || product.title,
    description: product.seo.description || product.description,
    robots: { index: product.status === "ACTIVE" },
    alternates: await alternatesOf(market, product, selling(product.id)),
  };
}

export default async function ProductPage({ params }: RouteProps<"handle">) {
  const market = await marketIn(params);
  const words = wordsFor(market);
  const handle = await handleIn(params);
  const [product, story, sizeGuide, plans, { requiresPlan, swatches }] = await Promise.all([
    found(market, getProduct(market, handle)),
    getStory(market, handle),
    getSizeGuide(market, handle),
    getPlans(market, handle),
    getAdminFields(market, handle),
  ]);
  const checkout = { storeUrl: process.env.SHOPIFY_STORE_URL, plans, requiresPlan };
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
      <ProductView product={{ images, options, variants, swatches }} heading={heading} checkout={checkout}>
        {sizeGuide && <SizeGuide market={market} guide={sizeGuide} />}
        <MerchantHtml html={product.descriptionHtml} />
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
