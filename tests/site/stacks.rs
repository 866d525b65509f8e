//! The stacks that AI builders ship, really installed and built: `make test-builds`.

use serde_json::{Value, json};

use crate::support::{Project, Run, page, text};

const DEAD_LINK: &str = "<p><a href=\"/absent\">Absent</a></p>";

fn check(files: &[(&str, &str)]) -> Run {
    Project::new(files).check(&["--layers", "links"])
}

fn manifest(build: &str, dependencies: Value) -> String {
    json!({"type": "module", "scripts": {"build": build}, "dependencies": dependencies}).to_string()
}

/// The site was built, served and crawled.
#[track_caller]
fn assert_finds_the_dead_link(run: &Run) {
    assert!(run.of_rule("dead-link").iter().any(|one| text(&one["failure"]).contains("/absent")), "{run}");
}

#[test]
#[ignore = "fetches Bun and another Node"]
fn bun_and_the_projects_node_do_the_build() {
    let build = "bun -e \"require('is-number')\" && node -v | grep ^v22 && mkdir dist && cp home.html dist/index.html";
    assert_finds_the_dead_link(&check(&[
        ("package.json", &manifest(build, json!({"is-number": "7.0.0"}))),
        ("bun.lock", r#"{"lockfileVersion": 1, "workspaces": {"": {}}, "packages": {}}"#),
        (".nvmrc", "22\n"),
        ("home.html", &page("Home", DEAD_LINK)),
    ]));
}

#[test]
#[ignore = "installs and builds TanStack Start"]
fn lovables_tanstack_start_is_built_for_node() {
    let dependencies = json!({
        "@lovable.dev/vite-tanstack-config": "2.31", "@tanstack/react-router": "1", "@tanstack/react-start": "1", "nitro": "3.0.260603-beta",
        "@tailwindcss/vite": "4", "tailwindcss": "4", "@vitejs/plugin-react": "5", "vite-tsconfig-paths": "6",
        "react": "19", "react-dom": "19", "vite": "8",
    });
    let root = "import { createRootRoute, Outlet, Scripts } from '@tanstack/react-router';\n\
        export const Route = createRootRoute({ component: () => <html lang=\"en\"><body><Outlet /><Scripts /></body></html> });";
    let home = format!(
        "import {{ createFileRoute }} from '@tanstack/react-router';\nexport const Route = createFileRoute('/')({{ component: () => {DEAD_LINK} }});"
    );
    let router = "import { createRouter } from '@tanstack/react-router';\nimport { routeTree } from './routeTree.gen';\n\
        export const getRouter = () => createRouter({ routeTree });";
    assert_finds_the_dead_link(&check(&[
        ("package.json", &manifest("vite build", dependencies)),
        (".nvmrc", "22"),
        (
            "vite.config.ts",
            "import { defineConfig } from '@lovable.dev/vite-tanstack-config';\nexport default defineConfig();",
        ),
        ("tsconfig.json", r#"{"compilerOptions": {"jsx": "react-jsx"}}"#),
        ("src/router.tsx", router),
        ("src/routes/__root.tsx", root),
        ("src/routes/index.tsx", &home),
    ]));
}

#[test]
#[ignore = "installs and builds Astro, twice for each adapter"]
fn astros_pages_on_demand_are_served_whatever_the_adapter() {
    for (adapter, version) in [("@astrojs/vercel", "8"), ("@astrojs/cloudflare", "12")] {
        assert_finds_the_dead_link(&check(&[
            ("package.json", &manifest("astro build", json!({"astro": "5", adapter: version}))),
            (
                "astro.config.mjs",
                &format!(
                    "import host from '{adapter}';\nexport default {{ output: 'server', adapter: host() }};"
                ),
            ),
            ("src/pages/index.astro", &page("Home", DEAD_LINK)),
        ]));
    }
}

#[test]
#[ignore = "installs and builds React Router"]
fn react_routers_spa_mode_is_served_as_files() {
    let dependencies = json!({"@react-router/dev": "7", "@react-router/node": "7", "react-router": "7", "react": "19", "react-dom": "19", "vite": "6", "isbot": "5"});
    let mut manifest: Value = serde_json::from_str(&manifest("react-router build", dependencies)).unwrap();
    manifest["scripts"]["start"] = "react-router-serve ./build/server/index.js".into();
    let root = "import { Outlet, Scripts } from 'react-router';\n\
        export const Layout = ({ children }) => <html lang=\"en\"><body>{children}<Scripts /></body></html>;\nexport default () => <Outlet />;";
    assert_finds_the_dead_link(&check(&[
        ("package.json", &manifest.to_string()),
        (
            "vite.config.js",
            "import { reactRouter } from '@react-router/dev/vite';\nexport default { plugins: [reactRouter()] };",
        ),
        ("react-router.config.js", "export default { ssr: false };"),
        ("app/routes.js", "export default [{ index: true, file: 'home.jsx' }];"),
        ("app/root.jsx", root),
        ("app/home.jsx", &format!("export default () => {DEAD_LINK};")),
    ]));
}

#[test]
#[ignore = "installs Flask"]
fn flask_is_started_and_its_sqlite_is_restored_between_scripts() {
    let app = "import sqlite3\nfrom flask import Flask, redirect, render_template, request\napp = Flask(__name__)\n\
        db = sqlite3.connect('notes.db', check_same_thread=False, isolation_level=None)\ndb.execute('create table if not exists notes (text)')\n\
        @app.get('/')\ndef home():\n    return render_template('home.html', notes=db.execute('select text from notes').fetchall())\n\
        @app.post('/')\ndef pin():\n    db.execute('insert into notes values (?)', [request.form['note']])\n    return redirect('/')\n";
    let body = "{% for note in notes %}<p>{{ note[0] }}</p>{% endfor %}<form method=\"post\"><label>Note <input name=\"note\" required></label><button>Pin</button></form>";
    let journey = "{steps: [expect: {no-text: Quince}, type: {into: Note, text: Quince}, click: Pin, expect: {text: Quince}]}";
    let config = format!("journeys: [{journey}, {journey}]");
    Project::new(&[
        ("app.py", app),
        ("requirements.txt", "flask"),
        ("templates/home.html", &page("Notes", body)),
        (".thirdbutton.yml", &config),
    ])
    .check(&["--layers", "browser"])
    .assert_quiet();
}

#[test]
#[ignore = "installs Django"]
fn django_is_migrated_and_started() {
    let manage = "import os, sys\nfrom django.core.management import execute_from_command_line\n\
        os.environ['DJANGO_SETTINGS_MODULE'] = 'shop'\nexecute_from_command_line(sys.argv)\n";
    let settings = "SECRET_KEY = 'test'\nALLOWED_HOSTS = ['localhost']\nROOT_URLCONF = 'urls'\n\
        DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'shop.db'}}\n";
    let urls = "from django.http import HttpResponse\nfrom django.urls import path\n\
        urlpatterns = [path('', lambda _: HttpResponse(open('templates/home.html').read()))]\n";
    assert_finds_the_dead_link(&check(&[
        ("manage.py", manage),
        ("shop.py", settings),
        ("urls.py", urls),
        ("templates/home.html", &page("Home", DEAD_LINK)),
    ]));
}

#[test]
#[ignore = "needs Hugo"]
fn hugo_is_built() {
    assert_finds_the_dead_link(&check(&[
        ("hugo.toml", "baseURL = 'https://shop.example/'"),
        ("layouts/index.html", &page("Home", DEAD_LINK)),
    ]));
}

#[test]
fn a_tool_that_is_missing_is_named_and_is_no_fault_of_the_project() {
    let run = check(&[(".thirdbutton.yml", "build: zola build")]);
    assert!(text(&run.assert_status(3).layer("links")["reason"]).contains("zola: not found"), "{run}");
}

#[test]
fn what_only_lovables_host_serves_is_left_undecided() {
    let run = check(&[("index.html", &page("Home", "<img alt=\"Logo\" src=\"/__l5e/assets-v1/logo.png\">"))]);
    assert_eq!(run.assert_status(0).only("dead-asset")["state"], "undecided");
}
