import { NextResponse, type NextRequest } from "next/server";
import { addressHeader, isReadable } from "@/lib/paths";

/** Tells pages their whole address, which Next keeps from them. */
export function proxy(request: NextRequest) {
  const { pathname, search } = request.nextUrl;
  if (!isReadable(pathname)) return new Response("This address is not valid.", { status: 400 });
  const headers = new Headers(request.headers);
  headers.set(addressHeader, pathname + search);
  return NextResponse.next({ request: { headers } });
}

export const config = { matcher: "/((?!_next/|api/revalidate$).*)" };
