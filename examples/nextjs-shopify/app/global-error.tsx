"use client";

import { Failure } from "@/components/failure";
import { en } from "@/lib/words/en";
import "@/styles/base.css";

/** Shown when the layout itself fails, so the visitor's language is not known. */
export default function LayoutFailure() {
  return (
    <html lang="en">
      <body>
        <Failure words={en} />
      </body>
    </html>
  );
}
