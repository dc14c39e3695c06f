"use client";

import Form from "next/form";
import { useSearchParams } from "next/navigation";
import { pathIn } from "@/lib/paths";
import { maxTextLength } from "@/lib/search-state";
import { useMarket, useWords } from "./market-context";

export function SearchBox() {
  const words = useWords();
  const text = useSearchParams().get("q") ?? "";
  return (
    <Form action={pathIn(useMarket(), "/products")} prefetch={false} role="search" className="search-box">
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="9" cy="9" r="5.5" />
        <path d="m13 13 4 4" />
      </svg>
      <input key={text} type="search" name="q" defaultValue={text} maxLength={maxTextLength} placeholder={words.search} aria-label={words.searchProducts} />
    </Form>
  );
}
