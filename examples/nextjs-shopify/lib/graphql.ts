import { initGraphQLTada } from "gql.tada";
import type { introspection } from "../udl-env";

export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { CountryCode: string; LanguageCode: string; Decimal: string; DateTime: string; JSON: unknown };
}>();
