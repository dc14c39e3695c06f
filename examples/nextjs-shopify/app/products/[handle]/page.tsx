import type { Metadata } from "next";
import Link from "next/link";
import { Description } from "@/components/description";
import { ProductGrid } from "@/components/product-grid";
import { ProductView } from "@/components/product-view";
import { RatingSummary, Reviews } from "@/components/reviews";
import { Story } from "@/components/story";
import { handleIn, type HandleParams } from "@/lib/paths";
import { getProduct } from "@/lib/product";
import { getStory } from "@/lib/story";

type Props = { params: HandleParams };

// Each page is rendered at its first visit and then cached. One rendered by the build would miss the changes made
// before the server starts.
export function generateStaticParams() {
  return [];
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { seo, title, description, status } = await getProduct(await handleIn(params));
  return { title: seo.title || title, description: seo.description || description, robots: { index: status === "ACTIVE" } };
}

export default async function ProductPage({ params }: Props) {
  const handle = await handleIn(params);
  const [product, story] = await Promise.all([getProduct(handle), getStory(handle)]);
  const { images, options, variants, productType } = product;
  const reviews = product.reviews.filter((node) => node.__typename === "PushedNode").filter((node) => node.nodeType === "Review");
  const companions = (product.pairsWith?.references ?? [])
    .filter((node) => node.__typename === "ShopifyProduct")
    .filter((companion) => companion.status === "ACTIVE");

  const heading = (
    <header>
      <p className="eyebrow">{product.vendor}</p>
      <h1>{product.title}</h1>
      <RatingSummary reviews={reviews} />
    </header>
  );
  return (
    <>
      <nav className="breadcrumb" aria-label="Breadcrumb">
        <Link href="/products">Shop all</Link>
        {productType && <Link href={`/products?${new URLSearchParams({ productType })}`}>{productType}</Link>}
      </nav>
      <ProductView product={{ images, options, variants }} heading={heading} storeUrl={process.env.SHOPIFY_STORE_URL}>
        <Description html={product.descriptionHtml} />
      </ProductView>
      {story && <Story story={story} />}
      {reviews.length > 0 && <Reviews reviews={reviews} />}
      {companions.length > 0 && (
        <section className="shelf">
          <header>
            <h2>Pairs well with</h2>
          </header>
          <ProductGrid products={companions} />
        </section>
      )}
    </>
  );
}
