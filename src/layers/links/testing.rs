//! For the unit tests of this layer's rules: a surveyed site, written by hand.

use url::Url;

use super::broken::{self, Breakage};
use crate::site::html::{Document, Link, LinkKind};
use crate::site::survey::graph::{Answer, Graph, Id, PageFacts, Reference, Resource};

/// The first page.
pub const HOME: Id = 0;

/// Pages by their path and HTML. Any other address of the site answers 404.
pub fn site(pages: &[(&str, &str)]) -> Graph {
    let mut graph = Graph::default();
    for (path, html) in pages {
        let from = target(&mut graph, path);
        let Document { links, head, anchors, classes, .. } = Document::read(html);
        graph.targets[from].answer =
            Answer::Page(Box::new(PageFacts { head, anchors, ..PageFacts::default() }));
        graph.classes.extend(classes);
        for link in links {
            let to = if link.written.starts_with('#') { from } else { target(&mut graph, &link.written) };
            graph.references.push(Reference { from, to, link });
        }
    }
    graph
}

/// A site whose home page refers to `/target`, which gives this answer.
pub fn referring(kind: LinkKind, answer: Answer) -> Graph {
    let mut graph = site(&[("/", "")]);
    let to = answering(&mut graph, "/target", answer);
    graph.references.push(Reference { from: HOME, to, link: Link::new("/target", kind, None) });
    graph
}

pub fn answering(graph: &mut Graph, address: &str, answer: Answer) -> Id {
    let id = target(graph, address);
    graph.targets[id].answer = answer;
    id
}

/// Whether the graph has a broken reference that a rule `covers`.
pub fn fires(covers: fn(Breakage) -> bool, graph: &Graph) -> bool {
    graph.references.iter().any(|reference| {
        let end = &graph.targets[graph.end(reference.to)];
        broken::trouble(None, end).is_some() && covers(Breakage::of(reference, end))
    })
}

fn target(graph: &mut Graph, address: &str) -> Id {
    let mut url = Url::parse("https://shop.test").and_then(|home| home.join(address)).unwrap();
    url.set_fragment(None);
    graph.targets.iter().position(|target| target.url == url).unwrap_or_else(|| {
        graph.targets.push(Resource { url, answer: Answer::Status(404) });
        graph.targets.len() - 1
    })
}
