//! A patch is checked where it reaches, and the whole site at the end.

use crate::model::Reply;
use crate::support::{Project, page, text};
use crate::{answer, assert_no_branch, attempts, model_server, patch};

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
                "<a href=\"bar.html\">Bar</a><button id=\"stir\">Stir</button><script src=\"tea.js\"></script>",
            ),
        ),
        ("bar.html", &page("Bar", &format!("{pours}<button>Ring</button>{hidden_load}"))),
        ("tea.js", "function pour() { cups.textContent += 'Poured. '; }\n"),
    ]);
    project.commit("Open the bar");
    let model = model_server();
    let stirring = "stir.onclick = () => stir.after('Stirred. ');\nfunction pour()";
    model.when(
        "fixer",
        "dead-control at index.html",
        [patch("Wire the button", &[("tea.js", "function pour()", stirring)])],
    );
    let mut declined = answer("", &[]);
    declined["needs_person"] = "Nothing says what it should do.".into();
    model.always("fixer", Reply::answer(declined));

    let run = project.check(&model.args(&["--fix", "--layers", "browser"]));

    assert!(run.stderr.contains("checking the whole site"), "{run}{:#}", run.record["repair"]);
    assert_no_branch(&project, &run);
    let last = attempts(&run).last().unwrap();
    assert!(
        last["outcome"] == "regressed" && text(&last["reason"]).contains("stir is not defined"),
        "{last}"
    );
}
