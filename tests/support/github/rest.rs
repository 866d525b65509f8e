//! The endpoints, with the limits that GitHub enforces beyond its OpenAPI description.

use serde_json::{Value, json};

use super::{BOT, NUMBER, State};

type Query = [(String, String)];

pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Value,
}

impl Reply {
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }
}

fn reply(status: u16, body: Value) -> Reply {
    Reply { status, headers: Vec::new(), body }
}

pub fn refusal(status: u16, message: &str) -> Reply {
    reply(status, json!({ "message": message }))
}

fn permission(method: &str, parts: &[&str]) -> String {
    let scope = match parts {
        ["commits", _, "pulls"] | ["issues", _, _] | ["pulls", ..] => "pull-requests",
        ["commits", _, "status"] => "statuses",
        ["commits", _, "check-runs"] | ["check-runs", ..] => "checks",
        ["commits" | "compare", ..] => "contents",
        _ => parts[0],
    };
    format!("{scope}: {}", if method == "GET" { "read" } else { "write" })
}

pub fn answer(state: &mut State, method: &str, path: &str, query: &Query, body: &Value) -> Reply {
    let parts: Vec<_> = path.split('/').collect();
    if let ("/user", Some(person)) = (path, state.person) {
        return reply(200, json!({ "login": person }));
    }
    if !state.allows(&permission(method, &parts)) {
        return refusal(403, "Resource not accessible by integration");
    }
    let asked = |name: &str| query.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str());
    let matches = |name: &str, value: &Value| asked(name).is_none_or(|asked| value == asked);
    let is = |value: &Value, id: &str| value.as_u64() == id.parse().ok();
    let one =
        |found: Option<&Value>| found.map_or(refusal(404, "Not Found"), |found| reply(200, found.clone()));
    let page = |items: Vec<&Value>, field| {
        page(&format!("{}/api/v3/repos/{}/{path}", state.url, super::REPOSITORY), query, &items, field)
    };
    match (method, parts.as_slice()) {
        ("GET", ["issues", number, "comments"]) if is(&json!(NUMBER), number) => {
            page(state.comments.iter().collect(), None)
        }
        ("POST", ["issues", number, "comments"]) if is(&json!(NUMBER), number) => {
            write_comment(state, None, body)
        }
        ("PATCH", ["issues", "comments", id]) => write_comment(state, id.parse().ok(), body),
        ("DELETE", ["issues", "comments", id]) => {
            state.comments.retain(|comment| !is(&comment["id"], id));
            reply(204, Value::Null)
        }
        ("GET", ["issues", number]) => one(state.issues.iter().find(|issue| is(&issue["number"], number))),
        ("GET", ["pulls", number]) => one(state.pulls.iter().find(|pull| is(&pull["number"], number))),
        ("GET", ["pulls"]) => {
            page(state.pulls.iter().filter(|pull| matches("head", &pull["head"]["label"])).collect(), None)
        }
        ("GET", ["commits", commit, "pulls"]) => {
            let is_listed = |pull: &&Value| {
                pull["head"]["repo"]["full_name"] == super::REPOSITORY && pull["head"]["sha"] == *commit
            };
            page(state.pulls.iter().filter(is_listed).collect(), None)
        }
        ("GET", ["commits", commit, "branches-where-head"]) => {
            let names =
                super::git::ask(state, &["branch", "--format=%(refname:short)", "--points-at", commit]);
            reply(200, names.lines().map(|name| json!({ "name": name })).collect())
        }
        ("GET", ["compare", range]) => {
            let ahead = super::git::ask(state, &["rev-list", &range.replace("...", "..")]).lines().count();
            reply(200, json!({ "ahead_by": ahead }))
        }
        ("POST", ["pulls"]) => open_pull_request(state, body),
        ("PATCH", ["pulls", number]) => {
            let mut pull = state.pulls.iter_mut().find(|pull| is(&pull["number"], number));
            pull.iter_mut().for_each(|pull| pull["body"] = body["body"].clone());
            one(pull.as_deref())
        }
        ("GET", ["deployments"]) => page(
            state.deployments.iter().rev().map(|(d, _)| d).filter(|d| matches("sha", &d["sha"])).collect(),
            None,
        ),
        ("GET", ["deployments", id, "statuses"]) => page(
            state.deployments.iter().filter(|(d, _)| is(&d["id"], id)).flat_map(|(_, all)| all).collect(),
            None,
        ),
        ("GET", ["commits", commit, "status"]) => page(
            state.statuses.iter().filter(|(at, _)| at == commit).map(|(_, status)| status).collect(),
            Some("statuses"),
        ),
        ("GET", ["commits", commit, "check-runs"]) => {
            let runs = state
                .check_runs
                .iter()
                .filter(|run| run["head_sha"] == *commit && matches("check_name", &run["name"]));
            page(runs.collect(), Some("check_runs"))
        }
        ("GET", ["check-runs", id]) => one(state.check_runs.iter().find(|run| is(&run["id"], id))),
        ("POST", ["check-runs"]) => write_check_run(state, None, body),
        ("PATCH", ["check-runs", id]) => write_check_run(state, id.parse().ok(), body),
        _ => refusal(404, "Not Found"),
    }
}

