"""A note service with deliberate flaws, for a scanner to find. Do not run it."""
import hashlib
import pickle
import sqlite3
import subprocess

from flask import Flask, request, send_file

app = Flask(__name__)
db = sqlite3.connect("notes.db")


@app.get("/search")
def search():
    word = request.args["q"]
    return db.execute(f"SELECT title FROM notes WHERE body LIKE '%{word}%'").fetchall()


@app.get("/export")
def export():
    return subprocess.check_output("pandoc notes.md -t " + request.args["format"], shell=True)


@app.post("/restore")
def restore():
    return pickle.loads(request.data)


@app.get("/attachment")
def attachment():
    return send_file("attachments/" + request.args["name"])


def etag(body):
    return hashlib.md5(body).hexdigest()  # a cache key, which needs no strength
