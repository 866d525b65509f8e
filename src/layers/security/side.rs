//! Whether code runs in a visitor's browser or on a server.

use crate::layers::syntax::{Code, Language, Project, extension, pattern, stem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Browser,
    Server,
}

/// `None` for a module that shows no sign of either.
pub fn evident(code: &Code) -> Option<Side> {
    if code.language != Language::JavaScript {
        return Some(Side::Server);
    }
    if code.is_markup() {
        return Some(Side::Browser);
    }
    of_script(&code.path, code.text())
}

pub fn of_script(path: &str, text: &str) -> Option<Side> {
    let server_code = pattern!(
        r#"(?:from |require\()['"](?:node:|express|fastify|koa|hono|next/(?:server|headers)"#,
        r"|server-only|@nestjs|(?:https?|fs|pg|mysql2?|mongoose|sqlite3|better-sqlite3",
        r#"|jsonwebtoken|next-auth)['"])|['"]use server['"]|\bDeno\."#,
        r"|\breq\.(?:body|query|params)\b|\bres\.(?:send|status\(|end\()|getServerSideProps",
        r"|defineEventHandler"
    );
    let browser_code = pattern!(
        r"\b(?:document|window|localStorage|sessionStorage)\.\w",
        r"|\blocation\.(?:search|hash|href)|\buse(?:State|Effect|Navigate)\b",
        r#"|import\.meta\.env\.VITE_|from ['"](?:vue|pinia|zustand|svelte/store)['"]"#,
        r"|\b(?:prompt|alert)\("
    );
    let server_path =
        pattern!(r"(?:^|/)(?:server|backend|functions|pages/api|app/api)/|[.+]server\.|^api/|\.config\.");
    let is_view = matches!(extension(path), "jsx" | "tsx");
    // Below `app`, Next.js renders on the server unless it is told otherwise.
    let is_server_view = is_view && pattern!(r"(?:^|/)app/(?:.*/)?(?:page|layout)\.").is_match(path);
    match () {
        () if pattern!(r#"(?m)^['"]use client['"]"#).is_match(text) => Some(Side::Browser),
        () if server_code.is_match(text) || server_path.is_match(path) => Some(Side::Server),
        () if browser_code.is_match(text) => Some(Side::Browser),
        () if is_server_view => Some(Side::Server),
        () => is_view.then_some(Side::Browser),
    }
}

/// A module without signs of its own runs wherever a file that loads it does.
pub fn is_browser(project: &Project, code: &Code) -> bool {
    let is_loaded_by_browser = || {
        let name = format!("/{}", stem(&code.path));
        let endings = ["'", "\"", ".js"].map(|ending| format!("{name}{ending}"));
        let mut loaders = project.own_files().filter(|file| {
            let file_name = code.path.rsplit('/').next().unwrap_or_default();
            endings.iter().any(|ending| file.text().contains(ending))
                || (file.is_markup() && file.text().contains(file_name))
        });
        loaders.any(|file| file.is_markup() || of_script(&file.path, file.text()) == Some(Side::Browser))
    };
    evident(code).map_or_else(is_loaded_by_browser, |side| side == Side::Browser)
}
