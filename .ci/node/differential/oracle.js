// Answers queries with graphql-js from the change feed's documents, by what the manual says. It shares nothing with the server.
import { GraphQLError, execute, getNamedType, getNullableType, isListType, isNonNullType, isObjectType, parse } from "graphql";

const byID = (a, b) => a.id.length - b.id.length || (a.id < b.id ? -1 : 1);
const refuse = () => {
  throw new GraphQLError("refused", { extensions: { code: "BAD_USER_INPUT" } });
};
const window = (items, { limit, offset }) => (limit < 0 || offset < 0 ? refuse() : items.slice(offset ?? 0).slice(0, limit ?? Infinity));

function valueAt(value, path) {
  if (path.length === 0 || value === undefined) return value;
  if (!Array.isArray(value) || /^\d+$/.test(path[0])) return valueAt(typeof value === "object" ? value?.[path[0]] : undefined, path.slice(1));
  const found = value.flatMap((item) => valueAt(item, path) ?? []);
  return found.length > 0 ? found : undefined;
}

function objectsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  const parts = Array.isArray(value) ? value : Object.keys(value).sort().map((key) => value[key]);
  return [value, ...parts.flatMap(objectsIn)];
}

/** Takes the nodes as a context has them, and its language. */
export function oracle(schema, stored, language) {
  // A parent is { node, data }: the document, and the part of it that is being read.
  const nodes = stored.filter((node) => !node.type.startsWith("Udl")).sort(byID).map((node) => ({ ...node, node }));
  const profiles = stored.filter((node) => node.type === "UdlSource").map((node) => node.data);
  const defaultLocale = ({ locales }) => (locales.find(({ code }) => code.split("-")[0] === language) ?? locales.find((locale) => locale.default)).code;
  const ofType = (type) => nodes.filter((node) => node.type === type);
  const find = (id) => nodes.find((node) => node.id === id);
  const isNode = (type) => type.name === "Node" || (isObjectType(type) && type.getInterfaces().some((each) => each.name === "Node"));
  const target = (ref, from) =>
    ref.sys ? find(`${from.source}:Contentful${ref.sys.linkType}:${from.scope}:${ref.sys.id}`)
    : ref._ref ? find(ref._ref)
    : ref.shopifyId ? nodes.find((node) => node.source === from.source && node.data.shopifyId === ref.shopifyId)
    : undefined;
  const targets = (refs, from) => (refs ?? []).map((ref) => target(ref, from)).filter(Boolean);
  const inside = (parent, data) => data && { node: parent.node, data };
  const free = ({ data }, { field }) => data.data[field] ?? valueAt(data.data, field.split("."));
  const typed = (name) => (parent, args) => (typeof free(parent, args) === name ? free(parent, args) : null);
  const parentOf = (category) => category.data.parent && find(category.data.parent._ref);
  const ancestors = (category) => (parentOf(category) ? [...ancestors(parentOf(category)), parentOf(category)] : []);
  const children = (category) => nodes.filter((node) => node.data.parent?._ref === category.id).sort((a, b) => a.data.position - b.data.position);
  const below = (category) => [category, ...children(category).flatMap(below)];

  function assigned(category) {
    const place = (product) => product.data.categories?.find((each) => each._ref === category.id);
    const shown = ofType("CatalogProduct").filter((product) => place(product) && ["both", "catalog"].includes(product.data.visibility));
    return shown.sort((a, b) => (place(a).position ?? 2 ** 31) - (place(b).position ?? 2 ** 31));
  }
  const categoryProducts = (category) => [...new Set((category.data.anchor ? below(category) : [category]).flatMap(assigned))];

  function related({ data }, args) {
    const joins = profiles.flatMap((profile) => Object.entries(profile.links ?? {}).map(([kind, link]) => ({ profile, kind, link })))
      .filter(({ kind }) => (args.type ?? kind) === kind);
    if (args.type && joins.length === 0) refuse();
    const found = joins.flatMap(({ profile, kind, link }) => {
      const scope = profile.locales ? (args.locale ?? defaultLocale(profile)) : "";
      const keys = link.to === "handle" ? [data.originalHandle ?? data.handle] : data.skus;
      return nodes.filter((node) => node.source === profile.name && node.scope === scope && (node.data.contentType ?? node.type) === kind
        && [node.data.data[link.field]].flat().some((key) => keys.includes(key)));
    });
    return window(found.sort(byID), args);
  }

  const lookUp = (type) => (_, args) =>
    Object.keys(args).length === 0 ? refuse()
    : ofType(type).find((node) => Object.entries(args).every(([key, value]) => (key === "id" ? node.id : node.data[key]) === value))
      ?? ofType(type).find(({ data }) => args.handle && data.originalHandle === args.handle);
  const names = (refs, gid) => refs.some((ref) => ref.shopifyId === gid);
  const planGroups = (gid, forVariant = () => true) => ofType("ShopifySellingPlanGroup").filter(({ data }) =>
    names(data.products, gid) || data.variants.some(({ product, variant }) => product.shopifyId === gid && forVariant(variant)));
  const listed = (type) => ofType(type).filter((node) => node.data.listed !== false);

  // These are named Type.field, or field alone for every type that has it.
  const computed = {
    "Query.node": (_, { id }) => find(id),
    "Query.shopifyProduct": lookUp("ShopifyProduct"),
    "Query.shopifyProductVariant": lookUp("ShopifyProductVariant"),
    "Query.shopifyCollection": lookUp("ShopifyCollection"),
    "Query.shopifyPage": lookUp("ShopifyPage"),
    "Query.allShopifyMenus": (_, args) => window(listed("ShopifyMenu"), args),
    "Query.allShopifyMetaobjects": (_, args) => window(listed("ShopifyMetaobject"), args),
    "Query.catalogProduct": lookUp("CatalogProduct"),
    "Query.catalogCategory": lookUp("CatalogCategory"),
    "Query.allShopifyProducts": (_, args) => window(listed("ShopifyProduct"), args),
    "Query.allShopifyFiles": (_, args) => window(listed("ShopifyFile"), args),
    "Query.allNodes": (_, args) => window(listed(args.type), args),
    "Query.allContentfulProductStory": (_, args) =>
      window(ofType("ContentfulEntry").filter((node) => node.data.contentType === "productStory" && node.scope === (args.locale ?? defaultLocale(profiles.find(({ name }) => name === node.source)))), args),
    "ShopifyProduct.collections": ({ data }) => ofType("ShopifyCollection").filter((each) => each.data.products.some((ref) => ref.shopifyId === data.shopifyId)),
    "ShopifyCollection.products": ({ node, data }, args) => window(targets(data.products, node), args),
    "ShopifyProduct.requiresSellingPlan": ({ data }) => data.requiresSellingPlan ?? false,
    "ShopifyProduct.sellingPlanGroups": ({ data }) => planGroups(data.shopifyId),
    "ShopifyProductVariant.sellingPlanGroups": ({ data }) => planGroups(data.product.shopifyId, ({ shopifyId }) => shopifyId === data.shopifyId),
    "ShopifySellingPlanGroup.products": ({ node, data }, args) => window(targets(data.products, node), args),
    "ShopifyOption.optionValues": (parent) => parent.data.values.map((name, i) => {
      const swatch = parent.data.swatches?.[i];
      return inside(parent, { name, swatch: swatch?.color || swatch?.image ? swatch : null });
    }),
    "ShopifyShop.policies": () => ofType("ShopifyShopPolicy"),
    "ShopifyMetaobjectField.reference": ({ node, data }) => targets(data.references, node)[0],
    "ShopifyMetafield.reference": ({ node, data }) => targets(data.references, node)[0],
    "CatalogProduct.image": (parent, { role }) => inside(parent, parent.data.images?.find((image) => image.roles?.includes(role ?? "image")) ?? parent.data.images?.[0]),
    "CatalogProduct.links": (parent, { type }) => (parent.data.links ?? []).filter((link) => (type ?? link.type) === link.type).map((link) => inside(parent, link)),
    "CatalogProduct.variantsMatching": (parent, { options }) => (parent.data.variants ?? [])
      .filter((variant) => options.every((choice) => variant.optionValues.some(({ code, value }) => code === choice.code && value === choice.value)))
      .map((variant) => inside(parent, variant)),
    "CatalogAttributeValue.value": ({ data }) => data.values.map((each) => each.value).join(","),
    "CatalogAttributeValue.text": ({ data }) => data.values.map((each) => each.label).join(", "),
    "CatalogCategory.children": (category, { includeInMenu }) => children(category).filter(({ data }) => (includeInMenu ?? data.includeInMenu) === data.includeInMenu),
    "CatalogCategory.breadcrumbs": ancestors,
    "CatalogCategory.level": (category) => ancestors(category).length + 1,
    "CatalogCategory.products": (category, args) => window(categoryProducts(category), args),
    "CatalogCategory.productsCount": (category) => categoryProducts(category).length,
    "PushedNode.nodeType": ({ type }) => type,
    "LinkedContent.productStory": (product, args) => related(product, { ...args, type: "productStory" }),
    "ContentfulRichText.json": ({ data }) => data,
    "ContentfulRichText.references": ({ node, data }) => [...new Set(targets(objectsIn(data), node))],
    internal: (parent) => inside(parent, { id: parent.id, type: parent.type, owner: parent.source, contentDigest: parent.contentDigest }),
    linked: (product) => product,
    related,
    relatedCount: (product, args) => related(product, args).length,
    storeView: ({ scope }) => scope,
    enabled: () => true,
    visible: () => true,
    contentfulTags: ({ data }) => data.tags ?? [],
    metafield: (parent, args) => inside(parent, parent.data.metafields.find(({ namespace, key }) => namespace === args.namespace && key === args.key)),
    attribute: (parent, { code }) => inside(parent, parent.data.attributes?.find((each) => each.code === code)),
  };
  const byField = {
    value: free,
    string: typed("string"),
    float: typed("number"),
    boolean: typed("boolean"),
    int: (parent, args) => (Number.isInteger(free(parent, args)) ? free(parent, args) : null),
    reference: (parent, args) => targets([free(parent, args) ?? {}], parent)[0],
    references: (parent, args) => targets(objectsIn(free(parent, args)), parent),
  };

  function fieldResolver(parent, args, _, { parentType, fieldName, returnType }) {
    const own = "field" in args ? byField[fieldName] : (computed[`${parentType}.${fieldName}`] ?? computed[fieldName]);
    if (own) return own(parent, args);
    if (fieldName === "id" && parent.id) return parent.id;
    const modelled = parent.type === "ContentfulEntry" && parentType.name !== parent.type && !(fieldName in parent.data);
    const value = modelled ? parent.data.data[fieldName] : parent.data[fieldName];
    const type = getNamedType(returnType);
    const list = isListType(getNullableType(returnType));
    if (value === undefined || value === null) {
      return !isNonNullType(returnType) ? null : list ? [] : { String: "", Int: 0, Float: 0, Boolean: false }[type.name];
    }
    const item = (each) => (isNode(type) || (modelled && each.sys) ? target(each, parent.node) : isObjectType(type) ? inside(parent, each) : each);
    return list ? value.map(item).filter((each) => each !== undefined) : item(value);
  }

  function typeResolver(node, _, __, abstract) {
    const modelled = `Contentful${node.data.contentType?.replace(/^./, (first) => first.toUpperCase())}`;
    return [modelled, node.type, "PushedNode"].find((name) => schema.getPossibleTypes(abstract).some((type) => type.name === name));
  }

  return ({ query, variables }) => execute({ schema, document: parse(query), variableValues: variables, fieldResolver, typeResolver });
}
