import { notFound } from "next/navigation";
import { currentAddress, getMarkets } from "@/lib/market";
import { pageSitemap, productSitemap, sitemapIndex } from "@/lib/sitemap";
import { xmlResponse } from "@/lib/xml";

/** The index and all its parts are at the root, since a sitemap may list only what lies below its own folder. */
export async function GET() {
  const { origin, searchParams } = await currentAddress();
  const part = searchParams.get("part");
  if (!part) return xmlResponse(await sitemapIndex(origin));

  const market = (await getMarkets()).find(({ prefix }) => prefix.slice(1) === searchParams.get("market")) ?? notFound();
  if (part === "pages") return xmlResponse(await pageSitemap(origin, market));
  if (/^[1-9]\d{0,4}$/.test(part)) return xmlResponse(await productSitemap(origin, market, Number(part)));
  notFound();
}
