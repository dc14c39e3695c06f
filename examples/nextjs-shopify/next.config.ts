import type { NextConfig } from "next";

/** The shape of a market's prefix, such as de-de. Whether the shop has that market is decided in lib/market.ts. */
const prefix = "[a-z]{2,3}(?:-[a-z0-9]{2,4}){0,2}(?:/|$)";

export default {
  // Every page is in app/[market], although the default market's addresses have no prefix.
  rewrites: async () => [
    { source: "/", destination: "/default" },
    { source: `/:path((?!${prefix}).+)`, destination: "/default/:path" },
  ],
  poweredByHeader: false,
  // These two keep `next dev` from writing notes of its own into the project.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Next forgets at a restart which tags were revalidated, so results kept on disk would come back stale.
    isrFlushToDisk: false,
  },
} satisfies NextConfig;
