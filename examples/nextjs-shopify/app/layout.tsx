import type { Metadata } from "next";
import Link from "next/link";
import { Suspense, type ReactNode } from "react";
import { CurrentSearchBox, SearchBox } from "@/components/search-box";
import "@/styles/base.css";
import "@/styles/home.css";
import "@/styles/listing.css";
import "@/styles/product.css";

const shopName = "Good Measure";

export const metadata: Metadata = { title: { default: shopName, template: `%s · ${shopName}` } };

// The layout reads no shop data. If it did, every page would carry its tags and be dropped at each change.
export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <header className="masthead">
          <div className="frame">
            <Link href="/" className="wordmark">{shopName}</Link>
            <nav aria-label="Main">
              <Link href="/products">Shop all</Link>
              <Link href="/collections">Collections</Link>
            </nav>
            <Suspense fallback={<SearchBox text="" />}>
              <CurrentSearchBox />
            </Suspense>
          </div>
        </header>
        <main className="frame">{children}</main>
        <footer className="colophon">
          <div className="frame">
            <span className="wordmark">{shopName}</span>
            <p>An example storefront. Products, stories and reviews come from one UDL server.</p>
          </div>
        </footer>
      </body>
    </html>
  );
}
