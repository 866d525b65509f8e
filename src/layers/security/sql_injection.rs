use rayon::prelude::*;

use super::flow::{self, Flow, Input, ValueUse};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Node, Project, SourceFile, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "sql-injection",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "A query is built from a visitor's input.",
    explanation: "A value from the request is joined or interpolated into SQL text that reaches a query \
        call, so a visitor can rewrite the query. The value is followed through variables and the project's \
        own functions. A function that nothing calls yet is reported if it splices a parameter in as a \
        value.\n\nPlaceholders, tagged templates, constants, numbers, escaped values and values checked \
        against a list or a pattern stay quiet. Pass the value as a parameter of the query.",
};

const QUERIES: &str = "query execute prepare unsafe executemany executescript fetchrow fetchval read_sql \
    read_sql_query exec_driver_sql mysqli_query mysql_query mysqli_prepare mysqli_multi_query pg_query \
    multi_query querySingle get_results get_row get_var oneOrNone $queryRawUnsafe $executeRawUnsafe";
/// Most calls with these names are no queries, so they count only in a file that holds SQL.
const COMMON_NAMES: &str = "exec run all get each fetch fetch_all fetch_one select statement insert update \
    delete any one many none sql";
/// They take a part of a query, which need not look like one.
const FRAGMENTS: &str = "whereRaw orWhereRaw havingRaw orderByRaw selectRaw raw RawSQL";

pub fn check(project: &Project) -> Vec<Finding> {
    let sql = pattern!(
        r"(?i)\bselect\s[^;<>]{1,400}\bfrom\s",
        r"|\b(?:(?:insert|replace|ignore) into|delete from|(?:drop|alter|create) table)\s",
        r"|\bupdate\s+\S+\s+set\b|raw(?:sql)?\("
    );
    let wrappers = pattern!(r"(?:query|execute|prepare)\(");
    let holds_sql = |file: &SourceFile| sql.is_match(file.text());
    let files: Vec<_> = project.own_files().filter(|file| !file.path.ends_with(".html")).collect();
    if !files.par_iter().any(|file| holds_sql(file)) {
        return Vec::new();
    }
    let in_file = |file: &&SourceFile| {
        let has_sql = holds_sql(file);
        let codes = if has_sql || wrappers.is_match(file.text()) { file.code() } else { &[] };
        let is_query = |call: &Node<'_>| {
            call.is_named(QUERIES) || call.is_named(FRAGMENTS) || (has_sql && call.is_named(COMMON_NAMES))
        };
        let queries = codes.iter().flat_map(|code| code.all(Kind::Call)).filter(is_query);
        queries
            .take_while(|_| !project.deadline.passed())
            .flat_map(|query| injections(project, query))
            .collect::<Vec<_>>()
    };
    files.par_iter().flat_map_iter(in_file).collect()
}

fn injections<'a>(project: &'a Project, query: Node<'a>) -> Vec<Finding> {
    // PHP's plain functions take the connection first.
    let takes_connection =
        query.name().starts_with("mysqli_") || (query.is_named("pg_query") && query.argument(1).is_some());
    let Some(given) = query.argument(usize::from(takes_connection)) else { return Vec::new() };
    let option = given
        .value()
        .of(Kind::Object)
        .and_then(|options| options.children().find(|key| key.is_named("text sql")));
    let traced = flow::trace(project, option.unwrap_or(given), ValueUse::Sql);
    let statement = pattern!(
        r"(?is)(?:^|[(;]|  )\s*(?:select\s.*\bfrom\b|insert\s+(?:or \w+ |ignore )?into\b",
        r"|replace into\b|update\s.*\bset\s|delete\s+from\b|(?:drop|alter|create)\s+table\b",
        r"|with\s.*\bselect\b)"
    );
    if !query.is_named(FRAGMENTS) && !statement.is_match(&traced.text) {
        return Vec::new();
    }
    traced.flows.iter().filter_map(|flow| finding(flow, query)).collect()
}

fn finding(flow: &Flow<'_>, query: Node<'_>) -> Option<Finding> {
    let splice = flow.splice?;
    let who = match flow.input {
        Input::Parameter if stands_as_value(splice) => "whoever supplies it",
        Input::Parameter => return None,
        _ => "a visitor",
    };
    let statement = splice.statement();
    let cause =
        format!("{} {} {}", splice.code.path, splice.body().name(), crate::text::one_line(statement.text()));
    let failure = format!(
        "{} is written into the text of a SQL query, so {who} can change what the query does.",
        flow.label()
    );
    let mut finding = RULE.finding(&cause, splice.location(), failure).detail(splice.brief());
    finding.evidence.trace =
        vec![flow.source.clue("The value enters here."), query.clue("The query runs here.")];
    Some(finding.suggest("Put a placeholder in the query and pass the value as a parameter."))
}

/// A parameter that names a table or a column is usually the program's own choice.
fn stands_as_value(splice: Node<'_>) -> bool {
    let statement = splice.statement();
    let before = statement.text().get(..splice.range().start - statement.range().start).unwrap_or_default();
    let after_comparison =
        pattern!(r#"(?i)(?:\w ?[=<>]|\blike|\bvalues ?\(|',) ?\\?['"]?%?(?:\$?\{|["'`] *[+.] *|$)$"#);
    let is_formatted =
        pattern!(r#"(?:'%s'|= ?%s|'\{\w*\}'|= ?\{\w*\})[^\n]*["'] ?(?:% ?\(?|\.format\((?:\w+=)?)$"#);
    (after_comparison.is_match(before) && before.contains(['"', '\'', '`'])) || is_formatted.is_match(before)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const CODE: &str = "app.get('/trips', (req, res) => {
            const stop = req.query.stop;
            db.query('SELECT * FROM trips WHERE stop = ' + stop);
        });";

    #[test]
    fn fires_on_request_text_in_a_query() {
        assert_eq!(reported(&RULE, &[("server.js", CODE)]), ["server.js:3"]);
    }

    #[test]
    fn is_quiet_on_a_number() {
        let code = CODE.replace("req.query.stop", "Number(req.query.stop)");
        assert!(reported(&RULE, &[("server.js", &code)]).is_empty());
    }
}
