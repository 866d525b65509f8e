// Keys in each vendor's format, assembled at run time. None is real.

import { createHash, generateKeyPairSync } from 'node:crypto';

/**
 * @param {string} seed
 * @param {number} length
 * @param {string} [alphabet]
 */
function noise(seed, length, alphabet = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789') {
  const bytes = createHash('shake256', { outputLength: length }).update(seed).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

/** @param {object} part */
const encoded = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
const serviceRole = { iss: 'supabase', ref: 'qzkvhwmtrbxjdnplcysa', role: 'service_role', exp: 4102444800 };
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });

/** @type {Record<string, string>} */
export const KEYS = {
  anthropic: `sk-ant-api03-${noise('anthropic', 93)}AA`,
  awsId: `AKIA${noise('aws', 16, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567')}`,
  awsSecret: noise('aws secret', 40),
  elevenlabs: `sk_${noise('elevenlabs', 48, '0123456789abcdef')}`,
  github: `ghp_${noise('github', 36)}`,
  groq: `gsk_${noise('groq', 52)}`,
  mailchimp: `${noise('mailchimp', 32, '0123456789abcdef')}-us21`,
  openai: `sk-proj-${noise('openai', 74)}${btoa('OpenAI')}${noise('openai tail', 74)}`,
  password: noise('password', 18),
  pem: String(privateKey.export({ type: 'pkcs8', format: 'pem' })),
  resend: `re_${noise('resend', 8)}_${noise('resend tail', 24)}`,
  sendgrid: `SG.${noise('sendgrid', 22)}.${noise('sendgrid tail', 43)}`,
  slack: `xoxb-${noise('team', 13, '123456789')}-${noise('bot', 13, '123456789')}-${noise('slack', 24)}`,
  stripe: `sk_live_51${noise('stripe', 97)}`,
  supabase: [encoded({ alg: 'HS256', typ: 'JWT' }), encoded(serviceRole), noise('supabase', 43)].join('.'),
  telegram: `7${noise('chat', 9, '0123456789')}:AA${noise('telegram', 33)}`,
};

/** @param {string} text With a `{{name}}` for each key. */
export const withKeys = (text) => text.replace(/\{\{(\w+)\}\}/g, (_, name) => KEYS[name]);
