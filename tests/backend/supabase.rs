//! The larder, on a throw-away Supabase.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::Method;
use serde_json::json;

use crate::support::{Project, Run, Server, page, place, text, thirdbutton};

const ADDED: &str = "supabase/migrations/20260201090000_change.sql";

fn larder() -> Project {
    let project = Project::fixture("larder");
    let client = "backend/node_modules/@supabase/supabase-js/dist/umd/supabase.js";
    project.write(
        "vendor/supabase.js",
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(client)).unwrap(),
    );
    project.commit("Base");
    project
}

fn check(project: &Project, layers: &str) -> Run {
    project.check(&["--base", "main", "--layers", layers])
}

#[test]
fn a_harmless_migration_passes_once_two_users_have_been_inside() {
    let project = larder();
    project.write(
        ADDED,
        "create extension pg_cron;\nalter table jars add column shelf int not null default 1;\n",
    );
    let run = check(&project, "review,security,browser");
    run.assert_quiet();
    let covered = run.layer("browser")["covered"].to_string();
    for told in
        ["Signed up 2 test users", "saw it after a reload", "Signed out: gave", "As the second user: gave"]
    {
        assert!(covered.contains(told), "{run}");
    }
    assert!(run.layer("security")["covered"].to_string().contains("2 tables tried"), "{run}");
    assert!(run.record["notes"].to_string().contains("pg_cron"), "{}", run.record["notes"]);
    assert_eq!((&run.record["changes"], &run.record["held_writes"]), (&json!([]), &0.into()));
}

#[test]
fn a_renamed_column_fails_with_the_databases_message_and_replays() {
    let project = larder();
    project.write(ADDED, "alter table jars rename column label to title;\n");
    let run = project.check(&["--layers", "browser"]);
    let finding = run.assert_status(1).of_rule("failed-request")[0];
    assert!(text(&finding["failure"]).contains("label"), "{run}");
    assert_eq!(finding["file"], "larder.js");

    let mut replay = thirdbutton();
    replay.current_dir(project.path()).arg("replay").arg(run.out("record.json"));
    assert_eq!(replay.args([text(&finding["id"]), "--offline"]).output().unwrap().status.code(), Some(1));
}

#[test]
#[ignore = "starts one more database"]
fn an_update_of_too_many_rows_is_blocked() {
    let project = larder();
    project.replace("larder.js", ".eq('id', jar.id)", ".eq('user_id', user.id)");
    let run = check(&project, "browser");
    let line = project.line_of("larder.js", "opened: !jar.opened");
    assert_eq!(place(run.assert_status(1).only("wrong-row")), format!("larder.js:{line}"));
}

#[test]
fn a_loosened_policy_and_a_column_that_rows_cannot_have_are_errors_at_their_lines() {
    let project = larder();
    project.write(
        ADDED,
        "-- Faster lists\n\ncreate policy \"Read jars\" on jars for select to authenticated using (true);\n",
    );
    let later = "supabase/migrations/20260202090000_shelves.sql";
    project
        .write(later, "create index on jars (label);\nalter table jars\n  add column shelf int not null;\n");
    let run = check(&project, "review,security");
    assert_eq!(
        run.errors(),
        [format!("exposed-rows {ADDED}:3"), format!("failed-migration {later}:2")],
        "{run}"
    );
    assert!(
        run.only("exposed-rows")["evidence"]["observed"].to_string().contains("GET /rest/v1/jars"),
        "{run}"
    );
}

#[test]
#[ignore = "starts one more database"]
fn types_stand_in_for_migrations_and_a_journey_sees_its_record_after_a_reload() {
    let project = larder();
    project.git(&["rm", "-q", "supabase/migrations/20260102090000-8a7d.sql"]);
    let fields = |optional: &str| format!("id{optional}: number\nlabel: string\nopened{optional}: boolean\n");
    let table = format!("Row: {{\n{}}}\nInsert: {{\n{}}}\n", fields(""), fields("?"));
    project.write(
        "types.ts",
        format!("export type Database = {{\npublic: {{\nTables: {{\njars: {{\n{table}}}\n}}\n}}\n}}\n"),
    );
    let journey = "{steps: [expect: {no-text: Quince}, type: {into: Label, text: Quince}, click: Shelve, reload, expect: {text: Quince}]}";
    project.write(".thirdbutton.yml", format!("journeys: [{journey}, {journey}]"));
    let run = project.check(&["--layers", "browser"]);
    run.assert_quiet();
    assert!(run.record["notes"].to_string().contains("access rules were not checked"), "{run}");
}

