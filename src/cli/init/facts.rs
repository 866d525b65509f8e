//! What `init` finds out about a project, by reading its files.

use crate::layers::syntax::pattern;
use crate::repo::Tree;
use crate::site::{Stack, address, backend, project};

/// By the file that shows each.
const HOSTS: [(&str, &str); 7] = [
    ("vercel.json", "Vercel"),
    (".vercelignore", "Vercel"),
    ("netlify.toml", "Netlify"),
    ("wrangler.toml", "Cloudflare"),
    ("wrangler.jsonc", "Cloudflare"),
    ("render.yaml", "Render"),
    ("firebase.json", "Firebase"),
];

pub struct Facts {
    pub stack: Result<Stack, String>,
    uses_supabase: bool,
    /// The file with a password field.
    sign_in: Option<String>,
    pub host: Option<&'static str>,
}

impl Facts {
    pub fn of(tree: &Tree) -> Self {
        let is_page = |file: &&String| {
            let kinds = ["html", "js", "jsx", "tsx", "vue", "svelte", "astro", "php", "ejs"];
            kinds.contains(&address::extension(file).as_str())
                && !project::is_test(file)
                && !project::is_foreign(file)
        };
        let asks = |file: &&String| {
            tree.read(file)
                .is_ok_and(|it| pattern!(r#"\btype=(["']?|\{[^}]*["'])password"#).is_match(it.text()))
        };
        Self {
            stack: Stack::of(tree),
            uses_supabase: backend::uses_supabase(tree),
            sign_in: tree.files().iter().filter(is_page).find(asks).cloned(),
            host: HOSTS.iter().find(|(file, _)| tree.contains(file)).map(|(_, host)| *host),
        }
    }

    pub fn is_built(&self) -> bool {
        self.stack.as_ref().is_ok_and(|stack| !stack.commands.is_empty())
    }

    fn has_server(&self) -> bool {
        self.stack.as_ref().is_ok_and(|stack| stack.has_server)
    }

    /// Test users sign up by themselves only on a backend that we start.
    pub fn needs_sign_in_journey(&self) -> bool {
        self.sign_in.is_some() && !self.uses_supabase && !self.has_server()
    }

    pub fn table(&self) -> String {
        let (stack, commands) = match &self.stack {
            Ok(stack) if stack.commands.is_empty() => (stack.name.clone(), "None needed".to_owned()),
            Ok(stack) => (stack.name.clone(), stack.commands.join(", then ")),
            Err(reason) => (format!("Not found. {reason}"), "None found".to_owned()),
        };
        let backend = match () {
            () if self.uses_supabase => "Supabase. Checks use a throw-away one, built from your migrations",
            () if self.has_server() => "Its own server, which checks start in a copy of the project",
            () => "None found",
        };
        let sign_in = match &self.sign_in {
            Some(file) if self.needs_sign_in_journey() => {
                format!("In {file}. Fill in the `sign-in` journey in the config")
            }
            Some(file) => format!("In {file}. Test users sign up by themselves"),
            None => "None found".to_owned(),
        };
        let host = self.host.unwrap_or("None found. A host's preview is still used if one is announced");
        let rows = [
            ("Stack", &*stack),
            ("Commands", &commands),
            ("Backend", backend),
            ("Sign-in", &sign_in),
            ("Host", host),
        ];
        rows.map(|(name, found)| format!("{name:10}{}\n", crate::report::escape::line(found))).concat()
    }
}
