use crate::driver::observation::TransparentBlock;
use crate::driver::observation::{Moment, Trace};
use crate::layers::Rule;
use crate::layers::browser::rule::{Blame, BrowserRule, Cause, Dependence, Fault};
use crate::record::script::Expectation;
use crate::record::{Layer, Severity};
use crate::text;

const ABOUT: Rule = Rule {
    id: "invisible-content",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Content holds its place in the page and stays invisible",
    explanation: "A block of text has an opacity of zero, also after it is scrolled to and hovered over. It is \
        an error if its entrance animation ends without keeping its last frame, and undecided for \
        any other block with a heading.\n\n\
        Give the animation `animation-fill-mode: forwards`, or fix the script that should reveal \
        the block.",
};

pub const RULE: BrowserRule = BrowserRule { sift, ..BrowserRule::new(ABOUT, check) };

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    let fault = |block: &TransparentBlock| {
        let why = if block.animated { ", since its animation does not keep its last frame" } else { "" };
        let seen = format!("\"{}\" stays invisible, with an opacity of 0{why}", text::clip(&block.text, 50));
        Fault {
            cause: Cause::Anywhere(block.target.css.clone().unwrap_or_default()),
            dependence: Dependence::AnyScript,
            blame: Blame::Element(block.reference),
            caveat: (!block.animated).then(|| "it may wait for something other than scrolling".to_owned()),
            ..Fault::new(Expectation::Readable(block.target.clone()), seen)
        }
    };
    // After an input, what fades out for good is a passing message.
    let blocks =
        now.after.transparent.iter().filter(|block| now.is_load() && (block.animated || block.headed));
    blocks.take(3).map(fault).collect()
}

/// What a missing script would have revealed is no finding.
fn sift(fault: Fault, moment: Moment, _: &[Trace]) -> Option<Fault> {
    crate::layers::browser::doubt::Doubt::of(moment, &fault.dependence).is_none().then_some(fault)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn text_that_its_animation_leaves_transparent_is_lost_and_a_hidden_hint_is_not() {
        let page = |animated| {
            let block =
                TransparentBlock { text: "Our prices".to_owned(), animated, ..TransparentBlock::default() };
            vec![load(Snapshot { transparent: vec![block], ..showing(&[]) })]
        };
        assert_eq!(seen(&RULE, page(true)).len(), 1);
        assert_eq!(seen(&RULE, page(false)), NOTHING);
    }
}
