import Link from "next/link";
import { redirect } from "next/navigation";
import { countOf } from "@/lib/format";
import { pageSize, searchProducts } from "@/lib/search";
import { searchHref, sorts, type SearchState, type Sort } from "@/lib/search-state";
import { ActiveFilters, Filters } from "./filters";
import { ProductGrid } from "./product-grid";

type Place = { path: string; state: SearchState };

/** Products with their filters, order and pages. All state is in the address, so it works without scripts too. */
export async function Listing({ path, state, collection }: Place & { collection?: string }) {
  const { nodes, totalCount, facets } = await searchProducts(state, collection);
  const lastPage = Math.max(Math.ceil(totalCount / pageSize), 1);
  if (state.page > lastPage) redirect(searchHref(path, state, { page: lastPage }));

  return (
    <div className="listing">
      <aside id="filters" popover="auto" aria-label="Filters">
        <Filters path={path} state={state} facets={facets} />
        <button type="button" className="button" popoverTarget="filters">Show {countOf(totalCount, "product")}</button>
      </aside>
      <div>
        <div className="toolbar">
          <p role="status">{countOf(totalCount, "product")}</p>
          <button type="button" className="pill" popoverTarget="filters">Filter</button>
          <SortMenu key={state.sort} path={path} state={state} />
        </div>
        <ActiveFilters path={path} state={state} />
        {nodes.length > 0 ? <ProductGrid products={nodes} /> : <NoMatch path={path} />}
        {lastPage > 1 && <Pager path={path} state={state} lastPage={lastPage} />}
      </div>
    </div>
  );
}

function SortMenu({ path, state }: Place) {
  const label = (sort: Sort) => (sort === "featured" && state.text ? "Best match" : sorts[sort].label);
  return (
    <details className="sort">
      <summary className="pill">{state.sort === "featured" ? "Sort" : label(state.sort)}</summary>
      <div>
        {(Object.keys(sorts) as Sort[]).map((sort) => (
          <Link key={sort} href={searchHref(path, state, { sort })} prefetch={false} scroll={false} aria-current={sort === state.sort}>
            {label(sort)}
          </Link>
        ))}
      </div>
    </details>
  );
}

function Pager({ path, state, lastPage }: Place & { lastPage: number }) {
  const step = (label: string, page: number) =>
    page >= 1 && page <= lastPage ? (
      <Link href={searchHref(path, state, { page })} prefetch={false} className="pill">{label}</Link>
    ) : (
      <span className="pill" aria-disabled="true">{label}</span>
    );
  return (
    <nav className="pager" aria-label="Pages">
      {step("Previous", state.page - 1)}
      <span>Page {state.page} of {lastPage}</span>
      {step("Next", state.page + 1)}
    </nav>
  );
}

function NoMatch({ path }: { path: string }) {
  return (
    <div className="notice">
      <h2>Nothing matches</h2>
      <p>Try fewer words or fewer filters.</p>
      <Link href={path} className="button">Start again</Link>
    </div>
  );
}
