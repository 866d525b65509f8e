//! Finds the forms that ask for a password, and the ways to them.

use std::collections::{HashSet, VecDeque};
use std::sync::LazyLock;

use regex::Regex;

use super::take;
use crate::driver::observation::{Control, ControlKind, EntryMethod, FormPlan, Snapshot};
use crate::driver::{Browser, Interpreter, Pool};
use crate::record::script::{Step, Target};

const MOST_WAYS_TRIED: usize = 24;
const MOST_PRESSES: usize = 2;
/// Of a page that shows no password field.
const MOST_CONTROLS: usize = 5;

/// Words only say what to try first.
static PROMISING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)sign|log ?-?[io]n|auth|regist|account|join|start|konto|anmeld|cuenta|conta|entrar|cadastr|inscri|conne|acced")
        .expect("valid pattern")
});

pub(super) struct Door {
    /// From the opening of its page.
    pub way: Vec<Step>,
    /// The page on which the form stands.
    pub path: String,
    submitter: Target,
    pub plan: FormPlan,
}

pub struct TestUser {
    pub name: &'static str,
    pub email: &'static str,
}

pub const PASSWORD: &str = "Tb-test-4826!x";

impl Door {
    /// Opens the form, fills it in for this user and submits it.
    pub fn steps(&self, user: &TestUser) -> Vec<Step> {
        let typed = self.plan.fields.iter().filter(|field| field.how == EntryMethod::Type);
        let has_address = typed.clone().any(|field| field.kind == "email");
        let own = typed.enumerate().filter_map(|(index, field)| {
            let value = match field.kind.as_str() {
                "password" => PASSWORD,
                "email" => user.email,
                _ if field.value.chars().all(|c| c.is_ascii_lowercase()) || (index == 0 && !has_address) => {
                    user.name
                }
                _ => return None,
            };
            Some(Step::typing(field.target.as_ref()?, value))
        });
        let filling = [Step::Fill(self.submitter.clone())].into_iter().chain(own);
        self.way.iter().cloned().chain(filling).chain([Step::Submit(self.submitter.clone())]).collect()
    }
}

/// Those with the most fields first, as a sign-up has more than a sign-in.
pub(super) async fn find(browser: &Browser, paths: &[String]) -> Vec<Door> {
    let mut paths = paths.to_vec();
    paths.sort_by_key(|path| (!PROMISING.is_match(path), path != "/"));
    let likely = paths.iter().filter(|path| PROMISING.is_match(path) || *path == "/");
    let mut ways = VecDeque::from_iter(likely.map(|path| vec![Step::Go(path.clone())]));
    let others = paths.iter().skip(ways.len()).map(|path| vec![Step::Go(path.clone())]);
    let (pool, mut doors) = (Pool::new(browser), Vec::<Door>::new());
    let (mut others, mut seen) = (Vec::from_iter(others).into_iter(), HashSet::new());
    for _ in 0..MOST_WAYS_TRIED {
        let Some(way) = ways.pop_front().or_else(|| others.next().filter(|_| doors.is_empty())) else {
            break;
        };
        let Ok(page) = pool.take().await else { break };
        let mut interpreter = Interpreter::new(&page);
        if let Some(shown) = take(&mut interpreter, &way).await {
            for form in shown.controls.iter().filter(|one| one.kind == ControlKind::Form && one.is_usable()) {
                let plan = interpreter.plan_form(&form.target).await.unwrap_or_default();
                let labels = Vec::from_iter(plan.fields.iter().map(|field| &field.label));
                if plan.fields.iter().any(|field| field.kind == "password")
                    && seen.insert(format!("{labels:?} {}", form.name))
                {
                    let path = browser.path_of(&page.url());
                    doors.push(Door { way: way.clone(), path, submitter: form.target.clone(), plan });
                }
            }
            let further = onward(&shown, browser)
                .into_iter()
                .filter(|one| way.len() <= MOST_PRESSES && seen.insert(one.identity()));
            let further =
                Vec::from_iter(further.map(|one| [&way[..], &[Step::Click(one.target.clone())]].concat()));
            // The other form is mostly one press from this one.
            match shown.asks_for_password() {
                true => further.into_iter().rev().for_each(|way| ways.push_front(way)),
                false => ways.extend(further),
            }
        }
        drop(interpreter);
        pool.give_back(page).await;
        if doors.len() >= 2 {
            break;
        }
    }
    doors.sort_by_key(|door| std::cmp::Reverse(door.plan.fields.len()));
    doors
}

fn onward<'s>(shown: &'s Snapshot, browser: &Browser) -> Vec<&'s Control> {
    let stays =
        |control: &Control| control.kind != ControlKind::Link || browser.address_of(&control.href).is_some();
    let is_pressed = |control: &&Control| {
        matches!(control.kind, ControlKind::Button | ControlKind::Link | ControlKind::Listener)
            && control.is_usable()
            && !control.current
            && stays(control)
    };
    let mut controls = Vec::from_iter(shown.controls.iter().filter(is_pressed));
    controls.sort_by_key(|control| {
        let is_promising = PROMISING.is_match(&format!("{} {}", control.name, control.href));
        (!is_promising, control.shared == shown.asks_for_password(), control.kind == ControlKind::Link)
    });
    controls.truncate(MOST_CONTROLS);
    controls
}
