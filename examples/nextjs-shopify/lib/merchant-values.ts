/** The prefixes, in a 13-digit number, of codes for use inside one shop and of coupons. Google refuses both. */
const notForProducts = /^(2|02|04|05|98[1-4]|99)/;

/** A barcode may be any text. Google wants it left out unless it is a real GTIN: https://support.google.com/merchants/answer/6324461 */
export function gtinOf(barcode: string | null): string | undefined {
  const digits = barcode?.replace(/[ -]/g, "") ?? "";
  if (!/^(\d{8}|\d{12,14})$/.test(digits)) return undefined;
  const padded = digits.padStart(14, "0");
  const checksum = [...padded].reduce((sum, digit, place) => sum + Number(digit) * (place % 2 ? 1 : 3), 0);
  return checksum % 10 === 0 && !notForProducts.test(padded.slice(1)) ? digits : undefined;
}

type Measurement = { quantityValue: number; quantityUnit: string | null; referenceValue: number; referenceUnit: string | null };

const renamedUnits: Record<string, string> = { M2: "sqm", FT2: "sqft", M3: "cbm", ITEM: "ct" };
const sharedUnits = /^(MG|G|KG|OZ|LB|ML|CL|L|FLOZ|PT|QT|GAL|CM|M|IN|FT|YD)$/;
/** The only amounts that Google takes as the base of a unit price: https://support.google.com/merchants/answer/6324490 */
const allowedBases = /^((1|2|4|8|10|100)[a-z]+|75cl|750ml|50kg|1000kg)$/;

/** Such as 500ml, or nothing if Google lacks the unit. */
function measure(value: number, shopifyUnit: string | null): string | undefined {
  const unit = shopifyUnit && (sharedUnits.test(shopifyUnit) ? shopifyUnit.toLowerCase() : renamedUnits[shopifyUnit]);
  return unit && value > 0 ? `${value}${unit}` : undefined;
}

/** Google requires these in the EU and some other countries, for what is sold by weight, volume, length or area. */
export function unitPricing(measurement: Measurement | null) {
  const quantity = measurement && measure(measurement.quantityValue, measurement.quantityUnit);
  if (!quantity) return {};
  const base = measure(measurement.referenceValue, measurement.referenceUnit);
  return { "g:unit_pricing_measure": quantity, "g:unit_pricing_base_measure": base?.match(allowedBases)?.[0] };
}
