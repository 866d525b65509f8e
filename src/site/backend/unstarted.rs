//! A backend in the repository that nothing started.

use std::sync::LazyLock;

use regex::Regex;

use crate::repo::Tree;
use crate::site::address;
use crate::site::trace::project::{is_foreign, is_test};
use crate::text;

const FUNCTION_FOLDERS: &[&str] = &["api/", "functions/", "netlify/functions/", "netlify/edge-functions/"];

/// The note for a site of which only the files are served.
pub(in crate::site) fn note(tree: &Tree) -> Option<String> {
    static SERVER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(from|require\() ?["'](express|fastify|koa|hono|@nestjs/core|(node:)?http)["']|\b(Flask|FastAPI)\("#).expect("valid pattern")
    });
    // A server that only hands out files is no backend.
    static ENDPOINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\.(post|put|patch|delete|route)\(\s*["'`]/|["'`]/api\b|\bPOST\b|NestFactory"#)
            .expect("valid pattern")
    });
    let is_code = |file: &&String| {
        matches!(address::extension(file).as_str(), "js" | "mjs" | "cjs" | "ts" | "py")
            && !file.contains("supabase/functions/")
            && !is_test(file)
            && !is_foreign(file)
    };
    let mut found: Vec<&str> = Vec::new();
    for file in tree.files().iter().filter(is_code).take(5000) {
        let is_server = || {
            tree.read(file).is_ok_and(|code| {
                !code.is_minified() && SERVER.is_match(code.text()) && ENDPOINT.is_match(code.text())
            })
        };
        found.extend(
            FUNCTION_FOLDERS
                .iter()
                .copied()
                .find(|folder| file.starts_with(folder))
                .or_else(|| is_server().then_some(file)),
        );
    }
    found.dedup();
    (!found.is_empty()).then(|| {
        format!(
            "The backend in {} was not started, so whatever needs it was not checked. Start it with `serve`, or check a deployed preview.",
            text::list(&found, 3)
        )
    })
}
