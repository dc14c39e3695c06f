import type { Market } from "../paths";
import { de } from "./de";
import { en } from "./en";

const languages: Record<string, typeof en> = { de, en };

/** The site's own words, which are English in a language that has no file here. The shop's words come from UDL. */
export function wordsFor(market: Market): typeof en {
  return languages[new Intl.Locale(market.locale).language] ?? en;
}
