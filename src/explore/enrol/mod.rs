//! Makes test users through a site's own forms. Only for a backend that is ours to write to.

mod doors;
mod lasting;
mod onboarding;

use std::sync::Arc;

use self::doors::Door;
pub use self::doors::{PASSWORD, TestUser};
pub use self::lasting::keep_session;
use super::input::here;
use crate::driver::observation::{Snapshot, Transition};
use crate::driver::{Act, Browser, Interpreter, Lead, PageOptions};
use crate::process::lock;
use crate::record::script::{Persona, Step};

const USERS: [(Persona, TestUser); 2] = [
    (Persona::FirstUser, TestUser { name: "firstuser", email: "first.user@example.com" }),
    (Persona::SecondUser, TestUser { name: "seconduser", email: "second.user@example.com" }),
];

const ADMIN: TestUser = TestUser { name: "adminuser", email: "admin.user@example.com" };

/// How a user got in.
struct Entrance {
    steps: Vec<Step>,
    inside: Arc<Snapshot>,
    is_by_sign_up: bool,
}

/// `paths` are pages that may hold the forms, and `add_user` makes one in the backend, if that can be done.
/// Returns a sentence for the record, or why nobody got in. Nothing, if no form asks for a password.
pub async fn enrol(
    browser: &Browser,
    paths: &[String],
    add_user: impl AsyncFn(Persona, &TestUser) -> bool,
) -> Option<Result<String, String>> {
    let doors = doors::find(&browser.acting_as(Persona::Visitor), paths).await;
    let sign_in = doors.last()?;
    *lock(&browser.policy().accounts.doors) = doors.iter().map(|door| door.path.clone()).collect();
    let mut entered = Vec::new();
    for (persona, user) in &USERS {
        let browser = browser.acting_as(*persona);
        let Some(entrance) = admit(&browser, &doors, user, &add_user).await else { break };
        entered.push((browser, user, entrance));
    }
    let Some(is_by_sign_up) = entered.first().map(|(.., entrance)| entrance.is_by_sign_up) else {
        return Some(Err(format!("the forms at {} did not let our made-up users in", sign_in.path)));
    };
    let (users, admin) = (crate::text::count(entered.len(), "test user"), browser.acting_as(Persona::Admin));
    if add_user(Persona::Admin, &ADMIN).await
        && let Some(entrance) = sign_in_at(&admin, &doors, &ADMIN).await
    {
        paths.clone_into(&mut lock(&browser.policy().accounts.routes));
        entered.push((admin, &ADMIN, entrance));
    }
    if let Some(data) = &browser.policy().data
        && let Err(why) = data.keeper.checkpoint().await
    {
        return Some(Err(why));
    }
    for (browser, user, entrance) in &entered {
        let ways =
            [sign_in, &doors[0]].map(|door| door.steps(user)).into_iter().chain([entrance.steps.clone()]);
        keep_session(browser, &entrance.inside, ways.collect(), false).await;
    }
    Some(Ok(if is_by_sign_up {
        format!("Signed up {users}.")
    } else {
        format!("Made {users} and signed in.")
    }))
}

async fn admit(
    browser: &Browser,
    doors: &[Door],
    user: &TestUser,
    add_user: impl AsyncFn(Persona, &TestUser) -> bool,
) -> Option<Entrance> {
    for door in doors {
        if let Some(entrance) = enter(browser, door, user, true).await {
            return Some(entrance);
        }
    }
    // A sign-up may be closed, or may only lead to the sign-in.
    let is_by_sign_up = !add_user(browser.user(), user).await;
    Some(Entrance { is_by_sign_up, ..sign_in_at(browser, doors, user).await? })
}

async fn sign_in_at(browser: &Browser, doors: &[Door], user: &TestUser) -> Option<Entrance> {
    for door in doors.iter().rev() {
        for onboards in [true, false] {
            if let Some(entrance) = enter(browser, door, user, onboards).await {
                return Some(entrance);
            }
        }
    }
    None
}

/// If the form lets the user in, later pages start with that session.
async fn enter(browser: &Browser, door: &Door, user: &TestUser, onboards: bool) -> Option<Entrance> {
    let page = browser.open_with(PageOptions { founding: true, ..PageOptions::default() }).await.ok()?;
    let (mut interpreter, steps) = (Interpreter::new(&page), door.steps(user));
    let shown = take(&mut interpreter, &steps).await?;
    let is_sent = |last: &Transition| last.writes() && last.requests().any(|request| request.is_write());
    (!shown.asks_for_password() && interpreter.last().is_some_and(is_sent)).then_some(())?;
    if onboards {
        onboarding::pass(&mut interpreter).await;
    }
    let mut requests = interpreter.trace.transitions.iter().skip(steps.len()).flat_map(Transition::requests);
    let ends_session = |url| browser.policy().act(url, &Lead::default()) >= Some(Act::SignsOut);
    (!requests.any(|request| ends_session(&request.url))).then_some(())?;
    page.share_session().await.ok()?;
    Some(Entrance { steps, inside: here(&interpreter), is_by_sign_up: true })
}

/// What the page shows once the steps, and all that follows from them, are over.
pub async fn take(interpreter: &mut Interpreter<'_>, steps: &[Step]) -> Option<Arc<Snapshot>> {
    for (index, step) in steps.iter().enumerate() {
        interpreter.perform(step, &steps[index + 1..]).await.ok()?;
        if step.is_load() {
            interpreter.await_content().await.ok()?;
        }
    }
    if !steps.last()?.is_load() {
        interpreter.await_late_effects().await.ok()?;
        interpreter.await_content().await.ok()?;
    }
    Some(here(interpreter))
}
