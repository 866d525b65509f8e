//! The model client against a strict stand-in, in both wire formats.

#[path = "support/model.rs"]
mod model;
mod support;

use std::sync::Arc;
use std::time::{Duration, Instant};

use model::{Format, ModelServer, Reply};
use serde_json::json;
use support::Project;
use thirdbutton::config::{Role, Secret, Settings};
use thirdbutton::model::{Conversation, Model, ModelError};
use thirdbutton::process::Deadline;
use thirdbutton::record::Script;
use thirdbutton::record::script::{Step, Target};
use thirdbutton::repo::Tree;

const FORMATS: [Format; 2] = [Format::Anthropic, Format::OpenAi];

fn connect(server: &ModelServer, out: &Project, adjust: impl FnOnce(&mut Settings)) -> Arc<Model> {
    let (model, model_url) = (Some(server.name.to_owned()), Some(server.url.clone()));
    let mut settings = Settings { model, model_url, ..Settings::default() };
    adjust(&mut settings);
    Model::from_settings(&settings, out.path()).unwrap().unwrap()
}

fn chat(model: &Model) -> Conversation {
    let mut chat = model.conversation(Role::Judge, Deadline::after(Duration::from_secs(60)));
    chat.say("Count.");
    chat
}

fn wait<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> =
        std::sync::LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());
    RUNTIME.block_on(work)
}

#[test]
fn a_script_comes_back_after_lookups_that_stay_inside_the_project() {
    let key = ["ghp", "Zq8Lm3Xv7Rt1Yb5Nc9Kd2Wf6Hs4Jp0Ga8Ue3"].join("_");
    let project =
        Project::new(&[(".gitignore", "notes.txt"), ("notes.txt", "ignored words"), (".env", "A=hush")]);
    project.write("app.js", format!("let muted = true;\nsend('{key}');\n"));
    project.commit("Mute by default");
    for format in FORMATS {
        let (server, out) = (ModelServer::start(format), Project::new(&[]));
        let click =
            json!({ "click": { "role": "button", "name": "Add", "css": null, "near": null, "nth": null } });
        let click = if format == Format::Anthropic { click.to_string().into() } else { click };
        let reads =
            ["app.js", "notes.txt", ".env", ".git/config"].map(|path| json!({ "read": { "path": path } }));
        server.on("judge", [Reply::lookups(json!(reads)), Reply::search("MUTED"), Reply::history("muted")]);
        server.always("judge", Reply::answer(json!({ "name": null, "steps": [click, "watch"] })));
        let model = connect(&server, &out, |settings| {
            settings.model_options.log = true;
            settings.given.api_key = Some(Secret::new("the-test-key"));
            settings.given.prompts.insert(Role::Judge, "Be brief.".to_owned());
        });
        let mut chat = chat(&model).reading_with_history(Arc::new(wait(Tree::open(project.path())).unwrap()));
        chat.image(b"\x89PNG");
        let script: Script = wait(chat.ask()).unwrap();
        assert_eq!(script.steps, [Step::Click(Target::role("button", "Add")), Step::Watch]);
        wait(chat.say("Again.").ask::<Script>()).unwrap();

        let last = server.requests().pop().unwrap();
        assert_eq!((last.turn, last.images), (5, 1));
        assert!(last.system.starts_with("Be brief."));
        assert!(last.headers.values().any(|value| value.to_str().unwrap().ends_with("the-test-key")));
        for shown in ["1|let muted = true;", "app.js:1: let muted", "Mute by default", "send('[redacted:"] {
            assert!(last.text.contains(shown), "{shown} in {}", last.text);
        }
        let log = out.read("model-log.jsonl");
        assert_eq!(log.lines().count(), 5);
        for hidden in [&key, "ignored words", "hush", "[core]"] {
            assert!(!last.text.contains(hidden) && !log.contains(hidden), "{hidden}");
        }
        let usage = model.usage();
        assert!(usage.requests == 5 && usage.cached_input_tokens > 0 && usage.output_tokens > 0);
    }
}

