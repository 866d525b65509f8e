use crate::support::{Project, page, text};

fn manifest(build: &str) -> String {
    serde_json::json!({ "name": "site", "scripts": { "build": build } }).to_string()
}

#[test]
fn what_an_unknown_build_writes_is_served_and_a_stale_folder_never() {
    let project = Project::new(&[
        ("package.json", &manifest("git rev-parse HEAD && mkdir -p web && cp -p src/index.html web/")),
        ("src/index.html", &page("Home", "<a href=\"/new\">New</a>")),
        ("dist/index.html", &page("Stale", "<a href=\"/stale\">Stale</a>")),
        ("server/app.js", "const app = require('express')();\napp.post('/api/order', save);"),
    ]);
    let run = project.links(&[]);
    run.assert_summary(&["error dead-link src/index.html:2"]);
    assert_eq!(run.record["target"], "web (built)");
    assert!(
        run.record["notes"].to_string().contains("backend in server/app.js was not started"),
        "{}",
        run.record["notes"]
    );
    assert!(!project.path().join("web").exists());

    project.write("package.json", manifest("true"));
    project.links(&[]).assert_status(3).assert_says("reason", "what an earlier one left is not served");
    project.write("package.json", manifest("mkdir -p web && cp src/index.html web/start.html"));
    project.links(&[]).assert_status(3).assert_says("reason", "Candidates: web/start.html");
}

#[test]
fn a_failed_build_is_a_finding_at_the_line_that_its_log_names() {
    let project = Project::new(&[
        (".thirdbutton.yml", "build: node tools/build.js"),
        ("tools/build.js", "console.log('starting');\nconst pages = undefined;\npages.forEach(render);\n"),
    ]);
    let run = project.check(&["--layers", "links,security"]);
    run.assert_status(1).assert_summary(&["error failed-build tools/build.js:3"]);
    assert!(
        text(&run.only("failed-build")["failure"]).contains("TypeError: Cannot read properties of undefined"),
        "{run}"
    );
    assert!(!run.record.to_string().contains("thirdbutton-build-"));
    assert_eq!([&run.layer("links")["status"], &run.layer("security")["status"]], ["incomplete", "passed"]);
}

#[test]
fn a_project_is_told_apart_by_whether_it_holds_a_site() {
    let library = Project::new(&[("lib.py", "pass"), ("tests/fixtures/index.html", "")]).links(&[]);
    assert_eq!(library.layer("links")["status"], "skipped", "{library}");
    Project::new(&[("game.html", &page("Game", ""))])
        .links(&[])
        .assert_status(3)
        .assert_says("reason", "Candidates: game.html");
    Project::new(&[("public/index.html", &page("Home", ""))]).links(&[]).assert_quiet();
    Project::new(&[]).links(&["--site", "nowhere"]).assert_status(2);
}

#[test]
fn several_servers_are_started_inside_the_fence_and_stopped() {
    let server = "const http = require('http'), fs = require('fs');
        const [, , file] = process.argv;
        const server = http.createServer((request, response) => {
          response.writeHead(request.url === '/' ? 200 : 404, { 'content-type': 'text/html' });
          response.end(file ? fs.readFileSync(file, 'utf8').replace('API', fs.readFileSync('api-port')) : '');
        });
        if (!file) fs.writeFileSync('api-port', process.env.PORT);
        server.listen(file ? 0 : process.env.PORT, '127.0.0.1', () => console.log(`Listening on port ${server.address().port}`));";
    let project = Project::new(&[
        (
            ".thirdbutton.yml",
            "build: [cp home.html made.html]\nserve:\n  - node server.js made.html\n  - run: node server.js\n",
        ),
        ("server.js", server),
        ("home.html", &page("Home", "<a href=\"http://localhost:API/missing\">Export</a>")),
    ]);
    let run = project.links(&[]);
    let address = text(&run.saying("/missing, which does not exist")["url"])
        .trim_start_matches("http://")
        .trim_end_matches('/');
    assert!(std::net::TcpStream::connect(address).is_err());

    project.write(".thirdbutton.yml", "serve: node absent.js");
    project.links(&[]).saying("ends before it serves anything: Error: Cannot find module");
}

#[test]
fn a_vite_app_is_built_and_its_faults_are_traced_to_its_components() {
    let project = Project::fixture("vite-react");
    let run = project.check(&["--layers", "links,accessibility"]);
    let at =
        |rule: &str, file: &str, needle: &str| format!("{rule} {file}:{}", project.line_of(file, needle));
    let mut expected = [
        at("button-name", "src/pages/Price.jsx", "<Button"),
        at("dead-link", "src/components/Header.jsx", "'/pricing'"),
        at("dead-link", "src/pages/Unlinked.jsx", "to=\"/terms\""),
        at("image-alt", "src/pages/Home.jsx", "className=\"second\""),
        at("placeholder-metadata", "index.html", "<title>"),
    ];
    expected.sort();
    assert_eq!(run.errors(), expected, "{run}");
    run.apply_edits(&project);
    assert!(!project.read("src/components/Header.jsx").contains("/pricing"));
}
