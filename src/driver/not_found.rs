//! Tells whether a page that was served as a success is the site's not-found page.

use std::collections::HashMap;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde::Deserialize;

use crate::text;

/// A path segment that no site has.
pub const MADE_UP: &str = "thirdbutton-qzxv-wkjy";

/// What a page shows, as served or as rendered.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Appearance {
    /// The path that was asked for, with its hash route if it has one.
    pub path: String,
    /// The first heading of the main content.
    pub heading: String,
    /// The visible text of the body.
    pub text: String,
    /// How many pictures, canvases, frames and fields it holds: pages without words differ in these.
    pub objects: usize,
}

static ADMISSION: LazyLock<Regex> = LazyLock::new(|| {
    let english =
        r"\b404\b|not found|(does ?n.?t|does not|no longer) exists?|(could|can) ?n.?t (be )?f(ou|i)nd";
    let others = "nicht gefunden|introuvable|non trouvée|no encontrad|não encontrad|non trovat|niet gevonden";
    Regex::new(&format!("(?i){english}|{others}|не найден|見つかりません|不存在|không tìm thấy"))
        .expect("valid pattern")
});

/// Whether `page` shows what the site shows for an address that does not exist.
///
/// Where the site answers every address with its home page, this holds for the home page too:
/// callers exempt it.
pub fn is_not_found(page: &Appearance, made_up: &Appearance) -> bool {
    if is_about_errors(&page.path) {
        return false;
    }
    let same_text = text::one_line(&page.text) == text::one_line(&made_up.text);
    (same_text && page.objects == made_up.objects) || differs_in_passing(page, made_up) || says_so(page)
}

/// Whether a page that looks like a made-up address's says, in its heading or few words, that nothing is there.
pub fn admits(page: &Appearance) -> bool {
    ADMISSION.is_match(&page.heading) || (page.text.len() < 1500 && ADMISSION.is_match(&page.text))
}

/// Whether the page's own heading is an admission such as "Product not found".
pub fn says_so(page: &Appearance) -> bool {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(oops\W+|error\W+)?(404\W*|(404\W+)?(\w+ )?not found\W*(404\W*)?)$")
            .expect("valid pattern")
    });
    let heading = text::one_line(&page.heading);
    let is_its_subject = words(&heading).all(|word| page.path.to_lowercase().contains(&word));
    HEADING.is_match(&heading) && !is_its_subject && !is_about_errors(&page.path) && page.text.len() < 2000
}

/// Whether a path is that of a site's own not-found page.
pub fn names_an_error_page(path: &str) -> bool {
    matches!(
        bare_name(path).as_str(),
        "404" | "error404" | "page404" | "404page" | "notfound" | "pagenotfound"
    )
}

/// A link to a template's sample error page, or to an article about one, leads where it says.
fn is_about_errors(path: &str) -> bool {
    let name = bare_name(path);
    name.split(|c: char| !c.is_ascii_digit()).any(|number| number == "404")
        || name.contains("notfound")
        || name == "error"
}

fn bare_name(path: &str) -> String {
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_lowercase();
    name.split('.').next().unwrap_or_default().replace(['-', '_'], "")
}

/// A not-found page may repeat the address, and show a time or a request id. Header and footer can
/// outweigh a page's own words, so what counts is the difference, never the share that is alike.
fn differs_in_passing(page: &Appearance, made_up: &Appearance) -> bool {
    if !(ADMISSION.is_match(&made_up.text) || repeats_the_path(made_up))
        || page.text.len() > 2 * made_up.text.len() + 500
    {
        return false;
    }
    let paths =
        percent_decode_str(&format!("{} {}", page.path, made_up.path)).decode_utf8_lossy().into_owned();
    let echoed: Vec<String> = words(&paths).collect();
    let mut surplus: HashMap<String, i32> = HashMap::new();
    for (text, sign) in [(&page.text, 1), (&made_up.text, -1)] {
        let lasting = |word: &String| word == "404" || !word.contains(|c: char| c.is_ascii_digit());
        for word in words(text).filter(lasting).filter(|word| !echoed.contains(word)) {
            *surplus.entry(word).or_default() += sign;
        }
    }
    let admitted = |page: &Appearance| ADMISSION.is_match(&page.heading);
    surplus.values().all(|count| *count == 0)
        || (admitted(made_up) && page.heading == made_up.heading && page.objects == made_up.objects)
}

/// A route that takes any name puts that name in its heading. A not-found page quotes the path, or names it in passing.
fn repeats_the_path(made_up: &Appearance) -> bool {
    made_up.text.contains(&format!("/{MADE_UP}"))
        || (made_up.text.contains(MADE_UP)
            && !made_up.heading.is_empty()
            && !made_up.heading.contains(MADE_UP))
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(path: &str, heading: &str, body: &str) -> Appearance {
        let frame = "Home Shop About Contact Terms Privacy ".repeat(40);
        let text = format!("{frame} {heading} {body} {frame}");
        Appearance { path: path.to_owned(), heading: heading.to_owned(), text, objects: 1 }
    }

    #[test]
    fn sees_through_the_usual_header_and_footer() {
        let made_up = page("/zz", "Sorry", "We could not find /zz. Request 81f3.");
        assert!(is_not_found(
            &page("/pricing", "Sorry", "We could not find /pricing. Request 9a2."),
            &made_up
        ));
        assert!(!is_not_found(&page("/contact", "Contact", "Write to us."), &made_up));
        assert!(!is_not_found(&page("/404.html", "Sorry", "We could not find /zz. Request 81f3."), &made_up));
    }

    #[test]
    fn a_page_that_only_repeats_its_path_is_not_found_in_any_language() {
        let lost = |name: &str| page(&format!("/{name}"), "Hups", &format!("Sivua /{name} ei ole."));
        assert!(is_not_found(&lost("hinnat"), &lost(MADE_UP)));
        assert!(!is_not_found(&page("/hinnat", "Hinnat", "Olet sivulla /hinnat."), &lost(MADE_UP)));
    }

    #[test]
    fn a_route_that_takes_any_name_is_real() {
        assert!(!is_not_found(
            &page("/ada", "ada", "No posts yet."),
            &page(&format!("/{MADE_UP}"), MADE_UP, "No posts yet.")
        ));
    }

    #[test]
    fn a_page_without_words_differs_by_what_it_holds() {
        let blank = Appearance::default();
        assert!(is_not_found(&blank, &blank));
        assert!(!is_not_found(&Appearance { objects: 1, ..Appearance::default() }, &blank));
    }

    #[test]
    fn a_heading_admits_it_unless_that_is_the_subject() {
        let short = |path: &str, heading: &str| Appearance { text: String::new(), ..page(path, heading, "") };
        assert!(says_so(&short("/products/9", "Product not found")));
        assert!(!says_so(&short("/errors/module-not-found", "Module not found")));
        assert!(!says_so(&short("/blog/1", "Why our 404 page is a game")));
    }
}
