//! What the types of the settings cannot say.

use url::Url;

use super::{Settings, UsageError, path_patterns};

impl Settings {
    /// Checks what must hold for the file alone.
    pub(super) fn validate_file(&self) -> Result<(), UsageError> {
        path_patterns(&self.ignore_paths)?;
        self.dismiss.iter().try_for_each(super::Dismissal::validate)?;
        self.repair.validate()?;
        if matches!(self.backend_choice()?, super::BackendChoice::Own(_)) && self.reset.is_none() {
            return Err(UsageError(
                "`backend` names a URL, but there is no `reset`. Add the command that puts its data back."
                    .to_owned(),
            ));
        }
        self.validate_journeys()
    }

    /// Checks the settings once flags and inputs are in.
    pub fn validate(&self) -> Result<(), UsageError> {
        let refuse = |message: &str| Err(UsageError(message.to_owned()));
        if self.layers.is_empty() {
            return refuse("`layers` is empty. Name at least one, or leave it out to run all six.");
        }
        if self.budget == 0 || self.max_pages == 0 {
            return refuse("`budget` and `max-pages` must be at least 1.");
        }
        if self.url.is_some() && self.site.is_some() {
            return refuse("Both `url` and `site` are set. Give a running preview or a folder, not both.");
        }
        let addresses =
            [("url", &self.url), ("production-url", &self.production_url), ("model-url", &self.model_url)];
        for (key, address) in addresses {
            address.iter().try_for_each(|address| web_address(key, address).map(drop))?;
        }
        self.origins.iter().try_for_each(|origin| web_address("origins", origin).map(drop))?;
        self.validate_model()
    }

    fn validate_journeys(&self) -> Result<(), UsageError> {
        if let (Some(name), None) = (&self.sign_in, self.sign_in_script()) {
            return Err(UsageError(format!(
                "`sign-in` names `{name}`, but no journey has that name. Add it."
            )));
        }
        let unchecked = |journey: &&crate::record::Script| {
            journey.expectations().next().is_none()
                && (self.sign_in.is_none() || journey.name != self.sign_in)
        };
        match self.journeys.iter().find(unchecked) {
            Some(journey) => Err(UsageError(format!(
                "the journey `{}` expects nothing, so it could never fail. Add an `expect` step.",
                journey.name.as_deref().unwrap_or("without a name")
            ))),
            None => Ok(()),
        }
    }
}

/// Parses an http or https address given for `key`.
pub fn web_address(key: &str, address: &str) -> Result<Url, UsageError> {
    Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        UsageError(format!("`{key}` is not a URL: {address}. Write it in full, as in https://example.com/."))
    })
}
