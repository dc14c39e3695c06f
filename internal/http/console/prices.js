/** @typedef {{amount: string, currencyCode: string}} Money */

export const moneyFields = "{ amount currencyCode }";

/** @param {Money | null | undefined} price */
export const money = (price) => (price ? `${price.amount} ${price.currencyCode}`.trim() : "no price");

/** @param {{min: Money, max: Money} | null} range */
export const moneyRange = (range) => (range && range.min.amount !== range.max.amount ? `${range.min.amount}–${money(range.max)}` : money(range?.min));

/** @param {Money | null | undefined} price @param {Money | null | undefined} regular */
export const reducedFrom = (price, regular) => (price && regular && Number(regular.amount) > Number(price.amount) ? money(regular) : undefined);
