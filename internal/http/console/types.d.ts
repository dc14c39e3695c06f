// The shapes that the console's modules share, and what it reads of the admin routes' replies. Only tsc reads this file.
import type { Params } from "./address.js";
import type { Content } from "./render.js";

/** load runs again and again while the page is open. view runs after each load, and every second. */
export interface Page<Data> {
  tab: string;
  load(params: Params, signal: AbortSignal): Promise<Data>;
  view(data: Data, params: Params): Content;
}

export interface Shelf {
  id: string;
  name: string;
  storeView?: string;
  markets?(signal: AbortSignal): Promise<Markets>;
  search(params: Params, page: { first: number; offset: number }, signal: AbortSignal): Promise<Found>;
  product(params: Params, signal: AbortSignal): Promise<Product | null>;
}

export interface Markets {
  countries: { isoCode: string; name: string; currencyCode: string; default: boolean }[];
  languages: { locale: string; name: string; primary: boolean }[];
}

export interface Found { totalCount: number; exactCount: number; tiles: Tile[] }

export interface Tile { address: Params; title: string; price: string; available: boolean; image?: string }

export interface Product extends Tile {
  facts: [string, string | null][];
  variants: Variant[];
  /** Words for the fields whose values are ids, by the field's path. */
  labels: Map<string, string>;
  historySearch: Params;
  originsSearch: Params;
}

export interface Variant {
  key: string; name: string; sku: string | null; address?: Params;
  price: string; reducedFrom?: string; available: boolean; quantity?: number | null;
}

export interface Status { sources: Source[]; remote?: Remote; instances: { host: string; superseded: string[] }[] }

export interface Source {
  name: string; type: string; state: string; ready: boolean;
  phase: string; progressDone: number; progressTotal: number;
  lastSyncAt: string | null; lastFullSyncAt: string | null;
  nodes: Record<string, number>;
  pendingKeys: number; oldestPendingSeconds: number; failingKeys: number;
  failing: { kind: string; key: string; lastError: string; retryAt: string }[];
  driftRepaired: number; driftTotal: number;
  lastError: string; lastErrorAt: string | null; warnings: string[]; alerts: { message: string }[];
}

export interface Remote { state: string; ready: boolean; sources: string[]; lastSyncAt: string | null; lastLoadAt: string | null; lastError?: string }

export interface Change { event: string; nodeId: string; nodeType: string; source: string; label: string; at: string }

export interface Pin { name: string; version: number; createdAt: string; expiresAt: string }

export interface Timings { from: string; until: string; stepSeconds: number; timings: Timing[] }

export interface Timing { source: string; kind: string; at: string; count: number; meanSeconds: number; slowestSeconds: number }

export interface Target {
  name: string; index: number; state: string; failures: number;
  lastError?: string; lastSuccessAt: string | null; nextAttemptAt: string | null;
}

export interface Delivery {
  id: number; target: string; replay: boolean; status: number; error: string; durationMs: number; endedAt: string;
  payload: { event: string; summary?: Record<string, number>; tags?: string[] };
}

export interface History {
  changes: {
    changedAt: string; nodeType: string; handle: string; sku: string; cause: string;
    field: string; oldValue: unknown; newValue: unknown; summary: string;
  }[];
  prices: Step[];
  stock: Step[];
  truncated: boolean;
}

export interface Step { changedAt: string; nodeId: string; sku: string; unit: string; old: number | null; new: number | null }

export interface Origin { field: string; value: unknown; source: string; shadows?: string[] }

export interface ImportResult {
  error?: string; notes?: string[];
  applied: number; ignored: number; removed?: number;
  rejected: { index: number; row?: number; id?: string; error: string }[]; moreRejected?: number;
  changes?: { id: string; storeView?: string; field: string; from: unknown; to: unknown }[]; moreChanges?: number;
}
