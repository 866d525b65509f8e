use crate::support::{Project, page};
use crate::{head, lines, page_with};

const ROUTER: &str = r#"const pages = {
  '/': '<h1>Shop</h1><img alt="" src="/hero.png">',
  '/price': '<h1>Price</h1><p>Free.</p><a href="PREFIX/faq">Questions</a>',
  '/listed': '<h1>Listed</h1><a href="PREFIX/orphan">Deep</a>',
};
const menu = [
  { to: 'PREFIX/price', label: 'Price' },
  { to: 'PREFIX/pricing', label: 'Pricing' },
  { to: 'PREFIX/listed', label: 'Listed' },
];
function show() {
  const path = 'PREFIX' ? location.hash.slice(1) || '/' : location.pathname;
  document.title = `Shop ${path}`;
  const nav = menu.map(({ to, label }) => `<a href="${to}">${label}</a>`).join(' ');
  document.getElementById('root').innerHTML = nav + (pages[path] ?? '<h1>Nothing here</h1>');
}
addEventListener('popstate', show);
show();
"#;

fn app(prefix: &str) -> Project {
    let shell = page_with(
        &head("Shop").replace(">Shop<", ">Vite App<"),
        "<div id=\"root\"></div><script src=\"/app.js\"></script>",
    );
    Project::new(&[("index.html", &shell), ("app.js", &ROUTER.replace("PREFIX", prefix))])
}

#[test]
fn the_routes_of_history_and_hash_routers_are_rendered_and_judged() {
    for prefix in ["", "#"] {
        let project = app(prefix);
        let run = project.links(&[]);
        run.assert_summary(&[
            "error dead-asset app.js:2",
            "error dead-link app.js:3",
            "error dead-link app.js:4",
            "error dead-link app.js:8",
            "warning duplicate-metadata index.html:2",
        ]);
        run.assert_says("covered", "3 pages").apply_edits(&project);
        assert!(project.read("app.js").contains(&format!("'{prefix}/price', label: 'Pricing'")));
    }
}

#[test]
fn a_declared_route_is_real_though_it_shows_what_a_made_up_one_does() {
    let shell = page_with(&head("Tasks"), "<div id=\"root\"></div><script src=\"/app.js\"></script>");
    let app = "addEventListener('popstate', () => {});\nroot.innerHTML = '<h1>No tasks</h1><a href=\"/active\">Active</a>';";
    let project = Project::new(&[("index.html", &shell), ("app.js", app)]);
    project.links(&[]).assert_summary(&["error dead-link app.js:2"]);
    for path in ["/active", "*"] {
        project
            .write("routes.jsx", format!("export default <Route path=\"{path}\" element={{<Tasks />}} />;"));
        project.links(&[]).assert_quiet();
    }
}

#[test]
fn an_app_is_never_passed_without_a_browser() {
    let run = app("").check_with(&["--layers", "links"], &[("THIRDBUTTON_BROWSER", "/nonexistent")]);
    run.assert_status(3);
}

#[test]
fn a_fragment_or_a_filter_that_a_script_handles_stays_quiet() {
    let body = lines(&[
        r##"<a href="#late">Late</a> <a href="#offer" id="open">Offer</a> <a href="#/active">Active</a>"##,
        r##"<a href="#missing" id="smooth">Missing</a>"##,
        r#"<p id="box" hidden>Half price today</p><p style="height: 3000px"></p><script>"#,
        "document.body.append(Object.assign(document.createElement('section'), { id: 'late' }));",
        "document.getElementById('open').onclick = () => { box.hidden = false; };",
        "smooth.onclick = (event) => { event.preventDefault(); document.querySelector(smooth.hash)?.scrollIntoView(); };",
        "</script>",
    ]);
    Project::new(&[("index.html", &page("Home", &body))])
        .links(&[])
        .assert_summary(&["error dead-fragment index.html:3"]);
}
