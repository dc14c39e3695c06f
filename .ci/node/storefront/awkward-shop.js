// Prints a Shopify product export of the cases that a generated shop lacks. Its pictures are the site's icon.
const image = `${process.env.SITE_URL}/icon.svg?a=1&b=2`;
const product = (Handle, Title, rest) => ({ Handle, Title, Vendor: "Acme", Type: "Odd", Published: "true", "Variant Price": "3.00", "Image Src": image, ...rest });
const hoodie = (colour, size, price, stock) => ({
  Handle: "hoodie",
  "Option1 Value": colour,
  "Option2 Value": size,
  "Variant SKU": `${colour}-${size}`.toUpperCase(),
  "Variant Price": price,
  "Variant Inventory Tracker": "shopify",
  "Variant Inventory Policy": "deny",
  "Variant Inventory Qty": stock,
});
// Two GTINs, then a wrong check digit, a code for use inside a shop, and free text.
const barcodes = ["400-6381 333931", "036000291452", "4006381333932", "2000000000008", "PEG-4"];
const shades = Array.from({ length: 193 }, (_, n) => ({ Handle: "scarf", "Option1 Value": `Shade ${n + 1}`, "Variant Price": "20.00" }));

const rows = [
  product("markup", "<script>window.ran = true</script><img src=x onerror=window.ran=true>", {
    Vendor: "<b>A & B</b>",
    "Body (HTML)": "<p onclick=window.ran=true>Safe <b>words</b> <a href=javascript:window.ran=true>here</a> <a href=/products>there</a></p><script>window.ran = true</script><img src=x onerror=window.ran=true>",
  }),
  product("control", `]]>&amp;\u000b ${"🧶".repeat(160)}`),
  product("湯呑み", "湯呑み", { Type: "食器", "Variant SKU": "CUP", "Image Src": "" }),
  product("long".repeat(62), "Long handle", { "Variant SKU": "LONG" }),
  product("hoodie", "Wool Hoodie", { "Option1 Name": "Color", "Option2 Name": "Size", ...hoodie("Red", "S", "50.00", 0) }),
  hoodie("Red", "M", "60.00", 5),
  hoodie("Blue", "L", "150.00", 5),
  product("scarf", "Wool Scarf", { "Option1 Name": "Shade", ...shades[0] }),
  ...shades.slice(1),
  // More than the feed reads in one query.
  ...Array.from({ length: 110 }, (_, n) => product(`peg-${n}`, `Peg ${n}`, { "Variant Barcode": barcodes[n] })),
];

const columns = [...new Set(rows.flatMap(Object.keys))];
const line = (cells) => cells.map((cell) => `"${String(cell ?? "").replaceAll('"', '""')}"`).join();
console.log([columns, ...rows.map((row) => columns.map((column) => row[column]))].map(line).join("\n"));
