//! What a dead address or fragment was probably meant to be, and the edit that says so.

use std::collections::BTreeMap;

use url::Url;

use super::LinkAudit;
use crate::record::{Edit, Location};
use crate::repo::Tree;
use crate::site::address;
use crate::site::html::LinkKind;
use crate::site::survey::graph::Answer;

#[derive(Debug, Clone)]
pub(super) struct NearMatch {
    pub url: Url,
    /// Whether nothing else can have been meant.
    pub is_clear: bool,
}

/// How alike two names are, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameSimilarity {
    LetterCase,
    Elsewhere,
    Slip,
    /// Worth a hint, not an edit.
    Faint,
}

/// Everything that the site has, by its path as it is compared.
pub(super) struct KnownAddresses {
    pages: BTreeMap<String, Url>,
    files: BTreeMap<String, Url>,
}

impl KnownAddresses {
    pub fn of(audit: LinkAudit) -> Self {
        let site = audit.live.site;
        let entry = |url: &Url| {
            let mut url = url.clone();
            url.set_query(None);
            (key(&url), url)
        };
        let fetched = audit
            .graph
            .targets
            .iter()
            .filter(|target| matches!(target.answer, Answer::File))
            .map(|target| target.url.clone());
        let on_disk = site
            .folder()
            .into_iter()
            .flat_map(|folder| folder.files())
            .filter(|file| !address::extension(file).starts_with("htm"));
        let files = on_disk.filter_map(|file| site.base.join(&format!("./{file}")).ok()).chain(fetched);
        Self {
            pages: audit.pages().map(|(id, _)| entry(audit.url(id))).collect(),
            files: files.map(|url| entry(&url)).collect(),
        }
    }

    pub fn near(&self, dead: &Url, kind: LinkKind) -> Option<NearMatch> {
        let wanted = key(dead);
        let is_page = kind.navigates() && mime_guess::from_path(&wanted).is_empty();
        let known = if is_page { &self.pages } else { &self.files };
        let ranked = known
            .iter()
            .filter(|(path, _)| **path != wanted)
            .filter_map(|(path, url)| Some((of_paths(&wanted, path)?, url)));
        best(ranked).map(|(url, is_clear)| NearMatch { url: url.clone(), is_clear })
    }
}

/// The anchor that a dead fragment was probably meant to name, and whether that is clear.
pub(super) fn anchor<'a>(dead: &str, anchors: impl Iterator<Item = &'a str>) -> Option<(&'a str, bool)> {
    best(anchors.filter_map(|anchor| Some((of_names(dead, anchor)?, anchor))))
}

fn best<T: Ord>(ranked: impl Iterator<Item = (NameSimilarity, T)>) -> Option<(T, bool)> {
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort();
    let is_alone = ranked.get(1).is_none_or(|next| next.0 > ranked[0].0);
    let (likeness, found) = ranked.into_iter().next()?;
    (is_alone || likeness < NameSimilarity::Faint)
        .then_some((found, is_alone && likeness < NameSimilarity::Faint))
}

fn key(url: &Url) -> String {
    let route = address::hash_route(url).unwrap_or_default();
    address::decoded(&format!("{}{}", address::page_key(url.path()), route.trim_end_matches('/')))
}

fn of_paths(wanted: &str, path: &str) -> Option<NameSimilarity> {
    let ((folder, name), (other_folder, other)) = (wanted.rsplit_once('/')?, path.rsplit_once('/')?);
    if wanted.eq_ignore_ascii_case(path) {
        return Some(NameSimilarity::LetterCase);
    }
    if name == other {
        return Some(NameSimilarity::Elsewhere);
    }
    let split = |name| str::rsplit_once(name, '.').unwrap_or((name, ""));
    let ((stem, extension), (other_stem, other_extension)) = (split(name), split(other));
    let is_picture =
        |extension| mime_guess::from_ext(extension).first().is_some_and(|kind| kind.type_() == "image");
    match folder == other_folder {
        true if extension.eq_ignore_ascii_case(other_extension) => of_names(stem, other_stem),
        true if stem == other_stem && is_picture(extension) && is_picture(other_extension) => {
            Some(NameSimilarity::Slip)
        }
        _ => None,
    }
}

fn of_names(wanted: &str, name: &str) -> Option<NameSimilarity> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let (a, b) = (plain(wanted), plain(name));
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    if a == b {
        return Some(NameSimilarity::LetterCase);
    }
    // Part 3 is not a misspelling of part 2, nor is `about-es` one of `about-en`.
    let tag = |name: &str| {
        name.rsplit_once(['-', '_']).map(|(_, tag)| tag.to_lowercase()).filter(|tag| tag.len() <= 2)
    };
    let is_sibling =
        digits(&a) != digits(&b) || tag(wanted).zip(tag(name)).is_some_and(|(one, other)| one != other);
    if is_sibling || a.len().abs_diff(b.len()) > 8 || a.len().max(b.len()) > 200 {
        return None;
    }
    let (shorter, longer) =
        (a.chars().count().min(b.chars().count()), a.chars().count().max(b.chars().count()));
    let stem = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let slips = strsim::damerau_levenshtein(&a, &b);
    let is_swap = strsim::levenshtein(&a, &b) > slips;
    let is_slip = (slips == 1 && (longer >= 5 || stem >= 3 || is_swap)) || (slips == 2 && shorter >= 8);
    let is_inflection = stem >= 4 && shorter - stem <= 1 && longer - stem <= 3;
    match is_slip || is_inflection {
        true => Some(NameSimilarity::Slip),
        false => (strsim::jaro_winkler(&a, &b) >= 0.88).then_some(NameSimilarity::Faint),
    }
}

