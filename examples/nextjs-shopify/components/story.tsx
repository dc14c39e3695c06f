import type { StoryEntry } from "@/lib/product";
import { Picture } from "./picture";
import { RichText } from "./rich-text";

export function Story({ story }: { story: StoryEntry }) {
  const asset = story.image?.__typename === "ContentfulAsset" ? story.image : null;
  const embedded = story.embedded.filter((node) => node.__typename === "ContentfulAsset");
  return (
    <section className="story" aria-label="The story">
      {asset?.url && <Picture image={{ url: asset.url, altText: asset.title }} sizes="(max-width: 50rem) 100vw, 40rem" />}
      <div lang={story.locale}>
        <h2>{story.title}</h2>
        {story.summary && <p className="lead">{story.summary}</p>}
        <RichText document={story.body} assets={embedded} />
      </div>
    </section>
  );
}
