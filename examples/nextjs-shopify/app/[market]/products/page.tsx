import type { Metadata } from "next";
import { Listing } from "@/components/listing";
import { currentAddress, marketIn } from "@/lib/market";
import type { RouteProps } from "@/lib/paths";
import { parseSearch } from "@/lib/search-state";
import { wordsFor } from "@/lib/words";

export async function generateMetadata({ params }: RouteProps): Promise<Metadata> {
  return { title: wordsFor(await marketIn(params)).shopAll };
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
