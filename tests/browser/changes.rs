//! Head and base, walked in step.

use serde_json::{Value, json};

use crate::model::{Format, ModelServer, Reply};
use crate::support::{Project, Run, page, place, text, thirdbutton};

const BESIDE_BASE: [&str; 4] = ["--base", "main", "--layers", "browser"];

fn shed() -> Project {
    let project = Project::fixture("shed");
    project.commit("Base");
    project
}

fn changes<'r>(run: &'r Run, kind: &str) -> Vec<&'r Value> {
    run.record["changes"].as_array().unwrap().iter().filter(|change| change["kind"] == kind).collect()
}

#[test]
fn a_broken_property_blocks_at_its_line_with_the_fewest_steps_and_replays() {
    let project = shed();
    project.replace("shed.js", "sell(tool);", "sell(tools[place]);");
    let run = project.check(&BESIDE_BASE);
    let finding = run.assert_status(1).only("wrong-row");
    assert_eq!(place(finding), format!("shed.js:{}", project.line_of("shed.js", "tools[place]")));
    assert!(finding["evidence"]["script"]["steps"].as_array().unwrap().len() <= 4, "{finding}");
    assert_eq!(run.errors().len(), 1, "{run}");
    assert_eq!(run.record["reach"], json!({ "changed_lines": 1, "ran": 1, "missed": [] }));
    assert!(run.stdout.contains(&format!("dismiss: [{{id: \"{}\"", text(&finding["id"]))), "{}", run.stdout);

    let replay = || {
        let mut command = thirdbutton();
        command.current_dir(project.path()).arg("replay").arg(run.out("record.json"));
        command.args([text(&finding["id"]), "--site", "."]).output().unwrap().status.code()
    };
    assert_eq!(replay(), Some(1));
    project.git(&["checkout", "shed.js"]);
    assert_eq!(replay(), Some(0));
}

#[test]
fn another_row_must_not_go_in_a_new_feature_or_with_no_base() {
    let project = Project::fixture("shed");
    project.replace("index.html", "<label>Find <input", "<label hidden>Find <input");
    project.replace("shed.js", "sell(tool);", "sell(tools[place]);");
    project.commit("Base");
    project.replace("index.html", "<label hidden>", "<label>");
    for arguments in [&BESIDE_BASE[..], &BESIDE_BASE[2..]] {
        let run = project.check(arguments);
        let finding = run.assert_status(1).only("wrong-row");
        assert!(text(&finding["failure"]).contains("is removed. The input was for"), "{finding}");
        assert_eq!(finding["file"], "shed.js");
    }
}

#[test]
fn a_changed_line_of_a_server_is_found_by_its_route() {
    let server = r#"const app = { routes: {}, get(path, answer) { this.routes[path] = answer; } };
app.get('/', () => require('fs').readFileSync('index.html'));
app.get('/name', () => {
  return 'Shed';
});
app.get('/fee', () => {
  return '4';
});
require('http').createServer((req, res) => res.end(app.routes[req.url]?.())).listen(process.env.PORT);
"#;
    let button = "<button onclick=\"fetch('/fee').then((r) => r.text()).then((t) => (fee.textContent = t))\">Ask</button>";
    let project = Project::new(&[
        ("server.js", server),
        (".thirdbutton.yml", "serve: node server.js"),
        ("index.html", &page("Fees", &format!("{button}<p>A day costs <b id=\"fee\">0</b></p>"))),
    ]);
    project.commit("Base");
    project.replace("server.js", "'Shed'", "'Tool shed'");
    project.replace("server.js", "'4'", "'6'");
    let run = project.check(&BESIDE_BASE);
    assert_eq!(place(changes(&run, "behaviour")[0]), "server.js:7");
}

#[test]
#[ignore = "walks head and base at length"]
fn an_entry_must_reach_the_lists_that_offered_it() {
    let form = "<form><label>Helper <input required></label><button>Add</button></form><ul id=\"crew\"></ul>\n\
        <label>Driver <select id=\"driver\"><option>Nobody</option></select></label>\n<script>\n\
        document.forms[0].onsubmit = (event) => {\nevent.preventDefault();\nconst name = event.target[0].value;\n\
        crew.appendChild(document.createElement('li')).append(name);\ndriver.add(new Option(name));\n};\n</script>";
    let project = Project::new(&[("index.html", &page("Crew", form))]);
    project.commit("Base");
    project.replace("index.html", "driver.add(new Option(name));\n", "");
    let run = project.check(&BESIDE_BASE);
    assert!(text(&run.assert_status(1).only("lost-entry")["failure"]).contains("no longer offers"), "{run}");
}

