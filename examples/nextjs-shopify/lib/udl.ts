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

type Answer = { data: unknown; missingScope?: string };
type Reply = { data: unknown; errors?: { message: string; extensions?: { code?: string } }[] };

/** Runs a query in a market, or in the shop's default one, and caches the result until UDL's webhook names one of the tags. */
export async function query<Data, Variables>(market: Market | null, document: TadaDocumentNode<Data, Variables>, variables: NoInfer<Variables>, tags: string[]) {
  return required(await cachedPost(requestBody(market, document, variables), "udl", ...tags)) as Data;
}

/** Like query, but gives null if the shop's token lacks a scope that the query needs, or UDL has yet to mirror that part. */
export async function queryIfAllowed<Data, Variables>(market: Market | null, document: TadaDocumentNode<Data, Variables>, variables: NoInfer<Variables>, tags: string[]) {
  try {
    const { data, missingScope } = await cachedPost(requestBody(market, document, variables), "udl", ...tags);
    return missingScope ? null : (data as Data);
  } catch (error) {
    if (error instanceof Error && error.cause === "SOURCE_NOT_READY") return null;
    throw error;
  }
}

/** For the feed, which is too large to cache and is seldom read. */
export async function queryUncached<Data, Variables>(market: Market, document: TadaDocumentNode<Data, Variables>, variables: NoInfer<Variables>) {
  return required(await post(requestBody(market, document, variables))) as Data;
}

function required({ data, missingScope }: Answer): unknown {
  if (missingScope) throw new Error(`UDL refused the query: ${missingScope}`);
  return data;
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

/** Puts @inContext before the operation's first brace, so that no query can forget the market. */
function requestBody(market: Market | null, document: Parameters<typeof print>[0], variables: unknown): string {
  const context = `@inContext(country: ${market?.country?.isoCode ?? null}, language: ${market?.language?.isoCode ?? null})`;
  return JSON.stringify({ query: print(document).replace("{", `${context} {`), variables });
}

/** It throws on an error such as SOURCE_NOT_READY, so that none is cached. Next's fetch cache would keep it, as its status is 200. */
async function post(body: string): Promise<Answer> {
  const { UDL_URL, UDL_READ_TOKEN } = process.env;
  const response = await fetch(`${(UDL_URL || "http://127.0.0.1:4000").replace(/\/+$/, "")}/graphql`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(UDL_READ_TOKEN && { Authorization: `Bearer ${UDL_READ_TOKEN}` }) },
    body,
    signal: AbortSignal.timeout(60_000),
  });
  if (!response.ok) throw new Error(`UDL answered ${response.status}: ${(await response.text()).slice(0, 300)}`);

  const { data, errors = [] }: Reply = await response.json();
  const missingScope = errors.find((error) => error.extensions?.code === "MISSING_SCOPE");
  // A damaged node is left out, and the rest of the response stands.
  const failure = errors.find((error) => !["INVALID_DOCUMENT", "MISSING_SCOPE"].includes(error.extensions?.code ?? ""));
  if (failure) throw new Error(`UDL refused the query: ${failure.message}`, { cause: failure.extensions?.code });
  return { data, missingScope: missingScope?.message };
}
