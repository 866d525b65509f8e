//! Flask and Django projects: their packages, and the commands that serve them.

use std::sync::LazyLock;

use regex::Regex;

use crate::repo::Tree;
use crate::site::trace::project::{is_foreign, is_test};

#[derive(Debug, Clone)]
pub(super) struct PythonApp {
    framework: &'static str,
    /// What makes its database.
    pub prepare: Option<&'static str>,
    pub serve: String,
}

impl PythonApp {
    pub fn find(tree: &Tree) -> Option<Self> {
        static MAKES_APP: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"= *(flask\.)?Flask\(").expect("valid pattern"));
        if tree.read("manage.py").is_ok_and(|source| source.text().contains("django")) {
            let serve = "python3 manage.py runserver --noreload 127.0.0.1:$PORT".to_owned();
            return Some(Self {
                framework: "django",
                prepare: Some("python3 manage.py migrate --noinput"),
                serve,
            });
        }
        let is_plain = |file: &&String| file.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
        let modules =
            tree.files().iter().filter(|file| file.ends_with(".py") && !is_test(file) && !is_foreign(file));
        let apps = modules
            .filter(is_plain)
            .filter(|file| tree.read(file).is_ok_and(|source| MAKES_APP.is_match(source.text())));
        let app = apps.min_by_key(|file| file.matches('/').count())?;
        let app = app.strip_suffix("/__init__.py").unwrap_or(app);
        Some(Self {
            framework: "flask",
            prepare: None,
            serve: format!("python3 -m flask --app {app} run --port $PORT"),
        })
    }

    pub fn install(&self, tree: &Tree) -> String {
        requirements(tree).unwrap_or_else(|| format!("python3 -m pip install {}", self.framework))
    }
}

/// The command that installs the packages which the project lists.
pub(super) fn requirements(tree: &Tree) -> Option<String> {
    let lists_packages =
        tree.read("pyproject.toml").is_ok_and(|source| source.text().contains("dependencies"));
    let listed = if tree.contains("requirements.txt") {
        "-r requirements.txt"
    } else {
        lists_packages.then_some(".")?
    };
    Some(format!("python3 -m pip install {listed}"))
}

pub(super) fn is_used_by(command: &str) -> bool {
    command.split([' ', ';', '&']).any(|word| {
        matches!(word, "python" | "python3" | "pip" | "pip3" | "flask" | "uvicorn" | "gunicorn" | "mkdocs")
    })
}
