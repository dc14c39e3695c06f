import { formatDate } from "@/lib/format";
import type { Market } from "@/lib/paths";
import type { Review } from "@/lib/product";
import { wordsFor } from "@/lib/words";
import { Link } from "./market-context";

const topRating = 5;
const shownReviews = 12;

type Props = { market: Market; reviews: Review[] };

const formatRating = (market: Market, rating: number) => rating.toLocaleString(market.locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

function Stars({ market, rating }: { market: Market; rating: number }) {
  return (
    <span className="stars" role="img" aria-label={wordsFor(market).outOf(formatRating(market, rating), topRating)}>
      <span style={{ width: `${(100 * rating) / topRating}%` }} />
    </span>
  );
}

export function RatingSummary({ market, reviews }: Props) {
  const ratings = reviews.flatMap(({ rating }) => rating ?? []);
  if (ratings.length === 0) return null;
  const average = ratings.reduce((sum, rating) => sum + rating) / ratings.length;
  // A plain <a> would add a history entry that Next's router does not know, and Back to it would leave the wrong page showing.
  return (
    <Link href="#reviews" className="rating">
      <Stars market={market} rating={average} /> {formatRating(market, average)} · {wordsFor(market).reviewCount(reviews.length)}
    </Link>
  );
}

export function Reviews({ market, reviews }: Props) {
  const words = wordsFor(market);
  const latest = reviews.toSorted((a, b) => (b.date ?? "").localeCompare(a.date ?? "")).slice(0, shownReviews);
  return (
    <section id="reviews" className="shelf" aria-label={words.reviews}>
      <header>
        <h2>{words.reviews}</h2>
        <RatingSummary market={market} reviews={reviews} />
      </header>
      <div className="reviews">
        {latest.map((review) => (
          <article key={review.id}>
            {review.rating !== null && <Stars market={market} rating={review.rating} />}
            <h3>{review.title}</h3>
            <p>{review.body}</p>
            <small>{formatDate(market, review.date)}</small>
          </article>
        ))}
      </div>
    </section>
  );
}
