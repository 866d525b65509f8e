//! The base's build, carried from job to job.

use crate::job::{Pull, add_link, site};
use crate::support::{Project, is_root};

#[test]
fn the_bases_build_is_kept_but_never_one_that_the_pull_request_brings() {
    if !is_root() {
        return;
    }
    let base = site();
    base.write(".thirdbutton.yml", "build: mkdir dist && cp *.html dist\nsite: dist\n");
    let mut pull = Pull::open(base, |project| add_link(project, "index.html", "gone.html"));
    let machine = Project::open_to_all();
    let run = |pull: &Pull, archive: Option<&Vec<u8>>| {
        let job =
            pull.job().inputs(&[("cache", "kept")]).env("XDG_CACHE_HOME", machine.path().to_str().unwrap());
        archive.iter().for_each(|archive| job.files.write("workspace/kept/base.tar", archive));
        let ended = job.run();
        assert_eq!(ended.errors(), ["dead-link index.html:3"]);
        let saved = std::fs::read(ended.files.path().join("workspace/kept/base.tar")).unwrap();
        (ended.stderr.contains("Using the kept build of the base"), saved, ended.record["notes"].to_string())
    };

    let (was_kept, archive, _) = run(&pull, None);
    assert!(
        !was_kept && !String::from_utf8_lossy(&archive).contains("gone.html"),
        "it holds nothing of the head's"
    );
    assert!(run(&pull, Some(&archive)).0);
    assert!(!run(&pull, Some(&archive[..archive.len() / 3].to_vec())).0);

    pull.push(|project| project.write("kept/base.tar", &archive));
    let (was_kept, _, notes) = run(&pull, None);
    assert!(!was_kept && notes.contains("git tracks files in it"), "{notes}");
}
