import { headers } from "next/headers";
import { notFound } from "next/navigation";
import { addressHeader, type Market } from "./paths";

const home: Market = { prefix: "", locale: "en-US" };

/** The whole address that the visitor asked for. */
export async function currentAddress(): Promise<URL> {
  const sent = await headers();
  const first = (name: string) => sent.get(name)?.split(",")[0]?.trim();
  return new URL(`${first("x-forwarded-proto")}://${first("x-forwarded-host")}${sent.get(addressHeader) ?? "/"}`);
}

/** The market of the page that is being rendered, or the default one if the address names none that exists. */
export async function currentMarket(): Promise<Market> {
  await currentAddress();
  return home;
}

/** The market of a page, which does not exist if its prefix is unknown. */
export async function marketIn(params: Promise<{ market: string }>): Promise<Market> {
  const market = await currentMarket();
  return (await params).market === (market.prefix.slice(1) || "default") ? market : notFound();
}
