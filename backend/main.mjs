// Starts a throw-away Supabase for the job on standard input, and prints its port.

import { createHmac, randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';

import { serve } from '@hono/node-server';

import { signUp, tryAccess } from './access.mjs';
import { promote, roleColumns } from './admin.mjs';
import { judge, lackedAt } from './answers.mjs';
import { openDatabase } from './database.mjs';
import { Schema } from './schema.mjs';
import { START, Worlds } from './worlds.mjs';

/** @typedef {import('./schema.mjs').SqlFile} SqlFile */

const job = /** @type {{ migrations: SqlFile[], seeds: SqlFile[], types: string, key: string, serviceKey: string }} */ (
  await json(process.stdin)
);
const secret = randomUUID();
// The library logs each refused request with its stack.
console.error = () => {};

async function start() {
  const { app, connection, db } = await openDatabase(secret);
  const schema = new Schema(db, job.types);
  await schema.build(job.migrations, job.seeds);
  await connection.clearSchemaCache();
  /** @type {import('./access.mjs').Api} */
  const api = async (path, init) => {
    const headers = new Headers(init.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return app.fetch(new Request(`http://localhost${path}`, { ...init, headers }));
  };
  return { api, db, schema, worlds: new Worlds(db) };
}

/** @type {ReturnType<typeof start>} */
let ready;

function serviceToken() {
  const parts = [{ alg: 'HS256', typ: 'JWT' }, { role: 'service_role' }];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}

/**
 * What thirdbutton itself asks.
 * @param {string} question
 * @param {any} given
 */
async function control(question, given) {
  const { api, db, schema, worlds } = await ready;
  if (question === 'access') return worlds.within(randomUUID(), true, () => tryAccess(db, schema, api));
  if (question === 'user')
    return worlds.within(START, true, () =>
      signUp(api, given.name, given.email, given.password).then(({ user }) => Boolean(user)),
    );
  if (question === 'admin')
    return worlds.within(START, true, async () => {
      if ((await roleColumns(db)).length === 0) return false;
      const { user } = await signUp(api, given.name, given.email, given.password);
      return user ? promote(db, user.id) : false;
    });
  const { faults, skipped, guessed, absent, stocked } = schema;
  return { faults, skipped, guessed, absent, stocked };
}

/**
 * What the app asks. Headers that start with `x-stand-in` say whose data it is for, and whose doing a failure is.
 * @param {Request} request
 */
async function answer(request) {
  const { pathname: path, search } = new URL(request.url);
  const lacked = lackedAt(path);
  if (lacked)
    return Response.json({ message: 'Not available' }, { status: 501, headers: { 'x-stand-in-lacks': lacked } });
  const { api, schema, worlds } = await ready;
  const [{ method }, headers] = [request, new Headers(request.headers)];
  const token = headers.get('authorization')?.replace(/^Bearer /, '');
  // The project's own anon key is a token too, signed by the real project.
  const isSignedIn = Boolean(token) && token !== headers.get('apikey');
  if (!isSignedIn) headers.delete('authorization');
  if (token === job.serviceKey) headers.set('authorization', `Bearer ${serviceToken()}`);
  const mayWrite = !['GET', 'HEAD'].includes(method);
  const body = mayWrite ? Buffer.from(await request.arrayBuffer()) : null;
  const world = headers.get('x-stand-in-world') ?? 'shared';
  const [response, bytes] = await worlds.within(world, mayWrite, async () => {
    // The account of the user's own sign-in journey exists only in their real project.
    if (headers.has('x-stand-in-admits') && search.includes('grant_type=password')) {
      const { email, password } = JSON.parse(String(body));
      await signUp(api, 'tester', email, password);
    }
    const response = await api(path + search, { method, headers, body: body?.length ? body : null });
    return /** @type {const} */ ([response, Buffer.from(await response.arrayBuffer())]);
  });
  const told = new Headers(response.headers);
  if (!response.ok && told.get('content-type')?.includes('json') && bytes.length > 0) {
    const verdict = judge(
      { path, body: String(body), isSignedIn },
      response.status,
      JSON.parse(String(bytes)),
      schema.isWhole,
    );
    for (const [name, value] of Object.entries({ ordinary: '1', ...verdict }))
      told.set(`x-stand-in-${name}`, encodeURIComponent(value));
  }
  return new Response(bytes.length > 0 ? bytes : null, { status: response.status, headers: told });
}

/** @param {Request} request */
async function handle(request) {
  const [, key, question] = new URL(request.url).pathname.split('/');
  try {
    return key === job.key ? Response.json(await control(question, await request.json())) : await answer(request);
  } catch (error) {
    const headers = { 'x-stand-in-lacks': encodeURIComponent(`an answer to ${new URL(request.url).pathname}`) };
    return new Response(String(error), { status: 500, headers });
  }
}

// An idle connection that is closed just as a request is sent on it loses that request.
const serverOptions = { keepAliveTimeout: 0 };
serve({ fetch: handle, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false, serverOptions }, ({ port }) => {
  // The port is told first, so that the site's build can begin.
  console.log(`port ${port}`);
  ready = start();
});
