import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Link, MarketProvider } from "@/components/market-context";
import { SearchBox } from "@/components/search-box";
import { currentMarket } from "@/lib/market";
import { shopName } from "@/lib/shop";
import { wordsFor } from "@/lib/words";
import "@/styles/base.css";
import "@/styles/home.css";
import "@/styles/listing.css";
import "@/styles/product.css";

export const metadata: Metadata = { title: { default: shopName, template: `%s · ${shopName}` } };

export default async function Layout({ children }: { children: ReactNode }) {
  const market = await currentMarket();
  const words = wordsFor(market);
  return (
    <html lang={market.locale}>
      <body>
        <MarketProvider market={market}>
          <header className="masthead">
            <div className="frame">
              <Link href="/" className="wordmark">{shopName}</Link>
              <nav aria-label={words.mainMenu}>
                <Link href="/products">{words.shopAll}</Link>
                <Link href="/collections">{words.collections}</Link>
              </nav>
              <SearchBox />
            </div>
          </header>
          <main className="frame">{children}</main>
          <footer className="colophon">
            <div className="frame">
              <span className="wordmark">{shopName}</span>
              <p>{words.colophon}</p>
            </div>
          </footer>
        </MarketProvider>
      </body>
    </html>
  );
}