fn page(address: &str, query: &Query, items: &[&Value], field: Option<&str>) -> Reply {
    let number = |name: &str| {
        query.iter().find(|(key, _)| key == name).and_then(|(_, value)| value.parse::<usize>().ok())
    };
    let (size, page) = (number("per_page").unwrap_or(30).min(100), number("page").unwrap_or(1));
    let shown: Vec<_> = items.iter().skip((page - 1) * size).take(size).collect();
    let answer =
        reply(200, field.map_or(json!(shown), |field| json!({ "total_count": items.len(), field: shown })));
    match items.len() > page * size {
        true => answer.with("link", &format!("<{address}?per_page={size}&page={}>; rel=\"next\"", page + 1)),
        false => answer,
    }
}

fn write_comment(state: &mut State, id: Option<u64>, body: &Value) -> Reply {
    let text = body["body"].as_str().unwrap_or_default();
    if text.is_empty() || text.chars().count() > 65_536 {
        return refusal(422, "Body is too long (maximum is 65536 characters)");
    }
    state.comment_history.push(text.to_owned());
    if id.is_none() {
        return reply(201, state.comment(state.person.unwrap_or(BOT), text));
    }
    let Some(comment) = state.comments.iter_mut().find(|comment| comment["id"].as_u64() == id) else {
        return refusal(404, "Not Found");
    };
    comment["body"] = json!(text);
    reply(200, comment.clone())
}

fn write_check_run(state: &mut State, id: Option<u64>, body: &Value) -> Reply {
    let length = |value: &Value| value.as_str().map_or(0, str::len);
    let annotations = body["output"]["annotations"].as_array().cloned().unwrap_or_default();
    let is_sound = |note: &Value| {
        let lines = (note["start_line"].as_u64(), note["end_line"].as_u64());
        lines.0 >= Some(1)
            && lines.0 <= lines.1
            && length(&note["title"]) <= 255
            && length(&note["message"]) <= 65_536
    };
    if length(&body["output"]["summary"]) > 65_535
        || annotations.len() > 50
        || !annotations.iter().all(is_sound)
    {
        return refusal(422, "The output is out of bounds");
    }
    if body["status"] == "completed" && body["conclusion"].is_null() {
        return refusal(422, "A completed run needs a conclusion");
    }
    if id.is_none() && !super::git::has(state, body["head_sha"].as_str().unwrap_or_default()) {
        return refusal(422, "No commit found for SHA");
    }
    let status = if id.is_some() { 200 } else { 201 };
    let id = id.unwrap_or_else(|| {
        let id = state.next_id();
        state.check_runs.push(json!({ "id": id }));
        id
    });
    state.annotations.extend(annotations.into_iter().map(|annotation| (id, annotation)));
    let Some(run) = state.check_runs.iter_mut().find(|run| run["id"] == id) else {
        return refusal(404, "Not Found");
    };
    for key in ["name", "head_sha", "external_id", "status", "conclusion"]
        .into_iter()
        .filter(|key| !body[key].is_null())
    {
        run[key] = body[key].clone();
    }
    let count = state.annotations.iter().filter(|(of, _)| *of == id).count();
    run["output"] = json!({ "title": body["output"]["title"], "summary": body["output"]["summary"], "annotations_count": count });
    reply(status, run.clone())
}

fn open_pull_request(state: &mut State, body: &Value) -> Reply {
    let [head, base] = ["head", "base"].map(|side| body[side].as_str().unwrap_or_default());
    if !state.may_open_pull_requests {
        return refusal(403, "GitHub Actions is not permitted to create or approve pull requests.");
    }
    if state.pulls.iter().any(|pull| pull["head"]["ref"] == head)
        || ![head, base].iter().all(|name| super::git::has(state, name))
    {
        return refusal(422, "A pull request exists already, or a branch does not");
    }
    let head = json!({ "ref": head, "label": format!("acme:{head}") });
    let pull = json!({ "number": state.next_id(), "title": body["title"], "body": body["body"], "head": head, "base": { "ref": base } });
    state.pulls.push(pull.clone());
    reply(201, pull)
}
