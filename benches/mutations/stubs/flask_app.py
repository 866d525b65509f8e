"""flask_app.py FILE INPUT: calls each route with INPUT for every field, and prints the SQL that results."""

import runpy
import sys
from unittest.mock import MagicMock

file, given = sys.argv[1:]
routes = []

flask = sys.modules["flask"] = MagicMock()
flask.Flask().get = flask.Flask().post = lambda path: routes.append
flask.request.args.get.return_value = flask.request.form.__getitem__.return_value = given
sqlite3 = sys.modules["sqlite3"] = MagicMock()
connection = sqlite3.connect()
connection.__enter__.return_value = connection

runpy.run_path(file)
for route in routes:
    route(*[given] * route.__code__.co_argcount)
for call in connection.execute.call_args_list:
    print(call.args[0])
