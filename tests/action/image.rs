//! A whole pull request through the built image, with the mounts that the runner makes.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::job::{Pull, add_link, assert_has, site};

fn buildah() -> Command {
    let words = std::env::var("BUILDAH").expect("`make test-image` runs this");
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

#[test]
#[ignore = "needs the image, which `make test-image` builds"]
fn a_pull_request_is_built_checked_and_repaired_in_the_image() {
    let base = site();
    base.write("package.json", r#"{ "scripts": { "build": "mkdir -p dist && cp *.html dist" } }"#);
    base.write(".thirdbutton.yml", "build: npm run build\n");
    let pull = Pull::open(base, |project| {
        add_link(project, "index.html", "Pricing.html");
        project.replace("pricing.html", "\n</main>", "\n<button>Buy now</button>\n</main>");
    });
    let job = pull.job().inputs(&[("layers", ""), ("fix", "branch")]);
    let disk = job.files.path().display().to_string();
    assert!(Command::new("chown").args(["-R", "1001:1001", &disk]).status().unwrap().success());

    let container =
        buildah().args(["from", "--pull-never", "localhost/thirdbutton"]).output().unwrap().stdout;
    let container = String::from_utf8(container).unwrap();
    let mut command = buildah();
    command.args(["run", "--isolation", "chroot", "--workingdir", "/github/workspace"]);
    command.args(["workspace", "temp"].map(|folder| format!("--volume={disk}/{folder}:/github/{folder}")));
    command.args(
        job.env.iter().map(|(name, value)| format!("--env={name}={}", value.replace(&disk, "/github"))),
    );
    command.args([container.trim(), "--", "/usr/local/bin/thirdbutton", "action"]);
    let ended = job.run_by(command);
    assert!(buildah().args(["rm", container.trim()]).status().unwrap().success());

    let findings = ended.assert_status(1).findings().iter();
    let errors: Vec<_> = findings
        .filter(|f| f["severity"] == "error")
        .map(|f| format!("{} {}", f["layer"], f["state"]))
        .collect();
    assert_eq!(errors, [r#""links" "fixed""#, r#""browser" "open""#], "{}", ended.run);
    assert!(!ended.record["layers"].to_string().contains("incomplete"), "{}", ended.run);
    assert_has(&ended.record["isolation"].to_string(), "An unprivileged user");
    assert_has(&pull.remote.git(&["show", "thirdbutton/pr-7:index.html"]), "\"pricing.html\">More");
    assert_has(&pull.comment(), "Failed: 2 errors, 1 with a fix ready");
    assert_eq!(ended.report_folder().join("report.html").metadata().unwrap().uid(), 1001);
}
