import type { Market } from "../paths";
import { en } from "./en";

const languages: Record<string, typeof en> = { en };

/** The site's own words, which are English in a language that has no file here. The shop's words come from UDL. */
export function wordsFor(market: Market): typeof en {
  return languages[new Intl.Locale(market.locale).language] ?? en;
}
