//! The files in which a project tells its host how to serve it.

use std::path::Path;

use serde_json::Value;

use crate::repo::Tree;
use crate::text;

pub(super) struct HostFiles {
    pub redirects: String,
    pub headers: String,
    pub netlify: Value,
    pub vercel: Value,
    /// Its `hosting`.
    pub firebase: Value,
}

impl HostFiles {
    /// Each is looked for beside the site's files, and then in the project's root.
    pub fn read(root: &Path, tree: &Tree) -> Self {
        let read = |name: &str| {
            let beside =
                Some(root.join(name)).filter(|path| path.symlink_metadata().is_ok_and(|file| file.is_file()));
            let beside = beside.and_then(|path| Some(text::decode(&std::fs::read(path).ok()?).into_owned()));
            beside.or_else(|| Some(tree.read(name).ok()?.text().to_owned())).unwrap_or_default()
        };
        let json = |name: &str| serde_json::from_str::<Value>(&read(name)).unwrap_or_default();
        Self {
            redirects: read("_redirects"),
            headers: read("_headers"),
            netlify: toml::from_str(&read("netlify.toml")).unwrap_or_default(),
            vercel: json("vercel.json"),
            firebase: json("firebase.json")["hosting"].clone(),
        }
    }
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
