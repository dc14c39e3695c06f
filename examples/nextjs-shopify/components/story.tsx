import type { Market } from "@/lib/paths";
import type { StoryEntry } from "@/lib/story";
import { wordsFor } from "@/lib/words";
import { Picture } from "./picture";

export function Story({ market, story }: { market: Market; story: StoryEntry }) {
  const { image, body } = story;
  return (
    <section className="story" aria-label={wordsFor(market).story}>
      {image?.url && <Picture image={{ url: image.url, altText: image.title }} sizes="(max-width: 50rem) 100vw, 40rem" />}
      <div lang={story.locale}>
        <h2>{story.title}</h2>
        {story.summary && <p className="lead">{story.summary}</p>}
        {/* UDL escapes every text in it, and drops addresses that could run a script. */}
        {body && <div className="rich-text" dangerouslySetInnerHTML={{ __html: body.html }} />}
      </div>
    </section>
  );
}
