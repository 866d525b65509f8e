//! What hosts say about a commit: in deployments, statuses, check runs and their bots' comments.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::addresses;
use crate::github::comment::IssueComment;
use crate::text;

/// Each host, and how its bots' logins begin. Only an app's login can end in `[bot]`.
const BOTS: &[(&str, &[&str])] = &[
    ("Vercel", &["vercel[bot]"]),
    ("Netlify", &["netlify[bot]"]),
    ("Cloudflare", &["cloudflare-pages[bot]", "cloudflare-workers-and-pages[bot]"]),
    ("Render", &["render[bot]"]),
    ("Amplify", &["aws-amplify-"]),
];
/// Firebase deploys from a workflow, so its comment is known by how it opens.
const FIREBASE_COMMENT: &str = "Visit the preview URL for this PR";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DeploymentStage {
    Pending,
    /// Done, but the address is not known yet.
    Built,
    Ready(String),
    /// The host's own words in brackets, or nothing.
    Failed(String),
    Skipped,
}

#[derive(Debug, Clone)]
pub struct Announcement {
    pub host: Option<&'static str>,
    /// The host's name for the project, if it gives one.
    pub project: String,
    pub stage: DeploymentStage,
    /// Whether the address stays with this commit, rather than follow the pull request.
    pub is_pinned: bool,
    pub is_production: bool,
}

impl Announcement {
    fn new(host: &'static str, project: &str, stage: DeploymentStage) -> Self {
        let is_pinned = host == "Cloudflare";
        Self { host: Some(host), project: project.trim().to_owned(), stage, is_pinned, is_production: false }
    }

    pub fn name(&self) -> String {
        match (self.host, self.project.as_str()) {
            (Some(host), "") => host.to_owned(),
            (Some(host), project) => format!("{host} ({project})"),
            (None, "") => "the preview host".to_owned(),
            (None, project) => project.to_owned(),
        }
    }

    /// Whether `name` is the project's name, whole words of it, or the host's.
    pub fn is_of(&self, name: &str) -> bool {
        let words =
            |name: &str| format!("-{}-", name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-"));
        words(&self.project).contains(&words(name))
            || self.host.is_some_and(|host| host.eq_ignore_ascii_case(name))
    }
}

fn field<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

fn host_of(login: &str) -> Option<&'static str> {
    let is_bot =
        |starts: &[&str]| login.ends_with("[bot]") && starts.iter().any(|start| login.starts_with(start));
    BOTS.iter().find(|(_, starts)| is_bot(starts)).map(|(host, _)| *host)
}

pub fn author_of(comment: &IssueComment) -> Option<&'static str> {
    let is_firebase = comment.author() == "github-actions[bot]"
        && comment.text().trim_start().starts_with(FIREBASE_COMMENT);
    host_of(comment.author()).or(is_firebase.then_some("Firebase"))
}

/// The words of an environment's name that do not name the project.
static ENVIRONMENT_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:^|[\s(/])(?:(?:deploy[- ])?preview(?:-\d+)?|(?:pr|pull request)[- ]#?\d+|(?<live>production|github-pages))(?:$|[\s)/])")
        .expect("valid pattern")
});

pub fn is_for_previews(deployment: &Value) -> bool {
    let mut words = ENVIRONMENT_WORDS.captures_iter(field(deployment, "/environment"));
    host_of(field(deployment, "/creator/login")).is_some() || words.any(|word| word.name("live").is_none())
}

/// A job's `environment` makes a deployment too, and ours would be waiting for itself.
pub fn may_be_a_site(deployment: &Value, announcement: &Announcement) -> bool {
    let makers = ["/performed_via_github_app/slug", "/creator/login"];
    let is_a_jobs = makers.iter().any(|maker| field(deployment, maker).starts_with("github-actions"));
    match announcement.stage {
        DeploymentStage::Ready(_) => true,
        DeploymentStage::Built => is_for_previews(deployment),
        _ => is_for_previews(deployment) || !is_a_jobs,
    }
}

pub fn of_deployment(deployment: &Value, status: &Value) -> Announcement {
    let environment = field(deployment, "/environment");
    let host = host_of(field(deployment, "/creator/login"));
    let repository = field(deployment, "/repository_url").replacen("/api/v3/repos/", "/", 1);
    // The older `target_url` is mostly a log's address, and counts only where it is the only one.
    let given = ["/environment_url", "/target_url"]
        .map(|at| field(status, at))
        .into_iter()
        .find(|url| !url.is_empty());
    let address = given.and_then(|url| addresses::usable(url, &repository));
    let project = ENVIRONMENT_WORDS.replace_all(environment, " ");
    // Render puts the branch first, as in "fix-cart - shop PR #7".
    let project =
        project.rsplit(" - ").next().unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric());
    Announcement {
        host,
        project: project.to_owned(),
        stage: stage(host, field(status, "/state"), field(status, "/description"), address),
        is_pinned: !matches!(host, Some("Render" | "Netlify" | "Amplify")),
        is_production: ENVIRONMENT_WORDS.captures_iter(environment).any(|word| word.name("live").is_some()),
    }
}

