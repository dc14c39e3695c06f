import { currentAddress, marketIn } from "@/lib/market";
import { merchantFeed } from "@/lib/merchant-feed";
import type { RouteProps } from "@/lib/paths";
import { getShop } from "@/lib/shop";
import { xmlResponse } from "@/lib/xml";

export async function GET(_request: Request, { params }: RouteProps) {
  const market = await marketIn(params);
  return xmlResponse(merchantFeed(market, (await currentAddress()).origin, (await getShop(market)).name));
}
