//! The page's scripts, parsed, with what ran of them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::Lead;
use crate::driver::inspect::CoveredScript;
use crate::driver::{CodePosition, Interpreter, Page, lock};
use crate::layers::browser::BrowserRun;
use crate::layers::browser::script::{follow, options_for};
use crate::layers::syntax::{Code, Kind, Node};
use crate::record::Script;
use crate::repo::Source;

/// Each script is parsed once in a run.
#[derive(Default)]
pub(in crate::layers::browser) struct Parsed(Mutex<HashMap<(CodePosition, usize), Arc<Code>>>);

pub(super) struct Ran {
    /// Each script, with what ran of it in the stretch that is in question.
    scripts: Vec<(Arc<Code>, CoveredScript)>,
    /// What ran before that stretch.
    earlier: Vec<CoveredScript>,
    pub page: Page,
}

impl Ran {
    /// Replays a script. The steps from `from` on are the stretch in question.
    pub async fn replay(run: &BrowserRun<'_>, script: &Script, from: usize) -> Option<Self> {
        let page = run.browser.open_with(options_for(script)).await.ok()?;
        page.start_coverage().await.ok()?;
        let mut interpreter = Interpreter::new(&page);
        follow(&mut interpreter, &script.steps, 0..from).await.ok()?;
        let earlier = if from > 0 { page.coverage().await.ok()? } else { Vec::new() };
        // It is expected to fail.
        let _ = follow(&mut interpreter, &script.steps, from..script.steps.len()).await;
        drop(interpreter);
        let mut covered = page.coverage().await.ok()?;
        let idle = earlier.iter().filter(|script| !covered.iter().any(|other| other.start == script.start));
        let idle: Vec<_> =
            idle.map(|script| CoveredScript { ranges: Vec::new(), ..script.clone() }).collect();
        covered.extend(idle);
        let mut scripts = Vec::new();
        for script in covered {
            scripts.extend(run.parsed.code(&script).await.map(|code| (code, script)));
        }
        Some(Self { scripts, earlier, page })
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> {
        self.scripts.iter().flat_map(move |(code, _)| code.all(kind))
    }

    fn script(&self, node: Node) -> Option<&CoveredScript> {
        self.scripts.iter().find(|(code, _)| std::ptr::eq(&**code, node.code)).map(|(_, script)| script)
    }

    /// How often it ran in the stretch; for a function, how often it was called.
    pub fn times(&self, node: Node) -> u64 {
        self.script(node).map_or(0, |script| script.count_at(entry(node)))
    }

    pub fn ever_ran(&self, node: Node) -> bool {
        let earlier =
            self.script(node).and_then(|now| self.earlier.iter().find(|script| script.start == now.start));
        self.times(node) > 0 || earlier.is_some_and(|script| script.count_at(entry(node)) > 0)
    }

    pub fn position(&self, node: Node) -> CodePosition {
        self.script(node).map(|script| script.position(node.range().start)).unwrap_or_default()
    }

    pub fn lead(&self, node: Node, says: impl Into<String>) -> Lead {
        Lead { at: self.position(node), says: says.into() }
    }

    /// The function that is written at a position; for a handler in an attribute, its whole script.
    pub fn function_at(&self, position: &CodePosition) -> Option<Node<'_>> {
        self.scripts.iter().rev().find_map(|(code, script)| {
            let offset = if script.start == *position { 0 } else { script.offset(position)? };
            Some(
                code.all(Kind::Function)
                    .filter(|function| function.range().contains(&offset))
                    .last()
                    .unwrap_or(code.root()),
            )
        })
    }

    /// Every other place where this variable or property is named. A global one may be named in any script.
    pub fn namesakes<'r>(&'r self, name: Node<'r>) -> Vec<Node<'r>> {
        let name = name.of(Kind::Member).and_then(Node::right).unwrap_or(name);
        let same = |kind| self.all(kind).filter(move |other| other.text() == name.text());
        let is_local = name.is(Kind::Name) && name.writes().any(|write| declares_locally(write.name));
        let found: Vec<_> = match (is_local, name.text().len() > 2) {
            (false, true) => same(Kind::Name).chain(same(Kind::Property)).collect(),
            (_, _) if name.is(Kind::Name) => name.namesakes().collect(),
            _ => same(Kind::Property).collect(),
        };
        found.into_iter().filter(|other| *other != name).collect()
    }

    /// The functions that a call may mean.
    pub fn callees<'r>(&'r self, call: Node<'r>) -> Vec<Node<'r>> {
        let named = call.left().map(|callee| self.namesakes(callee)).unwrap_or_default();
        let defined = |name: Node<'r>| {
            let holder =
                name.inside(Kind::Member).filter(|member| member.right() == Some(name)).unwrap_or(name);
            let value = holder.parent().filter(|parent| parent.left() == Some(holder))?;
            value.of(Kind::Function).or_else(|| {
                value
                    .right()
                    .filter(|_| !value.is(Kind::Call))?
                    .all(Kind::Function)
                    .next()
                    .filter(|function| function.naming().is_some())
            })
        };
        named.into_iter().filter_map(defined).collect()
    }
}

fn declares_locally(name: Node) -> bool {
    let declares = name.parent().is_some_and(|parent| {
        parent.grammar() != "assignment_expression" && !parent.is(Kind::Unary) && parent.operator().is_empty()
    });
    declares
        && name
            .function()
            .is_some_and(|function| function.naming() != Some(name) || function.function().is_some())
}

/// An offset that runs whenever the node does.
fn entry(node: Node) -> usize {
    node.of(Kind::Function).and_then(|function| function.field("body")).unwrap_or(node).range().start
}

impl Parsed {
    async fn code(&self, script: &CoveredScript) -> Option<Arc<Code>> {
        let key = (script.start.clone(), script.source.len());
        if let Some(code) = lock(&self.0).get(&key) {
            return Some(code.clone());
        }
        let source = Arc::new(Source::new(script.source.clone()));
        let code =
            tokio::task::spawn_blocking(move || Code::parse("script.js", &source).pop()).await.ok()??;
        Some(lock(&self.0).entry(key).or_insert(Arc::new(code)).clone())
    }
}
