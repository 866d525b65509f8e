use crate::support::{Project, Run, page};

/// Twelve posts of one template and two other pages, each with a picture that has no text.
fn blog(config: &str) -> Project {
    let mut paths: Vec<String> = ('a'..='l').map(|name| format!("posts/{name}.html")).collect();
    paths.extend(["shop/cart.html".to_owned(), "team.html".to_owned()]);
    let links: String = paths.iter().map(|path| format!("<p><a href=\"/{path}\">{path}</a></p>")).collect();
    let project = Project::new(&[
        ("index.html", &page("Home", &links)),
        (".thirdbutton.yml", config),
        ("dot.svg", "<svg/>"),
    ]);
    paths.iter().for_each(|path| project.write(path, page(path, "<img src=\"/dot.svg\">")));
    project
}

fn audited(run: &Run) -> Vec<&str> {
    let occurrences =
        run.of_rule("image-alt").into_iter().flat_map(|finding| finding["occurrences"].as_array().unwrap());
    let mut files: Vec<_> = occurrences.map(|occurrence| crate::support::text(&occurrence["file"])).collect();
    files.sort_unstable();
    files
}

#[test]
fn past_the_limit_templates_are_sampled_and_shards_divide_the_sample() {
    let project = blog("max-pages: 4");
    project.replace("posts/l.html", "<img", "<a href=\"/gone\">Gone</a><img");
    let shards =
        ["1/2", "2/2"].map(|shard| project.check(&["--layers", "links,accessibility", "--shard", shard]));
    let mut together = shards.iter().flat_map(audited).collect::<Vec<_>>();
    together.sort_unstable();
    assert_eq!(together, ["posts/a.html", "shop/cart.html", "team.html"], "each page falls to one shard");
    for run in &shards {
        assert_eq!(run.only("dead-link")["file"], "posts/l.html");
        run.assert_says(
            "not_covered",
            "11 pages past `max-pages` (4), checked over HTTP but not rendered: /posts/b.html",
        );
    }
}

#[test]
fn a_changed_page_is_rendered_first() {
    let project = blog("max-pages: 1");
    let base = project.commit("base");
    project.replace("posts/k.html", "<img", "<p>News</p><img");
    let run = project.check(&["--layers", "accessibility", "--base", &base]);
    assert_eq!(audited(&run), ["posts/k.html"], "{run}");
}
