//! Runs the projects in `cases/`. There `=== NAME` starts a project and `--- PATH` a file. A line that ends
//! in `<<< RULE` must be reported, with `?` before the rule if as undecided, and every other line must not.
//! `{{random:N}}` stands for N random letters and digits, `{{hex:N}}` for hexadecimal ones, and
//! `{{role:NAME}}` for a Supabase key.

use std::collections::BTreeSet;

use base64::Engine;
use regex::{Captures, Regex};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Project, Run, place, text};

pub fn random(seed: &str, length: usize, alphabet: &str) -> String {
    let bytes = (0..).flat_map(|round| Sha256::digest(format!("{seed} {round}")));
    bytes
        .take(length)
        .map(|byte| char::from(alphabet.as_bytes()[usize::from(byte) % alphabet.len()]))
        .collect()
}

pub const LETTERS: &str = "ABCDEFGHJKLMNPQRSTUVWXYZbcdfghjkmnpqrstvwz0123456789";

fn fill(line: &str, seed: &str, drawn: &mut Vec<String>) -> String {
    static SLOT: std::sync::LazyLock<Regex> =
        std::sync::LazyLock::new(|| Regex::new(r"\{\{(random|hex|role):(\w+)\}\}").unwrap());
    let filled = SLOT.replace_all(line, |slot: &Captures<'_>| {
        let encode = |part: Value| base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(part.to_string());
        let value = match &slot[1] {
            "role" => {
                let claims = json!({ "iss": "supabase", "role": &slot[2] });
                [encode(json!({ "alg": "HS256" })), encode(claims), random(seed, 43, LETTERS)].join(".")
            }
            kind => random(
                seed,
                slot[2].parse().unwrap(),
                if kind == "hex" { "0123456789abcdef" } else { LETTERS },
            ),
        };
        drawn.extend(line.contains("<<<").then(|| value.clone()));
        value
    });
    filled.into_owned()
}

fn reported(run: &Run) -> BTreeSet<String> {
    let places = |finding: &Value| {
        let doubt = if finding["state"] == "undecided" { "?" } else { "" };
        let occurrences = finding["occurrences"].as_array().unwrap().iter();
        occurrences.map(|at| format!("{} {doubt}{}", place(at), text(&finding["rule"]))).collect::<Vec<_>>()
    };
    run.findings().iter().flat_map(places).collect()
}

/// Checks one project, and returns what is wrong with the result.
fn mismatches(case: &str, layer: &str) -> Vec<String> {
    let (name, files) = case.split_once('\n').unwrap();
    let (project, mut expected, mut secrets) = (Project::new(&[]), BTreeSet::new(), Vec::new());
    for file in format!("\n{files}").split("\n--- ").skip(1) {
        let (path, body) = file.split_once('\n').unwrap_or((file, ""));
        let mut content = String::new();
        for (line, number) in body.lines().zip(1..) {
            let line = fill(line, &format!("{path}{number}"), &mut secrets);
            let (code, rules) = line.split_once(" <<< ").unwrap_or((&line, ""));
            expected.extend(rules.split_whitespace().map(|rule| format!("{path}:{number} {rule}")));
            content.extend([code, "\n"]);
        }
        project.write(path, content);
    }
    let run = project.check(&["--layers", layer]);
    let found = reported(&run);
    let missed = expected.difference(&found).map(|line| format!("missed {line}"));
    let mut wrong: Vec<_> =
        missed.chain(found.difference(&expected).map(|line| format!("false alarm {line}"))).collect();
    let reports = std::fs::read_dir(run.out(""))
        .unwrap()
        .filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok());
    let everything = reports.collect::<String>() + &run.stdout + &run.stderr;
    wrong.extend(
        secrets.iter().filter(|secret| everything.contains(*secret)).map(|secret| format!("shows {secret}")),
    );
    wrong.extend((run.layer(layer)["status"] == "incomplete").then(|| run.to_string()));
    wrong.extend(unsound_edits(&project, &run, layer));
    wrong.into_iter().map(|line| format!("{name}: {line}")).collect()
}

/// Applying the attached edits must leave exactly the findings that have none.
fn unsound_edits(project: &Project, run: &Run, layer: &str) -> Option<String> {
    let edits_of = |finding: &Value| finding["evidence"]["edits"].as_array().cloned().unwrap_or_default();
    let edits: Vec<_> = run.findings().iter().flat_map(edits_of).collect();
    for edit in &edits {
        let mut lines: Vec<_> = project.read(text(&edit["file"])).lines().map(str::to_owned).collect();
        let line = &mut lines[usize::try_from(edit["line"].as_u64().unwrap()).unwrap() - 1];
        *line = line.replacen(text(&edit["old"]), text(&edit["new"]), 1);
        project.write(text(&edit["file"]), lines.join("\n"));
    }
    let again = (!edits.is_empty()).then(|| project.check(&["--layers", layer]))?;
    let left: BTreeSet<_> = again.findings().iter().map(|finding| text(&finding["id"])).collect();
    let unedited = run.findings().iter().filter(|finding| edits_of(finding).is_empty());
    (left != unedited.map(|finding| text(&finding["id"])).collect())
        .then(|| format!("after its edits: {again}"))
}

fn check(cases: &str, layer: &str) {
    let cases = format!("\n{cases}");
    let wrong: Vec<_> = cases.split("\n=== ").skip(1).flat_map(|case| mismatches(case, layer)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

macro_rules! cases {
    ($layer:literal: $($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("cases/", stringify!($name), ".txt")), $layer);
        }
    )*};
}

cases!("security": credentials, sql, html, logins, client_trust, databases);
cases!("review": unconnected, shops, handlers, imports, awaits);
