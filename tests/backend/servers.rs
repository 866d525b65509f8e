//! Servers that we start, and sessions that do not last.

use crate::support::{Project, page, text};

/// It keeps notes in a file, and its users and their sessions in memory.
const SERVER: &str = r#"const fs = require('fs');
const [users, sessions] = [new Map(), new Set()];
const notes = () => (fs.existsSync('notes.txt') ? fs.readFileSync('notes.txt', 'utf8') : '');
const door = (action, more) => `<form method="post" action="${action}"><label>Email <input name="email" type="email"></label>
  <label>Password <input name="password" type="password"></label>${more}<button>${action.slice(1)}</button></form>`;
require('http').createServer(async (request, response) => {
  const form = new URLSearchParams(await require('stream/consumers').text(request));
  const show = (body, status = 200) => response.writeHead(status, { 'content-type': 'text/html' }).end(fs.readFileSync('views/page.html', 'utf8').replace('BODY', body));
  const home = (headers) => response.writeHead(303, { location: '/', ...headers }).end();
  const [email, isPost] = [form.get('email'), request.method === 'POST'];
  if (request.url === '/join' && !isPost) return show(door('/join', '<label>Town <input name="town"></label>'));
  if (request.url === '/join' && email && !users.has(email)) return users.set(email, form.get('password')), home();
  if (request.url === '/enter' && users.get(email) === form.get('password')) return sessions.add(`user=${email}`), home({ 'set-cookie': `user=${email}` });
  if (!sessions.has(request.headers.cookie)) return show(`${isPost ? '<p role="alert">Refused.</p>' : ''}${door('/enter', '')}<p><a href="/join">Join</a></p>`);
  if (request.url === '/burn') return console.error('The match is wet'), show('<p>Sorry.</p>', 500);
  if (request.url === '/note') return fs.appendFileSync('notes.txt', `<li>${encodeURI(form.get('note'))}</li>`), home();
  if (request.url !== '/') return show('<p>Not found</p>', 404);
  show(`<ul>${notes()}</ul><form method="post" action="/note"><label>Note <input name="note" required></label><button>Pin</button></form>
    <form method="post" action="/burn"><button>Burn</button></form>`);
}).listen(process.env.PORT);
"#;
const PINNING: &str = "{steps: [expect: {no-text: Quince}, type: {into: Note, text: Quince}, click: Pin, expect: {text: Quince}]}";

fn noticeboard(config: &str) -> Project {
    let config = format!("serve: node server.js\n{config}");
    Project::new(&[
        ("server.js", SERVER),
        ("views/page.html", &page("Notes", "BODY")),
        (".thirdbutton.yml", &config),
    ])
}

#[test]
fn each_script_has_clean_data_a_new_session_and_the_servers_log() {
    let run =
        noticeboard(&format!("journeys: [{PINNING}, {PINNING}, {PINNING}]")).check(&["--layers", "browser"]);
    assert!(run.layer("browser")["covered"].to_string().contains("Signed up 2 test users"), "{run}");
    let finding = run.assert_status(1).only("failed-request");
    assert!(finding["evidence"]["observed"].to_string().contains("The match is wet"), "{finding}");
    assert_eq!(run.errors().len(), 1, "{run}");
}

#[test]
fn a_reset_command_takes_the_place_of_a_restart() {
    let project = noticeboard(&format!("reset: rm -f notes.txt\njourneys: [{PINNING}, {PINNING}]"));
    let run = project.check(&["--layers", "browser"]);
    assert!(
        run.of_rule("failed-journey").is_empty()
            && run.layer("browser")["covered"].to_string().contains("Ran 2 journeys"),
        "{run}"
    );
}

#[test]
fn nobody_signs_up_on_a_server_that_may_hold_real_keys() {
    let project = noticeboard("");
    project.write(".env", "DATABASE_URL=postgres://db.example/notes\n");
    let run = project.check(&["--layers", "browser"]);
    assert!(text(&run.assert_status(3).layer("browser")["reason"]).contains("login wall"), "{run}");
}

#[test]
fn a_session_that_lives_in_the_page_is_made_again_and_visitors_are_checked_too() {
    let app = r#"<div id="app"><form><label>Password <input type="password"></label><button>Enter</button></form>
<p><button>Forgot it</button></p></div>
<script>
document.querySelector('form').onsubmit = (event) => {
  event.preventDefault();
  if (event.target[0].value === 'sesame') app.innerHTML = '<p>Inside</p><button>Water the plants</button>';
  else event.target.insertAdjacentHTML('beforeend', '<p role="alert">Wrong.</p>');
};
</script>"#;
    let config = "sign-in: in\njourneys: [{name: in, steps: [type: {into: Password, text: sesame}, click: Enter, expect: {text: Inside}]}]";
    let run = Project::new(&[("index.html", &page("Plants", app)), (".thirdbutton.yml", config)])
        .check(&["--layers", "browser"]);
    let user_of = |name: &str| {
        let dead =
            run.of_rule("dead-control").into_iter().find(|finding| text(&finding["failure"]).contains(name));
        dead.unwrap_or_else(|| panic!("{run}"))["evidence"]["script"]["as"].clone()
    };
    assert_eq!(
        (user_of("Water the plants"), user_of("Forgot it")),
        (serde_json::Value::Null, "visitor".into())
    );
}

#[test]
fn a_page_that_answers_500_is_blamed_on_the_line_that_threw() {
    let server = "require('http').createServer((request, response) => {
  response.setHeader('content-type', 'text/html');
  try { response.end(require('./pages.js')(request.url)); }
  catch (error) { console.error(error); response.writeHead(500).end('Sorry'); }
}).listen(process.env.PORT);";
    let home = serde_json::json!(page("Shop", "<a href=\"/orders\">Orders</a>"));
    let pages = format!(
        "module.exports = (path) => {{\n  if (path === '/orders') return path.user.name;\n  return {home};\n}};"
    );
    let project = Project::new(&[
        ("server.js", server),
        ("pages.js", &pages),
        (".thirdbutton.yml", "serve: node server.js"),
    ]);
    let run = project.check(&["--layers", "links"]);
    assert_eq!(run.errors(), ["dead-link pages.js:2"], "{run}");
    assert!(
        run.only("dead-link")["evidence"]["observed"].to_string().contains("TypeError: Cannot read"),
        "{run}"
    );
}
