import { headers } from "next/headers";
import { cache } from "react";
import { graphql } from "./graphql";
import { addressHeader, type Market } from "./paths";
import { followRedirect } from "./redirects";
import { queryIfAllowed } from "./udl";

// These are two queries because a shop may report its language and lack the scope for its countries.
const Countries = graphql(`
  query Countries {
    shopifyLocalization { countries { isoCode currencyCode default } }
  }
`);

const Languages = graphql(`
  query Languages {
    shopifyLocalization { languages { isoCode locale primary } }
  }
`);

/** Every mirrored country in every mirrored language, the default pair first. A shop that reports neither has one market. */
export const getMarkets = cache(async (): Promise<[Market, ...Market[]]> => {
  const countries = (await queryIfAllowed(null, Countries, {}, ["ShopifyShop"]))?.shopifyLocalization.countries ?? [];
  const languages = (await queryIfAllowed(null, Languages, {}, ["ShopifyShop"]))?.shopifyLocalization.languages ?? [];
  const markets = orNull(countries).flatMap((country) =>
    orNull(languages).map((language) => {
      const isDefault = country?.default !== false && language?.primary !== false;
      const prefix = isDefault ? "" : `/${[language?.locale, country?.isoCode].filter(Boolean).join("-").toLowerCase()}`;
      return { prefix, locale: new Intl.Locale(language?.locale ?? "en", { region: country?.isoCode }).toString(), country, language };
    }),
  );
  return markets.sort((a, b) => a.prefix.localeCompare(b.prefix)) as [Market, ...Market[]];
});

const orNull = <Item>(items: Item[]) => (items.length > 0 ? items : [null]);

/** The whole address that the visitor asked for. */
export async function currentAddress(): Promise<URL> {
  const sent = await headers();
  const first = (name: string) => sent.get(name)?.split(",")[0]?.trim();
  return new URL(`${first("x-forwarded-proto")}://${first("x-forwarded-host")}${sent.get(addressHeader) ?? "/"}`);
}

/** The market that the address names, or else the default one. */
export async function currentMarket(): Promise<Market> {
  const { pathname } = await currentAddress();
  const markets = await getMarkets();
  return markets.find(({ prefix }) => prefix === `/${pathname.split("/")[1]}`) ?? markets[0];
}

/** The market of a page, which does not exist under a prefix that is no market's. */
export async function marketIn(params: Promise<{ market: string }>): Promise<Market> {
  const market = await currentMarket();
  return (await params).market === (market.prefix.slice(1) || "default") ? market : missing();
}

/** Ends a request for something that the shop lacks, with the merchant's redirect or else with 404. */
export async function missing(): Promise<never> {
  return followRedirect(await currentMarket(), await currentAddress());
}
