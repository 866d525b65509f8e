//! Journeys, the sign-in and `replay`.

use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::get;

use crate::support::{Project, Server, page, text, thirdbutton};

const WORKSHOP: &str = r#"<style>#tip { display: none; } #help:hover + #tip { display: block; }</style>
<label>Title <input id="title"></label> <label>Size <select id="size"><option>Small</option><option>Large</option></select></label>
<span id="help">Help</span><p id="tip">A tip</p> <p>Level <b id="level">5</b></p> <ul id="list"></ul> <p id="said"></p>
<p id="card" draggable="true" ondblclick="say('Opened')">Card</p> <p id="bin" ondragover="return false" ondrop="say('Dropped')">Bin</p>
<p style="overflow: hidden; white-space: nowrap"><a href="?a" style="margin-left: 450px; padding-right: 200px">Cut</a><a href="?b">Beyond</a></p>
<script>
const say = (text) => { said.textContent = text; };
title.onkeydown = ({ key }) => {
  if (key !== 'Enter') return;
  list.innerHTML += `<li>${title.value} ${size.value}</li>`;
  localStorage.setItem('last', title.value);
  location.hash = '/saved';
  fetch('data.json');
};
onkeydown = ({ key }) => { if (key === 'ArrowUp') level.textContent++; };
onresize = () => say(`Width ${innerWidth}`);
setTimeout(() => { level.textContent = 0; }, 600000);
</script>"#;

const JOURNEYS: &str = "journeys:
  - name: every step
    steps:
      - select: { from: Size, option: Large }
      - type: { into: Title, text: Hạt dẻ }
      - press: Enter
      - expect: { text: hạt dẻ large }
      - expect: { count: { of: { role: listitem }, is: 1 } }
      - expect: { storage: Hạt }
      - expect: { address: '#/saved' }
      - expect: { request: data.json }
      - expect: picture-changes
      - expect: { hidden: A tip }
      - hover: Help
      - expect: { visible: A tip }
      - hold: { key: up, ms: 20 }
      - expect: { number-rises: Level }
      - advance: 600000
      - expect: { number-falls: Level }
      - double-click: Card
      - expect: { text-in: { of: { css: '#said' }, contains: Opened } }
      - drag: { from: Card, to: Bin }
      - expect: { text: Dropped }
      - resize: { width: 500, height: 700 }
      - expect: { text: Width 500 }
      - expect: { hidden: Beyond }
      - expect: { no-text: Dropped }
      - expect: no-error
      - back
      - reload
      - expect: { readable: Card }
      - expect: { no-text: Hạt dẻ }
  - name: wishful
    steps: [{ press: ArrowDown }, { expect: { number-changes: Level } }]
";

#[test]
fn journeys_hold_fail_or_cannot_run() {
    let project = Project::new(&[("index.html", &page("Workshop", WORKSHOP)), ("data.json", "{}")]);
    project.write(
        ".thirdbutton.yml",
        format!("{JOURNEYS}  - name: lost\n    steps: [{{ click: Checkout }}, {{ expect: no-error }}]\n"),
    );
    let run = project.check(&["--layers", "browser"]);
    let failure = text(&run.only("failed-journey")["failure"]);
    assert!(failure.contains("\"wishful\" fails at step 2") && failure.contains("it stayed at 5"), "{run}");
    assert_eq!(run.layer("browser")["status"], "incomplete");
    assert!(text(&run.layer("browser")["reason"]).contains("\"lost\" could not run past step 1"), "{run}");
}

#[test]
fn replay_says_whether_a_finding_still_fails() {
    let project = Project::new(&[(
        "index.html",
        &page("Home", "<div class=\"btn\" style=\"cursor: pointer\">Save</div>"),
    )]);
    let run = project.check(&["--layers", "browser"]);
    let replay = |id: &str| {
        let mut command = thirdbutton();
        let output = command
            .current_dir(project.path())
            .arg("replay")
            .arg(run.out("record.json"))
            .args([id, "--offline"])
            .output()
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        )
    };
    let id = text(&run.only("dead-control")["id"]);
    for (body, status, says) in [
        (None, 1, "It still fails"),
        (Some("<button onclick=\"document.title = 'Saved'\">Save</button>"), 0, "It no longer fails"),
        (Some("<p>Nothing here</p>"), 3, "is not on the page"),
    ] {
        body.into_iter().for_each(|body| project.write("index.html", page("Home", body)));
        let (ended, said) = replay(id);
        assert!(ended == status && said.contains(says), "{ended} {said}");
    }
    let (ended, said) = replay("feed");
    assert!(ended == 2 && said.contains(id), "{said}");
}

