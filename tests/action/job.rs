//! A pull request on the stand-in, and jobs for it as the runner starts them.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::github::{self, GitHub, NUMBER, REPOSITORY};
use crate::support::{self, Project, Run, Server, page};

pub struct Pull {
    pub github: GitHub,
    /// The author's clone, on the pull request's branch.
    pub clone: Project,
    pub remote: Project,
    pub base: String,
    pub head: String,
}

/// A sound site of two pages.
pub fn site() -> Project {
    Project::new(&[
        ("index.html", &page("Home", "<a href=\"pricing.html\">Pricing</a>")),
        ("pricing.html", &page("Pricing", "<a href=\"index.html\">Home</a>")),
    ])
}

/// Adds a link on line 3 of a page of [`site`].
pub fn add_link(project: &Project, file: &str, target: &str) {
    project.replace(file, "\n</main>", &format!("\n<a href=\"{target}\">More</a>\n</main>"));
}

/// Serves a copy of the project's files as they are now.
pub fn preview_of(project: &Project) -> (Server, Project) {
    let copy = Project::new(&[]);
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(project.path().join("."))
            .arg(copy.path())
            .status()
            .unwrap()
            .success()
    );
    (
        Server::start(axum::Router::new().fallback_service(tower_http::services::ServeDir::new(copy.path()))),
        copy,
    )
}

impl Pull {
    pub fn open(clone: Project, change: impl FnOnce(&Project)) -> Self {
        let remote = Project::new(&[]);
        remote.git(&["init", "-q", "--bare", "-b", "main"]);
        let base = clone.commit("Base");
        clone.git(&["remote", "add", "origin", remote.path().to_str().unwrap()]);
        clone.git(&["checkout", "-q", "-b", "feature"]);
        let github = GitHub::start(remote.path().to_owned());
        let side = |branch: &str| json!({ "ref": branch, "label": format!("acme:{branch}"), "sha": base, "repo": { "full_name": REPOSITORY } });
        let pull = json!({ "number": NUMBER, "state": "open", "body": null, "user": { "login": "author" }, "head": side("feature"), "base": side("main") });
        github.state().pulls.push(pull);
        let mut pull = Self { github, clone, remote, head: String::new(), base };
        pull.push(change);
        pull
    }

    /// A site with one new dead link, on line 3 of index.html.
    pub fn with_dead_link() -> Self {
        Self::open(site(), |project| add_link(project, "index.html", "warehouse.html"))
    }

    pub fn push(&mut self, change: impl FnOnce(&Project)) {
        change(&self.clone);
        self.head = self.clone.commit("Change");
        let tree = self.clone.git(&["merge-tree", "--write-tree", "main", "feature"]);
        let merge = self.clone.git(&["commit-tree", "-p", "main", "-p", "feature", "-m", "Merge", &tree]);
        self.clone.git(&[
            "push",
            "-qf",
            "origin",
            "main",
            "feature",
            "feature:refs/pull/7/head",
            &format!("{merge}:refs/pull/7/merge"),
        ]);
        let pull = &mut self.github.state().pulls[0];
        pull["head"]["sha"] = json!(self.head);
        pull["base"]["sha"] = json!(self.clone.git(&["rev-parse", "main"]));
    }

    pub fn make_it_a_forks(&self) {
        let state = &mut self.github.state();
        state.pulls[0]["head"]["repo"]["full_name"] = json!("stranger/shop");
        state.granted = vec![
            "contents: read",
            "checks: read",
            "pull-requests: read",
            "deployments: read",
            "statuses: read",
        ];
    }

    /// The job for the pull request as it stands, with the merge commit checked out at depth 1.
    pub fn job(&self) -> Job<'_> {
        let files = Project::new(&[("temp/event.json", ""), ("temp/output", ""), ("temp/summary", "")]);
        std::fs::set_permissions(files.path(), std::fs::Permissions::from_mode(0o755)).unwrap();
        let git = |args: &[&str]| files.git(&[&["-C", "workspace"], args].concat());
        files.git(&["init", "-q", "workspace"]);
        git(&[
            "fetch",
            "-q",
            "--depth=1",
            &format!("file://{}", self.remote.path().display()),
            "refs/pull/7/merge",
        ]);
        git(&["checkout", "-q", "FETCH_HEAD"]);
        git(&["remote", "add", "origin", &format!("{}/{REPOSITORY}.git", self.github.url)]);
        git(&[
            "config",
            &format!("http.{}/.extraheader", self.github.url),
            "AUTHORIZATION: basic canary-checkout",
        ]);

