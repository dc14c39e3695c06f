import type { Metadata } from "next";
import { Link } from "@/components/market-context";
import { Picture } from "@/components/picture";
import { alternatesOf, found } from "@/lib/addresses";
import { getBlog } from "@/lib/content";
import { formatDate } from "@/lib/format";
import { marketIn } from "@/lib/market";
import { blogPath, handleIn, type RouteProps } from "@/lib/paths";

export async function generateMetadata({ params }: RouteProps<"handle">): Promise<Metadata> {
  const market = await marketIn(params);
  const blog = await found(market, getBlog(market, await handleIn(params)));
  return { title: blog.seo.title || blog.title, description: blog.seo.description, alternates: await alternatesOf(market, blog) };
}

export default async function Blog({ params }: RouteProps<"handle">) {
  const market = await marketIn(params);
  const blog = await found(market, getBlog(market, await handleIn(params)));
  return (
    <>
      <header className="page-title">
        <h1>{blog.title}</h1>
      </header>
      <ul className="grid">
        {blog.articles.map((article) => (
          <li key={article.handle}>
            <Link href={blogPath(blog.handle, article.handle)} className="card collection">
              <Picture image={article.image} sizes="(max-width: 50rem) 50vw, 20rem" />
              <h3>{article.title}</h3>
              <p className="vendor">{formatDate(market, article.publishedAt)}</p>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
