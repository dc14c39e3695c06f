import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MarketProvider } from "@/components/market-context";
import { Masthead } from "@/components/masthead";
import { MenuList } from "@/components/menu";
import { currentMarket } from "@/lib/market";
import { getMenu, getShop } from "@/lib/shop";
import { wordsFor } from "@/lib/words";
import "@/styles/base.css";
import "@/styles/content.css";
import "@/styles/home.css";
import "@/styles/layout.css";
import "@/styles/listing.css";
import "@/styles/product.css";

export async function generateMetadata(): Promise<Metadata> {
  const { name, description } = await getShop(await currentMarket());
  // Next reads %s in a template as the page's title, so one in the shop's name is broken up.
  return { title: { default: name, template: `%s · ${name.replaceAll("%s", "% s")}` }, description };
}

export default async function Layout({ children }: { children: ReactNode }) {
  const market = await currentMarket();
  const words = wordsFor(market);
  const [shop, footerMenu] = await Promise.all([getShop(market), getMenu(market, "footer")]);
  return (
    <html lang={market.locale}>
      <body>
        <MarketProvider market={market}>
          <Masthead market={market} />
          <main className="frame">{children}</main>
          <footer className="colophon">
            <div className="frame">
              <div>
                <p className="wordmark">{shop.name}</p>
                <p>{shop.description}</p>
              </div>
              {footerMenu && <nav aria-label={words.footerMenu}><MenuList items={footerMenu} /></nav>}
              <small>{words.colophon}</small>
            </div>
          </footer>
        </MarketProvider>
      </body>
    </html>
  );
}
