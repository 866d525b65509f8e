//! How far the walk goes, and what it tries.

use crate::browse;
use crate::support::{Project, page, text};

const WIZARD: &str = r#"<form id="form"></form>
<script>
const topics = 'name town street pet sport colour river tree song dish'.split(' ');
const answers = {};
function show(at) {
  form.innerHTML = `<label>Your ${topics[at]} <input required></label><button type="button">Back</button><button>Next</button>`;
  form.elements[1].onclick = () => show(Math.max(at - 1, 0));
  form.onsubmit = (event) => {
    event.preventDefault();
    answers[topics[at]] = form.elements[0].value;
    if (at < 9) return show(at + 1);
    localStorage.setItem('answers', JSON.stringify(answers));
    form.textContent = `Done, ${answers.name.trim()}.`;
  };
}
show(0);
</script>"#;

#[test]
fn a_wizard_of_ten_steps_is_walked_to_its_end() {
    browse(WIZARD).assert_quiet();
    let run = browse(&WIZARD.replace("answers.name.trim", "answers.nome.trim"));
    assert_eq!(run.errors(), ["uncaught-error index.html:14"], "{run}");
}

#[test]
fn the_last_page_of_a_list_is_reached_though_a_button_leads_back() {
    let body = r#"<p id="shown">ash</p><button onclick="turn(-1)">Vorp</button><button onclick="turn(1)">Ulka</button>
<script>
const trees = 'ash beech cedar elm fir oak'.split(' ');
let at = 0;
function turn(by) { at = Math.min(Math.max(at + by, 0), trees.length); shown.textContent = trees[at].trim(); }
</script>"#;
    assert_eq!(browse(body).errors(), ["uncaught-error index.html:6"]);
}

#[test]
fn a_late_row_is_tried_if_it_is_made_otherwise_and_the_copies_are_named() {
    let row = |number| match number {
        27 => format!("<li>Item {number} <button data-opens=\"{number}\">Open</button></li>\n"),
        _ => format!("<li>Item {number} <button data-open=\"{number}\">Open</button></li>\n"),
    };
    let script = "<script>onclick = ({ target }) => { if (target.dataset.open) said.textContent = target.dataset.open; };</script>";
    let run =
        browse(&format!("<ul>{}</ul><p id=\"said\"></p>{script}", (1..=60).map(row).collect::<String>()));
    assert_eq!(run.errors(), ["dead-control index.html:28"], "{run}");
    assert!(run.record["notes"].to_string().contains("Further copies"), "{run}");
}

#[test]
fn careless_inputs_are_tried() {
    let body = r#"<form id="form"><label>Rooms <input name="rooms"></label><label>Nights <input name="nights" type="number"></label><button>Price</button></form>
<p id="price"></p> <button id="once">Claim</button> <button id="edit">Rename</button> <p id="slot"></p>
<script>
form.onsubmit = (event) => { event.preventDefault(); if (form.rooms.value) price.textContent = `$${40 * parseInt(form.nights.value)}`; };
let ticket = {};
once.onclick = () => { ticket.used = once.textContent = 'Claimed'; ticket = null; setTimeout(() => { ticket = {}; }, 300); };
edit.onclick = () => {
  slot.innerHTML = '<input aria-label="New name">';
  slot.firstChild.focus();
  slot.firstChild.onkeydown = ({ key }) => { if (key === 'Escape') cancelEditing(); else if (key === 'Enter') slot.append('Renamed to ', slot.firstChild.value); };
};
</script>"#;
    let run = browse(body);
    let failures: Vec<_> = run.findings().iter().map(|finding| text(&finding["failure"])).collect();
    for occasion in ["with a field left empty", "is double-clicked", "Escape is pressed"] {
        assert!(failures.iter().any(|failure| failure.contains(occasion)), "{occasion}\n{run}");
    }
    assert_eq!(failures.len(), 3, "{run}");
}

#[test]
fn clicking_away_from_an_editor_is_tried() {
    let body = r#"<p id="slot"><button>Rename</button></p>
<script>
slot.firstChild.onclick = () => {
  slot.innerHTML = '<input aria-label="New name" readonly>';
  slot.firstChild.focus();
  slot.firstChild.onblur = () => saveName();
};
</script>"#;
    assert!(text(&browse(body).only("uncaught-error")["failure"]).contains("clicks away"));
}