pub fn of_status(status: &Value, repository: &str) -> Option<Announcement> {
    let context = field(status, "/context");
    let (host, project) = match context.split('/').collect::<Vec<_>>()[..] {
        ["netlify", site, "deploy-preview"] => ("Netlify", site),
        ["deploy", "netlify"] => ("Netlify", ""),
        _ if context == "Vercel" => ("Vercel", ""),
        _ => ("Vercel", context.strip_prefix("Vercel – ").or(context.strip_prefix("Vercel - "))?),
    };
    let address = addresses::usable(field(status, "/target_url"), repository);
    Some(Announcement::new(
        host,
        project,
        stage(Some(host), field(status, "/state"), field(status, "/description"), address),
    ))
}

/// Firebase's check has a name that any job may have, ours too.
pub fn of_check_run(run: &Value, repository: &str, uses_firebase: bool) -> Option<Announcement> {
    let name = field(run, "/name");
    let (kind, project) = name.split_once(':').unwrap_or((name, ""));
    let host = match kind {
        "Cloudflare Pages" | "Workers Builds" => "Cloudflare",
        "AWS Amplify Console Web Preview" => "Amplify",
        "Deploy Preview" if !field(run, "/details_url").contains("/actions/runs/") => "Firebase",
        _ => return None,
    };
    let texts = ["/output/summary", "/output/text", "/details_url"].map(|at| field(run, at));
    let address = texts.into_iter().find_map(|text| addresses::first_in(text, repository));
    let stage = stage(Some(host), field(run, "/conclusion"), field(run, "/output/title"), address);
    let is_the_hosts = host != "Firebase" || uses_firebase || matches!(stage, DeploymentStage::Ready(_));
    is_the_hosts.then(|| Announcement::new(host, project, stage))
}

fn stage(host: Option<&str>, state: &str, description: &str, address: Option<String>) -> DeploymentStage {
    static DECLINED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\b(cancell?ed|skipped|ignored|authorization required|must have access|blocked|rate.limit\w*|no github account)\b")
            .expect("valid pattern")
    });
    // Vercel has many words for not building, and few for a build that fails.
    let is_refusal = host == Some("Vercel")
        && !description.is_empty()
        && !["fail", "error"].iter().any(|word| description.to_lowercase().contains(word));
    match state {
        "failure" | "error" if is_refusal => DeploymentStage::Skipped,
        "inactive" | "skipped" | "neutral" | "cancelled" | "action_required" => DeploymentStage::Skipped,
        "success" | "failure" | "error" if DECLINED.is_match(description) => DeploymentStage::Skipped,
        "success" => address.map_or(DeploymentStage::Built, DeploymentStage::Ready),
        "failure" | "error" | "timed_out" if description.is_empty() => DeploymentStage::Failed(String::new()),
        "failure" | "error" | "timed_out" => {
            DeploymentStage::Failed(format!(" ({})", text::clip(description.trim_end_matches('.'), 200)))
        }
        _ => DeploymentStage::Pending,
    }
}

/// A comment outlives the commit that it was written for. It counts if it names this commit, or if it
/// names none and only supplies the address of a build that its host reported for this one.
pub fn read_comment(
    host: &'static str,
    text: &str,
    commit: &str,
    repository: &str,
    seen: &mut Vec<Announcement>,
) {
    static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:^|[\s*>;\[])(?:(?<failed>failed)|processing|in progress|building|queued)(?:$|[\s*<.!\]])").expect("valid pattern")
    });
    let is_current = addresses::names_commit(text, commit);
    if !is_current && addresses::names_a_commit(text) {
        return;
    }
    let mut of_host =
        seen.iter_mut().filter(|announcement| announcement.host == Some(host)).collect::<Vec<_>>();
    if of_host.is_empty() && is_current {
        let stage = match (UNFINISHED.captures(text), addresses::first_in(text, repository)) {
            (Some(word), _) if word.name("failed").is_some() => DeploymentStage::Failed(String::new()),
            (None, Some(address)) => DeploymentStage::Ready(address),
            _ => DeploymentStage::Pending,
        };
        return seen.push(Announcement::new(host, "", stage));
    }
    let is_alone = of_host.iter().all(|announcement| announcement.project == of_host[0].project);
    for announcement in of_host.iter_mut().filter(|announcement| announcement.stage == DeploymentStage::Built)
    {
        let is_its_row = |line: &&str| {
            is_alone
                || line
                    .split(|c: char| !c.is_alphanumeric() && c != '-')
                    .any(|word| word == announcement.project)
        };
        if let Some(address) =
            text.lines().filter(is_its_row).find_map(|line| addresses::first_in(line, repository))
        {
            announcement.stage = DeploymentStage::Ready(address);
            announcement.is_pinned &= is_current;
        }
    }
}
