//! An idle game that scores but is silent.

use crate::model::Reply;
use crate::support::{Project, text};
use crate::{assert_story, attempts, branch, model_server, own_state, patch, subjects};

fn silent_game(config: &str) -> Project {
    let project = Project::fixture("idle-game");
    project.write(".thirdbutton.yml", config);
    project.replace("js/profile.js", "muted: true", "muted: false");
    project.commit("Add the game");
    project.replace("js/profile.js", "muted: false", "muted: true");
    project.commit("Keep quiet while recording the trailer");
    project
}

#[test]
fn three_rounds_fail_and_escalation_clears_the_mute_flag() {
    let project = silent_game("repair:\n  escalation-model: anthropic/stronger\n");
    let before = own_state(&project);
    let model = model_server();
    let louder = ("js/mixer.js", "VOLUME = 0.3", "VOLUME = 0.8");
    let wait_for_audio = ("js/loading.js", "  start();", "  if (loading) start();");
    let resume = ("js/mixer.js", "new AudioContext();", "new AudioContext();\n  context.resume();");
    let unmute = ("js/profile.js", "muted: true", "muted: false");
    model.on(
        "fixer",
        [
            patch("Turn the mixer up", &[louder]),
            patch("Start while loading", &[wait_for_audio]),
            patch("Resume audio", &[resume]),
        ],
    );
    model.on("escalation", [Reply::history("muted: true"), patch("Clear the mute flag", &[unmute])]);

    let run = project.check(&model.args(&["--fix", "--layers", "browser"]));

    run.assert_status(1);
    assert_story(
        &run,
        &["round 1 unchanged", "round 2 unchanged", "round 3 unchanged", "escalation 1 fixed"],
    );
    assert_eq!(subjects(&project, &run), ["Clear the mute flag"]);
    assert_eq!(project.git(&["diff", "--name-only", "main", branch(&run)]), "js/profile.js");
    assert_eq!(run.record["repair"]["verdict"], "pass", "{run}");
    assert_eq!(own_state(&project), before);
    let silence = run.findings().iter().find(|it| it["id"] == attempts(&run)[3]["targets"][0]).unwrap();
    assert!(silence["state"] == "fixed" && text(&silence["reason"]).contains("Expect a sound"), "{run}");

    let (rounds, escalation) = (model.requests_of("fixer"), model.requests_of("escalation"));
    assert!(rounds.iter().all(|request| request.turn == 1 && request.model == "scripted"));
    assert!(rounds[2].text.contains("VOLUME = 0.8") && rounds[2].text.contains("The failure is still there"));
    let trace =
        escalation[0].text.split("<data-").find(|data| data.contains("label=\"trace")).expect("a trace");
    let flag = format!("js/profile.js:{}", project.line_of("js/profile.js", "muted"));
    assert!(trace.contains(&flag) && trace.contains("session.muted"), "{trace}");
    assert!(
        ["VOLUME = 0.8", "if (loading)", "context.resume()"].iter().all(|it| escalation[0].text.contains(it))
    );
    assert!(escalation[0].model == "stronger" && escalation[0].system.contains("root cause"));
    assert!(escalation[1].last.contains("Keep quiet while recording the trailer"));
}
