"use client";

import { useRouter } from "next/navigation";
import { createContext, use, useOptimistic, useTransition, type ComponentProps, type ReactNode } from "react";
import { pathIn } from "@/lib/paths";
import { searchHref, type SearchState } from "@/lib/search-state";
import { Link, useMarket } from "./market-context";

type Search = { path: string; state: SearchState; go: (next: SearchState, scroll?: boolean) => void };

const SearchContext = createContext<Search | null>(null);

export const useSearch = () => use(SearchContext)!;

/** Gives every control the latest state that was asked for, so that a second click adds to one that is still loading. */
export function SearchProvider({ path, loaded, children }: { path: string; loaded: SearchState; children: ReactNode }) {
  const router = useRouter();
  const base = pathIn(useMarket(), path);
  const [state, setState] = useOptimistic(loaded);
  const [loading, startTransition] = useTransition();

  function go(next: SearchState, scroll = false) {
    startTransition(() => {
      setState(next);
      router.push(searchHref(base, next), { scroll });
    });
  }

  return (
    <SearchContext value={{ path, state, go }}>
      <div className="listing" aria-busy={loading}>{children}</div>
    </SearchContext>
  );
}

/** A link to the listing after a change, which leads back to the first page unless it names another. */
export function SearchLink({ change, scroll, ...props }: Omit<ComponentProps<typeof Link>, "href"> & { change: Partial<SearchState> }) {
  const { path, state, go } = useSearch();
  const next = { ...state, page: 1, ...change };
  function navigate(event: { preventDefault: () => void }) {
    event.preventDefault();
    go(next, scroll);
  }
  return <Link href={searchHref(path, next)} onNavigate={navigate} {...props} />;
}
