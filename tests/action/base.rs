//! Only what is new blocks, from a shallow checkout of the merge commit.

use crate::github::Fault;
use crate::job::{Ended, Pull, add_link, preview_of, site};
use crate::support::{Project, place, text};

fn site_with_an_old_fault() -> Project {
    let project = site();
    add_link(&project, "pricing.html", "old.html");
    project
}

fn states(ended: &Ended) -> Vec<String> {
    ended.findings().iter().map(|finding| format!("{} {}", text(&finding["state"]), place(finding))).collect()
}

#[test]
fn the_head_is_compared_with_the_merge_base_however_deep_it_lies() {
    let mut pull =
        Pull::open(site_with_an_old_fault(), |project| add_link(project, "index.html", "new.html"));
    pull.push(|project| {
        (0..55).for_each(|_| drop(project.git(&["commit", "-q", "--allow-empty", "-m", "Work"])));
        project.git(&["checkout", "-q", "main"]);
        project.write("new.html", "Only the merge commit has this page.");
        project.commit("Move on");
        project.git(&["checkout", "-q", "feature"]);
    });
    let ended = pull.job().run();
    assert_eq!(ended.assert_status(1).record["base"], pull.base);
    assert_eq!(states(&ended), ["open index.html:3", "preexisting pricing.html:3"]);
    assert_eq!(pull.github.state().annotations.len(), 1);
}

#[test]
fn the_hosts_deployment_of_the_base_stands_in_for_a_build() {
    let pull = Pull::open(site(), |project| add_link(project, "pricing.html", "old.html"));
    // Only the deployed base has the fault, so a build of the base would call it new.
    let previews = [preview_of(&site_with_an_old_fault()), preview_of(&pull.clone)];
    pull.github.state().deploy(&pull.base, "vercel[bot]", "Production", "success", &previews[0].0.url);
    pull.github.state().deploy(&pull.head, "vercel[bot]", "Preview", "success", &previews[1].0.url);
    assert_eq!(states(&pull.job().run()), ["preexisting pricing.html:3"]);
}

#[test]
fn without_the_base_everything_is_new_and_the_remedy_is_named() {
    let pull = Pull::open(site_with_an_old_fault(), |project| project.write("notes.txt", "Harmless"));
    let job = pull.job();
    job.files.git(&[
        "-C",
        "workspace",
        "fetch",
        "-q",
        "--depth=1",
        &format!("file://{}", pull.remote.path().display()),
        "feature",
    ]);
    (1..9).for_each(|nth| pull.github.state().fail("git fetch", nth, Fault::Status(500)));
    let ended = job.run();
    assert_eq!(states(&ended), ["open pricing.html:3"]);
    ended.assert_note("`fetch-depth: 0`");
}

#[test]
fn a_site_that_an_earlier_step_built_comes_from_the_workspace() {
    let pull = Pull::open(Project::new(&[(".gitignore", "dist\n")]), |project| {
        project.write("notes.txt", "Built elsewhere")
    });
    let job = pull.job().inputs(&[("site", "dist")]);
    job.files.write("workspace/dist/index.html", site().read("index.html"));
    assert_eq!(job.run().assert_status(1).errors().len(), 1);
}

#[test]
fn submodules_and_large_files_are_taken_from_the_checkout() {
    let base = site();
    base.write(".gitattributes", "*.css filter=lfs\n");
    base.write("stored.css", "a { background: url(only-in-the-pointer.png) }");
    let pull = Pull::open(base, |project| {
        project.replace("index.html", "</head>", "<link rel=\"stylesheet\" href=\"stored.css\"></head>");
        add_link(project, "index.html", "theme/guide.txt");
        project.write("theme/guide.txt", "In the submodule");
        [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Theme"]]
            .iter()
            .for_each(|args| drop(project.git(&[&["-C", "theme"], *args].concat())));
    });
    let job = pull.job();
    job.files.write("workspace/theme/guide.txt", "In the submodule");
    job.files.write("workspace/stored.css", "a { color: navy }");
    job.run().assert_quiet();
}
