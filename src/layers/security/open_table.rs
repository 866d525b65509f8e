use std::collections::BTreeMap;

use super::personal_columns;
use crate::layers::Rule;
use crate::layers::syntax::{Authorship, Project, pattern};
use crate::record::{Finding, Layer, Location, Severity};
use crate::text;

pub const RULE: Rule = Rule {
    id: "open-table",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "A Supabase table is open to every visitor.",
    explanation: "Supabase serves every table of the `public` schema to whoever holds the anon key, which \
        is every visitor. The migrations are read in order; a table is reported if they leave its row-level \
        security off, or leave a policy that lets anyone update or delete every row, or read every row of a table \
        with personal columns: e-mail addresses, people's phone numbers and addresses, passwords and tokens.\n\n\
        Other schemas, revoked grants, public inserts and public reading of other tables stay quiet. Enable \
        row-level security and write policies that name who may do what.",
};

#[derive(Default)]
struct DatabaseSchema {
    /// Where each table was left without row-level security.
    open: BTreeMap<String, Location>,
    /// The policies that let anyone write, by table and name.
    policies: BTreeMap<(String, String), Location>,
    /// Those that let anyone read.
    readers: BTreeMap<(String, String), Location>,
    /// What a visitor may select, by table.
    columns: BTreeMap<String, Vec<String>>,
    /// A migration may secure a table in a file that sorts before the one that creates it.
    secured: Vec<String>,
}

pub fn check(project: &Project) -> Vec<Finding> {
    let is_sql = |path: &&String| path.ends_with(".sql") && Authorship::of_path(path) == Authorship::Own;
    let scripts: Vec<_> = project.tree.files().iter().filter(is_sql).collect();
    let has_folder = scripts.iter().any(|path| path.contains("supabase"));
    let has_client = || {
        project
            .own_files()
            .any(|file| pattern!(r"@supabase/|supabase\.co|supabase\.createClient").is_match(file.text()))
    };
    if scripts.is_empty() || !(has_folder || has_client()) {
        return Vec::new();
    }
    let mut schema = DatabaseSchema::default();
    for path in scripts.into_iter().filter(|path| !has_folder || path.contains("supabase")) {
        let Ok(source) = project.source(path) else { continue };
        let blank = |comment: &regex::Captures<'_>| {
            if comment[0].starts_with('\'') {
                comment[0].replace(';', ",")
            } else {
                " ".repeat(comment[0].len())
            }
        };
        let sql = pattern!(r"(?s)'[^'\n]*'|--[^\n]*|/\*.*?\*/")
            .replace_all(source.text(), blank)
            .to_ascii_lowercase();
        // Another database's dialect: Supabase never ran this file.
        if pattern!(r"auto_?increment|engine ?=").is_match(&sql) {
            continue;
        }
        let mut start = 0;
        for statement in sql.split_inclusive(';') {
            let line = source.line_of(start + statement.len() - statement.trim_start().len());
            schema.apply(statement, Location::line(path, line));
            start += statement.len();
        }
    }
    schema.findings()
}

/// The table that `written` names, if it is in the public schema.
fn public_table(written: &str) -> Option<String> {
    let written = written.replace('"', "");
    let table = written.strip_prefix("public.").unwrap_or(&written);
    (!table.contains('.')).then(|| table.to_owned())
}

