//! Credentials in the project's files and in what it serves. None is ever tried against its provider.

pub mod env_file;
pub mod hard_coded;
mod judge;
pub mod public_prefix;
pub mod served;

use std::collections::HashSet;

use rayon::prelude::*;

use crate::layers::syntax::{Authorship, Project, pattern};
use crate::layers::{Outcome, Rule};
use crate::record::Finding;
use crate::repo::{Source, Unreadable};
use crate::text;
use judge::Credential;

/// Judges one credential, given the path and the text of the file that holds it.
type CredentialCheck = fn(&str, &Source, &Credential) -> Option<Finding>;

const CHECKS: &[(&Rule, CredentialCheck)] =
    &[(&hard_coded::RULE, hard_coded::check), (&env_file::RULE, env_file::check)];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CHECKS.iter().map(|(rule, _)| *rule)
}

/// Searches every text file, and is skipped if there is none.
pub fn scan(project: &Project) -> Outcome {
    let is_media = pattern!(
        r"(?i)\.(?:png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm|ogg|wav|pdf|zip",
        r"|gz|wasm)$"
    );
    let search = |path: &String| {
        if is_media.is_match(path) {
            return Err(Unreadable::Binary);
        }
        let source = project.source(path)?;
        Ok((Authorship::of(path, &source), in_file(path, &source)))
    };
    let in_time = project.tree.files().par_iter().filter(|_| !project.deadline.passed());
    let results: Vec<_> = in_time.map(|path| (path, search(path))).collect();

    let mut outcome = Outcome::default();
    let (mut copies, mut binary, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for (path, result) in &results {
        match result {
            Ok((Authorship::Own, findings)) => outcome.findings.extend_from_slice(findings),
            Ok((_, findings)) => copies.extend_from_slice(findings),
            Err(Unreadable::Binary) => binary.push(path.to_string()),
            Err(why) => unread.push(format!("{path} ({why})")),
        }
    }
    // A key is mended where it was written, not in the bundle that was built from it.
    let written: HashSet<_> = outcome.findings.iter().map(|finding| finding.id.clone()).collect();
    outcome.findings.extend(copies.into_iter().filter(|copy| !written.contains(&copy.id)));
    match results.len() - binary.len() - unread.len() {
        0 => outcome.skipped = Some("The project has no text file to read.".to_owned()),
        searched => {
            outcome.covered.push(format!("{} searched for credentials", text::count(searched, "text file")))
        }
    }
    for (noun, paths) in
        [("binary file", binary), ("file", unread)].iter().filter(|(_, paths)| !paths.is_empty())
    {
        let (number, paths) = (text::count(paths.len(), noun), text::list(paths, 8));
        outcome.not_covered.push(format!("{number} not searched for credentials: {paths}"));
    }
    outcome
}

fn in_file(path: &str, source: &Source) -> Vec<Finding> {
    let credentials = judge::credentials(path, source);
    for credential in &credentials {
        credential.conceal(source.text());
    }
    let findings = |credential| CHECKS.iter().filter_map(move |(_, check)| check(path, source, credential));
    credentials.iter().flat_map(findings).collect()
}
