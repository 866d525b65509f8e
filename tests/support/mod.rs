//! Projects on disk, and runs of the real binary against them.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::Builder::new().prefix("project-").tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// An empty folder in which the project's commands may write, whoever they run as.
    pub fn open_to_all() -> Self {
        let folder = Self::new(&[]);
        std::fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
        folder
    }

    /// A copy of `tests/sites/NAME`.
    pub fn fixture(name: &str) -> Self {
        let project = Self::new(&[]);
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sites").join(name).join(".");
        assert!(Command::new("cp").arg("-R").arg(source).arg(project.path()).status().unwrap().success());
        project
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path().join(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// The one-based line of `path` on which `needle` first stands.
    #[track_caller]
    pub fn line_of(&self, path: &str, needle: &str) -> u64 {
        self.read(path).lines().position(|line| line.contains(needle)).expect("the text is in the file")
            as u64
            + 1
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let output = Command::new("git").current_dir(self.path()).args(identity).args(args).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }

    /// Commits everything, in a new repository if there is none, and returns the commit.
    pub fn commit(&self, message: &str) -> String {
        if !self.path().join(".git").exists() {
            self.git(&["init", "-q", "-b", "main"]);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// `thirdbutton check --offline ARGS` in the project.
    pub fn check(&self, args: &[&str]) -> Run {
        self.check_with(args, &[])
    }

    pub fn check_with(&self, args: &[&str], env: &[(&str, &str)]) -> Run {
        let mut command = thirdbutton();
        command.current_dir(self.path()).args(["check", "--offline"]).args(args).envs(env.iter().copied());
        Run::with_out(command)
    }
}

/// The binary, with none of the variables that would change what it does.
pub fn thirdbutton() -> Command {
    // A benchmark names the optimised binary.
    let binary = std::env::var_os("THIRDBUTTON_BINARY").unwrap_or(env!("CARGO_BIN_EXE_thirdbutton").into());
    let mut command = Command::new(binary);
    let ambient =
        |name: &str| ["GITHUB_", "INPUT_", "THIRDBUTTON_API", "NO_COLOR"].iter().any(|p| name.starts_with(p));
    for (name, _) in std::env::vars().filter(|(name, _)| ambient(name)) {
        command.env_remove(name);
    }
    command
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Null if none was written.
    pub record: Value,
    out: TempDir,
}

impl Run {
    /// Runs the command with `--out` set to a folder of its own.
    pub fn with_out(mut command: Command) -> Self {
        let out = tempfile::tempdir().unwrap();
        let output = command.arg("--out").arg(out.path()).output().unwrap();
        Self::of(&output, out)
    }

    pub fn of(output: &Output, out: TempDir) -> Self {
        let record = std::fs::read(out.path().join("record.json")).ok();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            record: record.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap()),
            out,
        }
    }

    pub fn out(&self, name: &str) -> PathBuf {
        self.out.path().join(name)
    }

    #[track_caller]
    pub fn layer(&self, name: &str) -> &Value {
        let layers = self.record["layers"].as_array().unwrap_or_else(|| panic!("no record\n{self}"));
        layers.iter().find(|layer| layer["name"] == name).unwrap()
    }

    #[track_caller]
    pub fn findings(&self) -> &[Value] {
        self.record["findings"].as_array().unwrap_or_else(|| panic!("no record\n{self}"))
    }

    #[track_caller]
    pub fn of_rule(&self, rule: &str) -> Vec<&Value> {
        self.findings().iter().filter(|finding| finding["rule"] == rule).collect()
    }

    /// The one finding of a rule.
    #[track_caller]
    pub fn only(&self, rule: &str) -> &Value {
        let found = self.of_rule(rule);
        assert_eq!(found.len(), 1, "expected one {rule}\n{self}");
        found[0]
    }

    /// `rule file:line` of every open error, sorted.
    #[track_caller]
    pub fn errors(&self) -> Vec<String> {
        let open = self.findings().iter().filter(|f| f["state"] == "open" && f["severity"] == "error");
        let mut errors: Vec<_> = open.map(|f| format!("{} {}", text(&f["rule"]), place(f))).collect();
        errors.sort();
        errors
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{self}");
        self
    }

    /// It checked something, passed, and has nothing to say: no warning and no doubt either.
    #[track_caller]
    pub fn assert_quiet(&self) {
        assert!(self.status == 0 && self.findings().is_empty(), "{self}");
        let has_checked = |layer: &Value| {
            layer["status"] == "passed" && layer["covered"].to_string().contains(|c| matches!(c, '1'..='9'))
        };
        assert!(
            self.record["layers"].as_array().unwrap().iter().any(has_checked),
            "nothing was checked\n{self}"
        );
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "status {}\n{}", self.status, self.stderr)?;
        for layer in
            self.record["layers"].as_array().into_iter().flatten().filter(|l| l["status"] != "skipped")
        {
            writeln!(f, "{layer}")?;
        }
        for finding in self.record["findings"].as_array().into_iter().flatten() {
            let [state, rule, failure, reason] =
                ["state", "rule", "failure", "reason"].map(|key| text(&finding[key]));
            writeln!(f, "{state} {rule} {}: {failure} {reason}", place(finding))?;
        }
        Ok(())
    }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `file:line`, or the file alone.
pub fn place(finding: &Value) -> String {
    let file = text(&finding["file"]);
    finding["line"].as_u64().map_or(file.to_owned(), |line| format!("{file}:{line}"))
}

/// A valid, accessible page around `body`, whose first line is line 2 of the file.
pub fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><head><meta charset=\"utf-8\"><title>{title}</title>\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta name=\"description\" content=\"All about {title}.\"><link rel=\"icon\" href=\"data:,\"></head>\
         <body><main><h1>{title}</h1>\n{body}\n</main></body></html>\n"
    )
}

/// Serves `router` on a loopback port until it is dropped.
pub struct Server {
    pub url: String,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    pub fn start(router: axum::Router) -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(async { axum::serve(listener, router).await });
        Self { url, _runtime: runtime }
    }
}
