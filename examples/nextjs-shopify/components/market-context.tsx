"use client";

import NextLink from "next/link";
import { createContext, use, type ComponentProps, type ReactNode } from "react";
import { pathIn, type Market } from "@/lib/paths";
import { wordsFor } from "@/lib/words";

const MarketContext = createContext<Market | null>(null);

export function MarketProvider({ market, children }: { market: Market; children: ReactNode }) {
  return <MarketContext value={market}>{children}</MarketContext>;
}

export const useMarket = () => use(MarketContext)!;
export const useWords = () => wordsFor(useMarket());

/** A link that stays in the visitor's market. It does not prefetch, which would render a page for every card that scrolls past. */
export function Link({ href, ...props }: ComponentProps<typeof NextLink> & { href: string }) {
  const market = useMarket();
  return <NextLink href={href.startsWith("/") ? pathIn(market, href) : href} prefetch={false} {...props} />;
}
