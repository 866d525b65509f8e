use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::lines;
use crate::support::{Project, page};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn entry(path: &str) -> String {
    format!("  <url>\n    <loc>https://shop.example{path}</loc>\n  </url>")
}

#[test]
fn dead_entries_are_found_through_indexes_and_gzip_and_mended() {
    let index = lines(&[
        "<sitemapindex>",
        "<sitemap><loc>https://shop.example/pages.xml</loc></sitemap>",
        "<sitemap><loc>https://shop.example/posts.xml.gz</loc></sitemap>",
        "<sitemap><loc>https://shop.example/all.xml</loc></sitemap>",
        "</sitemapindex>",
    ]);
    let pages = |entries: &[&str]| {
        format!(
            "<urlset>\n{}\n</urlset>\n",
            entries.iter().map(|path| entry(path)).collect::<Vec<_>>().join("\n")
        )
    };
    let project = Project::new(&[
        ("index.html", &page("Home", "")),
        ("price.html", &page("Price", "")),
        (
            "robots.txt",
            "User-agent: *\nDisallow: /admin\n\nUser-agent: Hoarder\nDisallow: /\nSitemap: https://shop.example/all.xml\nSitemap: /lost.xml",
        ),
        ("all.xml", &index),
        ("pages.xml", &pages(&["/", "/pricing", "/retired"])),
    ]);
    project.write("posts.xml.gz", gzip(pages(&["/price?a=1&amp;b=2", "/posts/first"]).as_bytes()));
    let run = project.links(&[]);
    let left = ["error dead-sitemap-entry posts.xml.gz:6", "error dead-sitemap-entry robots.txt:7"];
    run.assert_summary(
        &[&left[..], &["error dead-sitemap-entry pages.xml:6", "error dead-sitemap-entry pages.xml:9"]]
            .concat(),
    );
    run.apply_edits(&project);
    assert_eq!(project.read("pages.xml"), pages(&["/", "/price"]));
}

#[test]
fn robots_and_sitemaps_are_read_in_any_encoding_line_end_letter_case_and_spacing() {
    let robots =
        "# Closed\r  USER-AGENT :  *\r  disallow:/  # all\r  SITEMAP : https://shop.example/map.xml\r";
    let sitemap = "<?xml version=\"1.0\"?>\r\n<s:URLSET xmlns:s=\"x\"><s:URL><s:LOC>\r\n <![CDATA[https://shop.example/thé]]> </s:LOC></s:URL>\r\n\
        <s:URL><s:LOC>\r\n  https://shop.example/gone\r\n</s:LOC></s:URL></s:URLSET>";
    let utf8 = |text: &str| format!("\u{feff}{text}").into_bytes();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin1 = |text: &str| text.chars().map(|c| c as u8).collect();
    for encode in [utf8, utf16, latin1] {
        let project = Project::new(&[("index.html", &page("Home", "")), ("thé.html", &page("Tea", ""))]);
        project.write("robots.txt", encode(robots));
        project.write("map.xml", encode(sitemap));
        project.links(&[]).assert_summary(&[
            "warning closed-to-crawlers robots.txt:3",
            "error dead-sitemap-entry map.xml:5",
        ]);
    }
}

#[test]
fn a_missing_end_tag_is_named_since_it_hides_the_entries_after_it() {
    let map = format!("<urlset>\n<url><loc>/</url>\n{}</urlset>", entry("/gone"));
    let project = Project::new(&[("index.html", &page("Home", "")), ("sitemap.xml", &map)]);
    project.links(&[]).saying("is not well-formed XML at line 2");
}

#[test]
fn bombs_are_named_and_never_expanded() {
    let entities: String = (1..12)
        .map(|level| format!("<!ENTITY e{level} \"{}\">", format!("&e{};", level - 1).repeat(10)))
        .collect();
    let laughs = format!(
        "<!DOCTYPE urlset [<!ENTITY e0 \"ha\">{entities}]><urlset><url><loc>&e11;</loc></url></urlset>"
    );
    let project = Project::new(&[
        ("index.html", &page("Home", "")),
        ("sitemap.xml", &laughs),
        ("sitemap_index.xml", "<urlset><url><loc>/a"),
    ]);
    project.write("sitemap.xml.gz", gzip(&vec![b' '; 1 << 20]).repeat(1024));
    let run = project.links(&[]);
    assert_eq!(run.of_rule("unreadable-sitemap").len(), 3, "{run}");
    for words in ["uses the entity &e11;", "unpacks to more than 50 MiB", "is cut off"] {
        run.saying(words);
    }
}
