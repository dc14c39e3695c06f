"use client";

import { Link, useWords } from "@/components/market-context";

export default function NotFound() {
  const words = useWords();
  return (
    <div className="notice">
      <h1>{words.notFound}</h1>
      <p>{words.notFoundLead}</p>
      <Link href="/products" className="button">{words.shopEverything}</Link>
    </div>
  );
}
