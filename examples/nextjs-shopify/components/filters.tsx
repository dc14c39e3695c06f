import Form from "next/form";
import Link from "next/link";
import type { Facet } from "@/lib/search";
import { chosenValues, optionPrefix, searchHref, toggleHref, toParams, type Choice, type SearchState } from "@/lib/search-state";

type Place = { path: string; state: SearchState };

const fixedFacets = new Map([
  ["availableForSale", "Availability"],
  ["productType", "Type"],
  ["vendor", "Brand"],
]);
/** Shopify gives this option to a product that has no others. */
const placeholderOption = `${optionPrefix}Title`;
const openGroups = 3;

const valueLabel = ({ facet, value }: Choice) => (facet === "availableForSale" ? "In stock" : value);

export function Filters({ path, state, facets }: Place & { facets: Facet[] }) {
  const fixed = [...fixedFacets.keys()].flatMap((name) => facets.filter((facet) => facet.name === name));
  const options = facets.filter(({ name }) => name.startsWith(optionPrefix) && name !== placeholderOption);
  return (
    <div className="filters">
      {[...fixed, ...options].map((facet, index) => (
        <FacetGroup key={facet.name} path={path} state={state} facet={facet} open={index < openGroups} />
      ))}
      <PriceRange key={`${state.min}-${state.max}`} path={path} state={state} />
    </div>
  );
}

function FacetGroup({ path, state, facet, open }: Place & { facet: Facet; open: boolean }) {
  const chosen = chosenValues(state, facet.name);
  const values = facet.values
    .filter(({ value }) => (facet.name === "availableForSale" ? value === "true" : value !== ""))
    .toSorted((a, b) => a.value.localeCompare(b.value, "en", { numeric: true }));
  if (values.length === 0) return null;
  return (
    <details open={open || chosen.length > 0}>
      <summary>{fixedFacets.get(facet.name) ?? facet.name.slice(optionPrefix.length)}</summary>
      <div className="values">
        {values.map(({ value, count }) => {
          const choice = { facet: facet.name, value };
          return (
            <Link key={value} href={toggleHref(path, state, choice)} prefetch={false} scroll={false} rel="nofollow" aria-current={chosen.includes(value)}>
              {valueLabel(choice)} <small>{count}</small>
            </Link>
          );
        })}
      </div>
    </details>
  );
}

function PriceRange({ path, state }: Place) {
  const kept = [...toParams({ ...state, min: "", max: "", page: 1 })];
  return (
    <details open>
      <summary>Price</summary>
      <Form action={path} prefetch={false} scroll={false} className="price-range">
        {kept.map(([name, value]) => (
          <input key={`${name}=${value}`} type="hidden" name={name} value={value} />
        ))}
        <input type="number" name="min" min="0" step="0.01" defaultValue={state.min} placeholder="Min" aria-label="Lowest price" />
        <input type="number" name="max" min="0" step="0.01" defaultValue={state.max} placeholder="Max" aria-label="Highest price" />
        <button className="pill">Set</button>
      </Form>
    </details>
  );
}

export function ActiveFilters({ path, state }: Place) {
  const chips = state.choices.map((choice) => ({ label: valueLabel(choice), href: toggleHref(path, state, choice) }));
  if (state.min) chips.push({ label: `From ${state.min}`, href: searchHref(path, state, { min: "" }) });
  if (state.max) chips.push({ label: `Up to ${state.max}`, href: searchHref(path, state, { max: "" }) });
  if (chips.length === 0) return null;
  return (
    <div className="chips">
      {chips.map(({ label, href }) => (
        <Link key={href} href={href} prefetch={false} scroll={false} className="chip" aria-label={`Remove ${label}`}>{label}</Link>
      ))}
      <Link href={searchHref(path, state, { choices: [], min: "", max: "" })} prefetch={false} scroll={false}>Clear all</Link>
    </div>
  );
}
