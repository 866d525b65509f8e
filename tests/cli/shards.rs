//! Shards, merged, say what one run says.

use crate::support::{Project, Run, page};
use crate::{assert_has, merge};

#[test]
fn merged_shards_give_the_findings_of_one_run_and_a_missing_one_is_incomplete() {
    let names = ["about", "blog", "cart", "deals", "events", "faq"];
    let links: String =
        names.iter().map(|name| format!("<p><a href=\"{name}.html\">{name}</a></p>\n")).collect();
    let project = Project::new(&[("index.html", &page("Shop", &links))]);
    for name in names {
        project.write(
            &format!("{name}.html"),
            page(name, &format!("<input id=\"{name}\">\n<a href=\"gone.html\">Gone</a>")),
        );
    }
    let layers = ["--layers", "links,accessibility"];
    let shards = ["1/2", "2/2"].map(|shard| project.check(&[&layers[..], &["--shard", shard]].concat()));
    let findings = |run: &Run| {
        let findings = run.findings().iter();
        let mut all: Vec<_> = findings
            .map(|f| format!("{} {} {}", f["id"], f["state"], f["occurrences"].as_array().unwrap().len()))
            .collect();
        all.sort();
        all
    };
    let whole = findings(&project.check(&layers));
    assert!(shards.iter().all(|shard| findings(shard) != whole), "each shard renders only its share");
    assert_eq!(findings(merge(&[shards[1].out(""), shards[0].out("record.json")]).assert_status(1)), whole);

    let partial = merge(&[shards[0].out("")]);
    assert_eq!(partial.layer("accessibility")["status"], "incomplete");
    assert_has(&partial.stdout, "shard 2/2 is missing");
    assert_has(
        &merge(&[shards[0].out(""), crate::repository("tests/fixtures/record-v1.json")])
            .assert_status(2)
            .stderr,
        "not shards of one run",
    );
}