#[test]
fn a_bad_answer_is_repaired_once_and_every_failure_names_its_remedy() {
    for format in FORMATS {
        let (server, out) = (ModelServer::start(format), Project::new(&[]));
        let model = connect(&server, &out, |_| {});
        let ask = |replies: Vec<Reply>| {
            server.on("judge", replies);
            wait(chat(&model).ask::<u32>())
        };
        let words = |text: &str| Reply::Text(text.to_owned());
        assert_eq!(ask(vec![words("Sure!"), words("```json\n{\"result\": 3}\n```")]), Ok(3));
        assert_eq!(ask(vec![words(""), Reply::answer(json!(4))]), Ok(4));
        assert!(matches!(ask(vec![words("{"), Reply::answer(json!("x"))]), Err(ModelError::Malformed(_))));
        assert_eq!(ask(vec![Reply::Refusal]), Err(ModelError::Refused));
        assert_eq!(ask(vec![Reply::CutOff]), Err(ModelError::CutOff));
        assert_eq!(ask(vec![Reply::Error(400, vec![], "prompt is too long")]), Err(ModelError::TooLong));
        for (status, remedy) in [(401, "THIRDBUTTON_API_KEY"), (404, "/v1"), (529, "run again")] {
            assert!(ask(vec![Reply::error(status)]).unwrap_err().to_string().contains(remedy));
        }

        assert_eq!(
            ask(vec![Reply::Error(400, vec![], "Schema is too complex"), Reply::answer(json!(5))]),
            Ok(5)
        );
        let last = server.requests().pop().unwrap();
        assert!(last.text.contains("JSON Schema") && !last.body.to_string().contains("json_schema"));

        // A router that has already answered 200 reports its provider's failure in the body.
        assert_eq!(
            ask(vec![Reply::Error(200, vec![], "Provider returned error"), Reply::answer(json!(7))]),
            Ok(7)
        );

        let started = Instant::now();
        let busy = Reply::Error(429, vec![("retry-after-ms", "700"), ("retry-after", "600")], "slow down");
        assert_eq!(ask(vec![busy, Reply::answer(json!(6))]), Ok(6));
        assert!(started.elapsed() >= Duration::from_millis(700));
        let broken = Reply::Error(500, vec![("retry-after", "0")], "down");
        assert!(ask(vec![broken; 4]).unwrap_err().is_lasting());
    }
}

#[test]
fn a_model_that_repeats_its_lookups_is_made_to_answer() {
    let (server, project) = (ModelServer::start(Format::OpenAi), Project::new(&[("app.js", "")]));
    server.on("judge", [Reply::read("app.js"), Reply::read("app.js"), Reply::answer(json!(1))]);
    let tree = Arc::new(wait(Tree::open(project.path())).unwrap());
    assert_eq!(wait(chat(&connect(&server, &project, |_| {})).reading(tree).ask::<u32>()), Ok(1));
    let offers = server
        .requests()
        .into_iter()
        .map(|request| request.body["response_format"].to_string().contains("lookups"));
    assert_eq!(offers.collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_server_that_wants_the_newer_length_field_gets_it() {
    let (server, out) = (ModelServer::start(Format::OpenAi), Project::new(&[]));
    server.on(
        "judge",
        [Reply::Error(400, vec![], "Use 'max_completion_tokens' instead."), Reply::answer(json!(1))],
    );
    assert_eq!(wait(chat(&connect(&server, &out, |_| {})).ask::<u32>()), Ok(1));
    assert!(server.requests()[1].body["max_completion_tokens"].is_u64());
}

#[test]
fn the_budget_is_hard_and_repair_has_its_own() {
    let (server, out) = (ModelServer::start(Format::OpenAi), Project::new(&[]));
    server.always("judge", Reply::answer(json!(1)));
    let model = connect(&server, &out, |settings| settings.model_options.token_budget = 3000);
    let answers =
        wait(futures_util::future::join_all((0..20).map(|_| async { chat(&model).ask::<u32>().await })));
    let usage = model.usage();
    assert!(answers.contains(&Ok(1)) && usage.input_tokens + usage.output_tokens <= 3000);
    assert!(answers[19].as_ref().unwrap_err().to_string().contains("model-options.token-budget"));

    let stronger =
        model.with_budget(3000, "repair.token-budget").with_name("openai/big/one", "stronger").unwrap();
    assert_eq!(wait(chat(&stronger).ask::<u32>()), Ok(1));
    assert_eq!(server.requests().pop().unwrap().model, "big/one");
    assert_eq!(model.usage().requests, usage.requests + 1);
    assert!(model.with_name("anthropic/other", "stronger").is_err());
}
