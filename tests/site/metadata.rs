use crate::support::Project;
use crate::{head, page_with};

#[test]
fn each_fault_of_a_head_is_one_finding() {
    let home = "<title>Vite + React + TS</title>\n<meta name=\"description\" content=\"Lovable Generated Project\">\n\
        <meta property=\"og:title\" content=\"Vite + React + TS\"><META NAME=\"Robots\" CONTENT=\"NOINDEX, nofollow\">\n\
        <link rel=\"canonical\" href=\"https://shop.example/\">\n<meta property=\"og:image\" content=\"https://shop.example/card.png\">";
    let twin = "<title>Twin</title>\n<meta name=\"description\" content=\"Same words\">";
    let project = Project::new(&[
        (
            "index.html",
            &page_with(home, "<a href=\"bare.html\">a</a> <a href=\"http://www.shop.example/gone\">b</a>"),
        ),
        ("bare.html", &page_with("<link rel=\"canonical\" href=\"/former\">", "Bare")),
        ("one.html", &page_with(twin, "One")),
        ("two.html", &page_with(twin, "Two")),
        (
            "slot.html",
            &page_with(
                &format!(
                    "{}\n<link rel=\"canonical\" href=\"file:///build/slot.html\">",
                    head("{{ page.title }}")
                ),
                "",
            ),
        ),
    ]);
    project.links(&[]).assert_status(1).assert_summary(&[
        "error placeholder-metadata index.html:2",
        "error placeholder-metadata index.html:3",
        "error noindex index.html:4",
        "error dead-metadata-target index.html:6",
        "error dead-link index.html:7",
        "warning missing-favicon index.html",
        "error dead-metadata-target bare.html:2",
        "warning missing-metadata bare.html",
        "warning missing-metadata bare.html",
        "warning duplicate-metadata one.html:2",
        "warning duplicate-metadata one.html:3",
        "error placeholder-metadata slot.html:2",
        "error placeholder-metadata slot.html:2",
        "warning dead-metadata-target slot.html:3",
    ]);
}

#[test]
fn sound_heads_stay_quiet() {
    let home = "<title>Why we left Create React App</title><meta name=\"description\" content=\"A story\">\
        <meta name=\"robots\" content=\"index, max-image-preview:none\"><link rel=\"canonical\" href=\"https://ada.github.io/notes/\">\
        <meta property=\"og:image\" content=\"https://ada.github.io/notes/card.png\">";
    let project = Project::new(&[
        (
            "index.html",
            &page_with(
                home,
                "<a href=\"https://ada.github.io/other-project/\">a</a> <a href=\"https://ada.github.io/notes/post\">b</a>",
            ),
        ),
        ("post.html", &page_with(&head("Post"), "Post")),
        (
            "print.html",
            &page_with(&format!("{}<link rel=\"canonical\" href=\"post.html\">", head("Post")), "Print"),
        ),
        (
            "thanks.html",
            &page_with("<title>Thanks</title><meta name=\"robots\" content=\"noindex\">", "Thanks"),
        ),
        ("moved.html", "<title>Moved</title><meta http-equiv=\"refresh\" content=\"0; url=post.html\">"),
        ("card.png", ""),
        ("favicon.ico", ""),
    ]);
    project.links(&[]).assert_quiet();
}
