// Uploads, kept in memory. Each has a version of its own, so they need no reset.

/** @returns {NonNullable<import('@supabase/lite').App['_storageAdapter']>} */
export function filesInMemory() {
  /** @type {Map<string, { bytes: Buffer, mimetype: string }>} */
  const files = new Map();
  const read = (/** @type {unknown[]} */ ...place) =>
    files.get(place.join('/')) ?? { bytes: Buffer.alloc(0), mimetype: 'application/octet-stream' };
  const about = (/** @type {ReturnType<typeof read>} */ { bytes: { length }, mimetype }) => ({
    cacheControl: 'no-cache',
    contentLength: length,
    size: length,
    mimetype,
    eTag: `"${length}"`,
    httpStatusCode: 200,
  });
  return {
    driver: files,
    async getObject(bucket, key, version) {
      const file = read(bucket, key, version);
      return { metadata: about(file), httpStatusCode: 200, body: file.bytes };
    },
    async uploadObject(bucket, key, version, body, mimetype) {
      const file = { bytes: Buffer.from(await new Response(/** @type {any} */ (body)).arrayBuffer()), mimetype };
      files.set([bucket, key, version].join('/'), file);
      return about(file);
    },
    async copyObject(bucket, key, version, ...destination) {
      files.set(destination.join('/'), read(bucket, key, version));
      return about(read(...destination));
    },
    headObject: async (...place) => about(read(...place)),
    privateAssetUrl: async (...place) => place.join('/'),
    // Another page's copy of the data may still name the file.
    deleteObject: async () => {},
    deleteObjects: async () => {},
  };
}
