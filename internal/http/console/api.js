const tokenKey = "udl-admin-token";

export const session = {
  get token() {
    return sessionStorage.getItem(tokenKey);
  },
  open: (token) => sessionStorage.setItem(tokenKey, token),
  close: () => sessionStorage.removeItem(tokenKey),
};

export class SignInError extends Error {}

async function call(method, path, body) {
  const headers = { Authorization: `Bearer ${session.token}`, "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.status === 401) throw new SignInError("That is not the admin token.");
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? reply.errors?.[0].message ?? `The server answered ${response.status}.`);
  return reply;
}

export const get = (path) => call("GET", `admin/${path}`);

export const post = (path, body) => call("POST", `admin/${path}`, body);

export async function query(text, variables) {
  const { data, errors } = await post("graphql", { query: text, variables });
  if (errors) throw new Error(errors[0].message);
  return data;
}
