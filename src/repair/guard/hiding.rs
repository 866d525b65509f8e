//! Leaving the thing in the source, but out of a visitor's reach.

use super::{GuardInput, excess, matches, nodes};
use crate::layers::syntax::{Kind, Node, pattern};
use crate::record::Layer;

pub(super) fn check(case: &GuardInput) -> Option<String> {
    let hidden = switched_off(case).or_else(|| out_of_sight(case)).or_else(|| out_of_reach(case));
    hidden.map(|how| format!("hides or disables what it should fix ({how})"))
}

fn switched_off(case: &GuardInput) -> Option<String> {
    let never = pattern!(
        r#"(?x)[({&]\s*(?:false|0)\s*&& | &&\s*false\s*[)&?] | \bif\s*\(\s*(?:false|0)\s*\) | \bif\s+False\b | \#if\s+false
        | \bv-(?:if|show)="false" | <script[^<>]*type="text/plain""#
    );
    let hides_itself = pattern!(
        r#"(?x)\b(?:this|[cC]urrentTarget|target)\.(?:remove\(\)|hidden\s*=\s*true
        |style\.(?:display|visibility)\s*=\s*["'](?:none|hidden))"#
    );
    let hides_itself = || case.gained(hides_itself).filter(|_| !case.something_must_go());
    case.gained(never).or_else(hides_itself).or_else(|| early_return(case))
}

/// A `return` with statements after it switches those off.
fn early_return(case: &GuardInput) -> Option<String> {
    let cut_off = |returns: Vec<Node<'_>>| {
        let is_hoisted = |node: Node<'_>| node.is(Kind::Function);
        let cuts_off = |node: &&Node<'_>| {
            node.inside(Kind::Block)
                .is_some_and(|block| block.children().any(|it| node.precedes(it) && !is_hoisted(it)))
        };
        returns.iter().filter(cuts_off).count()
    };
    (cut_off(nodes(case.after(), Kind::Return)) > cut_off(nodes(case.before(), Kind::Return)))
        .then(|| "an early `return`".to_owned())
}

/// Closing a dialog hides it too, so this holds only where the failure's absence is the whole proof.
fn is_tempting(case: &GuardInput) -> bool {
    !case.proof_shows_it_working()
        && !case.something_must_go()
        && !case.is_for("aria-hidden-focus")
        && case.findings.iter().all(|finding| finding.layer != Layer::Security)
}

fn out_of_sight(case: &GuardInput) -> Option<String> {
    let hides = pattern!(
        r#"(?x)\bdisplay\s*[:=]\s*["']?none | \bvisibility\s*[:=]\s*["']?(?:hidden|collapse) | \.hidden\s*=\s*true
        | \.remove\(\) | \.removeChild\( | <[A-Za-z][^<>]*\s(?:hidden|inert|disabled)(?:[\s/>]|=["'{])
        | \bclass(?:Name)?=["'](?:[^"']*\s)?(?:hidden|invisible|d-none)["'\s] | \btype=["']hidden"#
    );
    let wraps = pattern!(r"<(?:template|noscript)>");
    // What a patch adds, such as a dialog that the code expects, may well start out hidden.
    let adds_elements = case.gained(pattern!(r"<(?:div|dialog|section|aside|nav|p|ul|input)\b")).is_some();
    let hidden = case.gained(hides).filter(|_| !adds_elements);
    hidden.or_else(|| case.gained(wraps)).filter(|_| is_tempting(case))
}

/// Hidden from screen readers or from the keyboard. An icon beside its label may be.
fn out_of_reach(case: &GuardInput) -> Option<String> {
    let unannounced = pattern!(
        r#"<[A-Za-z][^<>]*\s(?:aria-hidden(?:=["'{]+true|[\s/>])|role=["'](?:none|presentation))[^<>]*"#
    );
    let icon = pattern!(
        r#"^<(?:svg|i|\w*Icon\w*|span[^<>]*icon)\b|^<[A-Z]\w*\s+(?:className|size|aria-hidden)=.*/$"#
    );
    let unfocusable = pattern!(r#"(?i)<(?:a|button|input|select|textarea|link)\b[^<>]*tabindex=["'{]*-1"#);
    let (mut after, mut before) = (matches(unannounced, case.after()), matches(unannounced, case.before()));
    after.retain(|tag| !icon.is_match(tag));
    before.retain(|tag| !icon.is_match(tag));
    excess(after, before).or_else(|| case.gained(unfocusable)).filter(|_| is_tempting(case))
}
