use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::{Project, Run, Server, page, text, thirdbutton};
use crate::{head, lines, page_with};

#[test]
fn dead_addresses_are_found_at_their_lines_and_clear_slips_are_mended() {
    let home = lines(&[
        r#"<a href="/pricing">Pricing</a>"#,
        r#"<a href="About.html#team">About</a>"#,
        r#"<a href="about.html#taem">Team</a>"#,
        r#"<a href="/careers">Careers</a>"#,
        r#"<img alt="" src="img/logo.jpg">"#,
        r#"<img alt="" src="img/logo.png" srcset="img/logo.png 1x, img/wide,2x.png 2x">"#,
        r#"<link rel="stylesheet" href="site.css"><script type="text/plain" src="gone.js"></script>"#,
        r##"<p class="hero"><a href="#nowhere">Down</a></p>"##,
        r#"<iframe title="Map" src="map.html"></iframe>"#,
        r#"<a href="/ping">Loop</a> <a href="/api/export">Export</a>"#,
        r#"<video><source src="tour.webm"><source src="tour.mp4"></video> <a href="https://">Blog</a>"#,
    ]);
    let css = lines(&[
        ".hero { background: url(img/hero.png) }",
        "/* url(commented.png) */ .unused { background: url('img/unused.png') }",
        "@font-face { font-family: Serif A; src: url(a.eot), url(a.woff2) }",
        "@font-face { font-family: 'Sans B'; src: url(b.woff2) }",
        "@media print { body { font: 1em 'Sans B' } }",
    ]);
    let project = Project::new(&[
        ("index.html", &page("Home", &home)),
        ("price.html", &page("Price", r#"<a href="careers">Careers</a>"#)),
        ("about.html", &page("About", r#"<h2 id="team">Team</h2>"#)),
        ("site.css", &css),
        ("img/logo.png", ""),
        ("a.woff2", ""),
        ("tour.mp4", ""),
        ("_redirects", "/ping /pong\n/pong /ping 302\n"),
    ]);
    let run = project.links(&[]);
    let unclear = [
        "error dead-link index.html:5",
        "error dead-asset index.html:7",
        "error dead-asset index.html:8",
        "error dead-fragment index.html:9",
        "error dead-link index.html:10",
        "error redirect-loop index.html:11",
        "undecided dead-link index.html:11",
        "warning dead-asset index.html:12",
        "warning dead-outside-link index.html:12",
        "error dead-asset site.css:1",
        "warning dead-asset site.css:2",
        "warning dead-asset site.css:3",
        "error dead-asset site.css:4",
    ];
    let clear = [
        "error dead-link index.html:2",
        "error dead-link index.html:3",
        "error dead-fragment index.html:4",
        "error dead-asset index.html:6",
    ];
    run.assert_status(1).assert_summary(&[&unclear[..], &clear].concat());
    assert_eq!(
        run.saying("/pricing")["failure"],
        "The link \"Pricing\" leads to /pricing, which does not exist (404); the site has /price.html."
    );
    assert_eq!(run.saying("/careers")["occurrences"].as_array().unwrap().len(), 2);

    run.apply_edits(&project);
    assert!(project.read("index.html").contains(r#"<a href="/price">"#));
    let again = project.links(&[]);
    again.assert_summary(&unclear);
    assert_eq!(again.saying("/careers")["id"], run.saying("/careers")["id"]);
}

#[test]
fn what_only_looks_dead_stays_quiet() {
    let home = lines(&[
        r##"<a href="#">a</a> <a href="#top">b</a> <a href="#!">c</a> <a href="#:~:text=Home">d</a> <a href="">e</a>"##,
        r##"<a name="old"></a><a href="#old">f</a> <h2 id="café"></h2><a href="#caf%C3%A9">g</a>"##,
        r#"<a href="mailto:a@example.com">h</a> <a href="tel:1">i</a> <a href="javascript:void 0">j</a>"#,
        r#"<a href="guide">k</a> <a href="/guide/index.html?from=home">l</a> <a href="/two words">m</a>"#,
        r#"<a href="/former/1">n</a> <a href="/retired">o</a> <a href="/terms.pdf#page=2">p</a> <a href="404.html">q</a>"#,
        r#"<!-- <a href="/commented">r</a> --> <code>&lt;a href="/sample"&gt;</code>"#,
        r#"<template><img alt="" src="later.png"></template><textarea><a href="/typed"></textarea>"#,
        r#"<svg><title>Icon</title><use href="icons.svg#star"/></svg><p style="mask: url(#shape)"></p>"#,
        r#"<link rel="preconnect" href="/nothing"><iframe title="Part" src="part.html"></iframe>"#,
    ]);
    let project = Project::new(&[
        ("index.html", &page("Home", &home)),
        (
            "guide/index.html",
            &page_with(&format!("<base href=\"/\">{}", head("Guide")), "<img alt=\"\" src=\"icons.svg\">"),
        ),
        ("two words.html", &page("Two words", "")),
        ("404.html", "<title>Lost</title><a href=\"/\">Home</a>"),
        ("part.html", "<p>Framed"),
        ("partials/nav.html", &page("{{ title }}", "<a href=\"{{ url }}\">x</a>")),
        ("terms.pdf", ""),
        ("icons.svg", "<svg/>"),
        ("netlify.toml", "[[redirects]]\n  from = \"/former/*\"\n  to = \"/guide/?id=:splat\"\n"),
        ("vercel.json", r#"{"redirects": [{"source": "/retired", "destination": "https://example.com/"}]}"#),
    ]);
    let run = project.links(&[]);
    run.assert_quiet();
    run.assert_says("covered", "3 pages")
        .assert_says("not_covered", "1 outside address, since the run is offline");
}

#[test]
fn html_is_read_in_any_encoding_line_end_and_letter_case() {
    let html = |charset: &str, end: &str| {
        let head = format!(
            "<HTML><HEAD><META CHARSET={charset}>{}</HEAD>",
            head(&format!("{charset} {}", end.len()))
        );
        [&head, "<A  HREF = 'café.html' >ok</A>", "<A\tHREF=\" gone.html \">gone</A>"].join(end)
    };
    let project = Project::new(&[("index.html", &page("Home", "")), ("café.html", &page("Café", ""))]);
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    project.write("a.html", html("latin1", "\r").chars().map(|c| c as u8).collect::<Vec<u8>>());
    project.write("b.html", format!("\u{feff}{}", html("utf-8", "\r\n")));
    project.write("c.html", utf16(format!("\u{feff}{}", html("utf-16", "\n"))));
    let run = project.links(&[]);
    run.assert_summary(&["error dead-link a.html:3"]);
    let occurrences = run.only("dead-link")["occurrences"].as_array().unwrap();
    assert_eq!(
        occurrences.iter().map(crate::support::place).collect::<Vec<_>>(),
        ["a.html:3", "b.html:3", "c.html:3"]
    );
}

#[test]
fn a_built_folder_is_served_below_its_base_and_traced_to_source() {
    let home = |script: &str| {
        page("Home", &format!("<link rel=\"stylesheet\" href=\"{script}\">\n<a href=\"/help.html\">Help</a>"))
    };
    let project = Project::new(&[
        ("index.html", &home("/src/site.css")),
        ("src/site.css", "p { color: red }\nmain { background: url(/shop/paper.png) }"),
        ("public/help.html", &page("Help", "<a href=\"faq.html\">Questions</a>")),
        ("dist/index.html", &format!("\n\n{}", home("/shop/assets/site-8fk2.css"))),
        ("dist/assets/site-8fk2.css", "p{color:red}main{background:url(/shop/paper.png)}"),
        ("dist/help.html", &page("Help", "<a href=\"faq.html\">Questions</a>")),
    ]);
    let run = project.links(&["--site", "dist"]);
    run.assert_summary(&[
        "error dead-link index.html:3",
        "error dead-link public/help.html:2",
        "error dead-asset src/site.css:2",
    ]);
    assert!(text(&run.saying("Help")["failure"]).ends_with("the site has /shop/help.html."), "{run}");
}

#[test]
fn nothing_outside_the_folder_or_private_inside_it_is_served() {
    let home = lines(&[
        r#"<a href="out.html">a</a>"#,
        r#"<a href="/%2e%2e%2fsecret.html">b</a>"#,
        r#"<a href="/.git/config">c</a>"#,
        r#"<a href="in.html">d</a>"#,
    ]);
    let project = Project::new(&[
        ("www/index.html", &page("Home", &home)),
        ("www/real.txt", "text"),
        ("www/.git/config", "[core]"),
        ("secret.html", &page("Secret", "<a href=\"/canary\">x</a>")),
    ]);
    std::os::unix::fs::symlink("../secret.html", project.path().join("www/out.html")).unwrap();
    std::os::unix::fs::symlink("real.txt", project.path().join("www/in.html")).unwrap();
    let run = project.links(&["--site", "www"]);
    run.assert_summary(&[
        "undecided dead-link www/index.html:2",
        "error dead-link www/index.html:3",
        "error dead-link www/index.html:4",
    ]);
    run.saying("symbolic link that leads out");
    assert!(!run.record.to_string().contains("canary"));
}

#[test]
fn a_link_to_another_port_of_this_machine_is_never_followed() {
    let hits = Arc::new(AtomicUsize::new(0));
    let counter = hits.clone();
    let other = Server::start(
        axum::Router::new().fallback(async move || counter.fetch_add(1, Ordering::Relaxed).to_string()),
    );
    let body = format!(
        "<a href=\"{}/a\">a</a><a href=\"/away\">b</a>\n<a href=\"file:///C:/Users/me/cv.pdf\">c</a>",
        other.url
    );
    let project = Project::new(&[
        ("index.html", &page("Home", &body)),
        ("_redirects", &format!("/away {}/b", other.url)),
    ]);
    let mut online = thirdbutton();
    online.current_dir(project.path()).args(["check", "--layers", "links"]);
    let run = Run::with_out(online);
    run.assert_summary(&["warning dead-outside-link index.html:3"]);
    run.assert_says("not_covered", "2 outside addresses on a private network or this machine");
    assert_eq!(hits.load(Ordering::Relaxed), 0);
}
