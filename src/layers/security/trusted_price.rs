use super::flow::{self, Input, ValueUse};
use super::routes::{self, ServerRoute};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "trusted-price",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "The server charges the price that the browser sends.",
    explanation: "A checkout or order route takes a price or a total from the request and charges or stores \
        it, so a visitor can name their own price.\n\nA price that the server looks up or compares with its \
        own, a donation, a top-up and an admin's price list stay quiet. Send product ids and quantities, \
        and work out the price on the server.",
};

pub fn check(project: &Project) -> Vec<Finding> {
    let sign = pattern!(r"(?i)checkout|order|\bpay|purchase|charge|\bbuy|booking|stripe");
    let routes = routes::matching(project, sign);
    let sells = |route: &&ServerRoute<'_>| {
        let is_sale = pattern!(r"(?i)checkout|order|pay(?:ment|\b)|purchase|charge|buy|booking")
            .is_match(&route.path)
            || route.mentions(pattern!("^(?:paymentIntents|PaymentIntent|unit_amount|charges)$"));
        let is_chosen = pattern!(
            r"(?i)donat|\btips?\b|top[_-]?up|deposit|wallet|refund|admin|webhook|recharge|pledge",
            r"|callback"
        );
        is_sale
            && matches!(&*route.method, "POST" | "")
            && !is_chosen.is_match(&route.path)
            && !route.mentions(is_chosen)
    };
    routes.iter().filter(sells).filter_map(|route| trusted(project, route)).collect()
}

fn is_price(name: &str) -> bool {
    pattern!(r"(?i)(?:price|total|amount|cost)(?:_?(?:in_?)?cents)?$").is_match(name)
}

/// Where the route makes an order of the whole body, into which a page has put a price.
fn stored_whole<'a>(project: &'a Project, route: &ServerRoute<'a>) -> Option<(Node<'a>, String)> {
    let creates = |call: &Node<'_>| {
        pattern!(r"(?i)^(?:\w+\.)*(?:create_?order|orders?\.(?:create|push|insert\w*))\(")
            .is_match(call.text())
    };
    let is_body = |value: &Node<'a>| {
        flow::trace(project, *value, ValueUse::Fact)
            .flows
            .iter()
            .any(|flow| matches!(flow.key(), "body" | "json"))
    };
    let used = route.handler.all(Kind::Call).filter(creates).flat_map(Node::arguments).find(is_body)?;
    let pages = project
        .own_files()
        .filter(|file| file.path != route.at.code.path && file.text().contains(&route.path));
    let mut keys =
        pages.flat_map(|page| page.code()).flat_map(|code| code.all(Kind::Object)).flat_map(Node::children);
    let price = keys.find(|key| is_price(key.name()) && key.write().is_none())?.name();
    (!route.handler.descendants().any(|part| is_price(part.name()))).then(|| (used, price.to_owned()))
}

fn trusted<'a>(project: &'a Project, route: &ServerRoute<'a>) -> Option<Finding> {
    let from_request = |value: Node<'a>| {
        let flows = flow::trace(project, value, ValueUse::Fact).flows;
        flows.into_iter().find(|flow| flow.input == Input::Request && is_price(flow.key()))
    };
    let is_verified = route.handler.all(Kind::Binary).any(|test| {
        let compares = test.is_equality() || matches!(test.operator(), "<" | ">" | "<=" | ">=" | "-");
        let is_own = |other: Node<'a>| {
            other.descendants().any(|part| is_price(part.name()) || part.name().contains("expected"))
                && from_request(other).is_none()
        };
        compares
            && test.children().any(|sent| sent.opposite().is_some_and(is_own) && from_request(sent).is_some())
    });
    if is_verified {
        return None;
    }
    let keeps = |call: &Node<'_>| {
        pattern!(
            r"(?i)create|insert|save|charge",
            r"|^(?:push|append|add|values|run|query|execute|bind_param|mysqli_query|writeFile\w*",
            r"|json|jsonify|send|end)$|order|pay"
        )
        .is_match(call.name())
    };
    let given = route.handler.all(Kind::Call).filter(keeps).flat_map(Node::arguments);
    let given = given.flat_map(|argument| argument.descendants().chain(argument.value().descendants()));
    let held = given.flat_map(|part| [part, part.value()]).flat_map(Node::descendants);
    let mut values = held.filter(|part| {
        matches!(part.kind(), Kind::Name | Kind::Member | Kind::Index | Kind::Call) && part.write().is_none()
    });
    let named = values.find_map(|value| Some((value, from_request(value)?)));
    let (used, price) =
        named.map(|(used, flow)| (used, flow.key().to_owned())).or_else(|| stored_whole(project, route))?;
    let failure = format!(
        "{} takes `{}` from the request and never checks it, so a visitor can name their own price.",
        route.label(),
        price
    );
    let finding = RULE.finding(&route.cause(), used.location(), failure);
    Some(finding.suggest("Work out the price on the server, from its own price list."))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const CODE: &str = "app.post('/checkout', (req, res) => {
            stripe.charges.create({ amount: req.body.total });
        });";

    #[test]
    fn fires_on_a_total_from_the_request() {
        assert_eq!(reported(&RULE, &[("server.js", CODE)]), ["server.js:2"]);
    }

    #[test]
    fn is_quiet_on_a_price_that_the_server_looks_up() {
        let code = CODE.replace("req.body.total", "FARES[req.body.zone]");
        assert!(reported(&RULE, &[("server.js", &code)]).is_empty());
    }
}
