import { currentAddress, marketIn } from "@/lib/market";
import { merchantFeed } from "@/lib/merchant-feed";
import type { RouteProps } from "@/lib/paths";
import { xmlResponse } from "@/lib/xml";

export async function GET(_request: Request, { params }: RouteProps) {
  return xmlResponse(merchantFeed(await marketIn(params), (await currentAddress()).origin));
}
