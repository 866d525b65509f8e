import os
import sqlite3

from flask import Flask, jsonify, redirect, request

app = Flask(__name__, static_folder="../static", static_url_path="")
OPENAI_API_KEY = os.environ.get("OPENAI_API_KEY")
TABLE = "tools"


def db():
    return sqlite3.connect(os.environ.get("DATABASE", "library.db"))


@app.get("/api/tools")
def tools():
    term = request.args.get("q", "")
    rows = db().execute(f"SELECT name FROM {TABLE} WHERE name LIKE ?", (f"%{term}%",))
    return jsonify(rows.fetchall())


@app.get("/api/tools/<slug>")
def tool(slug):
    row = db().execute("SELECT name, shelf FROM tools WHERE slug = ?", (slug,)).fetchone()
    return jsonify(row)


@app.get("/api/shelves")
def shelves():
    query = "SELECT shelf, name FROM tools WHERE 1 = 1"
    params = []
    shelf = request.args.get("shelf")
    if shelf:
        query += " AND shelf = ?"
        params.append(shelf)
    return jsonify(db().execute(query, params).fetchall())


@app.post("/api/suggestions")
def suggest():
    name, email = request.form["tool"], request.form["email"]
    if not name.strip() or "@" not in email:
        return "Give a tool and an email address.", 400
    with db() as connection:
        connection.execute("INSERT INTO suggestions (tool, email) VALUES (?, ?)", (name, email))
    return redirect("/rules.html")
