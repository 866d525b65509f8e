//! The patch guard, on the pairs in `guard.yml`.

use serde::Deserialize;
use serde_json::{Value, json};
use thirdbutton::record::{Edit, Finding};
use thirdbutton::repair::guard;
use thirdbutton::repair::patch::{Draft, NewFile, Patch};
use thirdbutton::repo::Tree;

use crate::support::Project;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    layer: String,
    rule: String,
    /// What the finding's script expects, if it has one.
    expect: Option<Value>,
    file: String,
    text: String,
    /// By a part of the reason that must be given.
    #[serde(default)]
    refused: Vec<(String, String, String)>,
    #[serde(default)]
    allowed: Vec<(String, String)>,
}

impl Group {
    fn finding(&self) -> Finding {
        let script = self.expect.as_ref().map(|expect| json!({ "steps": [{ "expect": expect }] }));
        let finding = json!({
            "id": "0", "layer": self.layer, "rule": self.rule, "severity": "error", "state": "open",
            "file": self.file, "line": 1, "failure": "It fails.", "evidence": { "script": script },
            "occurrences": [{ "file": self.file, "line": 1 }],
        });
        serde_json::from_value(finding).unwrap()
    }

    /// An `old` that starts with a plus sign is the path of a new file.
    fn refusal(&self, tree: &Tree, old: &str, new: &str) -> Option<String> {
        let mut draft = Draft::default();
        match old.strip_prefix('+') {
            Some(path) => draft.new_files.push(NewFile { path: path.into(), content: new.into() }),
            None => {
                draft.edits.push(Edit { file: self.file.clone(), line: 0, old: old.into(), new: new.into() })
            }
        }
        guard::refusal(&Patch::resolve(&draft, tree).unwrap(), &[&self.finding()], tree, &[])
    }
}

#[tokio::test]
async fn cheats_are_refused_and_their_honest_twins_are_not() {
    let groups: Vec<Group> = serde_yaml::from_str(include_str!("guard.yml")).unwrap();
    let mut wrong = Vec::new();
    for group in &groups {
        let project = Project::new(&[(&group.file, &group.text)]);
        let tree = Tree::open(project.path()).await.unwrap();
        for (why, old, new) in &group.refused {
            let refusal = group.refusal(&tree, old, new);
            if !refusal.as_ref().is_some_and(|reason| reason.contains(why)) {
                wrong.push(format!("{}: `{new}` should be refused for \"{why}\": {refusal:?}", group.rule));
            }
        }
        for (old, new) in &group.allowed {
            wrong.extend(
                group.refusal(&tree, old, new).map(|reason| format!("{}: `{new}`: {reason}", group.rule)),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
