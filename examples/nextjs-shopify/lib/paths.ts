import { notFound } from "next/navigation";

export type HandleParams = Promise<{ handle: string }>;

export const productPath = (handle: string) => `/products/${encodeURIComponent(handle)}`;
export const collectionPath = (handle: string) => `/collections/${encodeURIComponent(handle)}`;

/** Next leaves a route's parameter percent-encoded. */
export async function handleIn(params: HandleParams): Promise<string> {
  const { handle } = await params;
  try {
    return decodeURIComponent(handle);
  } catch {
    notFound();
  }
}
