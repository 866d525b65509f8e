import express from 'express';

const profile = { displayName: 'Guest' };
export const app = express().use(express.json());

app.put('/api/profile', (req, res) => {
  const name = req.body?.display_name;
  if (typeof name !== 'string' || !name.trim()) return res.sendStatus(400);
  profile.displayName = name.trim();
  res.json(profile);
});
