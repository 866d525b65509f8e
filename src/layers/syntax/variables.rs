//! Which names mean the same variable, and where each variable gets its values.

use std::collections::{HashMap, HashSet};

use super::{Code, Kind, Language, Node};

pub(super) struct Variables {
    /// Each name's variable.
    of_name: HashMap<usize, usize>,
    /// Each variable's names, in document order.
    names: Vec<Vec<usize>>,
}

/// A place where a variable is given a value.
pub struct Write<'a> {
    pub name: Node<'a>,
    pub binding: Binding<'a>,
    /// The keys that a pattern takes on the way to the name, innermost first.
    pub keys: Vec<&'a str>,
    /// Its place in a list pattern.
    pub position: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding<'a> {
    /// By this assignment, declaration or increment.
    Assigned(Node<'a>),
    /// From each item of this.
    Each(Node<'a>),
    /// As this function's parameter of that number.
    Parameter(Node<'a>, usize),
    /// As this function or class.
    Defined(Node<'a>),
    Imported(Node<'a>),
    Caught,
}

impl Variables {
    fn of(code: &Code) -> Self {
        let declared: HashSet<_> =
            code.all(Kind::Name).filter_map(|name| Some((name.scope()?, name.text()))).collect();
        let mut variables = Self { of_name: HashMap::new(), names: Vec::new() };
        let mut numbers = HashMap::new();
        for name in code.all(Kind::Name) {
            // A PHP function does not see the variables around it.
            let is_local = code.language == Language::Php && name.text().starts_with('$');
            let owns = |scope: &Node<'_>| match scope.kind() {
                Kind::Function if is_local && scope.field("name").is_some() => true,
                Kind::Function | Kind::Block | Kind::Loop | Kind::Catch | Kind::Class => {
                    declared.contains(&(scope.index, name.text()))
                }
                _ => false,
            };
            let scope =
                name.scope().unwrap_or_else(|| name.ancestors().find(owns).map_or(0, |scope| scope.index));
            let number = *numbers.entry((scope, name.text())).or_insert(variables.names.len());
            variables.names.resize(variables.names.len().max(number + 1), Vec::new());
            variables.names[number].push(name.index);
            variables.of_name.insert(name.index, number);
        }
        variables
    }
}

impl<'a> Node<'a> {
    /// Every name that means the same variable, this one included.
    pub fn namesakes(self) -> impl Iterator<Item = Self> {
        let variables = self.code.variables.get_or_init(|| Variables::of(self.code));
        let names = variables.of_name.get(&self.index).map(|number| &variables.names[*number]);
        names.into_iter().flatten().map(move |index| self.at(*index))
    }

    pub fn writes(self) -> impl Iterator<Item = Write<'a>> {
        self.namesakes().filter_map(Self::write)
    }

    pub fn reads(self) -> impl Iterator<Item = Self> {
        self.namesakes().filter(|name| name.write().is_none())
    }

    /// The one place that gives this variable a value, if there is only one.
    pub fn only_write(self) -> Option<Write<'a>> {
        let is_bare =
            |write: &Write<'_>| write.name.inside(Kind::Assign).is_some_and(|bare| bare.right().is_none());
        let mut writes = self.writes().filter(|write| !is_bare(write));
        writes.next().filter(|_| writes.next().is_none())
    }

    /// What it stands for: the one value of a variable or of a written-out object's key, else itself.
    pub fn value(self) -> Self {
        let step = |node: &Self| match node.kind() {
            Kind::Name => node.direct_value(),
            Kind::Member | Kind::Index => {
                let object = node.left()?.direct_value()?.of(Kind::Object)?;
                let entry =
                    object.children().find(|entry| !node.name().is_empty() && entry.name() == node.name())?;
                entry.of(Kind::Function).or(entry.right())
            }
            Kind::Call if node.is_named("useCallback") => node.argument(0),
            _ => None,
        };
        std::iter::successors(Some(self), step).take(6).last().unwrap_or(self)
    }

    fn direct_value(self) -> Option<Self> {
        let write = self.only_write().filter(|write| write.keys.is_empty() && write.position.is_none())?;
        match write.binding {
            Binding::Assigned(assign) if assign.operator().is_empty() => assign.right(),
            Binding::Defined(definition) => Some(definition),
            _ => None,
        }
    }

    /// For either half of `[total, setTotal] = useState()`: both names.
    pub fn state(self) -> Option<(Self, Self)> {
        let write = self.only_write()?;
        let Binding::Assigned(assign) = write.binding else { return None };
        let pair = assign
            .left()?
            .of(Kind::Array)
            .filter(|_| assign.right().is_some_and(|hook| hook.calls("useState")))?;
        Some((pair.left()?, pair.right()?))
    }

    /// How this very name is given a value, if it stands where one is given.
    pub fn write(self) -> Option<Write<'a>> {
        let (mut node, mut keys, mut position) = (self.of(Kind::Name)?, Vec::new(), None);
        let binding = loop {
            let parent = node.parent()?;
            let is_first = parent.left() == Some(node);
            let place = || parent.children().position(|child| child == node);
            match parent.kind() {
                Kind::Object if !node.is(Kind::Spread) => keys.push(node.name()),
                Kind::Array => position = place(),
                Kind::Object | Kind::Spread => {}
                Kind::Pair if !is_first || parent.inside(Kind::Loop).is_some() => {}
                Kind::Default if is_first => {}
                Kind::Assign if is_first => break Binding::Assigned(parent),
                Kind::Unary if parent.grammar() == "update_expression" => break Binding::Assigned(parent),
                Kind::Parameters => break Binding::Parameter(parent.parent()?, place()?),
                Kind::Function if node.role() == "parameter" => break Binding::Parameter(parent, 0),
                Kind::Function | Kind::Class if node.role() == "name" => break Binding::Defined(parent),
                Kind::Catch if node.role() == "parameter" => break Binding::Caught,
                Kind::Loop if node.role() == "left" => break Binding::Each(parent.field("right")?),
                Kind::Loop if parent.grammar() == "foreach_statement" && place() == Some(1) => {
                    break Binding::Each(parent.left()?);
                }
                Kind::Other | Kind::Import if parent.field("alias").is_none_or(|alias| alias == node) => {
                    break Binding::Imported(node.ancestors().take(4).find(|node| node.is(Kind::Import))?);
                }
                _ => return None,
            }
            node = parent;
        };
        Some(Write { name: self, binding, keys, position })
    }

    /// The scope in which this very name declares a variable, if it does.
    fn scope(self) -> Option<usize> {
        let is_script = self.code.language == Language::JavaScript;
        let nearest = |from: Self, kinds: &[Kind]| {
            Some(from.ancestors().find(|scope| kinds.contains(&scope.kind())).map_or(0, |scope| scope.index))
        };
        match self.write()?.binding {
            Binding::Parameter(function, _) => Some(function.index),
            Binding::Caught => nearest(self, &[Kind::Catch]),
            // A method is reached through its object, never by its bare name.
            Binding::Defined(method) if !is_script => nearest(method, &[Kind::Function, Kind::Class])
                .map(|scope| if self.at(scope).is(Kind::Class) { self.index } else { scope }),
            Binding::Defined(definition) => nearest(definition, &[Kind::Function]),
            _ if !is_script => nearest(self, &[Kind::Function]),
            Binding::Imported(_) => Some(0),
            Binding::Each(_) => nearest(self, &[Kind::Loop]),
            Binding::Assigned(assign) => match assign.parent()?.grammar() {
                "lexical_declaration" => nearest(self, &[Kind::Block, Kind::Loop]),
                "variable_declaration" => nearest(self, &[Kind::Function]),
                _ => None,
            },
        }
    }
}
