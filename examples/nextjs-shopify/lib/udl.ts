import "server-only";
import { randomUUID } from "node:crypto";
import type { TadaDocumentNode } from "gql.tada";
import { print } from "graphql";
import { unstable_cache } from "next/cache";
import { cache } from "react";
import type { Market } from "./paths";
import { nextTag } from "./tags";

/** Webhooks keep pages fresh. This only bounds the harm of one that goes astray. */
const fallbackSeconds = 600;

type Reply<Data> = { data: Data; errors?: { message: string; extensions?: { code?: string } }[] };

/**
 * Runs a query and caches the result until UDL's webhook names one of the tags. The fetch cache will not do, since it
 * would also keep a 200 that carries an error such as SOURCE_NOT_READY.
 */
export function query<Data, Variables>(market: Market, document: TadaDocumentNode<Data, Variables>, variables: NoInfer<Variables>, tags: string[]) {
  return cachedPost(requestBody(market, document, variables), "udl", ...tags) as Promise<Data>;
}

/** For feeds, which are too large to cache and are seldom read. */
export function queryUncached<Data, Variables>(market: Market, document: TadaDocumentNode<Data, Variables>, variables: NoInfer<Variables>) {
  return post(requestBody(market, document, variables)) as Promise<Data>;
}

/**
 * Next dates a cache entry by when it was stored, so a webhook that arrives while a query is under way would not expire
 * the old answer. The tags therefore belong to a stamp that is stored before the query starts, and the answer is kept
 * under that stamp. Once a webhook has expired the stamp, nobody finds the answer again.
 */
const cachedPost = cache(async (body: string, ...tags: string[]) => {
  const stamp = await unstable_cache(async () => randomUUID(), [body], { tags: tags.map(nextTag), revalidate: fallbackSeconds })();
  return unstable_cache(post, [stamp])(body);
});

function requestBody(market: Market, document: Parameters<typeof print>[0], variables: unknown): string {
  return JSON.stringify({ query: print(document), variables });
}

async function post(body: string): Promise<unknown> {
  const { UDL_URL, UDL_READ_TOKEN } = process.env;
  const response = await fetch(`${(UDL_URL || "http://127.0.0.1:4000").replace(/\/+$/, "")}/graphql`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(UDL_READ_TOKEN && { Authorization: `Bearer ${UDL_READ_TOKEN}` }) },
    body,
    signal: AbortSignal.timeout(60_000),
  });
  if (!response.ok) throw new Error(`UDL answered ${response.status}: ${(await response.text()).slice(0, 300)}`);

  const { data, errors }: Reply<unknown> = await response.json();
  // A damaged node is left out, and the rest of the response stands.
  const failure = errors?.find((error) => error.extensions?.code !== "INVALID_DOCUMENT");
  if (failure) throw new Error(`UDL refused the query: ${failure.message}`);
  return data;
}
