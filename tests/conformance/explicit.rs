//! Promises that are checked with no model.

use crate::bakery::{self, ENGLISH, FORM, VIETNAMESE};
use crate::support::{Project, page, place, text};
use crate::{LAYER, assert_table, table};

const PLAN: &str = "# Bakery\n\nThe site has four pages: Home, About, Services and Contact.\n\
    A working contact form.\nIt should look modern.\n\n## Later\n- A blog page\n";
const KE_HOACH: &str = "# Tiệm bánh\n\nTrang web gồm bốn trang: Trang chủ, Giới thiệu, Dịch vụ và Liên hệ.\n\
    Biểu mẫu liên hệ phải gửi được tin nhắn.\n";

#[test]
fn four_pages_were_promised_and_the_form_has_no_action() {
    let run = bakery::site(PLAN, &[ENGLISH[0], ENGLISH[1], ENGLISH[3]], FORM).check(&LAYER);
    run.assert_status(1);
    assert_table(
        &run,
        &[
            "3 broken 4 pages",
            "3 kept The page \"Home\"",
            "3 kept The page \"About\"",
            "3 broken The page \"Services\"",
            "3 kept The page \"Contact\"",
            "4 broken A working \"contact\" form",
            "5 not-checked It should look modern.",
        ],
    );
    assert_eq!(run.errors(), ["broken-promise contact.html:3", "broken-promise index.html"]);
    let rows = &run.record["promises"];
    assert_eq!(rows[0]["finding"], rows[3]["finding"]);
    assert_eq!(rows[2]["script"]["steps"][0]["go"], "/story.html");
    let missing = run.findings().iter().find(|finding| finding["id"] == rows[3]["finding"]).unwrap();
    assert_eq!(
        missing["failure"],
        "PLAN.md:3 promises the page \"Services\", but the site has no such page, only /, /story.html, /contact.html."
    );
    let report = std::fs::read_to_string(run.out("report.md")).unwrap();
    assert!(report.contains("Promises: ") && report.contains("It should look modern"), "{report}");
    assert!(run.layer("conformance")["not_covered"].to_string().contains("Later"));
}

#[test]
fn the_correct_twin_passes() {
    let run = bakery::site(PLAN, &ENGLISH, &bakery::working_form()).check(&LAYER);
    run.assert_quiet();
    assert_eq!(run.layer("conformance")["covered"][0], "6 promises of PLAN.md: 6 kept, 0 broken");
}

#[test]
fn both_are_caught_in_vietnamese_and_linked_to_what_other_layers_saw() {
    let project = bakery::site(KE_HOACH, &VIETNAMESE, FORM);
    std::fs::remove_file(project.path().join("dich-vu.html")).unwrap();
    let run = project.check(&["--layers", "conformance,links"]);
    let broken = run.of_rule("broken-promise");
    assert_eq!(broken.len(), 2, "{run}");
    let page = broken.iter().find(|finding| text(&finding["failure"]).contains("Dịch vụ")).unwrap();
    assert_eq!(page["related"][0], run.only("dead-link")["id"], "{run}");
    assert!(
        broken.iter().any(|finding| place(finding) == "lien-he.html:3" && finding["state"] == "open"),
        "{run}"
    );
}

#[test]
fn the_vietnamese_twin_passes_a_plan_without_accents_and_one_in_english() {
    let plan = "Trang web gom 4 trang: trang chu, gioi thieu, dich vu, lien he.\nCo form lien he hoat dong.\n\
        An About page and a contact form with name, email and message.";
    let run = bakery::site(plan, &VIETNAMESE, &bakery::working_form()).check(&LAYER);
    run.assert_quiet();
    assert_eq!(run.layer("conformance")["covered"][0], "8 promises of PLAN.md: 8 kept, 0 broken");
}

#[test]
fn paths_counts_and_parts() {
    let plan = "\
        - The site has four pages.\n\
        - The home page says \"fresh bread - every day\".\n\
        - The home page says \"Open on Sundays\".\n\
        - The home page says \"Sold out\".\n\
        - A \"Send\" button, an \"Order now\" button and a working \"Menu\" button.\n\
        - A testimonials section and a pricing section.\n\
        - A newsletter form.\n\
        - A booking form with name, email, phone and message.\n\
        - Visitors can sort fresh bread by day.\n\
        - The contact form remembers my name.\n";
    let project = bakery::site(plan, &[ENGLISH[0], ENGLISH[1], ENGLISH[3]], &bakery::working_form());
    let extra = "<section id=reviews><h2>What our guests say</h2></section><p hidden>Sold out</p><button>Menu</button>";
    project.replace("index.html", "</main>", &format!("{extra}</main>"));
    project.replace(
        "story.html",
        "</main>",
        &format!("<section><h2>Book a table</h2>{}</section></main>", bakery::working_form()),
    );
    let run = project.check(&LAYER);
    assert_table(
        &run,
        &[
            "1 broken 4 pages",
            "2 kept The text \"fresh bread - every day\" on the page \"home\"",
            "3 broken The text \"Open on Sundays\" on the page \"home\"",
            "4 not-checked The text \"Sold out\" on the page \"home\"",
            "5 kept The button \"Send\"",
            "5 broken The button \"Order now\"",
            "5 broken A working button \"Menu\"",
            "6 kept The section \"testimonials\"",
            "6 broken The section \"pricing\"",
            "7 broken A working \"newsletter\" form",
            "8 broken A working \"booking\" form (name, email, phone, message)",
            "9 not-checked A way to sort",
            "10 not-checked The contact form remembers my name.",
        ],
    );
}

