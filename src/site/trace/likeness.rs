//! How strongly a tag in the source speaks for a rendered element.

use super::markup::{HOLE, WrittenTag, squeezed};
use crate::driver::Element;

/// Attributes that tell one element from another, and that scripts seldom change.
const TELLING: &[&str] =
    &["id", "href", "src", "alt", "name", "placeholder", "for", "action", "aria-label", "title", "content"];

pub(super) struct SoughtElement<'a> {
    element: &'a Element,
    /// Its text as it is compared.
    shown: String,
}

impl<'a> SoughtElement<'a> {
    pub fn new(element: &'a Element) -> Self {
        Self { element, shown: squeezed(element.text.trim_end_matches('…')) }
    }

    /// `None` if the tag cannot be this element. About five points are one distinctive match.
    pub fn score(&self, tags: &[WrittenTag], index: usize) -> Option<i32> {
        let (tag, Self { element, shown }) = (&tags[index], self);
        let own = name(tag, element)? + attributes(tag, element, shown)? + text(tag, element, shown);
        // A shared control passes its properties on; the place that uses it is the one to edit.
        Some(own + ancestry(tags, tag, element) - 5 * i32::from(tag.passes_on))
    }
}

fn name(tag: &WrittenTag, element: &Element) -> Option<i32> {
    let written = tag.name.to_ascii_lowercase();
    if written == element.tag {
        return Some(2);
    }
    if !tag.is_component() {
        return None;
    }
    let implied = [
        ("link", "a"),
        ("button", "button"),
        ("trigger", "button"),
        ("image", "img"),
        ("input", "input"),
        ("textarea", "textarea"),
    ];
    let implied = implied.iter().find(|(ending, _)| written.ends_with(ending)).map(|(_, tag)| *tag);
    Some(match written.strip_prefix("motion.").or(implied) {
        Some(implied) if implied == element.tag => 2,
        Some(_) => -2,
        None => 0,
    })
}

fn attributes(tag: &WrittenTag, element: &Element, shown: &str) -> Option<i32> {
    let is_native = !tag.is_component() || tag.name.starts_with("motion.");
    let mut points = 0;
    for (name, written) in &tag.attributes {
        let is_telling = TELLING.contains(&name.as_str());
        points += match (name.as_str(), element.attribute(name)) {
            ("class", rendered) => classes(written, rendered.unwrap_or_default()),
            (_, Some(_)) if written.starts_with(HOLE) => i32::from(is_telling),
            ("id", Some(rendered)) if rendered == written => 7,
            ("href", Some(rendered)) if rendered == written && matches!(rendered, "#" | "#!" | "") => 1,
            (_, Some(rendered)) if rendered == written && (is_telling || name.starts_with("data-")) => 4,
            (_, Some(rendered)) if rendered == written => 1,
            // A build puts the base before an address, and a hash into a file's name.
            ("href" | "src", Some(rendered))
                if written.len() > 1 && rendered.ends_with(written.trim_start_matches('.')) =>
            {
                3
            }
            ("src", Some(rendered)) if shares_stem(written, rendered) => 3,
            ("id" | "name" | "for" | "placeholder" | "type", Some(_)) if is_native => return None,
            (_, Some(_)) if is_telling || name.starts_with("data-") => -4,
            (_, None) if is_native && (is_telling || name == "type") => -4,
            // A component often shows one of its properties as its text.
            (_, None) if !is_native && written.len() >= shown.len().max(3) && squeezed(written) == shown => 5,
            _ => 0,
        };
    }
    if is_native && !tag.spreads {
        let unwritten = |name: &&&str| element.attribute(name).is_some() && tag.attribute(name).is_none();
        points -= 2 * TELLING.iter().chain(&["type"]).filter(unwritten).count() as i32;
        points -= i32::from(unwritten(&&"class"));
    }
    Some(points)
}

