use crate::support::{Project, Run, page, place, text};

const TONES: &str = "let audio; const clink = () => { audio ??= new AudioContext(); const tone = audio.createOscillator(); \
    tone.connect(audio.destination); tone.start(); tone.stop(audio.currentTime + 0.1); };";

pub fn game(page: &str, cuts: &[(&str, &str, &str)]) -> Project {
    let project = Project::fixture("games");
    project.write("index.html", project.read(page));
    std::fs::remove_file(project.path().join("catcher.html")).unwrap();
    std::fs::remove_file(project.path().join("idle.html")).unwrap();
    cuts.iter().for_each(|(file, old, new)| project.replace(file, old, new));
    project
}

fn games(page: &str, cuts: &[(&str, &str, &str)]) -> (Project, Run) {
    let project = game(page, cuts);
    let run = project.check(&["--layers", "browser"]);
    (project, run)
}

#[track_caller]
fn assert_blames(run: &Run, rule: &str, project: &Project, file: &str, code: &str, says: &str) {
    let finding = run.only(rule);
    assert_eq!(finding["state"], "open", "{run}");
    assert_eq!(place(finding), format!("{file}:{}", project.line_of(file, code)), "{run}");
    assert!(text(&finding["failure"]).contains(says), "{run}");
}

#[test]
fn working_games_are_played_and_stay_quiet() {
    let run = Project::fixture("games").check(&["--layers", "browser"]);
    run.assert_quiet();
    let covered = run.layer("browser")["covered"].to_string();
    for shown in [
        "catcher.html: input changes",
        "catcher.html: restart",
        "catcher.html: sound",
        "idle.html: sound",
        "idle.html: the score",
    ] {
        assert!(covered.contains(shown), "{shown}\n{run}");
    }
}

#[test]
fn a_mute_flag_in_another_file_is_traced_and_a_useless_upgrade_is_found() {
    let cuts = [("layout.js", "kiosk: false", "kiosk: true"), ("idle.js", "mine.drills += 1;", "")];
    let (project, run) = games("idle.html", &cuts);
    assert_blames(
        &run,
        "no-sound",
        &project,
        "layout.js",
        "kiosk: true",
        "`isHushed()` stops the audio code",
    );
    let trace = run.only("no-sound")["evidence"]["trace"].as_array().unwrap();
    assert_eq!(trace.iter().map(place).collect::<Vec<_>>(), ["mixer.js:8", "mixer.js:6", "layout.js:3"]);
    assert_blames(&run, "useless-upgrade", &project, "idle.js", "'drill'", "it takes 50");
    assert_eq!(run.findings().len(), 2, "{run}");
}

#[test]
fn upgrades_are_judged_in_a_game_that_has_tones_and_no_timer() {
    let cuts = [
        ("index.html", "id=\"drill\"", "id=\"drill\" disabled"),
        ("idle.js", "import { clink } from './mixer.js';", TONES),
        (
            "idle.js",
            "function show() {",
            "function show() {\n  document.getElementById('drill').disabled = mine.gold < 50;",
        ),
        (
            "idle.js",
            "  if (mine.gold < 50) return;\n  mine.gold -= 50;\n  mine.drills += 1;\n",
            "  clink();\n",
        ),
        ("idle.js", "setInterval(", "void ("),
    ];
    let (project, run) = games("idle.html", &cuts);
    assert_blames(&run, "dead-control", &project, "idle.js", "'drill').onclick", "enough has been earned");
}

