import type { ResultOf } from "gql.tada";
import { formerPrice } from "./format";
import { MoneyFields, type Money } from "./fragments";
import { graphql } from "./graphql";
import { gtinOf, unitPricing } from "./merchant-values";
import { numberOf, pathIn, productPath, type Market } from "./paths";
import { queryUncached } from "./udl";
import { elements } from "./xml";

// A cursor keeps its place while products come and go. With an offset, a product could be missed or sent twice.
const FeedPage = graphql(
  `
    query FeedPage($after: String) {
      searchShopifyProducts(first: 100, after: $after, filter: { status: { eq: "ACTIVE" } }) {
        pageInfo { hasNextPage endCursor }
        nodes {
          shopifyId
          handle
          title
          description
          vendor
          productType
          featuredImage { url }
          variants {
            shopifyId
            title
            barcode
            availableForSale
            image { url }
            price { ...MoneyFields }
            compareAtPrice { ...MoneyFields }
            unitPriceMeasurement { quantityValue quantityUnit referenceValue referenceUnit }
            selectedOptions { name value }
          }
        }
      }
    }
  `,
  [MoneyFields],
);
type Page = ResultOf<typeof FeedPage>["searchShopifyProducts"];
type Product = Page["nodes"][number];

/** The names that shops give to the options for which Google has an attribute. Add those of your languages. */
const optionNames = { color: /^(colou?r|farbe|couleur)$/i, size: /^(size|größe|taille)$/i, material: /^(material|matière)$/i };

/** One market's variants as RSS 2.0, by Google's product data specification: https://support.google.com/merchants/answer/7052112 */
export async function* merchantFeed(market: Market, origin: string, shopName: string) {
  yield '<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel>';
  yield elements({ title: shopName, link: origin + pathIn(market, "/"), description: `${shopName} (${market.locale})` });
  let page: Page | undefined;
  do {
    page = (await queryUncached(market, FeedPage, { after: page?.pageInfo.endCursor })).searchShopifyProducts;
    for (const product of page.nodes) {
      const link = origin + pathIn(market, productPath(product.handle));
      yield product.variants.map((variant) => item(product, variant, link)).join("");
    }
  } while (page.pageInfo.hasNextPage);
  yield "</channel></rss>\n";
}

function item(product: Product, variant: Product["variants"][number], link: string): string {
  const image = variant.image ?? product.featuredImage;
  // Google refuses an item without a picture.
  if (!image) return "";
  const oneOfSeveral = product.variants.length > 1;
  const former = formerPrice(variant);
  const option = (pattern: RegExp) => variant.selectedOptions.find(({ name }) => pattern.test(name))?.value;
  const attributes = elements({
    "g:id": numberOf(variant),
    "g:item_group_id": oneOfSeveral ? numberOf(product) : null,
    "g:title": cut(oneOfSeveral ? `${product.title} - ${variant.title}` : product.title, 150),
    "g:description": cut(product.description || product.title, 5000),
    "g:link": `${link}?variant=${numberOf(variant)}`,
    "g:image_link": image.url,
    "g:availability": variant.availableForSale ? "in_stock" : "out_of_stock",
    "g:price": price(former ?? variant.price),
    "g:sale_price": former && price(variant.price),
    ...unitPricing(variant.unitPriceMeasurement),
    "g:condition": "new",
    "g:brand": cut(product.vendor, 70),
    "g:gtin": gtinOf(variant.barcode),
    "g:product_type": cut(product.productType, 750),
    "g:color": option(optionNames.color),
    "g:size": option(optionNames.size),
    "g:material": option(optionNames.material),
  });
  return `\n<item>${attributes}</item>`;
}

const price = ({ amount, currencyCode }: Money) => `${amount} ${currencyCode}`;
const cut = (text: string, characters: number) => [...text].slice(0, characters).join("");
