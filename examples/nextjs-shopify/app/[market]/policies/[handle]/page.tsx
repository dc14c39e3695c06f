import type { Metadata } from "next";
import { MerchantHtml } from "@/components/merchant-html";
import { alternatesOf } from "@/lib/addresses";
import { getPolicies } from "@/lib/content";
import { marketIn, missing } from "@/lib/market";
import { handleIn, type RouteProps } from "@/lib/paths";

async function load({ params }: RouteProps<"handle">) {
  const market = await marketIn(params);
  const handle = await handleIn(params);
  return { market, policy: (await getPolicies(market)).find((policy) => policy.handle === handle) ?? (await missing()) };
}

export async function generateMetadata(props: RouteProps<"handle">): Promise<Metadata> {
  const { market, policy } = await load(props);
  return { title: policy.title, alternates: await alternatesOf(market, `/policies/${policy.handle}`) };
}

export default async function Policy(props: RouteProps<"handle">) {
  const { policy } = await load(props);
  return (
    <article className="prose">
      <h1>{policy.title}</h1>
      <MerchantHtml html={policy.body} />
    </article>
  );
}
