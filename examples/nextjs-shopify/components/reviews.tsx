import { countOf, formatDate } from "@/lib/format";
import type { Review } from "@/lib/product";

const topRating = 5;
const shownReviews = 12;

function Stars({ rating }: { rating: number }) {
  return (
    <span className="stars" role="img" aria-label={`${rating.toFixed(1)} out of ${topRating}`}>
      <span style={{ width: `${(100 * rating) / topRating}%` }} />
    </span>
  );
}

export function RatingSummary({ reviews }: { reviews: Review[] }) {
  const ratings = reviews.flatMap(({ rating }) => rating ?? []);
  if (ratings.length === 0) return null;
  const average = ratings.reduce((sum, rating) => sum + rating) / ratings.length;
  return (
    <a href="#reviews" className="rating">
      <Stars rating={average} /> {average.toFixed(1)} · {countOf(reviews.length, "review")}
    </a>
  );
}

export function Reviews({ reviews }: { reviews: Review[] }) {
  const latest = reviews.toSorted((a, b) => (b.date ?? "").localeCompare(a.date ?? "")).slice(0, shownReviews);
  return (
    <section id="reviews" className="shelf" aria-label="Reviews">
      <header>
        <h2>Reviews</h2>
        <RatingSummary reviews={reviews} />
      </header>
      <div className="reviews">
        {latest.map((review) => (
          <article key={review.id}>
            {review.rating !== null && <Stars rating={review.rating} />}
            <h3>{review.title}</h3>
            <p>{review.body}</p>
            <small>{formatDate(review.date)}</small>
          </article>
        ))}
      </div>
    </section>
  );
}
