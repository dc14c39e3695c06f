import Link from "next/link";

export default function NotFound() {
  return (
    <div className="notice">
      <h1>Nothing here</h1>
      <p>This page has moved, or the product is no longer sold.</p>
      <Link href="/products" className="button">Shop everything</Link>
    </div>
  );
}
