// Talk to the server: OpenEnv's WebSocket protocol for play, and the playground's own routes.

const root = new URL("..", import.meta.url).href;
const TOKEN_KEY = `truegym token for ${root}`;
let base = root;

export class NeedsToken extends Error {}

export class SessionLost extends Error {}

export function useToken(token) {
  // The page's own URL may end in a wrong token, so remove that first.
  base = `${root.replace(/(?<!\/)\/t\/[^/]+\/$/, "/")}t/${encodeURIComponent(token)}/`;
  withStorage((storage) => storage.setItem(TOKEN_KEY, token));
}

export const loadToken = () => withStorage((storage) => storage.getItem(TOKEN_KEY));

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // An iframe may be denied storage.
  }
}

/** Send a GET, or a POST if there is a body. */
export async function request(path, body) {
  const options = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(base + path, options).catch(() => {
    throw new Error("the server can't be reached");
  });
  if (response.status === 401) throw new NeedsToken("that is not this server's token");
  if (response.ok) return response.json();
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.error ?? `the server answered ${response.status}`);
}

/** A WebSocket whose messages are awaited one by one. */
export class Channel {
  #socket;
  #opened;
  #inbox = [];
  #wake = () => {};

  constructor(path) {
    const socket = (this.#socket = new WebSocket((base + path).replace(/^http/, "ws")));
    this.#opened = new Promise((resolve) => (socket.onopen = socket.onerror = resolve));
    socket.onclose = () => this.#wake();
    socket.onmessage = (event) => {
      this.#inbox.push(event.data);
      this.#wake();
    };
  }

  /** Return the next message, or null if the socket has closed. */
  async next() {
    while (!this.#inbox.length && this.#socket.readyState !== WebSocket.CLOSED) {
      await new Promise((resolve) => (this.#wake = resolve));
    }
    return JSON.parse(this.#inbox.shift() ?? "null");
  }

  /** Send `reset` or `step`, and return the observation. */
  async call(type, data) {
    await this.#opened;
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ type, data }));
    const reply = await this.next();
    if (!reply) throw new SessionLost("the connection to the server was lost; try again");
    if (reply.type === "error") throw new (reply.data.code === "SESSION_ERROR" ? SessionLost : Error)(reply.data.message);
    const { observation, reward, done } = reply.data;
    return { ...observation, reward, done };
  }

  close() {
    this.#socket.close();
  }
}
