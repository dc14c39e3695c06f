// Makes random queries for a schema, with fragments, aliases, directives, variables, and arguments that fail.
import { doTypesOverlap, getNamedType, isAbstractType, isCompositeType, isLeafType, isRequiredArgument, isUnionType } from "graphql";

/** Returns a function that gives the next number in [0, 1) of the seed's sequence. */
export function seeded(seed) {
  let state = seed * 7919 + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/**
 * `choices(parentType, field)` returns the arguments to pick from, as a list of objects, or nothing to leave the field out.
 * Fields that share a response key have the same arguments and type, so that every query is valid.
 */
export function randomQuery(schema, choices, random, directive) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const declared = [];
  const variables = {};
  const fragments = [];
  const keys = new Map();
  const composites = Object.values(schema.getTypeMap()).filter((type) => isCompositeType(type) && !type.name.startsWith("__"));

  const literal = (value) => JSON.stringify(value).replaceAll(/"(\w+)":/g, "$1:");
  const written = new Map();
  function valueOf(value, type) {
    const known = `${type} ${literal(value)}`;
    if (!written.has(known)) written.set(known, random() < 0.3 ? variable(value, type) : literal(value));
    return written.get(known);
  }

  function variable(value, type) {
    const name = `v${declared.length}`;
    const byDefault = random() < 0.3;
    declared.push(`$${name}: ${type}${byDefault ? ` = ${literal(value)}` : ""}`);
    if (!byDefault) variables[name] = value;
    return `$${name}`;
  }

  function directives() {
    const one = (name) => (random() < 0.08 ? ` @${name}(if: ${valueOf(random() < 0.5, "Boolean!")})` : "");
    return one("skip") + one("include");
  }

  function keyFor(name, meaning) {
    const wanted = random() < 0.15 ? pick(["a", "b", "title"]) : name;
    for (let key = wanted; ; key += "_") {
      if (!keys.has(key)) keys.set(key, meaning);
      if (keys.get(key) === meaning) return key === name ? name : `${key}: ${name}`;
    }
  }

  function field(parent, depth) {
    const usable = (isUnionType(parent) ? [] : Object.values(parent.getFields())).filter((each) => {
      const given = choices(parent, each);
      return given?.length && (depth > 0 || isLeafType(getNamedType(each.type))) && each.args.filter(isRequiredArgument).every((a) => a.name in given[0]);
    });
    const objects = usable.filter((each) => !isLeafType(getNamedType(each.type)));
    if (usable.length === 0 || random() < 0.05) return keyFor("__typename", "__typename") + directives();
    const chosen = pick(objects.length > 0 && random() < 0.4 ? objects : usable);
    const args = Object.entries(pick(choices(parent, chosen)))
      .map(([name, value]) => `${name}: ${valueOf(value, chosen.args.find((a) => a.name === name).type)}`)
      .join(", ");
    const type = getNamedType(chosen.type);
    const head = keyFor(chosen.name, `${chosen.name}(${args}): ${chosen.type}`) + (args && `(${args})`) + directives();
    return isLeafType(type) ? head : `${head} ${selections(type, depth - 1)}`;
  }

  function fragment(parent, depth) {
    const type = pick(composites.filter((each) => doTypesOverlap(schema, parent, each)));
    const body = selections(type, depth, true);
    if (random() < 0.6) return `...${type === parent && random() < 0.5 ? "" : ` on ${type}`}${directives()} ${body}`;
    const name = `F${fragments.length}`;
    fragments.push(`fragment ${name} on ${type} ${body}`);
    return `...${name}${directives()}${random() < 0.2 ? ` ...${name}` : ""}`;
  }

  function selections(parent, depth, inFragment = false) {
    const abstract = isAbstractType(parent);
    const share = abstract ? (inFragment ? 0.2 : 0.8) : inFragment ? 0.05 : 0.15;
    const count = 1 + Math.floor(random() * (abstract && !inFragment ? 8 : 4));
    return `{ ${Array.from({ length: count }, () => (random() < share ? fragment(parent, depth) : field(parent, depth))).join(" ")} }`;
  }

  const body = selections(schema.getQueryType(), 4);
  return { query: [`query${declared.length ? `(${declared.join(", ")})` : ""} ${directive} ${body}`, ...fragments].join("\n"), variables };
}
