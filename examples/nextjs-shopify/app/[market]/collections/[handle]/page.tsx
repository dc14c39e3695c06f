import type { Metadata } from "next";
import { Listing } from "@/components/listing";
import { Link } from "@/components/market-context";
import { alternatesOf, found } from "@/lib/addresses";
import { getCollection } from "@/lib/collections";
import { marketIn } from "@/lib/market";
import { collectionPath, handleIn, type RouteProps } from "@/lib/paths";
import { wordsFor } from "@/lib/words";

export async function generateMetadata({ params }: RouteProps<"handle">): Promise<Metadata> {
  const market = await marketIn(params);
  const collection = await found(market, getCollection(market, await handleIn(params)));
  const { seo, title, description } = collection;
  return { title: seo.title || title, description: seo.description || description, alternates: await alternatesOf(market, collection) };
}

export default async function Collection({ params }: RouteProps<"handle">) {
  const market = await marketIn(params);
  const handle = await handleIn(params);
  const collection = await found(market, getCollection(market, handle));
  return (
    <>
      <header className="page-title">
        <Link href="/collections" className="eyebrow">{wordsFor(market).collections}</Link>
        <h1>{collection.title}</h1>
        {collection.description && <p className="lead">{collection.description}</p>}
      </header>
      <Listing market={market} path={collectionPath(handle)} collection={handle} />
    </>
  );
}
