"use client";

import { useEffect, useRef, useState, type SyntheticEvent, type ToggleEvent } from "react";
import { pathIn } from "@/lib/paths";
import type { Facet, PriceRange } from "@/lib/search";
import { chosenValues, optionPrefix, parseSearch, searchHref, sorts, type Sort } from "@/lib/search-state";
import { useMarket, useWords } from "./market-context";
import { SearchLink, useSearch } from "./search-context";

const formId = "filter-form";
const openGroups = 3;

/** Every control applies the whole form, so a typed price counts whichever of them is used next. */
function useApply() {
  const { state, go } = useSearch();
  return () => {
    const next = parseSearch(new FormData(document.forms.namedItem(formId)!));
    if (searchHref("", next) !== searchHref("", { ...state, page: 1 })) go(next);
  };
}

/** A column on a wide screen and a drawer on a narrow one. It is a plain form too, which works without scripts. */
export function Filters({ facets, priceRange, totalCount }: { facets: Facet[]; priceRange: PriceRange; totalCount: number }) {
  const { path, state } = useSearch();
  const market = useMarket();
  const words = useWords();
  const apply = useApply();

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    apply();
  }

  function applyOnClosing(event: ToggleEvent) {
    if (event.target === event.currentTarget && event.newState === "closed") apply();
  }

  return (
    <aside id="filters" popover="auto" aria-label={words.filters} onToggle={applyOnClosing}>
      <form id={formId} action={pathIn(market, path)} className="filters" onSubmit={submit}>
        {state.text && <input type="hidden" name="q" value={state.text} />}
        {state.expanded.map((facet) => (
          <input key={facet} type="hidden" name="all" value={facet} />
        ))}
        <details open>
          <summary>{words.price}</summary>
          <div className="price-range">
            <PriceInput name="min" label={words.lowestPrice} hint={priceRange && Math.floor(Number(priceRange.min))} />
            <PriceInput name="max" label={words.highestPrice} hint={priceRange && Math.ceil(Number(priceRange.max))} />
            <button className="pill">{words.apply}</button>
          </div>
        </details>
        {facets.map((facet, index) => facet.values.length > 0 && <FacetGroup key={facet.name} facet={facet} startsOpen={index < openGroups} />)}
      </form>
      <button type="button" className="button" popoverTarget="filters">{words.showProducts(totalCount)}</button>
    </aside>
  );
}

function FacetGroup({ facet, startsOpen }: { facet: Facet; startsOpen: boolean }) {
  const { state } = useSearch();
  const words = useWords();
  const apply = useApply();
  const { name, values, totalValues } = facet;
  const chosen = chosenValues(state, name);
  const expanded = state.expanded.includes(name);
  // Only the visitor closes a group, so it stays open when its last value is unticked.
  const [open] = useState(startsOpen || expanded || chosen.length > 0);
  const title = name.startsWith(optionPrefix) ? name.slice(optionPrefix.length) : words.facets[name as keyof typeof words.facets];

  return (
    <details open={open} aria-label={title}>
      <summary>{title}</summary>
      <div className="values">
        {values.map(({ value, count }) => (
          <label key={value}>
            <input type="checkbox" name={name} value={value} checked={chosen.includes(value)} onChange={apply} />
            {name === "availableForSale" ? words.inStock : value} <small>{count}</small>
          </label>
        ))}
      </div>
      {(expanded || totalValues > values.length) && (
        <SearchLink className="more" rel="nofollow" change={{ page: state.page, expanded: expanded ? state.expanded.filter((other) => other !== name) : [...state.expanded, name] }}>
          {expanded ? words.showFewer : words.showAll(totalValues)}
        </SearchLink>
      )}
    </details>
  );
}

function PriceInput({ name, label, hint }: { name: "min" | "max"; label: string; hint: number | null }) {
  const applied = useSearch().state[name];
  const input = useRef<HTMLInputElement>(null);
  // The field keeps what is being typed until the address names another price, as after Back or "Clear all".
  useEffect(() => {
    input.current!.value = applied;
  }, [applied]);
  return <input ref={input} type="number" name={name} min="0" step="any" inputMode="decimal" defaultValue={applied} placeholder={String(hint ?? "")} aria-label={label} />;
}

export function SortMenu() {
  const { state } = useSearch();
  const words = useWords();
  return (
    <select name="sort" form={formId} className="pill" aria-label={words.sortBy} value={state.sort} onChange={useApply()}>
      {(Object.keys(sorts) as Sort[]).map((sort) => (
        <option key={sort} value={sort}>{sort === "featured" && state.text ? words.bestMatch : words.sorts[sort]}</option>
      ))}
    </select>
  );
}

export function ActiveFilters() {
  const { state } = useSearch();
  const words = useWords();
  const chips = [
    ...state.choices.map((choice) => ({
      label: choice.facet === "availableForSale" ? words.inStock : choice.value,
      change: { choices: state.choices.filter((other) => other !== choice) },
    })),
    ...(state.min ? [{ label: words.from(state.min), change: { min: "" } }] : []),
    ...(state.max ? [{ label: words.upTo(state.max), change: { max: "" } }] : []),
  ];
  if (chips.length === 0) return null;
  return (
    <div className="chips">
      {chips.map(({ label, change }, index) => (
        <SearchLink key={index} change={change} className="chip" aria-label={words.remove(label)}>{label}</SearchLink>
      ))}
      <SearchLink change={{ choices: [], min: "", max: "" }}>{words.clearAll}</SearchLink>
    </div>
  );
}
