import type { Metadata } from "next";
import Link from "next/link";
import { Listing } from "@/components/listing";
import { getCollection } from "@/lib/collections";
import { collectionPath, handleIn, type HandleParams } from "@/lib/paths";
import { parseSearch, type SearchParams } from "@/lib/search-state";

type Props = { params: HandleParams; searchParams: Promise<SearchParams> };

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { seo, title, description } = await getCollection(await handleIn(params));
  return { title: seo.title || title, description: seo.description || description };
}

export default async function Collection({ params, searchParams }: Props) {
  const handle = await handleIn(params);
  const state = parseSearch(await searchParams);
  const collection = await getCollection(handle);
  return (
    <>
      <header className="page-title">
        <Link href="/collections" className="eyebrow">Collections</Link>
        <h1>{collection.title}</h1>
        {collection.description && <p className="lead">{collection.description}</p>}
      </header>
      <Listing path={collectionPath(handle)} state={state} collection={handle} />
    </>
  );
}
