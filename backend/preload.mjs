// Loaded into the project's own Node processes. It sends their Supabase requests to the stand-in, each for the page that led to it.

import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';

const PASSED_ON = ['x-stand-in-world', 'x-stand-in-admits'];

/** @type {AsyncLocalStorage<import('node:http').IncomingHttpHeaders>} */
const incoming = new AsyncLocalStorage();
subscribe('http.server.request.start', (/** @type {any} */ { request }) => incoming.enterWith(request.headers));

// Supabase's client does not start without one, and Node 20 has none. It is only for Realtime, which the stand-in lacks.
if (!('WebSocket' in globalThis))
  Object.assign(globalThis, {
    WebSocket: class extends EventTarget {
      readyState = 0;
      send() {}
      close() {}
    },
  });

const send = globalThis.fetch;
globalThis.fetch = async (resource, init) => {
  const url =
    URL.canParse(String(resource)) || resource instanceof Request
      ? new URL(Reflect.get(Object(resource), 'url') ?? resource)
      : null;
  if (!url || !/\.supabase\.(co|in)$/.test(url.hostname)) return send(resource, init);
  const request = new Request(resource, init);
  const headers = new Headers(request.headers);
  for (const name of PASSED_ON) {
    const value = incoming.getStore()?.[name];
    if (value) headers.set(name, String(value));
  }
  const body = request.body && (await request.arrayBuffer());
  return send(`${process.env.THIRDBUTTON_STAND_IN}${url.pathname}${url.search}`, {
    method: request.method,
    headers,
    body,
  });
};
