//! Served keys, odd files, and what the record says of them.

use crate::cases::{LETTERS, random};
use crate::support::{Project, page, text};

fn key(seed: &str) -> String {
    format!("sk_{}_{}", "live", random(seed, 32, LETTERS))
}

#[test]
fn a_served_key_is_reported_where_it_was_written_or_else_where_it_is_served() {
    let (written, injected) = (key("written"), key("injected"));
    let project = Project::new(&[(".gitignore", "dist"), ("src/pay.js", &format!("\npay('{written}');"))]);
    project.write("dist/index.html", page("Shop", "<script src=\"app.js\"></script>"));
    let public = format!("pk_live_{}", random("public", 32, LETTERS));
    project.write("dist/app.js", format!("var a='{written}',b='{injected}',c='{public}';"));
    let run = project.check(&["--layers", "security", "--site", "dist"]);
    assert_eq!(run.errors(), ["hard-coded-credential src/pay.js:2", "served-secret /app.js"], "{run}");
    let sightings = run.only("hard-coded-credential")["occurrences"].to_string();
    assert!(sightings.contains("/app.js"), "{sightings}");
    assert!(!run.record.to_string().contains(&injected));
}

#[test]
fn odd_files_are_read_or_listed() {
    let project = Project::new(&[("broken.js", "el.innerHTML = location.hash;\nfunction ( {{{ <<")]);
    let utf16 = format!("\u{feff}const a = '{}';", key("utf16"));
    project.write("wide.js", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.write("latin.py", [b"# caf\xe9\nk = '".as_slice(), key("latin").as_bytes(), b"'"].concat());
    project.write("packed.js", format!("{}var k='{}';", "var a=1;".repeat(1000), key("packed")));
    project.write("deep.js", format!("el.innerHTML = {}1{};", "(\n".repeat(20_000), ")\n".repeat(20_000)));
    project.write("huge.js", "let a;\n".repeat(1_300_000));
    project.write("blob.js", b"\0\x01\x02\0\0\xff");
    project.write("cut.vue", "<template><p :a=\"é {{ é <script");
    let run = project.check(&["--layers", "security,review"]);
    let expected = [
        "hard-coded-credential latin.py:2",
        "hard-coded-credential packed.js:1",
        "hard-coded-credential wide.js:1",
        "html-injection broken.js:1",
    ];
    assert_eq!(run.errors(), expected, "{run}");
    for layer in ["security", "review"] {
        let gaps: Vec<_> = run.layer(layer)["not_covered"].as_array().unwrap().iter().map(text).collect();
        for (file, why) in [
            ("broken.js", "parse"),
            ("deep.js", "parse"),
            ("packed.js", "minified"),
            ("huge.js", "8 MiB"),
            ("blob.js", "binary"),
        ] {
            assert!(gaps.iter().any(|gap| gap.contains(file) && gap.contains(why)), "{file} in {gaps:?}");
        }
    }
    assert!(run.layer("review")["not_covered"].to_string().contains("model's review did not run"));
}

#[test]
fn code_that_is_cut_short_crashes_no_rule() {
    let project = Project::new(&[]);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/source/cases")).unwrap() {
        let path = entry.unwrap().path();
        let cases = std::fs::read_to_string(&path).unwrap();
        for (number, file) in cases.split("\n--- ").enumerate() {
            let Some((name, body)) = file.split_once('\n') else { continue };
            let folder = format!("{}{number}", path.file_stem().unwrap().display());
            let cut = body.floor_char_boundary(body.len() * (1 + number % 7) / 8);
            project.write(&format!("{folder}/{name}"), format!("{}é", body[..cut].replace("a ", "ä")));
        }
    }
    let run = project.check(&["--layers", "security,review"]);
    assert!(["security", "review"].iter().all(|layer| run.layer(layer)["reason"].is_null()), "{run}");
}

#[test]
fn a_finding_keeps_its_id_when_lines_move() {
    let code = "app.get('/', (req, res) => db.query('SELECT * FROM a WHERE b = ' + req.query.b));";
    let project = Project::new(&[("server.js", code)]);
    let id = || project.check(&["--layers", "security"]).only("sql-injection")["id"].clone();
    let before = id();
    project.write("server.js", format!("// Routes\n\n{code}"));
    assert_eq!(id(), before);
}