impl DatabaseSchema {
    fn apply(&mut self, statement: &str, at: Location) {
        let table_in = |found: Option<regex::Captures<'_>>| public_table(&found?[1]);
        let named = table_in(
            pattern!(
                r#"\b(?:create|alter|drop)\s+table\s+(?:if\s+(?:not\s+)?exists\s+)?(?:only\s+)?([\w."]+)"#
            )
            .captures(statement),
        );
        let switch = pattern!(r"\b(en|dis)able\s+row\s+level\s+security").captures(statement);
        let enables = switch.as_ref().map(|switch| &switch[1] == "en");
        let revokes = pattern!(r"^\s*revoke\s+all\b[^;]*\banon\b").is_match(statement);
        self.note_grant(statement);
        named.iter().for_each(|table| self.note_columns(statement, table));
        // A loop that secures tables by computed names may secure any of them.
        if (enables == Some(true) && statement.contains("execute"))
            || (revokes && statement.contains("all tables"))
        {
            self.open.clear();
        } else if revokes {
            let revoked = table_in(pattern!(r#"\bon\s+(?:table\s+)?([\w."]+)"#).captures(statement));
            self.open.retain(|table, _| Some(table) != revoked.as_ref());
        } else if let Some(policy) = pattern!(
            r#"\b(create|drop|alter)\s+policy\s+(?:if\s+exists\s+)?("[^"]+""#,
            r#"|\w+)\s+on\s+([\w."]+)([^;]*)"#
        )
        .captures(statement)
        {
            let Some(table) = public_table(&policy[3]) else { return };
            let key = (table, policy[2].trim_matches('"').to_owned());
            self.policies.remove(&key);
            self.note_reader(key.clone(), &policy[4].replace('"', ""), &at);
            let lets_anyone_write = pattern!(
                r"^\s*(?:as\s+permissive\s+)?(?:for\s+(?:all|update|delete)\s+)?",
                r"(?:to\s+[\w, ]*(?:anon|public)[\w, ]*?\s+)?using\s*\(\s*true\s*\)"
            );
            if &policy[1] == "create" && lets_anyone_write.is_match(&policy[4]) {
                self.policies.insert(key, at);
            }
        } else if let Some(table) = named {
            self.alter(statement, table, enables, at);
        }
    }

    /// `terms` follow the table's name in a statement that makes, alters or drops the policy.
    fn note_reader(&mut self, policy: (String, String), terms: &str, at: &Location) {
        let was_reader = self.readers.remove(&policy).is_some();
        let lets_anyone = pattern!(
            r"^\s*(?:as\s+permissive\s+)?(for\s+select\s+)?",
            r"(?:to\s+[\w, ]*(?:anon|public)[\w, ]*?\s+)?using\s*\(\s*true\s*\)"
        );
        if lets_anyone.captures(terms).is_some_and(|found| found.get(1).is_some() || was_reader) {
            self.readers.insert(policy, at.clone());
        } else if pattern!(r"^\s*as\s+restrictive\s+(?:for\s+(?:select|all)|to|using)\b").is_match(terms) {
            self.columns.remove(&policy.0);
        }
    }

    fn note_grant(&mut self, statement: &str) {
        let grant = pattern!(
            r"(?s)^\s*(grant|revoke)\s+(?:select|all)\b[^(]*?(?:\(([^)]*)\))?\s*",
            r#"on\s+(?:table\s+)?([\w."]+)\s.*\b(?:anon|public)\b"#
        );
        let Some(grant) = grant.captures(statement) else { return };
        let Some(columns) = public_table(&grant[3]).map(|table| self.columns.entry(table).or_default())
        else {
            return;
        };
        match (&grant[1], grant.get(2)) {
            ("revoke", None) => columns.clear(),
            ("grant", Some(listed)) => {
                columns.extend(listed.as_str().split(',').map(|name| name.trim().replace('"', "")))
            }
            _ => {}
        }
    }

    fn note_columns(&mut self, statement: &str, table: &str) {
        let columns = self.columns.entry(table.to_owned()).or_default();
        if pattern!(r"\bcreate\s+table\b").is_match(statement) {
            let definitions = statement.split_once('(').map_or("", |(_, rest)| rest).split(',');
            return columns.extend(definitions.filter_map(personal_columns::defined).map(str::to_owned));
        }
        let clause = pattern!(
            r"\b(add|drop|rename)\s+(?:column\s+)?(?:if\s+(?:not\s+)?exists\s+)?",
            r#"("?(\w+)"?(?:\s+to\s+"?(\w+))?[^,]*)"#
        );
        for clause in clause.captures_iter(statement) {
            columns.retain(|column| *column != clause[3]);
            let added = if &clause[1] == "add" {
                personal_columns::defined(&clause[2])
            } else {
                clause.get(4).map(|name| name.as_str())
            };
            columns.extend(added.map(str::to_owned));
        }
    }

    fn alter(&mut self, statement: &str, table: String, enables: Option<bool>, at: Location) {
        if enables == Some(true) {
            self.open.remove(&table);
            self.secured.push(table);
        } else if pattern!(r"\bdrop\s+table\b|\bset\s+schema\b").is_match(statement) {
            self.open.remove(&table);
            self.policies.retain(|(owner, _), _| *owner != table);
            self.readers.retain(|(owner, _), _| *owner != table);
            self.columns.remove(&table);
            self.secured.retain(|secured| *secured != table);
        } else if let Some(renamed) = pattern!(r#"\brename\s+to\s+"?(\w+)"#).captures(statement) {
            let place = self.open.remove(&table);
            self.open.extend(place.map(|place| (renamed[1].to_owned(), place)));
        } else if enables == Some(false) {
            self.open.insert(table, at);
        } else if pattern!(r"\bcreate\s+table\b").is_match(statement) && !self.secured.contains(&table) {
            self.open.entry(table).or_insert(at);
        }
    }

    fn findings(&self) -> Vec<Finding> {
        let policies = self.policies.iter().filter(|((table, _), _)| !self.open.contains_key(table));
        let policies = policies.map(|((table, _), at)| open_policy(table, at));
        let is_told = |table: &String| {
            self.open.contains_key(table) || self.policies.keys().any(|(open, _)| open == table)
        };
        let readers = self.readers.iter().filter(|((table, _), _)| !is_told(table));
        let readers = readers.filter_map(|((table, _), at)| readable(table, self.columns.get(table)?, at));
        policies.chain(readers).chain(self.open.iter().map(|(table, at)| open_table(table, at))).collect()
    }
}

fn open_policy(table: &str, at: &Location) -> Finding {
    let failure = format!(
        "A policy on the table `{table}` is true for everyone, so any visitor can change or delete every row."
    );
    let finding = RULE.finding(table, at.clone(), failure);
    finding.suggest("Limit the policy to the rows' owner, as in `using (auth.uid() = user_id)`.")
}

fn readable(table: &str, columns: &[String], at: &Location) -> Option<Finding> {
    let personal = columns.iter().filter(|column| personal_columns::is_personal(table, column));
    let personal = Vec::from_iter(personal.map(|column| format!("`{column}`")));
    let failure = format!(
        "A policy on the table `{table}` is true for everyone, so any visitor can read {} of every row.",
        text::list(&personal, 4)
    );
    let remedy = "Limit the policy to the rows' owner, and publish the other columns through a view.";
    (!personal.is_empty())
        .then(|| RULE.finding(&format!("{table} reading"), at.clone(), failure).suggest(remedy))
}

fn open_table(table: &str, at: &Location) -> Finding {
    let failure = format!(
        "The table `{table}` has no row-level security, so any visitor can read and change every row with \
            the public key."
    );
    let finding = RULE.finding(table, at.clone(), failure);
    finding.suggest(format!("Run `alter table {table} enable row level security` and add policies."))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const MIGRATION: &str = "create table invoices (id uuid);
        -- alter table invoices enable row level security;";

    #[test]
    fn fires_on_a_table_without_row_level_security() {
        assert_eq!(
            reported(&RULE, &[("supabase/migrations/1.sql", MIGRATION)]),
            ["supabase/migrations/1.sql:1"]
        );
    }

    #[test]
    fn is_quiet_once_it_is_enabled() {
        let migration = MIGRATION.replace("-- ", "");
        assert!(reported(&RULE, &[("supabase/migrations/1.sql", &migration)]).is_empty());
    }
}
