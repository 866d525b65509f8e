const express = require('express');
const { Pool } = require('pg');

const STRIPE_KEY = process.env.STRIPE_SECRET_KEY;
const pool = new Pool({ connectionString: process.env.DATABASE_URL });
const app = express();
app.use(express.json());
app.use(express.static('../public'));

const ORDERS = { low: 'price ASC', high: 'price DESC' };

app.get('/api/products', async (req, res) => {
  const order = req.query.sort === 'high' ? ORDERS.high : ORDERS.low;
  const { rows } = await pool.query(`SELECT * FROM products ORDER BY ${order}`);
  res.json(rows);
});

app.get('/api/products/:id', async (req, res) => {
  const { rows } = await pool.query('SELECT * FROM products WHERE id = $1', [req.params.id]);
  res.json(rows[0]);
});

app.get('/api/search', async (req, res) => {
  const { q } = req.query;
  const sql = 'SELECT id, name FROM products WHERE name ILIKE $1';
  res.json(await search(sql, [`%${q}%`]));
});

app.post('/api/reservations', async (req, res) => {
  const { customer, items } = req.body;
  await pool.query('INSERT INTO reservations (customer, items) VALUES ($1, $2)', [customer, JSON.stringify(items)]);
  res.status(201).json({ canPayOnline: Boolean(STRIPE_KEY) });
});

app.get('/api/stock/:id', async (req, res) => {
  res.json(await stockOf(req.params.id));
});

async function search(text, values) {
  return (await pool.query(text, values)).rows;
}

async function stockOf(productId) {
  const result = await pool.query('SELECT shelf, amount FROM stock WHERE product = $1', [productId]);
  return result.rows;
}

app.listen(process.env.PORT || 3000);