fn members_site() -> Server {
    const FORM: &str = "<form method=\"post\"><label>Email <input name=\"email\"></label>\
                        <label>Password <input name=\"password\" type=\"password\"></label><button>Sign in</button></form>";
    let account = async |headers: HeaderMap| match headers
        .get(header::COOKIE)
        .is_some_and(|cookie| cookie == "session=in")
    {
        true => Html(page("Your account", "<button>Export</button>")).into_response(),
        false => Redirect::to("/login").into_response(),
    };
    let sign_in = async |body: String| match body.contains("password=correct-horse-77") {
        true => ([(header::SET_COOKIE, "session=in; HttpOnly")], Redirect::to("/account")).into_response(),
        false => Html(page("Sign in", FORM)).into_response(),
    };
    let home = Html(page("Home", "<a href=\"/account\">Account</a>"));
    let login = get(Html(page("Sign in", FORM))).post(sign_in);
    Server::start(
        axum::Router::new().route("/", get(home)).route("/account", get(account)).route("/login", login),
    )
}

#[test]
fn pages_behind_a_sign_in_are_checked_with_it_and_named_without() {
    const CONFIG: &str = "sign-in: member\njourneys:\n  - name: member\n    steps:\n      - go: /login\n      \
        - type: { into: Password, env: SITE_PASSWORD }\n      - click: Sign in\n      - expect: { text: Your account }\n";
    let (server, project) = (members_site(), Project::new(&[(".thirdbutton.yml", CONFIG)]));
    let args = ["--layers", "browser", "--url", &server.url];
    let inside = project.check_with(&args, &[("SITE_PASSWORD", "correct-horse-77")]);
    assert!(text(&inside.only("dead-control")["url"]).ends_with("/account"), "{inside}");
    assert!(!format!("{}{inside}{}", inside.record, inside.stdout).contains("correct-horse"));

    let outside = project.check(&args);
    assert!(
        text(&outside.assert_status(3).layer("browser")["reason"]).contains("SITE_PASSWORD is not set"),
        "{outside}"
    );
    assert!(outside.record["notes"].to_string().contains("behind a sign-in: /login, /account"), "{outside}");
    assert!(outside.findings().is_empty(), "{outside}");
}

const STOCKTAKE: &str = r#"<label>Shelf <input id="shelf" value="A"></label> <label><input type="checkbox" checked> Counted</label>
<ul><li>Oak saw</li><li>Oak axe</li></ul> <p>Left: <b id="left">3</b></p>
<button onclick="this.disabled = --left.textContent === 0">Take</button>"#;

#[test]
fn each_expectation_about_values_holds_and_its_opposite_fails() {
    let pairs = [
        ("expect: { value: { of: Shelf, is: A } }", "expect: { value: { of: Shelf, is: B } }"),
        ("expect: { checked: Counted }", "expect: { unchecked: Counted }"),
        ("expect: { enabled: Take }", "expect: { disabled: Take }"),
        (
            "expect: { every: { of: { css: li }, contains: Oak } }",
            "expect: { every: { of: { css: li }, contains: saw } }",
        ),
        ("expect: { order: [saw, axe] }", "expect: { order: [axe, saw] }"),
        ("expect: { number: { of: Left, is: 3 } }", "expect: { number: { of: Left, is: 30 } }"),
        (
            "watch }, { click: Take }, { expect: { same: { css: ul } }",
            "watch }, { click: Take }, { expect: { same: {} }",
        ),
        ("watch }, { click: Take }, { expect: no-sound", "watch }, { click: Take }, { expect: sound"),
        (
            "repeat: { click: Take, until: { text: 'Left: 0' } }",
            "repeat: { click: Take, until: { text: 'Left: 9' } }",
        ),
    ];
    let journey = |name: String, steps: &str| {
        format!("  - name: {name}\n    steps: [{{ {steps} }}]\n").replace("{ watch }", "watch")
    };
    let journeys = pairs.iter().enumerate().map(|(number, (right, wrong))| {
        journey(format!("right {number}"), right) + &journey(format!("wrong {number}"), wrong)
    });
    let project = Project::new(&[("index.html", &page("Stocktake", STOCKTAKE))]);
    project.write(".thirdbutton.yml", format!("journeys:\n{}", journeys.collect::<String>()));
    let run = project.check(&["--layers", "browser"]);
    let failed = run.of_rule("failed-journey");
    let is_wrong = |finding: &&serde_json::Value| {
        finding["state"] == "open" && text(&finding["failure"]).contains("wrong")
    };
    assert!(failed.len() == pairs.len() && failed.iter().all(is_wrong), "{run}");
}