#[test]
fn a_quiz_is_played_to_its_last_screen() {
    let quiz = "<p>Score: <b id=\"score\">0</b></p><div id=\"stage\"></div>\n<script>\nlet [asked, points] = [0, 0];\n\
        function next() {\n  if (asked++ < 6) stage.innerHTML = `<label><input type=radio name=a> Mars ${asked}</label><button onclick=check()>Check</button>`;\n\
        else stage.innerHTML = `<p>${points / stage.size}% right</p><button onclick=location.reload()>Try again</button>`;\n}\n\
        function check() { if (stage.querySelector('input').checked) { score.textContent = ++points; next(); } else stage.append('!'); }\nnext();\n</script>";
    let project = Project::new(&[("index.html", &page("Quiz", quiz))]);
    let run = project.check(&["--layers", "browser"]);
    assert_blames(&run, "broken-value", &project, "index.html", "% right", "NaN% right");
}

#[test]
fn an_upgrade_that_must_be_earned_first_is_found_dead() {
    let cuts = [
        ("index.html", "id=\"drill\"", "id=\"drill\" disabled"),
        (
            "idle.js",
            "function show() {",
            "function show() {\n  document.getElementById('drill').disabled = mine.gold < 50;",
        ),
        ("idle.js", "getElementById('drill').onclick", "getElementById('drill').onclik"),
    ];
    let (project, run) = games("idle.html", &cuts);
    assert_blames(&run, "dead-control", &project, "index.html", "drill", "enough has been earned");
}

#[test]
#[ignore = "long play or a long page: make test-slow"]
fn a_missing_file_is_named_and_code_that_nothing_imports_expects_no_sound() {
    let (project, run) = games("idle.html", &[("mixer.js", "clink.wav", "clank.wav")]);
    assert_blames(&run, "no-sound", &project, "mixer.js", "sample.play()", "clank.wav is missing");
    let (_, silent) =
        games("idle.html", &[("idle.js", "import { clink } from './mixer.js';", "const clink = () => {};")]);
    silent.assert_quiet();
}

#[test]
fn a_score_that_is_cut_off_and_a_zero_gain_are_errors() {
    let cuts =
        [("catcher.js", "`Score: ${score}`", "'Score: 0'"), ("catcher.js", "value = 0.2", "value = 0")];
    let (project, run) = games("catcher.html", &cuts);
    assert_blames(&run, "stuck-score", &project, "catcher.js", "score += 1", "scoring code ran");
    assert_blames(&run, "no-sound", &project, "catcher.js", "gain.value", "a gain of zero");
}

#[test]
fn dead_keys_a_false_restart_and_a_suspended_context_are_errors() {
    let cuts = [
        ("catcher.js", "held[event.key] = true;", "held.last = event.key === 'ArrowLeft';"),
        ("catcher.js", "  score = 0;\n  drop", "  drop"),
        ("catcher.js", "let audio;", "let audio = new AudioContext();"),
        ("catcher.js", "tone.start();", "tone.start();\n  audio.suspend();"),
    ];
    let (project, run) = games("catcher.html", &cuts);
    assert_blames(
        &run,
        "ignored-input",
        &project,
        "catcher.js",
        "'keydown'",
        "the same with input as with none",
    );
    assert_blames(&run, "broken-restart", &project, "catcher.js", "'restart'", "does not restart");
    assert_blames(&run, "no-sound", &project, "catcher.js", "tone.start()", "AudioContext");
}

#[test]
#[ignore = "long play or a long page: make test-slow"]
fn a_score_that_play_never_earned_is_undecided() {
    let (_, run) =
        games("catcher.html", &[("catcher.js", "drop.x <= paddle + 80", "drop.x <= paddle + 0.0001")]);
    run.assert_status(0);
    assert_eq!(run.only("stuck-score")["state"], "undecided");
    assert_eq!(run.only("no-sound")["state"], "undecided");
}

