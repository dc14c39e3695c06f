import { getMarkets } from "@/lib/market";
import type { Market } from "@/lib/paths";
import { getMenu, getShop } from "@/lib/shop";
import { wordsFor } from "@/lib/words";
import { Link } from "./market-context";
import { MarketSwitch, type Offered } from "./market-switch";
import { MainMenu } from "./menu";
import { SearchBox } from "./search-box";

export async function Masthead({ market }: { market: Market }) {
  const words = wordsFor(market);
  const [shop, menu, markets] = await Promise.all([getShop(market), getMenu(market, "main-menu"), getMarkets()]);
  const plainMenu = [
    { title: words.shopAll, href: "/products", items: [] },
    { title: words.collections, href: "/collections", items: [] },
  ];

  // Countries are named in the page's language, and each language in its own.
  const nameOf = (type: "region" | "language", code: string, locale: string) => new Intl.DisplayNames(locale, { type }).of(code) ?? code;
  const countries = markets.flatMap(({ country }) => (country ? { code: country.isoCode, name: `${nameOf("region", country.isoCode, market.locale)} (${country.currencyCode})` } : []));
  const languages = markets.flatMap(({ language }) => (language ? { code: language.isoCode, name: nameOf("language", language.locale, language.locale) } : []));
  const distinct = (offered: Offered) => [...new Map(offered.map((each) => [each.code, each])).values()].sort((a, b) => a.name.localeCompare(b.name, market.locale));

  return (
    <header className="masthead">
      <div className="frame">
        <Link href="/" className="wordmark">{shop.name}</Link>
        <MainMenu items={menu?.length ? menu : plainMenu} label={words.mainMenu} />
        <SearchBox />
        {markets.length > 1 && <MarketSwitch countries={distinct(countries)} languages={distinct(languages)} />}
      </div>
    </header>
  );
}