#[test]
fn phone_width_is_a_phone_and_popups_and_views_behind_fragments_are_read() {
    let body = r##"<style>#tap { display: none; } @media (pointer: coarse) { #tap { display: inline; } }</style>
<button id="tap">Tap</button>
<button onclick="window.open().document.write('Ticket for ' + window.guest)">Print</button> <a href="#notes">Notes</a>
<p data-view hidden><button>Add a note</button></p>
<script>onhashchange = () => { document.querySelector('[data-view]').hidden = false; };</script>"##;
    assert_eq!(
        browse(body).errors(),
        ["broken-value index.html:4", "dead-control index.html:3", "dead-control index.html:5"]
    );
}

#[test]
fn files_workers_and_inputs_behind_labels_are_used() {
    let body = r#"<label>Photo <input id="photo" type="file" accept="image/png" hidden></label> <p id="said"></p>
<label><input type="checkbox" style="opacity: 0; position: absolute" onchange="said.append('!')"> Sharpen</label>
<form id="form"><label>Mail <input name="mail" type="email"></label><label>Note <input name="note"></label><button>Send</button></form>
<script>
photo.onchange = async () => { said.textContent = `${(await createImageBitmap(photo.files[0])).width} wide`; };
const worker = new Worker('send.js');
form.onsubmit = (event) => { event.preventDefault(); worker.postMessage(Object.fromEntries(new FormData(form))); said.textContent = 'Thanks!'; };
</script>"#;
    let sending = "onmessage = ({ data }) => fetch('/api', { method: 'POST', body: JSON.stringify(data) });";
    let project = Project::new(&[("index.html", &page("Home", body)), ("send.js", sending)]);
    project.check(&["--layers", "browser"]).assert_quiet();
    project.replace("index.html", ".width", ".wide");
    project.replace("index.html", "said.append", "said.apend");
    project.replace("index.html", " name=\"note\"", "");
    let run = project.check(&["--layers", "browser"]);
    assert_eq!(
        run.errors(),
        ["broken-value index.html:6", "dropped-field index.html:8", "uncaught-error index.html:3"],
        "{run}"
    );
}

#[test]
fn what_shows_only_over_time_is_found() {
    let body = r#"<style>@keyframes rise { to { opacity: 1; } } .hours { opacity: 0; animation: rise 1s; } .kept { animation-fill-mode: forwards; }</style>
<p class="hours">We are open from nine until five.</p> <p class="hours kept">We are closed on every Sunday.</p>
<p id="level"></p><button id="metric">Vorp</button><button id="double">Ulka</button>
<script>
const gauge = { scale: 1 };
setInterval(() => { level.textContent = (Date.now() % 9973) * gauge.scale; }, 200);
metric.onclick = () => { gauge.scael = 2; };
double.onclick = () => { gauge.scale *= 2; };
</script>"#;
    let run = browse(body);
    assert_eq!(run.errors(), ["dead-control index.html:8", "invisible-content index.html:3"], "{run}");
}

#[test]
fn a_page_that_a_dialog_leaves_inert_is_locked() {
    let body = "<div id=\"rest\"><button onclick=\"ask.showModal(); rest.inert = true\">Ask</button></div>\n\
                <dialog id=\"ask\" onclose=\"rest.inert = false\"><button onclick=\"ask.close()\">Close</button></dialog>";
    browse(body).assert_quiet();
    assert_eq!(
        browse(&body.replace("inert = false", "inert = true")).errors(),
        ["covered-control index.html:2"]
    );
}

#[test]
fn a_button_may_be_the_face_of_a_see_through_field() {
    let body = r#"<span style="position: relative; display: inline-block"><button>Choose a file</button>
<input type="file" aria-label="Photo" style="position: absolute; inset: 0; width: 100%; opacity: 0" onchange="chosen.textContent = this.files[0].name"></span>
<p id="chosen">No file</p>"#;
    browse(body).assert_quiet();
    let with_its_own_job =
        body.replace("<button>Choose a file", r#"<button onclick="chosen.remove()">Remove"#);
    assert_eq!(browse(&with_its_own_job).errors(), ["covered-control index.html:2"]);
}
