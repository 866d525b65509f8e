//! The flags that say which project, site and model a command is about.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::{Secret, Settings, UsageError};
use crate::repo::Tree;

#[derive(clap::Args, Default)]
#[group(id = "project")]
pub struct ProjectArgs {
    /// The project's folder
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// A running preview
    #[arg(long, conflicts_with = "site")]
    pub url: Option<String>,
    /// Ready static files, served for you; with neither this nor --url, DIR is built and served
    #[arg(long, value_name = "PATH")]
    pub site: Option<PathBuf>,
    /// anthropic/NAME or openai/NAME; the key comes from THIRDBUTTON_API_KEY
    #[arg(long, value_name = "VENDOR/NAME")]
    pub model: Option<String>,
    /// A compatible server's URL, including /v1
    #[arg(long, value_name = "URL")]
    pub model_url: Option<String>,
    /// Contact the site's own origins only
    #[arg(long)]
    pub offline: bool,
    /// The config file [default: DIR/.thirdbutton.yml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl ProjectArgs {
    /// The config file under these flags, not validated yet.
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::load(&self.dir, self.config.as_deref())?;
        if self.url.is_some() || self.site.is_some() {
            settings.url.clone_from(&self.url);
            settings.site = self.site.as_deref().map(std::path::absolute).transpose()?;
        }
        settings.model = self.model.clone().or(settings.model);
        settings.model_url = self.model_url.clone().or(settings.model_url);
        settings.offline |= self.offline;
        let key = std::env::var("THIRDBUTTON_API_KEY").unwrap_or_default();
        settings.given.api_key = Some(key.trim()).filter(|key| !key.is_empty()).map(Secret::new);
        settings.read_prompts(|path| std::fs::read(self.dir.join(path)).ok())?;
        Ok(settings)
    }
}

pub async fn open(folder: &Path) -> Result<Tree, UsageError> {
    Tree::open(folder).await.map_err(|error| {
        UsageError(format!("Cannot open the project {}: {error}. Give its folder.", folder.display()))
    })
}