        let path = |name: &str| files.path().join(name).display().to_string();
        let env = [
            ("GITHUB_REPOSITORY", REPOSITORY.to_owned()),
            ("GITHUB_SERVER_URL", self.github.url.clone()),
            ("GITHUB_API_URL", format!("{}/api/v3", self.github.url)),
            ("GITHUB_SHA", git(&["rev-parse", "HEAD"])),
            ("GITHUB_RUN_ID", self.github.state().next_id().to_string()),
            ("GITHUB_WORKSPACE", path("workspace")),
            ("GITHUB_EVENT_PATH", path("temp/event.json")),
            ("GITHUB_OUTPUT", path("temp/output")),
            ("GITHUB_STEP_SUMMARY", path("temp/summary")),
            ("RUNNER_TEMP", path("temp")),
        ];
        let job = Job {
            pull: self,
            files,
            env: env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
        };
        let payload = json!({ "action": "synchronize", "number": NUMBER, "pull_request": self.github.state().pulls[0] });
        let defaults =
            [("offline", "true"), ("layers", "links"), ("fix", "off"), ("preview-wait", "0"), ("model", "")];
        job.event("pull_request", &payload).inputs(&defaults).inputs(&[("github-token", &github::token())])
    }

    /// The text of the pull request's one comment by the workflow.
    #[track_caller]
    pub fn comment(&self) -> String {
        let state = self.github.state();
        let ours: Vec<_> =
            state.comments.iter().filter(|comment| comment["user"]["login"] == github::BOT).collect();
        assert_eq!(ours.len(), 1, "{ours:#?}");
        support::text(&ours[0]["body"]).to_owned()
    }

    /// `name: conclusion` of each of our check runs on a commit.
    pub fn checks(&self, commit: &str) -> Vec<String> {
        let state = self.github.state();
        let ours =
            state.check_runs.iter().filter(|run| run["head_sha"] == commit && run["external_id"].is_string());
        ours.map(|run| format!("{}: {}", support::text(&run["name"]), support::text(&run["conclusion"])))
            .collect()
    }
}

pub struct Job<'a> {
    pull: &'a Pull,
    /// The runner's disk.
    pub files: Project,
    pub env: BTreeMap<String, String>,
}

pub struct Ended {
    pub run: Run,
    pub outputs: BTreeMap<String, String>,
    pub summary: String,
    pub files: Project,
}

impl Job<'_> {
    pub fn inputs(mut self, inputs: &[(&str, &str)]) -> Self {
        self.env.extend(
            inputs
                .iter()
                .map(|(name, value)| (format!("INPUT_{}", name.to_uppercase()), (*value).to_owned())),
        );
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.to_owned(), value.to_owned());
        self
    }

    pub fn event(mut self, name: &str, payload: &Value) -> Self {
        self.files.write("temp/event.json", payload.to_string());
        self.env.insert("GITHUB_EVENT_NAME".to_owned(), name.to_owned());
        self
    }

    pub fn workspace(&self) -> PathBuf {
        self.files.path().join("workspace")
    }

    #[track_caller]
    pub fn run(self) -> Ended {
        let mut command = support::thirdbutton();
        command.arg("action").envs(&self.env);
        self.run_by(command)
    }

    #[track_caller]
    pub fn run_by(self, mut command: Command) -> Ended {
        let output = command.current_dir(self.workspace()).output().unwrap();
        let outputs = self.files.read("temp/output");
        let outputs = outputs.lines().map(|line| line.split_once('=').unwrap());
        let outputs: BTreeMap<_, _> =
            outputs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut run = Run::of(&output, tempfile::tempdir().unwrap());
        if let Some(record) = outputs.get("record") {
            run.record =
                serde_json::from_slice(&std::fs::read(self.workspace().join(record)).unwrap()).unwrap();
        }
        assert_eq!(self.pull.github.state().violations, [""; 0], "{run}");
        Ended { run, outputs, summary: self.files.read("temp/summary"), files: self.files }
    }
}

impl std::ops::Deref for Ended {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}

impl Ended {
    pub fn report_folder(&self) -> PathBuf {
        self.files.path().join("workspace").join(Path::new(&self.outputs["record"]).parent().unwrap())
    }

    #[track_caller]
    pub fn assert_note(&self, part: &str) {
        assert_has(&self.record["notes"].to_string(), part);
    }

    #[track_caller]
    pub fn assert_incomplete(&self, reason: &str) {
        assert_has(support::text(&self.assert_status(3).layer("links")["reason"]), reason);
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
