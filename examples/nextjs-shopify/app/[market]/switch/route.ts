import { redirect } from "next/navigation";
import { addressIn } from "@/lib/addresses";
import { getCollection } from "@/lib/collections";
import { getArticle, getBlog, getPage } from "@/lib/content";
import { currentAddress, getMarkets, marketIn } from "@/lib/market";
import { isReadable, type Market, type RouteProps } from "@/lib/paths";
import { getProduct } from "@/lib/product";

/** Filters are left behind, since their words and amounts are those of the old market. */
const keptParams = ["variant", "q", "sort"];

/** Sends the visitor from a page in this market to the same page in another. */
export async function GET(_request: Request, { params }: RouteProps) {
  const market = await marketIn(params);
  const asked = (await currentAddress()).searchParams;
  const isAsked = ({ country, language }: Market) => (country?.isoCode ?? null) === asked.get("country") && (language?.isoCode ?? null) === asked.get("language");
  const target = (await getMarkets()).find(isAsked) ?? market;

  const path = asked.get("path") ?? "";
  const segments = isReadable(path) ? path.split("/").filter(Boolean).map(decodeURIComponent) : [];
  const page = (await nodeAt(market, segments)) ?? `/${segments.map(encodeURIComponent).join("/")}`;
  const kept = new URLSearchParams([...asked].filter(([name]) => keptParams.includes(name)));
  redirect(addressIn(target, page) + (kept.size > 0 ? `?${kept}` : ""));
}

function nodeAt(market: Market, [folder, handle, article]: string[]) {
  if (!handle) return undefined;
  if (folder === "products") return getProduct(market, handle);
  if (folder === "collections") return getCollection(market, handle);
  if (folder === "pages") return getPage(market, handle);
  if (folder === "blogs") return article ? getArticle(market, handle, article) : getBlog(market, handle);
}