#[test]
#[ignore = "walks head and base at length"]
fn each_setting_that_one_fault_loses_is_named_in_its_finding() {
    let app = r#"<label><input type="checkbox" id="frost"> Frost warnings</label>
<label><input type="checkbox" id="rain"> Rain warnings</label> <button id="keep">Keep</button> <p id="said"></p>
<script>
const [stored, boxes] = [JSON.parse(localStorage.garden ?? '{}'), [frost, rain]];
function restore(box) {
  box.checked = stored[box.id] ?? true;
}
boxes.forEach(restore);
keep.onclick = () => {
  localStorage.garden = JSON.stringify({ frost: frost.checked, rain: rain.checked });
  said.textContent = 'Kept';
};
</script>"#;
    let project = Project::new(&[("index.html", &page("Garden", app))]);
    project.commit("Base");
    project.replace(
        "index.html",
        "(box) {\n  box.checked = stored[box.id] ??",
        "(one) {\n  one.checked = stored[one.id] ||",
    );
    let run = project.check(&BESIDE_BASE);
    let finding = run.assert_status(1).only("lost-on-reload");
    let told = format!("{} {}", finding["failure"], finding["evidence"]["observed"]);
    assert!(told.contains("Frost warnings") && told.contains("Rain warnings"), "{finding}");
    assert_eq!(place(finding), format!("index.html:{}", project.line_of("index.html", "one.checked")));
}

#[test]
fn an_edit_must_not_outlast_cancelling_and_an_inline_export_is_compared() {
    let app = r#"<p>Owner: <b id="owner">Ida</b></p><button id="edit">Edit</button><button id="share">Export</button>
<form id="editor" hidden><label>Name <input id="field"></label><button>Save</button><button type="button" id="cancel">Cancel</button></form>
<script>
edit.onclick = () => { field.value = owner.textContent; editing(true); };
const editing = (is) => { editor.hidden = !is; edit.hidden = is; };
editor.onsubmit = (event) => { event.preventDefault(); owner.textContent = field.value || 'Ida'; editing(false); };
cancel.onclick = () => editing(false);
share.onclick = () => Object.assign(document.createElement('a'), { download: 'a.csv', href: 'data:text/csv,' + encodeURIComponent('jars,' + 7) }).click();
</script>"#;
    let project = Project::new(&[("index.html", &page("Shed", app))]);
    project.commit("Base");
    project.replace("index.html", "+ 7)", "+ 7 * 2)");
    project.replace(
        "index.html",
        "cancel.onclick",
        "field.oninput = () => { owner.textContent = field.value; };\ncancel.onclick",
    );
    let run = project.check(&BESIDE_BASE);
    assert!(
        run.assert_status(1).only("broken-round-trip")["evidence"]["script"].to_string().contains("Cancel"),
        "{run}"
    );
    assert!(run.record["changes"].to_string().contains("jars,14"), "{run}");
}

#[test]
fn another_rate_is_listed_once_and_lines_that_did_not_run_are_named() {
    let project = shed();
    project.replace("shed.js", "RATE = 0.1;", "RATE = 0.2;\nwindow.onbeforeprint = () => {\n  draw();\n};");
    let run = project.check(&BESIDE_BASE);
    run.assert_quiet();
    let [change] = changes(&run, "behaviour")[..] else { panic!("{}", run.record["changes"]) };
    assert!(
        text(&change["summary"]).contains("\"Insurance 11.35\"; it showed \"Insurance 5.68\""),
        "{change}"
    );
    assert_eq!((place(change).as_str(), &change["judged"]), ("shed.js:1", &Value::Null));
    assert_eq!(run.record["reach"]["missed"], json!([{ "file": "shed.js", "lines": [3] }]));
    for report in ["report.md", "report.html", "junit.xml", "results.sarif"] {
        let report = std::fs::read_to_string(run.out(report)).unwrap();
        assert!(report.contains("2 of 3 changed lines ran"), "{report}");
    }
}

#[test]
fn a_returning_visitor_keeps_what_the_base_stored() {
    let project = shed();
    project.replace("shed.js", "setItem('tools'", "setItem('shed'");
    project.replace("shed.js", "getItem('tools')", "getItem('shed')");
    let run = project.check(&BESIDE_BASE);
    let script = &run.assert_status(1).only("lost-on-reload")["evidence"]["script"];
    assert!(script["steps"][1]["revisit"]["storage"]["tools"].is_string(), "{script}");
}

#[test]
fn a_day_must_not_slip_in_another_time_zone() {
    let due = |date: &str| {
        page(
            "Due",
            &format!(
                "<p>Due on day <b id=\"day\"></b></p>\n<script>\nday.textContent = new Date({date}).getDate();\n</script>"
            ),
        )
    };
    let project = Project::new(&[("index.html", &due("2031, 4, 12"))]);
    project.commit("Base");
    project.write("index.html", due("'2031-05-12'"));
    let run = project.check(&BESIDE_BASE);
    let failure = text(&run.assert_status(1).only("stale-state")["failure"]);
    assert!(failure.contains("day 11") && failure.contains("America/Los_Angeles"), "{failure}");
}

