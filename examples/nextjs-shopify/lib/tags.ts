import { createHash } from "node:crypto";

/**
 * Turns one of UDL's tags into one that Next can hold. Next drops tags of more than 256 characters and sends the rest
 * in a comma-separated header, while a handle may be longer than that allows and in any script.
 */
export function nextTag(udlTag: string): string {
  return /^[\w:-]{1,200}$/.test(udlTag) ? udlTag : createHash("sha256").update(udlTag).digest("hex");
}
