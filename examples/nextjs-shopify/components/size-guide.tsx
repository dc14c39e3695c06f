import type { Market } from "@/lib/paths";
import type { SizeGuideData } from "@/lib/product-extras";
import { wordsFor } from "@/lib/words";
import { MerchantHtml } from "./merchant-html";

export function SizeGuide({ market, guide }: { market: Market; guide: SizeGuideData }) {
  const words = wordsFor(market);
  return (
    <details className="size-guide">
      <summary>{words.sizeGuide}</summary>
      {guide.sizes.length > 0 && (
        <table>
          <caption>{guide.title}</caption>
          <thead>
            <tr>
              <th scope="col">{words.size}</th>
              <th scope="col">{words.chest}</th>
            </tr>
          </thead>
          <tbody>
            {guide.sizes.map(({ label, chest }, index) => (
              <tr key={index}>
                <th scope="row">{label}</th>
                <td>{chest}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {guide.adviceHtml && <MerchantHtml html={guide.adviceHtml} />}
    </details>
  );
}