#[test]
#[ignore = "long play or a long page: make test-slow"]
fn neither_a_working_pointer_nor_a_final_result_hides_dead_keys_or_a_dead_score() {
    let ending = "if (++drops % 3 === 0) result.textContent = `Game over. You got ${score} points.`;";
    let cuts = [
        ("index.html", "<script", "<p id=\"points\">Score: 0</p><div><p id=\"result\"></p></div><script"),
        ("catcher.js", "  context.fillText(`Score: ${score}`, 4, 12);\n", ""),
        ("catcher.js", "let audio;", "let audio;\nlet drops = 0;"),
        ("catcher.js", "< 150) return;", &format!("< 150) return;\n  {ending}")),
        ("catcher.js", "held[event.key] = true;", "held.last = event.key === 'ArrowLeft';"),
        (
            "catcher.js",
            "frame();\n",
            "field.onpointerdown = (event) => { paddle = event.offsetX - 40; };\nframe();\n",
        ),
    ];
    let (project, run) = games("catcher.html", &cuts);
    assert_blames(&run, "stuck-score", &project, "catcher.js", "score += 1", "scoring code ran");
    assert_blames(&run, "ignored-input", &project, "catcher.js", "'keydown'", "the same with input");
}

#[test]
#[ignore = "long play or a long page: make test-slow"]
fn scoring_code_proves_a_cut_only_if_it_added_something() {
    let renamed = [
        ("index.html", "Gold: <span id=\"gold\">", "Nuggets: <span id=\"nuggets\">"),
        ("index.html", "(50)", "(50 nuggets)"),
        ("idle.js", "  document.getElementById('gold').textContent = mine.gold;\n", ""),
        ("idle.js", "mine.gold += mine.drills", "mine.nuggets += mine.drills"),
        ("idle.js", "gold: 0,", "nuggets: 0, pick: 1,"),
        ("idle.js", "mine.gold < 50) return;\n  mine.gold", "mine.nuggets < 50) return;\n  mine.nuggets"),
    ];
    let digging = |amount| [&renamed[..], &[("idle.js", "mine.gold += 1;", amount)]].concat();
    let (project, run) = games("idle.html", &digging("mine.nuggets += mine.pick;"));
    assert_blames(&run, "stuck-score", &project, "idle.js", "+= mine.pick", "scoring code ran");
    let (_, unlucky) = games("idle.html", &digging("mine.nuggets += Math.floor(mine.pick / 2);"));
    assert_eq!(unlucky.errors(), [""; 0], "{unlucky}");
}

#[test]
fn a_tone_that_is_never_started_is_named() {
    let (project, run) = games(
        "catcher.html",
        &[("catcher.js", "  tone.start();\n  tone.stop(audio.currentTime + 0.05);\n", "")],
    );
    assert_blames(&run, "no-sound", &project, "catcher.js", "createOscillator", "never started");
}

/// A board of plain elements, in which a wall blocks some moves and twenty moves end the game.
const BOARD: &str = r#"<p>Vorp: <b id="count">0</b></p><pre id="board"></pre><p id="end" hidden><button>Ulka</button></p>
<script>
let [x, moves] = [0, 0];
const draw = () => { board.textContent = '.'.repeat(x) + '@'; count.textContent = moves; };
const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: 0, ArrowDown: 0 };
addEventListener('keydown', ({ key }) => {
  if (!end.hidden || !steps[key] || x + steps[key] < 0) return;
  x += steps[key];
  if (++moves === 20) end.hidden = false;
  draw();
});
end.firstChild.onclick = () => { [x, moves] = [0, 0]; end.hidden = true; draw(); };
draw();
</script>"#;

#[test]
fn a_game_in_the_document_is_played_to_its_end_and_through_its_restart() {
    let run = crate::browse(BOARD);
    run.assert_quiet();
    assert!(run.layer("browser")["covered"].to_string().contains("restart restarts"), "{run}");
    let crashing = crate::browse(&BOARD.replace("end.hidden = false", "end.show()"));
    assert_eq!(crashing.errors(), ["uncaught-error index.html:10"], "{crashing}");
    let stuck = crate::browse(&BOARD.replace("end.firstChild.onclick", "end.lastChild.onclik"));
    assert!(
        text(&stuck.only("broken-restart")["failure"]).contains("\"Ulka\" leaves the score at 20"),
        "{stuck}"
    );
}
