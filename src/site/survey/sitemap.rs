//! Reading robots.txt and sitemaps.

use std::io::Read;

use flate2::read::MultiGzDecoder;
use quick_xml::events::Event;

use crate::repo::Source;
use crate::site::html::{Link, LinkKind};
use crate::site::http::{self, BODY_LIMIT, Reply};

/// What the protocol allows in one file.
const ENTRY_LIMIT: usize = 50_000;
const GZIP: &[u8] = &[0x1f, 0x8b];

/// The sitemaps that a robots.txt names.
pub(super) fn named_in_robots(text: &str) -> Vec<Link> {
    let source = Source::new(text.to_owned());
    let entry = |line| {
        let (field, value) = source.line(line)?.split('#').next()?.split_once(':')?;
        field.trim().eq_ignore_ascii_case("sitemap").then(|| Link::new(value, LinkKind::Sitemap, Some(line)))
    };
    (1..=source.line_count()).filter_map(entry).filter(|link| !link.written.is_empty()).collect()
}

pub(super) fn may_be_one(reply: &Reply) -> bool {
    let start = http::decode(&reply.body[..reply.body.len().min(4096)], "").to_ascii_lowercase();
    reply.body.starts_with(GZIP)
        || ["<?xml", "urlset", "sitemapindex"].iter().any(|mark| start.contains(mark))
}

/// The pages or further sitemaps that a sitemap lists, and what stopped the reading, if anything did.
pub(super) fn read(reply: &Reply) -> (Vec<Link>, Option<String>) {
    let mut unpacked = Vec::new();
    let body = match reply.body.starts_with(GZIP) {
        true => {
            match MultiGzDecoder::new(&reply.body[..]).take(BODY_LIMIT as u64 + 1).read_to_end(&mut unpacked)
            {
                Ok(size) if size <= BODY_LIMIT => &unpacked,
                Ok(_) => return (Vec::new(), Some(format!("unpacks to more than {} MiB", BODY_LIMIT >> 20))),
                Err(_) => return (Vec::new(), Some("is damaged gzip".to_owned())),
            }
        }
        false => &reply.body,
    };
    let source = Source::new(http::decode(body, reply.header("content-type")));
    let mut links = Vec::new();
    if source.text().trim_start().starts_with("http") {
        let lines = (1..=source.line_count()).filter_map(|line| Some((source.line(line)?.trim(), line)));
        let addresses = lines.filter(|(address, _)| !address.is_empty()).take(ENTRY_LIMIT);
        return (
            addresses.map(|(address, line)| Link::new(address, LinkKind::SitemapEntry, Some(line))).collect(),
            None,
        );
    }
    let problem = read_xml(&source, &mut links).err();
    (links, problem)
}

/// Entities other than XML's own are never expanded, so none can grow.
fn read_xml(source: &Source, links: &mut Vec<Link>) -> Result<(), String> {
    let mut reader = quick_xml::Reader::from_str(source.text());
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().check_end_names = false;
    let mut open: Vec<Vec<u8>> = Vec::new();
    let (mut address, mut line, mut is_sitemap) = (String::new(), None, false);
    while links.len() < ENTRY_LIMIT && open.len() < 32 {
        let at = usize::try_from(reader.buffer_position()).unwrap_or(usize::MAX);
        let malformed = || format!("is not well-formed XML at line {}", source.line_of(at));
        let event = reader.read_event().map_err(|_| malformed())?;
        let kind = match open.as_slice() {
            [_, entry, field] if field == b"loc" && entry == b"sitemap" => Some(LinkKind::Sitemap),
            [_, entry, field] if field == b"loc" && entry == b"url" => Some(LinkKind::SitemapEntry),
            _ => None,
        };
        let text = match event {
            Event::Start(tag) | Event::Empty(tag) if open.is_empty() => {
                open.push(tag.local_name().as_ref().to_ascii_lowercase());
                is_sitemap |= matches!(&open[0][..], b"urlset" | b"sitemapindex" | b"rss" | b"feed");
                continue;
            }
            Event::Start(tag) => {
                open.push(tag.local_name().as_ref().to_ascii_lowercase());
                continue;
            }
            Event::End(tag) => {
                if open.pop() != Some(tag.local_name().as_ref().to_ascii_lowercase()) && is_sitemap {
                    return Err(malformed());
                }
                links.extend(kind.filter(|_| line.is_some()).map(|kind| Link::new(&address, kind, line)));
                (address, line) = (String::new(), None);
                continue;
            }
            Event::Eof if !is_sitemap => return Err("has no <urlset> or <sitemapindex>".to_owned()),
            Event::Eof if open.len() > 1 => return Err("is cut off before its end".to_owned()),
            Event::Eof => return Ok(()),
            _ if kind.is_none() => continue,
            Event::Text(text) => String::from_utf8_lossy(&text).into_owned(),
            Event::CData(text) => String::from_utf8_lossy(&text).into_owned(),
            Event::GeneralRef(name) => {
                let name = String::from_utf8_lossy(&name).into_owned();
                let entity =
                    quick_xml::escape::unescape(&format!("&{name};")).map(std::borrow::Cow::into_owned);
                entity.map_err(|_| {
                    format!("uses the entity &{};, which is not expanded", crate::text::clip(&name, 30))
                })?
            }
            _ => continue,
        };
        if let Some(start) = text.find(|c: char| !c.is_whitespace()) {
            line = line.or(Some(source.line_of(at + start)));
        }
        address.push_str(&text);
    }
    Err("has more entries or levels than the protocol allows".to_owned())
}
