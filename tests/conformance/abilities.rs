//! Plans as people write them, with no model: promised abilities against what exploring finds.

use crate::support::{Project, page, text};
use crate::{LAYER, assert_table};

const LIST: &str = "<form><label>Plant <input name=\"plant\" required></label><button>Add</button></form>\n\
    <label>Search plants <input type=\"search\" id=\"find\"></label><button id=\"az\">A to Z</button><ul></ul>\n\
    <script src=\"plants.js\"></script>";
const APP: &str = "let plants = JSON.parse(localStorage.plants ?? '[\"Thyme\", \"Basil\", \"Mint\"]');
const [form, list, query] = ['form', 'ul', '#find'].map((one) => document.querySelector(one));
function show(next) {
  localStorage.plants = JSON.stringify(plants = next);
  list.replaceChildren(...plants.filter((name) => name.toLowerCase().includes(query.value.toLowerCase())).map((name) => {
    const [item, label, button] = ['li', 'p', 'button'].map((tag) => document.createElement(tag));
    [label.textContent, button.textContent] = [name, 'Delete'];
    button.onclick = () => show(plants.filter((other) => other !== name));
    item.append(label, button);
    return item;
  }));
}
form.onsubmit = (event) => { event.preventDefault(); show([...plants, form.plant.value]); form.reset(); };
query.oninput = () => show(plants);
document.querySelector('#az').onclick = () => show(plants.toSorted());
show(plants);
";

fn garden(plan: &str) -> Project {
    Project::new(&[("PLAN.md", plan), ("index.html", &page("My plants", LIST)), ("plants.js", APP)])
}

#[test]
fn what_exploring_finds_is_kept_what_has_no_sign_is_broken_and_the_rest_is_open() {
    let plan = "## Features\n- Users can add and delete plants\n- Search plants\n- Sort plants\n\
        - Plants persist between visits\n- Users can edit plants\n- Users can delete invoices\n- Sound effects when watering\n\
        - Log in with a password\n";
    let run = garden(plan).check(&LAYER);
    assert_table(
        &run,
        &[
            "2 kept A way to add entries",
            "2 kept A way to delete entries",
            "3 kept A search",
            "4 kept A way to sort",
            "5 kept That entries survive a reload",
            "6 not-checked A way to edit entries",
            "7 not-checked A way to delete entries",
            "8 broken Sound in the game",
            "8 not-checked Sound effects when watering",
            "9 broken A way to sign in",
        ],
    );
}

#[test]
fn a_sign_in_the_code_a_denial_and_a_lookalike_break_nothing() {
    let project = garden(
        "- Sound effects when watering\n- No login is needed\n- It ranks in search engines\n- Remove the login\n- Login comes later\n",
    );
    project.write("chime.js", "export const chime = () => new Audio('chime.mp3').play();");
    let run = project.check(&["--layers", "conformance,review"]);
    assert!(run.assert_status(0).findings().is_empty(), "{run}");
    assert!(text(&run.record["notes"][0]).starts_with("0 of "), "{run}");
}

#[test]
fn a_plan_that_was_named_and_promises_nothing_is_no_pass() {
    let project = garden("## Out of scope\n- Gift cards\n");
    project.check(&[&LAYER[..], &["--plan", "PLAN.md"]].concat()).assert_status(3);
}
