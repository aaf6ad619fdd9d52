// Requests to our own server.

/** A video's page, or with `path` something that belongs to it. */
export const videoUrl = (videoId, path = "") => `/videos/${videoId}/${path}`;

class ServerError extends Error {
  constructor(status, body) {
    super(body.error ?? `The server answered with an error (${status}).`);
    this.status = status;
    this.body = body;
  }
}

/** The cookie comes first: signing in again in another tab changes the token. */
export function scriptHeaders() {
  const fromCookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  return {
    "X-CSRFToken": fromCookie ?? document.documentElement.dataset.csrf,
    "X-Requested-With": "fetch",
  };
}

async function request(url, options) {
  const response = await fetch(url, { ...options, headers: scriptHeaders() });
  if (response.ok) return response;
  throw new ServerError(response.status, await response.json().catch(() => ({})));
}

export const getJson = async (url, options) => (await request(url, options)).json();
export const getText = async (url) => (await request(url)).text();

/** Sends a FormData as it is, and anything else as JSON. */
export async function post(url, body) {
  const encoded = body instanceof FormData ? body : JSON.stringify(body);
  return (await request(url, { method: "POST", body: encoded })).json();
}
