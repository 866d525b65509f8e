//! What a project says of its Supabase: its schema, the variables that it reads and the parts that it uses.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::config::Settings;
use crate::repo::Tree;
use crate::site::address;
use crate::site::trace::project::{is_foreign, is_test};

const MOST_FILES: usize = 5000;

#[derive(Default, Serialize)]
pub(super) struct SupabaseProject {
    migrations: Vec<SqlFile>,
    seeds: Vec<SqlFile>,
    /// The generated types.
    types: String,
    /// The names of those that hold its URL or a key.
    #[serde(skip)]
    pub variables: BTreeSet<String>,
    #[serde(skip)]
    pub uses_realtime: bool,
    /// Whether code other than JavaScript talks to it, which no preloaded script can redirect.
    #[serde(skip)]
    pub has_other_client: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SqlFile {
    file: String,
    text: String,
    is_new: bool,
}

impl SupabaseProject {
    /// Nothing, if no code of it makes a client.
    pub fn read(tree: &Tree, settings: &Settings) -> Option<Self> {
        static CLIENT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"@supabase/(supabase-js|ssr|auth-helpers)|useSupabase\w+\(|supabase\.createClient|\.supabase\.co/(rest|auth)/|(?m)^from supabase import")
                .expect("valid pattern")
        });
        static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u:\b)[A-Z_]*SUPABASE_[A-Z_]*(URL|KEY|SERVICE_ROLE)(?-u:\b)")
                .expect("valid pattern")
        });
        let is_app = |file: &&String| {
            let kinds = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "vue", "svelte", "astro", "html", "py"];
            kinds.contains(&address::extension(file).as_str())
                && !(is_test(file) || is_foreign(file) || file.contains("supabase/functions/"))
        };
        let (mut project, mut has_client) = (Self::default(), false);
        for file in tree.files().iter().filter(is_app).take(MOST_FILES) {
            let Ok(source) = tree.read(file) else { continue };
            let text = source.text();
            if CLIENT.is_match(text) {
                has_client = true;
                project.has_other_client |= file.ends_with(".py");
            }
            let names = VARIABLE.find_iter(text).map(|name| name.as_str().to_owned());
            project
                .variables
                .extend(names.filter(|name| !name.contains("_DB_") && !name.contains("DATABASE")));
            project.uses_realtime |= text.contains(".channel(");
            if text.contains("Tables: {") && text.contains("Insert: {") && text.len() > project.types.len() {
                project.types = text.to_owned();
            }
        }
        let sql_files = |is_wanted: &dyn Fn(&str) -> bool| {
            let files =
                tree.files().iter().filter(|file| address::extension(file) == "sql" && is_wanted(file));
            let read = |file: &String| {
                let text = tree.read(file).ok()?.text().to_owned();
                Some(SqlFile { file: file.clone(), text, is_new: settings.given.added_files.contains(file) })
            };
            let mut files = Vec::from_iter(files.filter(|file| !is_test(file)).filter_map(read));
            files.sort_by_cached_key(|sql| order_of(&sql.file));
            files
        };
        has_client.then_some(())?;
        let is_seed =
            |file: &str| file.rsplit('/').next() == Some("seed.sql") || file.contains("supabase/seeds/");
        project.seeds = sql_files(&is_seed);
        project.migrations = sql_files(&|file| file.contains("supabase/migrations/"));
        if project.migrations.is_empty() {
            // Loose scripts are pasted into the dashboard in an order that nobody wrote down, so none is held to apply.
            project.migrations = sql_files(&|file| !is_seed(file));
            project.migrations.iter_mut().for_each(|sql| sql.is_new = false);
        }
        Some(project)
    }
}

/// By the number with which its name starts, and then by its name.
fn order_of(file: &str) -> (usize, String) {
    let name = file.rsplit('/').next().unwrap_or(file);
    let digits = name.bytes().take_while(u8::is_ascii_digit).count();
    // A timestamp may be cut short to its day, so only small counters go by their value.
    (name[..digits].parse().ok().filter(|_| digits < 8).unwrap_or(usize::MAX), name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::order_of;

    #[test]
    fn migrations_run_by_their_counter_or_their_time() {
        let sorted = ["2_a.sql", "10_b.sql", "20250101120000-9f2c.sql", "20250102_c.sql", "later.sql"];
        assert!(sorted.map(order_of).is_sorted());
    }
}
