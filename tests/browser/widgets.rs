//! Real builds with real component libraries.

use crate::support::{Project, text};

/// `breaks` cuts a switch or a button off, leaves the list's choice out of the form, and makes a control throw.
fn check(fixture: &str, file: &str, journey: [&str; 3], breaks: [(&str, &str); 3], dead: &str) {
    let (project, [list, option, save]) = (Project::fixture(fixture), journey);
    let steps = format!(
        "[{{ fill: {save} }}, {{ select: {{ from: {list}, option: {option} }} }}, {{ click: {save} }}, {{ expect: {{ storage: {option} }} }}]"
    );
    project.write(".thirdbutton.yml", format!("journeys: [{{ steps: {steps} }}]\n"));
    let run = project.check(&["--layers", "accessibility,browser"]);
    assert_eq!(run.assert_status(0).errors(), [""; 0], "{run}");
    assert!(run.findings().iter().all(|finding| finding["layer"] != "browser"), "{run}");
    assert!(run.layer("browser")["covered"].to_string().contains("Ran 1 journey"), "{run}");

    project.write(".thirdbutton.yml", "");
    for (old, new) in breaks {
        project.replace(file, old, new);
    }
    let run = project.check(&["--layers", "browser"]);
    assert!(text(&run.only("dropped-field")["failure"]).contains(list), "{run}");
    assert_eq!(run.only("uncaught-error")["line"], project.line_of(file, breaks[2].1), "{run}");
    assert!(text(&run.only("dead-control")["failure"]).contains(dead), "{run}");
    assert!(
        run.findings().len() == 3 && run.findings().iter().all(|finding| finding["file"] == file),
        "{run}"
    );
}

#[test]
#[ignore = "a slow build: make test-builds"]
fn react_with_radix() {
    let breaks = [
        ("onCheckedChange={setSauna}", "onCheckedChange={() => {}}"),
        ("{ guest, cabin, arrival,", "{ guest, arrival,"),
        ("setBikes(bikes + 1)", "setBikes(bikes.rented.length + 1)"),
    ];
    check("widgets-react", "src/App.jsx", ["Cabin", "Willow", "Save booking"], breaks, "Heat the sauna");
}

#[test]
#[ignore = "a slow build: make test-builds"]
fn vue_with_headless_ui() {
    let breaks = [
        ("v-model=\"reminders\"", ":model-value=\"reminders\""),
        ("{ name: name.value, genre: genre.value }", "{ name: name.value }"),
        ("seats.value += 1;", "seats.value.taken.push(1);"),
    ];
    check("widgets-vue", "src/App.vue", ["Genre", "Travel", "Save member"], breaks, "Remind me");
}

#[test]
#[ignore = "a slow build: make test-builds"]
fn svelte_with_plain_markup() {
    let breaks = [
        ("onclick={addBed}", "onclick={() => {}}"),
        ("const plan = { plot, crop };", "const plan = { plot };"),
        ("(sprinkler = !sprinkler)", "(sprinkler = !sprinkler.valve.open)"),
    ];
    check("widgets-svelte", "src/App.svelte", ["Crop", "Tomatoes", "Save plan"], breaks, "bed");
}