#[test]
#[ignore = "starts one more database"]
fn an_admin_gets_further_and_a_crash_on_made_up_rows_does_not_block() {
    let project = larder();
    project.write(
        ADDED,
        "create type rank as enum ('admin', 'cook');\nalter table profiles add column role rank not null default 'cook';\n\
         create table fruits (id serial primary key, name text not null, facts jsonb);\n\
         alter table jars add column fruit int references fruits;\n",
    );
    let extras = r#"
  if ((await db.from('profiles').select('role').single()).data.role === 'admin') {
    main.insertAdjacentHTML('beforeend', '<a href="/">Stock</a><a href="/?cooks">Cooks</a><button>Close the larder</button>');
  }
  main.appendChild(Object.assign(document.createElement('button'), { textContent: 'Season' })).onclick = async () => {
    document.title = (await db.from('fruits').select('facts')).data[0].facts.season;
  };
  for (const jar"#;
    project.replace("larder.js", "\n  for (const jar", extras);
    let run = project.check(&["--layers", "browser"]);
    assert_eq!(run.only("dead-control")["evidence"]["script"]["as"], "admin", "{run}");
    assert_eq!(run.errors().len(), 1, "{run}");
    assert!(text(&run.only("uncaught-error")["reason"]).contains("rows of fruits are made up"), "{run}");
    assert!(run.record["notes"].to_string().contains("put in fruits, which"), "{run}");
}

#[test]
#[ignore = "starts one more database"]
fn a_page_that_crashes_as_it_opens_for_an_admin_alone_is_reported() {
    let project = larder();
    project.write(ADDED, "alter table profiles add column is_admin boolean not null default false;\n");
    let stock = r#"<p>Staff only.</p><script src="/vendor/supabase.js"></script><script>
  const db = supabase.createClient('https://larder-of-tests.supabase.co', 'public-key');
  db.from('profiles').select('is_admin').single().then(({ data }) => data?.is_admin && drawStock());
</script>"#;
    project.write("stock.html", page("Stock", stock));
    let run = project.check(&["--layers", "browser"]);
    assert_eq!(run.only("uncaught-error")["evidence"]["script"]["as"], "admin", "{run}");
}

#[test]
fn with_the_backend_off_nobody_signs_up() {
    let project = larder();
    project.write(".thirdbutton.yml", "backend: off");
    let run = project.check(&["--layers", "browser"]);
    assert!(text(&run.assert_status(3).layer("browser")["reason"]).contains("sign-in form"), "{run}");
}

#[test]
#[ignore = "starts one more database"]
fn a_server_of_ours_reaches_the_stand_in_with_each_scripts_own_data() {
    let server = r#"const jars = `${process.env.SUPABASE_URL}/rest/v1/jars`; // As in .supabase.co/rest/
const headers = { authorization: `Bearer ${process.env.SUPABASE_SERVICE_ROLE_KEY}`, 'content-type': 'application/json' };
if (typeof WebSocket === 'undefined') throw new Error('The client needs a WebSocket');
require('http').createServer(async (request, response) => {
  if (request.method === 'POST') await fetch('https://real-project.supabase.co/rest/v1/jars', { method: 'POST', headers, body: '{"label": "Quince"}' });
  const rows = await (await fetch(jars, { headers })).json();
  response.writeHead(200, { 'content-type': 'text/html' }).end(require('fs').readFileSync('page.html', 'utf8').replace('COUNT', rows.length));
}).listen(process.env.PORT);"#;
    let journey = "{steps: [expect: {text: 1 jars}, click: Shelve, expect: {text: 2 jars}]}";
    let run = Project::new(&[
        ("server.js", server),
        ("page.html", &page("Jars", "<p>COUNT jars</p><form method=\"post\"><button>Shelve</button></form>")),
        (
            "supabase/migrations/1.sql",
            "create table jars (label text);\nalter table jars enable row level security;",
        ),
        ("supabase/seed.sql", "insert into jars values ('Plum');"),
        (".thirdbutton.yml", &format!("serve: node server.js\njourneys: [{journey}, {journey}]")),
    ])
    .check(&["--layers", "browser"]);
    run.assert_quiet();
}

#[test]
fn a_backend_of_the_users_own_takes_the_traffic_and_is_reset() {
    let (files, written) = (Project::new(&[]), Arc::new(AtomicUsize::new(0)));
    let count = written.clone();
    let answer = move |method: Method| async move {
        count.fetch_add(usize::from(method == Method::POST), Ordering::Relaxed);
        "[]"
    };
    let backend = Server::start(axum::Router::new().route("/rest/v1/jars", axum::routing::any(answer)));
    let button = "<button onclick=\"fetch('https://real-project.supabase.co/rest/v1/jars', { method: 'POST' }).then(() => this.after('Shelved'))\">Shelve</button>";
    files.write("index.html", page("Jars", button));
    files.write(".thirdbutton.yml", format!("backend: {}\nreset: exit 7\n", backend.url));
    let run = files.check(&["--layers", "browser"]);
    assert!(written.load(Ordering::Relaxed) > 0, "{run}");
    assert!(run.layer("browser").to_string().contains("could not be reset"), "{run}");
}
