import "server-only";
import type { TadaDocumentNode } from "gql.tada";
import { print } from "graphql";
import { unstable_cache } from "next/cache";
import { nextTag } from "./tags";

/** Webhooks keep pages fresh. This only bounds the harm of one that goes astray. */
const fallbackSeconds = 600;

type Reply<Data> = { data: Data; errors?: { message: string; extensions?: { code?: string } }[] };

/**
 * Runs a query and caches the result until UDL's webhook names one of the tags. The fetch cache will not do, since it
 * would also keep a 200 that carries an error such as SOURCE_NOT_READY.
 */
export function query<Data, Variables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  tags: string[],
): Promise<Data> {
  const cached = unstable_cache(post<Data>, ["udl"], { tags: ["udl", ...tags].map(nextTag), revalidate: fallbackSeconds });
  return cached(JSON.stringify({ query: print(document), variables }));
}

async function post<Data>(body: string): Promise<Data> {
  const { UDL_URL, UDL_READ_TOKEN } = process.env;
  const response = await fetch(`${(UDL_URL || "http://127.0.0.1:4000").replace(/\/+$/, "")}/graphql`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(UDL_READ_TOKEN && { Authorization: `Bearer ${UDL_READ_TOKEN}` }) },
    body,
    signal: AbortSignal.timeout(60_000),
  });
  if (!response.ok) throw new Error(`UDL answered ${response.status}: ${(await response.text()).slice(0, 300)}`);

  const { data, errors }: Reply<Data> = await response.json();
  // A damaged node is left out, and the rest of the response stands.
  const failure = errors?.find((error) => error.extensions?.code !== "INVALID_DOCUMENT");
  if (failure) throw new Error(`UDL refused the query: ${failure.message}`);
  return data;
}
