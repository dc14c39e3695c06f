import type { Metadata } from "next";
import { Listing } from "@/components/listing";
import { alternatesOf } from "@/lib/addresses";
import { currentAddress, marketIn } from "@/lib/market";
import type { RouteProps } from "@/lib/paths";
import { parseSearch } from "@/lib/search-state";
import { wordsFor } from "@/lib/words";

export async function generateMetadata({ params }: RouteProps): Promise<Metadata> {
  const market = await marketIn(params);
  return { title: wordsFor(market).shopAll, alternates: await alternatesOf(market, "/products") };
}

export default async function Products({ params }: RouteProps) {
  const market = await marketIn(params);
  const words = wordsFor(market);
  const { text } = parseSearch((await currentAddress()).searchParams);
  return (
    <>
      <header className="page-title">
        <h1>{text ? words.resultsFor(text) : words.shopAll}</h1>
      </header>
      <Listing market={market} path="/products" />
    </>
  );
}
