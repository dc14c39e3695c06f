import type { MetadataRoute } from "next";
import { currentAddress } from "@/lib/market";

export default async function robots(): Promise<MetadataRoute.Robots> {
  return { rules: { userAgent: "*", allow: "/" }, sitemap: `${(await currentAddress()).origin}/sitemap.xml` };
}
