//! What a folder of files shows about how it is meant to be served.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Folder;
use crate::site::address;
use crate::site::html::{Document, LinkKind};
use crate::text;

const FILE_LIMIT: usize = 200_000;

/// A base path as it was written, with a slash at each end.
pub fn base_path(written: &str) -> String {
    match written.trim().trim_start_matches('.').trim_matches('/') {
        "" => "/".to_owned(),
        inner => format!("/{inner}/"),
    }
}

pub(super) fn files(root: &Path) -> Vec<String> {
    let mut walker = ignore::WalkBuilder::new(root);
    walker.standard_filters(false).hidden(true).filter_entry(|entry| entry.file_name() != "node_modules");
    let is_file = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| !kind.is_dir());
    let relative = |entry: ignore::DirEntry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.to_owned());
    let mut files: Vec<_> =
        walker.build().flatten().filter(is_file).filter_map(relative).take(FILE_LIMIT).collect();
    files.sort();
    files
}

/// The home page's file name; empty for an index.
pub(super) fn entry(files: &[String], name: &str) -> Result<String, String> {
    if files.iter().any(|file| file == "index.html" || file == "index.htm") {
        return Ok(String::new());
    }
    let mut pages: Vec<&str> =
        files.iter().map(String::as_str).filter(|file| address::extension(file).starts_with("htm")).collect();
    pages.sort_by_key(|page| (!page.ends_with("/index.html"), page.matches('/').count()));
    match pages.is_empty() {
        true => Err(format!(
            "The folder {name} holds no HTML page. Set `site` to the folder that the build writes."
        )),
        false => Err(format!(
            "The folder {name} has no index.html. Candidates: {}. Set `site` to the folder of the home page, \
             or name that page index.html.",
            text::list(&pages, 8)
        )),
    }
}

fn home(folder: &Folder) -> Document {
    Document::read(&folder.text("index.html").or_else(|| folder.text("index.htm")).unwrap_or_default())
}

/// The text in which the site names its own address in production.
pub(super) fn own_addresses(folder: &Folder) -> String {
    let head = home(folder).head;
    let named = head.canonical.iter().chain(head.meta("og:url")).map(|meta| meta.value.clone());
    let files = ["CNAME", "robots.txt", "sitemap.xml"].into_iter().filter_map(|file| folder.text(file));
    named.chain(files.map(|text| text::clip(&text, 2000))).map(|text| text + " ").collect()
}

/// A site built for /docs/ asks for /docs/app.js, and its folder holds app.js.
pub(super) fn detect_base(folder: &Folder) -> String {
    static HASHED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[-.](?:[\w-]*[A-Z\d][\w-]*|[\w-]{8})\.(?:m?js|css)$").expect("valid pattern")
    });
    let home = home(folder);
    let is_rooted = |written: &&str| written.starts_with('/') && !written.starts_with("//");
    if let Some(base) = home.base.as_deref().filter(is_rooted).filter(|base| base.ends_with('/'))
        && !folder.files().iter().any(|file| file.starts_with(&base[1..]))
    {
        return base_path(&address::decoded(base));
    }
    let rooted = |wanted: &[LinkKind]| -> Vec<String> {
        let links = home.links.iter().filter(|link| wanted.contains(&link.kind)).map(|link| &*link.written);
        links
            .filter(is_rooted)
            .filter_map(|written| written.split(['?', '#']).next())
            .map(address::decoded)
            .collect()
    };
    let exists = |path: &str| {
        ["", ".html", "/index.html"].iter().any(|end| folder.file(&format!("{path}{end}")).is_some())
    };
    // One wrong path among working ones is a dead link, not a base: every script and style must agree.
    let code = rooted(&[LinkKind::Script, LinkKind::Style]);
    let (paths, needed) =
        if code.is_empty() { (rooted(&[LinkKind::Link, LinkKind::Image]), 3) } else { (code, 1) };
    let Some(first) = paths.first().filter(|_| !paths.iter().any(|path| exists(path))) else {
        return "/".to_owned();
    };
    let links = rooted(&[LinkKind::Link, LinkKind::Image]);
    let explains = |prefix: &&str| {
        let fitting = paths.iter().filter(|path| path.strip_prefix(prefix).is_some_and(exists)).count();
        let is_built = paths.iter().any(|path| HASHED.is_match(path));
        let links_agree = links.iter().filter(|link| link.starts_with(prefix)).count()
            > links.iter().filter(|link| link.len() > 1 && exists(link)).count();
        let is_a_usual_folder = matches!(
            *prefix,
            "/css/" | "/js/" | "/assets/" | "/static/" | "/src/" | "/public/" | "/styles/" | "/scripts/"
        );
        fitting >= needed
            && fitting * 2 >= paths.len()
            && (is_built || fitting > 1 || links_agree)
            && !is_a_usual_folder
    };
    first.match_indices('/').skip(1).map(|(at, _)| &first[..=at]).find(explains).unwrap_or("/").to_owned()
}

/// The page that answers every address, if the site routes in the browser.
pub(super) fn fallback(folder: &Folder) -> Option<String> {
    if folder.file("200.html").is_some() {
        return Some("200.html".to_owned());
    }
    let source = folder.text("index.html")?;
    let home = Document::read(&source);
    let pages = folder.files().iter().filter(|file| file.ends_with(".html") && *file != "404.html").count();
    if !home.is_shell() && pages > 1 {
        return None;
    }
    let routes =
        |code: &str| code.contains("popstate") || (code.contains("pushState") && code.contains("pathname"));
    let reads_path = |code: &str| home.is_shell() && code.contains("location.pathname");
    let scripts =
        folder.files().iter().filter(|file| matches!(address::extension(file).as_str(), "js" | "mjs"));
    let linked = home.links.iter().filter(|link| link.kind == LinkKind::Script);
    let linked = linked.map(|link| link.written.strip_prefix(folder.base()).unwrap_or(&link.written));
    let mut code =
        linked.chain(scripts.map(String::as_str)).take(200).filter_map(|script| folder.text(script));
    (routes(&source) || reads_path(&source) || code.any(|code| routes(&code) || reads_path(&code)))
        .then(|| "index.html".to_owned())
}
