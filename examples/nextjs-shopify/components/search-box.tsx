"use client";

import Form from "next/form";
import { useSearchParams } from "next/navigation";
import { maxTextLength } from "@/lib/search-state";

export function SearchBox({ text }: { text: string }) {
  return (
    <Form action="/products" role="search" className="search-box">
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="9" cy="9" r="5.5" />
        <path d="m13 13 4 4" />
      </svg>
      <input key={text} type="search" name="q" defaultValue={text} maxLength={maxTextLength} placeholder="Search" aria-label="Search products" />
    </Form>
  );
}

export function CurrentSearchBox() {
  return <SearchBox text={useSearchParams().get("q") ?? ""} />;
}