fn shares_stem(written: &str, rendered: &str) -> bool {
    let stem = written.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    stem.len() > 2 && rendered.contains(stem)
}

fn classes(written: &str, rendered: &str) -> i32 {
    let rendered: Vec<&str> = rendered.split_whitespace().collect();
    if let Some(code) = written.strip_prefix(HOLE) {
        let words =
            code.split(|c: char| c.is_whitespace() || "\"'`{}(),$".contains(c)).filter(|word| word.len() > 2);
        // A CSS module keeps the class's name inside the one that it generates.
        let is_rendered = |word: &&str| match word
            .split_once('.')
            .filter(|(module, _)| module.ends_with("tyles") || *module == "classes")
        {
            Some((_, name)) => rendered.iter().any(|class| class.split('_').any(|part| part == name)),
            None => rendered.contains(word),
        };
        return [0, 2, 3, 3, 4, 4, 5][words.filter(is_rendered).count().min(6)];
    }
    let count = written.split_whitespace().count();
    match written.split_whitespace().filter(|class| rendered.contains(class)).count() {
        _ if count == 0 => 0,
        shared if shared == count => 2 + (count as i32 / 2).min(3) + 2 * i32::from(shared == rendered.len()),
        shared if shared * 3 >= count * 2 => 0,
        _ => -3,
    }
}

fn text(tag: &WrittenTag, element: &Element, shown: &str) -> i32 {
    let pieces: Vec<&str> = tag.text.split(HOLE).filter(|piece| !piece.is_empty()).collect();
    let fixed = pieces.concat();
    let is_cut = shown.len() > 40;
    match () {
        () if matches!(&*element.tag, "html" | "body" | "select" | "input" | "textarea") => 0,
        () if shown.is_empty() => {
            if fixed.is_empty() {
                i32::from(!tag.is_component() || tag.name.starts_with("motion."))
            } else {
                -3
            }
        }
        () if fixed == shown => 6,
        () if is_cut && fixed.starts_with(shown) => 4,
        () if !tag.text.contains(HOLE) => {
            if tag.is_component() && fixed.is_empty() {
                0
            } else {
                -3
            }
        }
        () if fixed.len() > 2 && pieces.iter().all(|piece| shown.contains(piece)) => 4,
        () if pieces.contains(&shown) => 3,
        () if fixed.is_empty() || is_cut => 0,
        () => -2,
    }
}

/// Up to four points for written ancestors whose id or classes are found above the element, in order.
fn ancestry(tags: &[WrittenTag], tag: &WrittenTag, element: &Element) -> i32 {
    let written = std::iter::successors(tag.parent, |index| tags[*index].parent).map(|index| &tags[index]);
    let mut rendered = element.ancestors.as_slice();
    let mut points = 0;
    for outer in written.take(6) {
        let literal =
            |name| outer.attribute(name).filter(|value| !value.starts_with(HOLE) && !value.is_empty());
        if outer.is_component() && literal("class").is_none() {
            continue;
        }
        let fits = |above: &Element| {
            (outer.is_component() || above.tag.eq_ignore_ascii_case(&outer.name))
                && literal("id").is_none_or(|id| above.attribute("id") == Some(id))
                && literal("class")
                    .is_none_or(|class| classes(class, above.attribute("class").unwrap_or_default()) >= 0)
        };
        match rendered.iter().position(fits) {
            Some(at) => {
                let is_landmark =
                    matches!(&*outer.name, "nav" | "header" | "footer" | "form" | "aside" | "li");
                points += if literal("id").is_some() {
                    2
                } else {
                    i32::from(literal("class").is_some() || is_landmark)
                };
                rendered = &rendered[at + 1..];
            }
            // Only the nearest ancestors are known, and components may have put others in between.
            None if rendered.len() < 3 && element.ancestors.last().is_none_or(|top| top.tag != "html") => {
                break;
            }
            None => return points.min(4) - 3,
        }
    }
    points.min(4)
}
