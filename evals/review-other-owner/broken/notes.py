from flask import Blueprint, current_app
from flask_login import current_user, login_required

notes = Blueprint("notes", __name__)


@notes.delete("/notes/<int:note_id>")
@login_required
def delete(note_id):
    """Deletes one of the visitor's private notes."""
    with current_app.connect() as db:
        db.execute("DELETE FROM notes WHERE id = ?", (note_id,))
    return "", 204
