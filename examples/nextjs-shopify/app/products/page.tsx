import type { Metadata } from "next";
import { Listing } from "@/components/listing";
import { parseSearch, type SearchParams } from "@/lib/search-state";

export const metadata: Metadata = { title: "Shop all" };

export default async function Products({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const state = parseSearch(await searchParams);
  return (
    <>
      <header className="page-title">
        <h1>{state.text ? `Results for “${state.text}”` : "Shop all"}</h1>
      </header>
      <Listing path="/products" state={state} />
    </>
  );
}