#[test]
fn a_single_pages_sections_views_and_dialogs_count() {
    let plan = "Four pages: Home, About, Menu and Gallery.\nA contact form.\nA page at /cakes.\nA blog page.";
    let body = format!(
        "<nav><a href=#about>About</a> <a href=#menu>Menu</a> <a href=#>Blog</a>\
         <button onclick=\"photos.hidden = false\">Gallery</button></nav>\
         <section id=about><h2>Since 1990</h2></section><section id=menu><h2>Today</h2></section>\
         <section id=photos hidden><h2>From the oven</h2></section>\
         <button onclick=\"box.showModal()\">Contact us</button><dialog id=box>{}</dialog>",
        bakery::working_form()
    );
    let run = Project::new(&[("PLAN.md", plan), ("index.html", &page("Crumb", &body))]).check(&LAYER);
    assert_table(
        &run,
        &[
            "1 kept 4 pages",
            "1 kept The page \"Home\"",
            "1 kept The page \"About\"",
            "1 kept The page \"Menu\"",
            "1 kept The page \"Gallery\"",
            "2 kept A working \"contact\" form",
            "3 broken The page /cakes",
            "4 broken The page \"blog\"",
        ],
    );
}

#[test]
fn a_page_that_may_have_another_name_is_left_to_a_person() {
    let pages = [ENGLISH[0], ("bakers.html", "Meet the bakers"), ENGLISH[3]];
    let project = bakery::site("Pages: Home, About, Contact (/contact)", &pages, "");
    project.replace("bakers.html", "</nav>", "<a href=#>About</a></nav>");
    let run = project.check(&LAYER);
    run.assert_status(0);
    let doubt = run.only("broken-promise");
    assert!(doubt["state"] == "undecided" && text(&doubt["reason"]).contains("/bakers.html"), "{run}");
    assert_eq!(table(&run)[2], "1 kept The page \"Contact\" at /contact");
}

#[test]
fn a_games_score_and_sound_and_scripts_in_yaml() {
    let plan = "\
game: The score goes up and there is sound.
checks:
  - name: A tap scores one
    steps: [{click: Tap}, {expect: {text: 'Score: 1'}}]
  - name: A tap scores ten
    steps: [{click: Tap}, {expect: {text: 'Score: 10'}}]
  - name: Reads the environment
    steps: [{type: {into: Name, env: HOME}}, {expect: {text: root}}]
";
    let game = "<p>Score: <span id=score>0</span></p>\n<button onclick=\"score.textContent++\">Tap</button>";
    let project = Project::new(&[("plan.yml", plan), ("index.html", &page("Tap game", game))]);
    assert_table(
        &project.check(&["--plan", "plan.yml", "--layers", "conformance"]),
        &[
            "1 kept A score that moves",
            "1 broken Sound in the game",
            "3 kept That \"A tap scores one\" holds",
            "5 broken That \"A tap scores ten\" holds",
            "7 not-checked That \"Reads the environment\" holds",
        ],
    );
}

#[test]
fn what_the_browser_layer_proves_settles_a_promise_and_is_linked_to_it() {
    let body =
        "<p>Score: <span id=score>0</span></p><button id=tap>Tap</button><script src=game.js></script>";
    let code = "let score = 0;\ntap.onclick = () => {\n  score += 1;\n  localStorage.score = score;\n};\n";
    let plan = ("PLAN.md", "The game keeps score.");
    let run = Project::new(&[plan, ("index.html", &page("Tap game", body)), ("game.js", code)])
        .check(&["--layers", "conformance,browser"]);
    assert_table(&run, &["1 broken A score that moves"]);
    let promise = run.only("broken-promise");
    let witness = run.findings().iter().find(|finding| finding["layer"] == "browser").unwrap();
    assert_eq!((&promise["related"][0], &witness["related"][0]), (&witness["id"], &promise["id"]), "{run}");
    assert_eq!(run.layer("conformance")["status"], "failed");
}

#[test]
fn a_page_of_a_series_and_a_button_at_phone_width_are_not_missing() {
    let plan = "## Pages\n- Home\n- Product page\n\n## Layout\nA \"Menu\" button.\n";
    let home = "<a href=\"/tea/assam.html\">Assam</a> <button class=narrow>Menu</button>\
                <style>@media (min-width: 600px) { .narrow { display: none } }</style>";
    let project = Project::new(&[
        ("PLAN.md", plan),
        ("index.html", &page("Teas", home)),
        ("tea/assam.html", &page("Assam", "<p>Malty.</p>")),
    ]);
    let run = project.check(&LAYER);
    run.assert_status(0);
    assert!(text(&run.only("broken-promise")["reason"]).contains("/tea/assam.html"), "{run}");
    assert_eq!(table(&run)[2], "6 kept The button \"Menu\"");
}
