//! What a node means, whichever language it is in.

use super::{Kind, Language, Node, among, pattern};

impl<'a> Node<'a> {
    /// The last name in it: `b` of `a.b`, `a["b"]` and `a.b()`; a key, or a tag's or attribute's name.
    pub fn name(self) -> &'a str {
        match self.kind() {
            Kind::Name if self.code.language == Language::Php => self.text().trim_start_matches(['$', '\\']),
            Kind::Name | Kind::Property => self.text(),
            Kind::String => self.literal().unwrap_or_default(),
            Kind::Member => self.right().map_or("", Self::name),
            Kind::Index => self.right().and_then(Self::literal).unwrap_or_default(),
            Kind::Call => match self.children().find(|child| child.is(Kind::Property)).or(self.left()) {
                Some(callee) if !callee.is(Kind::Call) => callee.name(),
                _ => "",
            },
            // The TypeScript grammar reads `await query<Row>()` as a call of `await query`.
            Kind::Await if self.role() == "function" => self.left().map_or("", Self::name),
            Kind::Pair | Kind::Attribute | Kind::Tag | Kind::Default => self.left().map_or("", Self::name),
            Kind::Function | Kind::Class => self.naming().map_or("", Self::name),
            _ => "",
        }
    }

    /// Whether its [`Self::name`] is one of these space-separated names.
    pub fn is_named(self, names: &str) -> bool {
        among(self.name(), names)
    }

    pub fn calls(self, names: &str) -> bool {
        self.is(Kind::Call) && self.is_named(names)
    }

    /// What gives a function its name: its own, or the variable or key that it is put in.
    pub fn naming(self) -> Option<Self> {
        let wrapper = self.passed_to().filter(|call| call.is_named("useCallback memo forwardRef"));
        let holder =
            wrapper.unwrap_or(self).parent().filter(|node| matches!(node.kind(), Kind::Assign | Kind::Pair));
        holder.and_then(Self::left).or(self.field("name"))
    }

    /// A string's text, if nothing is interpolated.
    pub fn literal(self) -> Option<&'a str> {
        if !self.is(Kind::String) || !self.children().all(|child| child.is(Kind::Text)) {
            return None;
        }
        let Some(first) = self.left() else { return Some("") };
        self.code.text().get(first.range().start..self.right().unwrap_or(first).range().end)
    }

    /// Whether it is written out in full, and so holds nothing that varies.
    pub fn is_fixed(self) -> bool {
        self.descendants().all(|node| !matches!(node.kind(), Kind::Name | Kind::Call))
    }

    /// What a call is made on, or a member is taken from.
    pub fn receiver(self) -> Option<Self> {
        match self.kind() {
            Kind::Member | Kind::Index => self.left(),
            Kind::Call if self.children().any(|child| child.is(Kind::Property)) => self.left(),
            Kind::Call => self.left()?.of(Kind::Member)?.left(),
            _ => None,
        }
    }

    /// Where a chain starts: `a` of `a.b().c`, and `f()` of `f().c`.
    pub fn origin(self) -> Self {
        std::iter::successors(Some(self), |node| node.receiver()).last().unwrap_or(self)
    }

    /// The member, index or call that is made on it.
    pub fn access(self) -> Option<Self> {
        let access = self.parent().filter(|parent| parent.receiver() == Some(self))?;
        Some(access.called().filter(|_| access.is(Kind::Member)).unwrap_or(access))
    }

    /// The call of which it is the callee.
    pub fn called(self) -> Option<Self> {
        self.inside(Kind::Call).filter(|call| call.left() == Some(self) && call.receiver() != Some(self))
    }

    /// The call of which it is an argument.
    pub fn passed_to(self) -> Option<Self> {
        self.inside(Kind::Arguments)?.inside(Kind::Call)
    }

    /// None for a tagged template, whose values the tag keeps apart.
    pub fn arguments(self) -> impl Iterator<Item = Self> {
        let list = self.children().find(|child| child.is(Kind::Arguments));
        let generator = self.field("arguments").filter(|only| only.is(Kind::Array));
        list.into_iter().flat_map(Self::children).chain(generator)
    }

    pub fn argument(self, index: usize) -> Option<Self> {
        self.arguments().nth(index)
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        self.field("parameters").into_iter().flat_map(Self::children).chain(self.field("parameter"))
    }

    /// The values that a function returns.
    pub fn results(self) -> impl Iterator<Item = Self> {
        let returns = self.all(Kind::Return).filter(move |node| node.function() == Some(self));
        returns.filter_map(Self::left).chain(self.field("body").filter(|body| !body.is(Kind::Block)))
    }

    pub fn is_async(self) -> bool {
        self.is(Kind::Function)
            && pattern!(r"^(?:(?:public|private|protected|static) )*async\b").is_match(self.text())
    }

    /// A Python function's decorators.
    pub fn decorators(self) -> impl Iterator<Item = Self> {
        let decorated = self.parent().filter(|parent| parent.grammar() == "decorated_definition");
        decorated.into_iter().flat_map(Self::children).filter(|child| child.is(Kind::Decorator))
    }

    /// The test of an `if` or of a conditional expression.
    pub fn condition(self) -> Option<Self> {
        match self.kind() {
            Kind::Conditional if self.code.language == Language::Python => self.children().nth(1),
            Kind::Conditional | Kind::If | Kind::Loop => self.field("condition"),
            _ => None,
        }
    }

    /// What an `if` or a conditional expression does when its test holds.
    pub fn consequence(self) -> Option<Self> {
        let first =
            self.left().filter(|_| self.is(Kind::Conditional) && self.code.language == Language::Python);
        first.or(self.field("consequence")).or(self.field("body"))
    }

    /// The `if` or conditional expression whose test it is part of.
    pub fn tested_by(self) -> Option<Self> {
        let mut nearby =
            self.ancestors().take_while(|node| !matches!(node.kind(), Kind::Block | Kind::Script));
        nearby.find(|node| node.condition().is_some_and(|condition| condition.contains(self)))
    }

    pub fn is_equality(self) -> bool {
        self.is(Kind::Binary) && matches!(self.operator(), "==" | "===" | "!=" | "!==")
    }

    /// The other operand of the operation that it is part of.
    pub fn opposite(self) -> Option<Self> {
        self.inside(Kind::Binary)?.children().find(|operand| *operand != self)
    }

    /// The value that is assigned to it.
    pub fn assigned(self) -> Option<Self> {
        self.inside(Kind::Assign).filter(|assign| assign.left() == Some(self))?.right()
    }

    /// A tag's attribute, in any letter case.
    pub fn attribute(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.is(Kind::Attribute) && child.name().eq_ignore_ascii_case(name))
    }

    /// The text of a tag's attribute, where it is written out.
    pub fn attribute_text(self, name: &str) -> Option<&'a str> {
        let value = self.attribute(name)?.right()?;
        value.literal().or(value.of(Kind::Constant).map(Self::text))
    }

    /// Whether it is an attribute that takes an event's handler, in HTML, JSX, Vue or Svelte.
    pub fn is_event(self) -> bool {
        self.is(Kind::Attribute) && pattern!("^(?:on[A-Za-z:]{3}|@|v-on:)").is_match(self.name())
    }
}
