//! Which of the project's own files a file loads, in any language that names them by path.

use super::{Authorship, pattern};
use crate::repo::Tree;

const MOST_NAMED: usize = 100;

pub fn loaded_by(file: &str, tree: &Tree) -> Vec<String> {
    let Ok(source) = tree.read(file) else { return Vec::new() };
    let reference = pattern!(r#"["']((?:\.{1,2}|@)/[\w./-]+|[\w./-]+\.(?:m?[jt]sx?|css|php))["'?]"#);
    let find = |written: &str| {
        let spellings = [written.to_owned(), format!("./{written}"), format!("/{written}")];
        let mut paths =
            spellings.iter().filter_map(|specifier| tree.guess_module(file, specifier)).map(str::to_owned);
        paths
            .find(|path| tree.read(path).is_ok_and(|source| Authorship::of(path, &source) == Authorship::Own))
    };
    reference.captures_iter(source.text()).take(MOST_NAMED).filter_map(|found| find(&found[1])).collect()
}
