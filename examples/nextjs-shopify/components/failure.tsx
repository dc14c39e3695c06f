import type { en } from "@/lib/words/en";

export function Failure({ words }: { words: typeof en }) {
  return (
    <div className="notice">
      <h1>{words.failure}</h1>
      <p>{words.failureLead}</p>
      <button type="button" className="button" onClick={() => location.reload()}>{words.tryAgain}</button>
    </div>
  );
}
