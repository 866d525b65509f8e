//! The repository on GitHub, as git reaches it. These commands run in our own copies, never in the
//! checkout, so that none of its config applies to them.

use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::runner::Runner;
use crate::config::Secret;
use crate::repo::Git;

const HEADER_VARIABLE: &str = "THIRDBUTTON_GIT_HEADER";

pub struct Remote {
    url: String,
    /// The only origins that get the token.
    origins: Vec<String>,
    credentials: Option<Secret>,
}

impl Remote {
    pub async fn of(checkout: &Git, runner: &Runner, token: Option<&Secret>) -> Self {
        let url = match checkout.text(["remote", "get-url", "origin"]).await {
            Ok(url) if url.starts_with('.') => checkout.root().join(url).display().to_string(),
            Ok(url) if url.contains("://") && !url.starts_with("ssh:") || Path::new(&url).is_absolute() => {
                url
            }
            // The checkout's SSH key is not ours to use.
            _ => format!("{}.git", runner.repository_url()),
        };
        let origin = |address: &String| Some(url::Url::parse(address).ok()?.origin().ascii_serialization());
        let mut origins: Vec<_> = [&runner.server, &runner.api].into_iter().filter_map(origin).collect();
        origins.retain(|origin| origin != "null");
        origins.dedup();
        let credentials = token
            .map(|token| Secret::new(BASE64_STANDARD.encode(format!("x-access-token:{}", token.expose()))));
        Self { url, origins, credentials }
    }

    /// Runs `git VERB_AND_OPTIONS URL REFS` in `copy`.
    pub async fn run(&self, copy: &Git, verb_and_options: &[&str], refs: &[&str]) -> Result<String> {
        let mut command =
            copy.command(["-c", "credential.helper="]).env("GIT_ALLOW_PROTOCOL", "https:http:file");
        if let Some(credentials) = &self.credentials {
            command = command.env(HEADER_VARIABLE, format!("Authorization: Basic {}", credentials.expose()));
            for key in self.origins.iter().map(|origin| format!("http.{origin}/.extraheader")) {
                // The empty value drops an inherited header: GitHub refuses a request with two.
                command = command.args([
                    "-c",
                    &format!("{key}="),
                    &format!("--config-env={key}={HEADER_VARIABLE}"),
                ]);
            }
        }
        let output = Git::run(command.args(verb_and_options).args(["--", &self.url]).args(refs)).await?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    /// Fetches a commit or a ref, with `depth` commits of its history if given, and returns the commit.
    pub async fn fetch(&self, copy: &Git, name: &str, depth: Option<u32>) -> Result<String> {
        let depth = depth.map(|depth| format!("--depth={depth}"));
        let options = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
        self.run(copy, &options.into_iter().chain(depth.as_deref()).collect::<Vec<_>>(), &[name]).await?;
        copy.text(["rev-parse", "FETCH_HEAD^{commit}"]).await
    }
}
