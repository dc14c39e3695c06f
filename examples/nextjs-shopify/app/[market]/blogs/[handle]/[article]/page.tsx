import type { Metadata } from "next";
import { Link } from "@/components/market-context";
import { MerchantHtml } from "@/components/merchant-html";
import { Picture } from "@/components/picture";
import { alternatesOf, found } from "@/lib/addresses";
import { getArticle } from "@/lib/content";
import { formatDate } from "@/lib/format";
import { marketIn } from "@/lib/market";
import { blogPath, decodeHandle, handleIn, type RouteProps } from "@/lib/paths";

type Props = RouteProps<"handle" | "article">;

async function load({ params }: Props) {
  const market = await marketIn(params);
  return { market, article: await found(market, getArticle(market, await handleIn(params), decodeHandle((await params).article))) };
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  const { market, article } = await load(props);
  return { title: article.seo.title || article.title, description: article.seo.description, alternates: await alternatesOf(market, article) };
}

export default async function Article(props: Props) {
  const { market, article } = await load(props);
  return (
    <article className="prose">
      {article.blog && <Link href={blogPath(article.blog.handle)} className="eyebrow">{article.blog.title}</Link>}
      <h1>{article.title}</h1>
      <p className="lead">{formatDate(market, article.publishedAt)}</p>
      {article.image && <Picture image={article.image} sizes="(max-width: 50rem) 100vw, 42rem" eager />}
      <MerchantHtml html={article.contentHtml} />
    </article>
  );
}
