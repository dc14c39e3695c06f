import type { NextConfig } from "next";

export default {
  poweredByHeader: false,
  // These two keep `next dev` from writing notes of its own into the project.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Next forgets at a restart which tags were revalidated, so pages kept on disk would come back stale.
    isrFlushToDisk: false,
    // How long a browser reuses a page that it has seen. This is the least that Next allows.
    staleTimes: { static: 30 },
  },
} satisfies NextConfig;
