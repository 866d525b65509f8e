//! Reaching a preview that someone else serves.

use url::Url;

use super::http::{Failure, Want, is_this_machine};
use super::{Site, SiteError, address, login_wall, policy};
use crate::config::Settings;
use crate::process::Deadline;

const WAKING_TRIES: usize = 3;

pub(super) async fn reach(given: Url, settings: &Settings) -> Result<Site, SiteError> {
    let deadline = Deadline::after(std::time::Duration::from_secs(settings.budget));
    let late = format!("{} did not answer in time. {}", without_credentials(&given), deadline.reason());
    deadline.race(arrive(given, settings)).await.unwrap_or(Err(SiteError::Unavailable(late)))
}

async fn arrive(given: Url, settings: &Settings) -> Result<Site, SiteError> {
    let mut site = site_at(&given, settings)?;
    let mut answer = site.client.get(&site.home, Want::Page).await;
    // A preview that has gone to sleep takes most of a minute to wake.
    for _ in 0..WAKING_TRIES {
        if matches!(answer, Err(Failure::TimedOut)) && !is_this_machine(&given.origin()) {
            answer = site.client.get(&site.home, Want::Page).await;
        }
    }
    // The headers are for the exact origin, so with any the user must name the one that they mean.
    if let Err(Failure::Leaves(to)) = &answer
        && address::same_host(to, &given)
        && site.policy.headers.is_empty()
    {
        site = site_at(to, settings)?;
        answer = site.client.get(&site.home, Want::Page).await;
    }
    if let Some(wall) = login_wall::before(&site, &answer, settings).await {
        return Err(SiteError::Walled(wall));
    }
    let refuse = |what: String| Err(SiteError::Unavailable(format!("{} {what}", site.target)));
    let reply = match answer {
        Ok(reply) => reply,
        Err(failure @ Failure::Leaves(_)) => {
            return refuse(format!("{failure}, which is another site. Give the preview's own URL."));
        }
        Err(failure) => {
            return refuse(format!("{failure}. Check the URL, and that the preview is running."));
        }
    };
    let locked = matches!(reply.status, 401 | 403) && settings.may_sign_in();
    if !reply.is_success() && !locked {
        let status = reply.status;
        return refuse(format!(
            "answers with status {status}. Check the URL, and that the preview is deployed."
        ));
    }
    if !reply.is_html() && !locked {
        return refuse(format!(
            "is not a web page but {}. Give the URL of the home page.",
            reply.media_type()
        ));
    }
    if reply.url.path() == format!("{}/", site.home.path()) {
        site.home.set_path(reply.url.path());
        site.base = address::folder_of(&site.home);
    }
    if let Some(base_path) = &settings.base_path {
        site.base.set_path(&super::serve::base_path(base_path));
    }
    Ok(site)
}

fn site_at(url: &Url, settings: &Settings) -> Result<Site, SiteError> {
    let home = without_credentials(url);
    let mut policy = policy(&home, settings);
    policy.headers.extend(login_wall::basic_authorization(url));
    let mut site = Site::at(home.clone(), home.to_string(), policy)?;
    if let Some(base_path) = settings.base_path.as_ref().filter(|_| home.path() == "/") {
        site.home.set_path(&super::serve::base_path(base_path));
    }
    Ok(site)
}

fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    // Both fail only for addresses that have no host.
    let _ = (url.set_username(""), url.set_password(None));
    url
}
