//! Which file of a folder answers which address.

use std::path::{Path, PathBuf};

use super::host_files::HostFiles;
use super::host_headers::HostHeaders;
use super::host_rules::{HostAction, HostRules};
use super::layout;
use crate::config::Settings;
use crate::repo::Tree;
use crate::site::address;

#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    /// Starts and ends with a slash.
    base: String,
    /// The home page's file, where it is not an index.
    entry: String,
    /// The page that answers every address of a single-page app.
    fallback: Option<String>,
    rules: HostRules,
    pub(super) headers: HostHeaders,
    /// Relative and sorted.
    files: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Served {
    File(PathBuf),
    /// A file that stands in for the one that was asked for.
    Fallback(PathBuf),
    Redirect(String),
    Nothing,
    /// A symbolic link that leads out of the folder.
    OutsideRoot,
}

impl Folder {
    pub(in crate::site) fn open(
        root: &Path,
        name: &str,
        tree: &Tree,
        settings: &Settings,
    ) -> Result<Self, String> {
        let root = root.canonicalize().map_err(|error| format!("{name} cannot be read: {error}."))?;
        let files = layout::files(&root);
        let entry = layout::entry(&files, name)?;
        let host_files = HostFiles::read(&root, tree);
        let (rules, headers) = (HostRules::read(&host_files), HostHeaders::default());
        let mut folder = Self { root, base: "/".to_owned(), entry, fallback: None, rules, headers, files };
        let own_addresses =
            layout::own_addresses(&folder) + settings.production_url.as_deref().unwrap_or_default();
        folder.headers = HostHeaders::read(&host_files, |host| own_addresses.contains(host));
        folder.base = match &settings.base_path {
            Some(given) => layout::base_path(given),
            None => layout::detect_base(&folder),
        };
        folder.fallback = layout::fallback(&folder);
        Ok(folder)
    }

    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The paths at which it has only Git LFS's pointer to a file.
    pub(in crate::site) fn pointers(&self) -> Vec<String> {
        let is_pointer = |file: &&String| {
            let small = self.file(file).filter(|path| path.metadata().is_ok_and(|entry| entry.len() < 200));
            small
                .and_then(|path| std::fs::read(path).ok())
                .is_some_and(|text| text.starts_with(b"version https://git-lfs."))
        };
        self.files.iter().filter(is_pointer).map(|file| format!("{}{file}", self.base)).collect()
    }

    pub(super) fn home(&self) -> String {
        format!("{}{}", self.base, self.entry)
    }

    pub(super) fn base(&self) -> &str {
        &self.base
    }

    pub(super) fn not_found_page(&self) -> Option<PathBuf> {
        self.file("404.html").or_else(|| self.file("404/index.html"))
    }

    /// The file at a path below the root.
    pub fn file(&self, relative: &str) -> Option<PathBuf> {
        self.resolve(relative).filter(|path| path.starts_with(&self.root) && path.is_file())
    }

    /// The text of a file below the root, unless it is too large to be source.
    pub fn text(&self, relative: &str) -> Option<String> {
        let small = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() < 32 << 20);
        Some(crate::site::http::decode(&std::fs::read(self.file(relative).filter(small)?).ok()?, ""))
    }

    /// A file's path below the root.
    pub fn relative<'a>(&self, file: &'a Path) -> Option<&'a str> {
        file.strip_prefix(&self.root).ok()?.to_str()
    }

    /// The page is untrusted, and a checkout holds credentials: those are never served, even through a link.
    fn resolve(&self, relative: &str) -> Option<PathBuf> {
        if relative.split('/').any(|part| part == "..") {
            return None;
        }
        let path = self.root.join(relative.trim_start_matches('/')).canonicalize().ok()?;
        let is_private = |part: &str| matches!(part, ".git" | ".npmrc") || part.starts_with(".env");
        Some(path).filter(|path| !self.relative(path).is_some_and(|path| path.split('/').any(is_private)))
    }

    /// Answers the percent-encoded path of a request. Only a navigation gets a single-page app's fallback.
    pub fn find(&self, path: &str, navigation: bool) -> Served {
        let decoded = address::decoded(path);
        let Some(relative) = decoded.strip_prefix(&self.base) else {
            let near_home = decoded == "/" || format!("{decoded}/") == self.base;
            return if near_home { Served::Redirect(self.base.clone()) } else { Served::Nothing };
        };
        let found = self.find_file(path, relative);
        let forced = found != Served::Nothing;
        let extension = address::extension(relative);
        let may_be_page = navigation && (extension == "html" || mime_guess::from_ext(&extension).is_empty());
        let stand_in = match self.rules.apply(&decoded, forced) {
            Some(HostAction::Redirect(to)) => return Served::Redirect(to),
            Some(HostAction::Rewrite(to)) => {
                match self.find_file(&to, to.strip_prefix(&self.base).unwrap_or(&to)) {
                    Served::File(file) if may_be_page || file.extension().is_none_or(|ext| ext != "html") => {
                        Some(file)
                    }
                    _ => None,
                }
            }
            None if found == Served::Nothing && may_be_page => {
                self.fallback.as_ref().and_then(|page| self.file(page))
            }
            None => None,
        };
        stand_in.map_or(found, Served::Fallback)
    }

    fn find_file(&self, path: &str, relative: &str) -> Served {
        let bare = relative.trim_end_matches('/');
        let index =
            ["index.html", "index.htm"].iter().find_map(|index| self.file(&format!("{bare}/{index}")));
        let pretty = || self.file(&format!("{bare}.html")).filter(|_| !bare.is_empty());
        // A second leading slash would send the browser to another host.
        let path = format!("/{}", path.trim_matches('/'));
        let found = if relative.is_empty() || relative.ends_with('/') {
            index.map(Served::File).or_else(|| pretty().map(|_| Served::Redirect(path)))
        } else {
            let file = self.file(relative).or_else(pretty).map(Served::File);
            file.or_else(|| index.map(|_| Served::Redirect(format!("{path}/"))))
        };
        let escapes = || self.resolve(relative).is_some_and(|target| !target.starts_with(&self.root));
        found.unwrap_or_else(|| if escapes() { Served::OutsideRoot } else { Served::Nothing })
    }

    /// Whether a real host would hand this path to a function or another server.
    pub fn is_left_to_host(&self, path: &str) -> bool {
        ["/api/", "/.netlify/", "/_vercel/", "/cdn-cgi/", "/__/"]
            .iter()
            .any(|prefix| path.starts_with(prefix))
            || matches!(self.rules.apply(path, false), Some(HostAction::Rewrite(to)) if to.contains("//") || to.contains("/.netlify/") || to.starts_with("/api"))
    }
}
