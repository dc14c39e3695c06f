/** XML 1.0 cannot hold these characters, not even escaped. */
const forbidden = /[^\t\n\r\u{20}-\u{D7FF}\u{E000}-\u{FFFD}\u{10000}-\u{10FFFF}]/gu;

export function escapeXml(text: string): string {
  return text.replace(forbidden, "").replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** An element for each entry that has a text. */
export function elements(texts: Record<string, string | null | undefined>): string {
  return Object.entries(texts)
    .map(([name, text]) => (text ? `<${name}>${escapeXml(text)}</${name}>` : ""))
    .join("");
}

/**
 * Sends a document while it is being made, so that a large shop's need not fit in memory. If a part fails, the
 * connection is cut, and the reader cannot take the rest for the whole.
 */
export function xmlResponse(parts: Iterator<string> | AsyncIterator<string>): Response {
  const body = new ReadableStream<string>({
    start: (stream) => stream.enqueue('<?xml version="1.0" encoding="UTF-8"?>\n'),
    async pull(stream) {
      const { done, value } = await parts.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
  });
  return new Response(body.pipeThrough(new TextEncoderStream()), { headers: { "Content-Type": "application/xml; charset=utf-8" } });
}
