import { graphql } from "./graphql";
import { merchantHref, type Market } from "./paths";
import { queryIfAllowed } from "./udl";

const Shop = graphql(`
  query Shop {
    shopifyShop { name description }
  }
`);

export async function getShop(market: Market) {
  const data = await queryIfAllowed(market, Shop, {}, ["ShopifyShop"]);
  return data?.shopifyShop ?? { name: "Good Measure", description: null };
}

// Shopify's menus have three levels. UDL leaves out the items for hidden things, and translates the handles in `url`.
const Menu = graphql(`
  query Menu($handle: String!) {
    shopifyMenu(handle: $handle) {
      items { title url items { title url items { title url } } }
    }
  }
`);

type ShopItem = { title: string; url: string | null; items?: ShopItem[] };
export type MenuItem = { title: string; href: string | undefined; items: MenuItem[] };

const toItem = ({ title, url, items = [] }: ShopItem): MenuItem => ({ title, href: merchantHref(url), items: items.map(toItem) });

/** Nothing, if the shop has no such menu or UDL may not read it. */
export async function getMenu(market: Market, handle: string): Promise<MenuItem[] | undefined> {
  const data = await queryIfAllowed(market, Menu, { handle }, ["ShopifyMenu"]);
  return data?.shopifyMenu?.items.map(toItem);
}
