//! A patch is checked where it reaches, and the whole site at the end.

use crate::support::{Project, page, text};
use crate::{assert_no_branch, attempts, model_server, patch};

#[test]
fn a_patch_that_harms_a_page_which_it_seemed_not_to_reach_does_not_stay() {
    let pours = "<button onclick=\"pour()\">Pour</button><p id=\"cups\"></p>";
    let hidden_load = "<script>document.head.append(Object.assign(document.createElement('script'), { src: 'tea' + '.js' }));</script>";
    let project = Project::new(&[
        (".thirdbutton.yml", "repair: { rounds: 1, escalations: 0 }"),
        (
            "index.html",
            &page(
                "Tea",
                "<a href=\"bar.html\">Bar</a><button id=\"spoon\" onclick=\"stirr()\">Stir</button><script src=\"tea.js\"></script>",
            ),
        ),
        ("bar.html", &page("Bar", &format!("{pours}<button onclick=\"ring()\">Ring</button>{hidden_load}"))),
        ("tea.js", "function pour() { cups.textContent += 'Poured. '; }\n"),
    ]);
    project.commit("Open the bar");
    let model = model_server();
    let stirring = "const held = spoon;\nfunction stirr() { held.after('Stirred. '); }\nfunction pour()";
    model.when(
        "fixer",
        "uncaught-error at index.html",
        [patch("Add the function", &[("tea.js", "function pour()", stirring)])],
    );
    model.always("fixer", patch("Rename the page", &[("bar.html", "<h1>Bar", "<h1>The bar")]));

    let run = project.check(&model.args(&["--fix", "--layers", "browser"]));

    assert!(run.stderr.contains("checking the whole site"), "{run}{:#}", run.record["repair"]);
    assert_no_branch(&project, &run);
    let last = attempts(&run).last().unwrap();
    assert!(
        last["outcome"] == "regressed" && text(&last["reason"]).contains("spoon is not defined"),
        "{last}"
    );
}