/// `written`, which led from `holder` to `dead`, changed as little as possible to lead to `meant`.
pub(super) fn rewritten(written: &str, holder: &Url, dead: &Url, meant: &Url) -> Option<String> {
    if let (Some(old), Some(new)) = (address::hash_route(dead), address::hash_route(meant)) {
        return written.strip_suffix(old).map(|start| format!("{start}{new}"));
    }
    let (path, rest) = written.split_at(written.find(['?', '#']).unwrap_or(written.len()));
    let bare = address::page_key(path);
    let is_folder = meant.path().ends_with('/') || meant.path().ends_with("/index.html");
    let ending = match &path[bare.len()..] {
        ending if ending.starts_with(".htm") || (ending.starts_with("/index") && !is_folder) => {
            &meant.path()[address::page_key(meant.path()).len()..]
        }
        "/" if !is_folder => "",
        ending => ending,
    };
    let old: Vec<&str> = address::page_key(dead.path()).split('/').collect();
    let new: Vec<&str> = address::page_key(meant.path()).split('/').collect();
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail = address::decoded(&old[same..].join("/"));
    let start = address::decoded(bare)
        .strip_suffix(&tail)
        .filter(|start| start.is_empty() || start.ends_with('/'))
        .map(str::to_owned);
    let new_path = match start {
        Some(start) => format!("{start}{}{ending}", new[same..].join("/")),
        None if holder.join(written).ok()?.path() == dead.path() => holder.make_relative(meant)?,
        None => return None,
    };
    Some(format!("{new_path}{rest}"))
}

/// Replaces `old` where it stands whole on the line of `at`.
pub(super) fn edit(tree: &Tree, at: &Location, old: &str, new: &str) -> Option<Edit> {
    let source = tree.read(&at.file).ok().filter(|source| !source.is_minified())?;
    let (line, text) = (at.line?, source.line(at.line?)?);
    let escaped = |text: &str| text.replace('&', "&amp;");
    // A hash router's links are written without their `#`.
    let routes = old.strip_prefix('#').zip(new.strip_prefix('#')).filter(|(old, _)| old.starts_with('/'));
    let spellings = [(old.to_owned(), new.to_owned()), (escaped(old), escaped(new))];
    spellings.into_iter().chain(routes.map(|(old, new)| (old.to_owned(), new.to_owned()))).find_map(
        |(old, new)| {
            let is_whole = |at: &usize| {
                let (before, after) = (&text[..*at], &text[at + old.len()..]);
                let in_markup = before.ends_with('>') && !before.ends_with("loc>");
                (before.is_empty() || before.ends_with(['"', '\'', '`', '(', '=', ' ', ',', '>']))
                    && !in_markup
                    && (after.is_empty()
                        || after.starts_with(['"', '\'', '`', ')', ' ', ',', '>'])
                        || after.starts_with("</"))
            };
            let places: Vec<usize> = text.match_indices(&old).map(|(at, _)| at).filter(is_whole).collect();
            let (start, end) =
                (places.first()?.saturating_sub(1), (places.last()? + old.len() + 1).min(text.len()));
            let mut changed = text[start..end].to_owned();
            places
                .iter()
                .rev()
                .for_each(|at| changed.replace_range(at - start..at - start + old.len(), &new));
            Some(Edit { file: at.file.clone(), line, old: text[start..end].to_owned(), new: changed })
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slip_is_clear() {
        for (dead, meant) in
            [("pricing", "price"), ("abuot", "about"), ("About_Us", "about-us"), ("faqs", "faq")]
        {
            assert_eq!(anchor(dead, [meant, "contact"].into_iter()), Some((meant, true)), "{dead}");
        }
        for (dead, other) in [
            ("part-3", "part-2"),
            ("about-es", "about-en"),
            ("signup", "signin"),
            ("content", "contact"),
            ("blog", "shop"),
            ("cart", "part"),
        ] {
            assert_ne!(anchor(dead, [other].into_iter()), Some((other, true)), "{dead}");
        }
        assert_eq!(anchor("plan", ["plans", "plant"].into_iter()), Some(("plans", false)));
    }

    #[test]
    fn a_rewritten_address_keeps_its_style() {
        let holder = Url::parse("http://127.0.0.1/docs/start.html").unwrap();
        for (written, meant, expected) in [
            ("/pricing?a=1#top", "/price.html", "/price?a=1#top"),
            ("../Team.html", "/team.html", "../team.html"),
            ("guides.html", "/docs/guide/", "guide/"),
            ("team.html", "/team.html", "../team.html"),
            ("/imgs/logo.png", "/img/logo.png", "/img/logo.png"),
            ("#/crat", "#/cart", "#/cart"),
        ] {
            let (dead, meant) = (holder.join(written).unwrap(), holder.join(meant).unwrap());
            assert_eq!(rewritten(written, &holder, &dead, &meant).as_deref(), Some(expected));
        }
    }
}
