//! Gets a browser signed in: by the user's journey, or as a test user where the backend is ours to write to.

use std::sync::Arc;

use crate::config::Settings;
use crate::driver::Browser;
use crate::explore::enrol::{self, PASSWORD, TestUser};
use crate::process::lock;
use crate::record::script::{Persona, Step};
use crate::record::{ScriptOutcome, ScriptRun};
use crate::repo::Tree;
use crate::site::{Site, Tracer, project};

/// Returns how the user's sign-in journey ended, if there is one.
pub async fn sign_in(
    browser: &Browser,
    site: &Arc<Site>,
    tree: &Arc<Tree>,
    settings: &Settings,
) -> Option<ScriptRun> {
    let (accounts, data) = (&site.policy.accounts, site.policy.data.as_ref());
    if let Some(data) = data {
        // A failure is kept in `data`, and leaves the site layers incomplete.
        data.make_clean().await.ok()?;
    }
    let Some(script) = settings.sign_in_script() else {
        if site.policy.is_disposable() {
            accounts.enrolled.get_or_init(|| Box::pin(enrol_users(browser, site, tree))).await;
            refresh(browser).await;
        }
        return None;
    };
    let (run, inside) = browser.sign_in(script).await;
    if let Some(inside) = inside.filter(|_| run.outcome == ScriptOutcome::Held) {
        let door = script
            .steps
            .iter()
            .find_map(|step| if let Step::Go(path) = step { Some(path.clone()) } else { None });
        *lock(&accounts.doors) = Vec::from_iter(door);
        if let Some(data) = data {
            data.checkpoint().await;
        }
        enrol::keep_session(browser, &inside, vec![script.steps.clone()], true).await;
        refresh(browser).await;
    }
    Some(run)
}

/// The crawler takes its cookies from the session, which a restart of the server may have ended.
async fn refresh(browser: &Browser) -> Option<()> {
    browser.policy().accounts.renewal(Persona::FirstUser).filter(|renewal| !renewal.ends_with_page)?;
    let page = browser.open().await.ok()?;
    page.goto(browser.home()).await.ok()?;
    page.share_session().await.ok()
}

async fn enrol_users(
    browser: &Browser,
    site: &Arc<Site>,
    tree: &Arc<Tree>,
) -> Option<Result<String, String>> {
    let is_own =
        |file: &&String| !project::is_foreign(file) && !project::is_test(file) && !file.contains("lock");
    let has_passwords =
        |file: &String| tree.read(file).is_ok_and(|source| source.text().contains("password"));
    tree.files().iter().filter(is_own).any(has_passwords).then_some(())?;
    let tracer = Tracer::new(tree.clone(), site.clone());
    let routes = tracer.routes().0.iter().filter(|route| route.is_fixed() && route.pattern != "/");
    let paths = routes
        .map(|route| if route.in_hash { format!("/#{}", route.pattern) } else { route.pattern.clone() });
    let paths = Vec::from_iter(paths.chain(["/".to_owned()]));
    let add_user = async |persona: Persona, user: &TestUser| match (&site.supabase, persona) {
        (Some(supabase), Persona::Admin) => {
            supabase.add_admin(user.name, user.email, PASSWORD).await == Ok(true)
        }
        (Some(supabase), _) => supabase.add_user(user.name, user.email, PASSWORD).await == Ok(true),
        (None, _) => false,
    };
    enrol::enrol(browser, &paths, add_user).await
}
