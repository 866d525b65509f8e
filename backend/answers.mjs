// Whose doing a failed request is: the app's, the stand-in's, or nobody's.

/** Names that the schema lacks, and requests that no data could make right. */
const MISMATCH = /^(42703|42P01|42883|42702|42P10|42P17|PGRST20[0-5])$/;
const UNFILTERED_WRITE = '21000';
const [DENIED, NULL_IN_REQUIRED_COLUMN] = ['42501', '23502'];

/** @type {[RegExp, string][]} */
const LACKING = [
  [/^\/functions\//, 'Edge Functions'],
  [/^\/realtime\//, 'Realtime'],
  [/^\/graphql\//, 'GraphQL'],
  [/^\/auth\/v1\/(authorize|sso)/, 'sign-in through other providers'],
  [/^\/auth\/v1\/(admin|factors|invite)/, 'the admin and MFA calls of Auth'],
  [/^\/storage\/v1\/(object\/sign|render)\//, 'signed and resized files'],
];

/** @param {string} path */
export const lackedAt = (path) => LACKING.find(([pattern]) => pattern.test(path))?.[1];

/**
 * @param {{ path: string, body: string, isSignedIn: boolean }} request
 * @param {number} status
 * @param {{ code?: string, message?: string, msg?: string, error_code?: string }} error
 * @param {boolean} isWhole Whether the schema is as the project's migrations make it.
 * @returns {{ fault?: string, lacks?: string }} Neither, for an answer that apps expect or that our values brought about.
 */
export function judge({ path, body, isSignedIn }, status, error, isWhole) {
  const [code, message] = [String(error.code), error.message ?? error.msg ?? ''];
  const schemaFault = isWhole ? { fault: message } : { lacks: `what no migration creates (${message})` };
  if (/anonymous/i.test(`${error.error_code} ${message}`) && path.startsWith('/auth/'))
    return { lacks: 'anonymous sign-in' };
  if (path.startsWith('/storage/') && /bucket not found/i.test(message))
    return { lacks: 'buckets that no migration creates' };
  if (!path.startsWith('/rest/')) return status >= 500 ? { lacks: `an answer to ${path}` } : {};
  if (MISMATCH.test(code)) return schemaFault;
  if (code === UNFILTERED_WRITE && /WHERE clause/.test(message)) return { fault: message };
  if (code === DENIED) return isSignedIn && !path.includes('/rpc/') ? schemaFault : {};
  if (code === NULL_IN_REQUIRED_COLUMN) {
    const column = /column "(\w+)"/.exec(message)?.[1];
    return body.includes(`"${column}"`) || body === '{}' || !isSignedIn ? {} : schemaFault;
  }
  // A function that refuses on purpose ends as a 500 here.
  return status >= 500 && !path.includes('/rpc/') && !/^(P0001|SUP)$/.test(code)
    ? { lacks: `an answer to ${path}` }
    : {};
}
