import type { Metadata } from "next";
import { CollectionGrid } from "@/components/collection-grid";
import { alternatesOf } from "@/lib/addresses";
import { getCollections } from "@/lib/collections";
import { marketIn } from "@/lib/market";
import type { RouteProps } from "@/lib/paths";
import { wordsFor } from "@/lib/words";

export async function generateMetadata({ params }: RouteProps): Promise<Metadata> {
  const market = await marketIn(params);
  return { title: wordsFor(market).collections, alternates: await alternatesOf(market, "/collections") };
}

export default async function Collections({ params }: RouteProps) {
  const market = await marketIn(params);
  return (
    <>
      <header className="page-title">
        <h1>{wordsFor(market).collections}</h1>
      </header>
      <CollectionGrid market={market} collections={await getCollections(market)} />
    </>
  );
}
