import type { Metadata } from "next";
import { MerchantHtml } from "@/components/merchant-html";
import { alternatesOf, found } from "@/lib/addresses";
import { getPage } from "@/lib/content";
import { marketIn } from "@/lib/market";
import { handleIn, type RouteProps } from "@/lib/paths";

export async function generateMetadata({ params }: RouteProps<"handle">): Promise<Metadata> {
  const market = await marketIn(params);
  const page = await found(market, getPage(market, await handleIn(params)));
  return { title: page.seo.title || page.title, description: page.seo.description || page.bodySummary, alternates: await alternatesOf(market, page) };
}

export default async function Page({ params }: RouteProps<"handle">) {
  const market = await marketIn(params);
  const page = await found(market, getPage(market, await handleIn(params)));
  return (
    <article className="prose">
      <h1>{page.title}</h1>
      <MerchantHtml html={page.body} />
    </article>
  );
}
