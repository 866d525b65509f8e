export const session = {
  player: 'Guest',
  language: 'en',
  muted: true,
  startedAt: Date.now(),
};
