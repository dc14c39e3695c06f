"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { pathIn } from "@/lib/paths";
import { useMarket, useWords } from "./market-context";

export type Offered = { code: string; name: string }[];

/** A plain form, since the next page comes with a new layout. The route app/[market]/switch finds its address. */
export function MarketSwitch({ countries, languages }: { countries: Offered; languages: Offered }) {
  const market = useMarket();
  const words = useWords();
  const { country, language, prefix } = market;
  const path = usePathname().slice(prefix.length);
  const params = useSearchParams();

  const field = (name: "country" | "language", offered: Offered) => (
    <label hidden={offered.length < 2}>
      {words[name]}
      <select name={name} className="pill" defaultValue={market[name]?.isoCode}>
        {offered.map(({ code, name }) => (
          <option key={code} value={code}>{name}</option>
        ))}
      </select>
    </label>
  );

  return (
    <div className="market-switch">
      <button type="button" className="opener" popoverTarget="markets">
        <span className="unseen">{words.countryAndLanguage}: </span>
        {[country?.isoCode, country?.currencyCode, languages.length > 1 && languages.find(({ code }) => code === language?.isoCode)?.name].filter(Boolean).join(" · ")}
      </button>
      <form id="markets" popover="auto" className="panel" action={pathIn(market, "/switch")}>
        {field("country", countries)}
        {field("language", languages)}
        {[["path", path], ...params].map(([name, value], index) => (
          <input key={index} type="hidden" name={name} value={value} />
        ))}
        <button className="button">{words.switchMarket}</button>
      </form>
    </div>
  );
}
