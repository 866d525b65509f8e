//! The base's install and build, as one archive that `actions/cache` can carry to the next job.
//!
//! The head's copy is never in it, so nothing that a pull request wrote can serve a later run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::job::Job;
use crate::process::{self, Actor, Launch, isolation};
use crate::repo::Git;

const ARCHIVE: &str = "base.tar";
const TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct CarriedCache {
    /// In the workspace, which the project's code cannot reach.
    carried: PathBuf,
    pub unpacked: PathBuf,
}

impl CarriedCache {
    pub async fn restore(job: &Job, given: &Path) -> Result<Self> {
        ensure!(!job.inputs.has_build_env(), "a build may hold the values of `build-env`");
        let carried = job.runner.path("cache", given)?;
        std::fs::create_dir_all(&carried)?;
        let carried = carried.canonicalize()?;
        if carried.starts_with(&job.runner.workspace) {
            let git =
                Git::open(&carried).await.context("without a git checkout, its origin cannot be told")?;
            ensure!(
                git.lines(["ls-files", "-z"]).await?.is_empty(),
                "git tracks files in it; name an empty folder"
            );
        }
        let project = format!("{}/{}", job.runner.repository, job.inputs.working_directory.display());
        let unpacked = process::project_cache(&project).context("this machine has no cache folder")?;
        let _ = std::fs::remove_dir_all(&unpacked);
        std::fs::create_dir_all(&unpacked)?;
        let cache = Self { carried, unpacked };
        // What is missing or damaged fails its seal, and is built again.
        let _ = cache.tar("-xf", &cache.carried.join(ARCHIVE)).await;
        Ok(cache)
    }

    pub async fn save(&self, job: &Job) -> Result<()> {
        if !self.unpacked.join(Actor::Base.name()).exists() {
            return Ok(());
        }
        ensure!(isolation::keeps_sides_apart(), "the change's code ran as the same user as the base's");
        let archive = tempfile::NamedTempFile::new_in(&self.carried)?;
        self.tar("-cf", archive.path()).await?;
        archive.persist(self.carried.join(ARCHIVE))?;
        job.runner.give_back(&self.carried);
        Ok(())
    }

    /// The POSIX format keeps the exact times that the seal is made from.
    async fn tar(&self, action: &str, archive: &Path) -> Result<()> {
        let tar = Launch::new("tar").args(["--format=posix", "--numeric-owner", action]).args([archive]);
        let output = tar.args([Actor::Base.name()]).folder(&self.unpacked).trusted().run(TIME_LIMIT).await?;
        ensure!(output.success(), "tar failed: {}", crate::text::one_line(&output.log()));
        Ok(())
    }
}
