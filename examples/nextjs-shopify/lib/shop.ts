export const shopName = "Good Measure";
