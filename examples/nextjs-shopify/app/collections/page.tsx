import type { Metadata } from "next";
import { connection } from "next/server";
import { CollectionGrid } from "@/components/collection-grid";
import { getCollections } from "@/lib/collections";

export const metadata: Metadata = { title: "Collections" };

export default async function Collections() {
  await connection();
  return (
    <>
      <header className="page-title">
        <h1>Collections</h1>
      </header>
      <CollectionGrid collections={await getCollections()} />
    </>
  );
}
