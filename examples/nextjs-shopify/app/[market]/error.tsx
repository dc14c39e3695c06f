"use client";

import { Failure } from "@/components/failure";
import { useWords } from "@/components/market-context";

export default function PageFailure() {
  return <Failure words={useWords()} />;
}
