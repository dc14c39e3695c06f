import { redirect } from "next/navigation";
import { currentAddress } from "@/lib/market";
import { pathIn, type Market } from "@/lib/paths";
import { pageSize, searchProducts } from "@/lib/search";
import { parseSearch, searchHref } from "@/lib/search-state";
import { wordsFor } from "@/lib/words";
import { ActiveFilters, Filters, SortMenu } from "./filters";
import { Link } from "./market-context";
import { ProductGrid } from "./product-grid";
import { SearchLink, SearchProvider } from "./search-context";

/** Products with their filters, order and pages. All state is in the address. */
export async function Listing({ market, path, collection }: { market: Market; path: string; collection?: string }) {
  const words = wordsFor(market);
  const state = parseSearch((await currentAddress()).searchParams);
  const { exact, partial, totalCount, facets, priceRange } = await searchProducts(market, state, collection);
  const lastPage = Math.max(Math.ceil(totalCount / pageSize), 1);
  if (state.page > lastPage) redirect(searchHref(pathIn(market, path), { ...state, page: lastPage }));

  const step = (label: string, page: number) =>
    page >= 1 && page <= lastPage ? (
      <SearchLink change={{ page }} scroll className="pill">{label}</SearchLink>
    ) : (
      <span className="pill" aria-disabled="true">{label}</span>
    );

  return (
    <SearchProvider path={path} loaded={state}>
      <Filters facets={facets} priceRange={priceRange} totalCount={totalCount} />
      <div>
        <div className="toolbar">
          <p role="status">{words.productCount(totalCount)}</p>
          <button type="button" className="pill" popoverTarget="filters">{words.filter}</button>
          <SortMenu />
        </div>
        <ActiveFilters />
        {exact.length > 0 && <ProductGrid market={market} hits={exact} />}
        {partial.length > 0 && (
          <section className="close-matches" aria-label={words.closeMatches}>
            <h2>{words.closeMatches}</h2>
            <p>{words.closeMatchesLead}</p>
            <ProductGrid market={market} hits={partial} />
          </section>
        )}
        {totalCount === 0 && (
          <div className="notice">
            <h2>{words.nothingMatches}</h2>
            <p>{words.nothingMatchesLead}</p>
            <Link href={path} className="button">{words.startAgain}</Link>
          </div>
        )}
        {lastPage > 1 && (
          <nav className="pager" aria-label={words.pages}>
            {step(words.previous, state.page - 1)}
            <span>{words.pageOf(state.page, lastPage)}</span>
            {step(words.next, state.page + 1)}
          </nav>
        )}
      </div>
    </SearchProvider>
  );
}
