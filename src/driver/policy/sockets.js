// What may be sent over a WebSocket, which escapes the interception of requests. It runs in pages and in workers.

/**
 * @param {any} scope A window, or a worker's global object.
 * @param {string[]} writable The address prefixes to which writes are sent.
 * @param {() => InputPhase} phase
 * @param {(kind: 'socket' | 'held-socket', text: string) => void} report
 */
function guardSockets(scope, writable, phase, report) {
  const { parse } = JSON;
  /** Keep-alives and subscriptions, without which a live page would stop working. */
  const READS =
    /^(heartbeat|ping|pong|phx_join|phx_leave|access_token|(un)?subscribe|connection_init|pusher:(ping|pong|(un)?subscribe)|firebase:(q|n|g|s|g?auth))$/i;
  const WRITES = /^(firebase:[pm]|mutation|insert|upsert|update|delete)$/i;

  /**
   * What a message calls itself, by its outermost keys: those of its payload are the app's own.
   * @param {string} text
   */
  function kindOf(text) {
    if (/^(\d{1,2}(probe)?)?$/.test(text)) return 'ping';
    try {
      const message = parse(text);
      // Phoenix, and so Supabase Realtime, writes [join, ref, topic, event, payload].
      if (Array.isArray(message)) return message.length === 5 ? String(message[3]) : '';
      if (message.t === 'd') return `firebase:${message.d.a}`;
      if (/^\s*mutation\b/.test(message.payload?.query)) return 'mutation';
      return String(message.event ?? message.type ?? message.action ?? message.op ?? message.command ?? '');
    } catch {
      return text;
    }
  }

  /** @param {string} address */
  const isWritable = (address) =>
    writable.some((prefix) => `${address.replace(/^ws/, 'http')}/`.startsWith(`${prefix.replace(/\/$/, '')}/`));

  scope.WebSocket.prototype.send = new Proxy(scope.WebSocket.prototype.send, {
    apply(send, socket, [data]) {
      const isBytes = ArrayBuffer.isView(data) || data instanceof scope.ArrayBuffer;
      const text = isBytes ? new TextDecoder().decode(data) : String(data);
      const kind = kindOf(text);
      if (READS.test(kind) || (phase() === 'untouched' && !WRITES.test(kind))) return send.call(socket, data);
      const isSent = phase() === 'signing-in' || (phase() !== 'sealed' && isWritable(socket.url));
      report(isSent ? 'socket' : 'held-socket', text);
      return isSent ? send.call(socket, data) : undefined;
    },
  });
  // Only Chromium has it, so every page has another way.
  delete scope.WebSocketStream;
}

/**
 * A worker sees no input, so the driver tells it of each by calling what this returns.
 * @param {string[]} writable
 * @param {InputPhase} phase
 * @param {((signal: string) => void) | undefined} signal
 */
function guardWorker(writable, phase, signal) {
  let caused = phase !== 'untouched';
  self.addEventListener('message', () => (caused = phase !== 'untouched'));
  guardSockets(
    self,
    writable,
    () => phase,
    (kind, text) => signal?.(JSON.stringify({ kind, detail: text.slice(0, 20000), caused })),
  );
  return (/** @type {InputPhase} */ next) => void ([phase, caused] = [next, false]);
}
