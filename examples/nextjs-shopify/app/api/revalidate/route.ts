import { revalidateTag } from "next/cache";
import { Webhook } from "standardwebhooks";
import { nextTag } from "@/lib/tags";

/** At least 24 bytes, so that neither an empty setting nor a placeholder becomes a key. */
const secretPattern = /^whsec_[A-Za-z0-9+/]{32,}={0,2}$/;
/** Well above a call with the most changes and tags that UDL lists. */
const maxBodyBytes = 4 << 20;

export async function POST(request: Request) {
  const secret = process.env.UDL_WEBHOOK_SECRET ?? "";
  if (!secretPattern.test(secret)) {
    console.error("A webhook was refused: set UDL_WEBHOOK_SECRET to whsec_ and at least 24 bytes in base64.");
    return new Response("No webhook secret is set.", { status: 503 });
  }
  const length = request.headers.get("content-length");
  if (length === null) return new Response("Content-Length is missing.", { status: 411 });
  if (Number(length) > maxBodyBytes) return new Response("The body is too large.", { status: 413 });

  const body = await request.text();
  try {
    new Webhook(secret).verify(body, Object.fromEntries(request.headers));
  } catch {
    return new Response("The signature is wrong or too old.", { status: 401 });
  }

  const { tags }: { tags: string[] } = JSON.parse(body);
  // With no time to expire, the next visitor waits for the new page instead of seeing the old price once more.
  for (const tag of tags) revalidateTag(nextTag(tag), { expire: 0 });
  return new Response(null, { status: 204 });
}
