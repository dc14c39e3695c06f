import { missing } from "@/lib/market";

export default function Elsewhere() {
  return missing();
}