fn price_list(fee: u32) -> String {
    page(
        "Fees",
        &format!("<p>A day costs <b id=\"fee\"></b></p>\n<script>\nfee.textContent = {fee};\n</script>"),
    )
}

#[test]
fn a_listed_change_blocks_under_same_behaviour_or_if_harmful_and_unannounced() {
    let project = Project::new(&[("index.html", &price_list(4))]);
    project.commit("Base");
    project.write("index.html", price_list(40));
    let run = project.check(&[&BESIDE_BASE[..], &["--same-behaviour"]].concat());
    assert_eq!(
        changes(&run, "behaviour")[0]["finding"],
        run.assert_status(1).only("changed-behaviour")["id"]
    );

    let model = ModelServer::start(Format::OpenAi);
    let ruling = |announced| {
        [Reply::answer(json!({ "reasoning": "Tenfold.", "announced": announced, "harmful": true }))]
    };
    model.when("intent", "Tidy up", ruling(false)).when("intent", "Charge more", ruling(true));
    for (intent, status, judged) in [("Tidy up", 1, "unannounced"), ("Charge more", 0, "announced")] {
        let run = project.check(&model.args(&[&BESIDE_BASE[..], &["--intent", intent]].concat()));
        assert_eq!(changes(run.assert_status(status), "behaviour")[0]["judged"], judged);
    }
    assert!(model.requests_of("intent")[0].text.contains("A day costs 40"));
}

#[test]
fn wording_markup_and_style_are_a_look_with_pictures() {
    let project = shed();
    project.replace(
        "shed.js",
        "<button>Sell</button>",
        "<div class=\"bar\"><button>Give away</button></div>",
    );
    project.replace("index.html", "<p>Worth ", "<p class=\"sum\" style=\"font-size: 2em\">In all ");
    let run = project.check(&[&BESIDE_BASE[..], &["--same-behaviour"]].concat());
    run.assert_quiet();
    let [look] = changes(&run, "look")[..] else { panic!("{}", run.record["changes"]) };
    assert!(text(&look["summary"]).contains("Give away"), "{look}");
    let pictures = look["pictures"].as_array().unwrap();
    assert_eq!(pictures.iter().filter(|name| run.out(text(name)).is_file()).count(), 4);
}

#[test]
fn an_old_fault_survives_renaming_and_covers_no_new_one() {
    let dialog = |inside: &str| {
        let opener = "<button onclick=\"box.showModal()\">Share</button>";
        page(
            "Share",
            &format!(
                "{opener}\n<dialog id=\"box\">{inside}\n<button onclick=\"box.close()\">Done</button></dialog>"
            ),
        )
    };
    let project = Project::new(&[("index.html", &dialog("<button id=\"copy\">Copy</button>"))]);
    project.commit("Base");
    let inside =
        "<div><button id=\"link\">Copy link</button></div>\n<button id=\"copy-all\">Copy all</button>";
    project.write("index.html", dialog(inside));
    let run = project.check(&BESIDE_BASE);
    let state_of = |name: &str| {
        let finding = run.findings().iter().find(|finding| text(&finding["failure"]).contains(name));
        text(&finding.unwrap_or_else(|| panic!("{run}"))["state"])
    };
    let mut states = [state_of("Copy link"), state_of("Copy all")];
    states.sort_unstable();
    assert_eq!(states, ["open", "preexisting"], "{run}");
}

#[test]
fn an_old_fault_stays_old_when_the_label_that_reveals_it_becomes_a_button() {
    let toggled_by = |tag: &str| {
        let toggle = format!("<{tag} onclick=\"details.hidden = false\">More</{tag}>");
        let details = "<div id=\"details\" hidden><h2>Size</h2><p style=\"color: #ccc\">40 cm</p></div>";
        page("Lamp", &format!("{toggle}\n{details}"))
    };
    let project = Project::new(&[("index.html", &toggled_by("label"))]);
    project.commit("Base");
    project.write("index.html", toggled_by("button"));
    let run = project.check(&["--base", "main", "--layers", "browser,accessibility"]);
    let contrast = run.findings().iter().find(|finding| finding["rule"] == "color-contrast");
    assert_eq!(contrast.unwrap_or_else(|| panic!("{run}"))["state"], "preexisting", "{run}");
}

#[test]
fn a_base_that_cannot_run_is_named_and_proves_no_sameness() {
    let project = Project::new(&[("README.md", "Soon")]);
    project.commit("Base");
    project.write("index.html", price_list(4));
    let run = project.check(&BESIDE_BASE);
    run.assert_quiet();
    assert!(run.record["notes"].to_string().contains("base"), "{run}");
    let run = project.check(&[&BESIDE_BASE[..], &["--same-behaviour"]].concat());
    assert!(text(&run.assert_status(3).layer("browser")["reason"]).contains("same-behaviour"), "{run}");
}
