const tokenKey = "udl-admin-token";

export const session = {
  get token() {
    return sessionStorage.getItem(tokenKey);
  },
  /** A document or a chat puts spaces and curly quotes around what is copied from it. @param {string} pasted */
  open: (pasted) => sessionStorage.setItem(tokenKey, pasted.replace(/^[\s\u200b“”„‘’«»]+|[\s\u200b“”‘’«»]+$/g, "")),
  close: () => sessionStorage.removeItem(tokenKey),
};

export class SignInError extends Error {}

/** The server, or its database, could not answer. */
export class Outage extends Error {}

/** The server answered that it will not do this. */
export class Refusal extends Error {
  /** @param {string} message @param {any} reply */
  constructor(message, reply) {
    super(message);
    this.reply = reply;
  }
}

/** A header holds bytes, so the token goes as UTF-8. One that still cannot be sent is not the server's. */
function authorization() {
  try {
    return new Headers({ Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(session.token ?? ""))}` });
  } catch {
    throw new SignInError();
  }
}

/** @param {string} path @param {RequestInit} request @returns {Promise<any>} */
async function call(path, request, contentType = "application/json") {
  const headers = authorization();
  headers.set("Content-Type", contentType);
  const response = await fetch(path, { ...request, headers }).catch(() => {
    throw new Outage("The server does not answer.");
  });
  if (response.status === 401) throw new SignInError();
  const reply = await response.json().catch(() => {
    throw new Outage(`The answer, with status ${response.status}, is incomplete or not UDL's.`);
  });
  const problem = reply.error || reply.errors?.[0].message;
  if (response.status >= 500) throw new Outage(`The server answered ${response.status}: ${problem}.`);
  if (!response.ok || reply.errors) throw new Refusal(problem ?? `The server answered ${response.status}.`, reply);
  return reply;
}

/** @param {string} path @param {AbortSignal} [signal] */
export const get = (path, signal) => call(`admin/${path}`, { signal });

/** @param {string} path */
export const post = (path) => call(`admin/${path}`, { method: "POST" });

/** @param {string} path @param {Blob} body */
export const upload = (path, body) => call(`import/${path}`, { method: "POST", body }, body.type);

/** @param {string} text @param {object} variables @param {AbortSignal} signal */
export async function query(text, variables, signal) {
  const { data } = await call("admin/graphql", { method: "POST", body: JSON.stringify({ query: text, variables }), signal });
  return data;
}

/**
 * Gives a refusal as a value, so that the rest of a page can be shown beside it. An outage still fails the page.
 * @template T
 * @param {Promise<T>} request
 * @returns {Promise<T | Refusal>}
 */
export const orRefusal = (request) => request.catch((error) => (error instanceof Refusal ? error : Promise.reject(error)));
