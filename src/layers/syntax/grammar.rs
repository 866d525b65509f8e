//! How each tree-sitter grammar's nodes map onto the kinds that rules know.

use std::sync::OnceLock;

use super::among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// TypeScript and JSX too, and the markup around a script.
    JavaScript,
    Python,
    Php,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The whole file.
    Root,
    /// One run of code: a file's, or a script tag's.
    Script,
    Block,
    /// An expression whose value is thrown away.
    Statement,
    Name,
    /// The name after a dot, of a key or of an attribute.
    Property,
    /// A string. Its children are [`Kind::Text`] and whatever is interpolated.
    String,
    Text,
    /// A number, a boolean, null or a regular expression.
    Constant,
    Member,
    Index,
    /// A call, or `new`.
    Call,
    Arguments,
    Function,
    Parameters,
    /// A parameter or pattern, and its default if it has one.
    Default,
    Class,
    /// An assignment or a declaration.
    Assign,
    Binary,
    Unary,
    Conditional,
    If,
    Loop,
    Return,
    Throw,
    Await,
    Object,
    Pair,
    Array,
    Spread,
    Cast,
    /// What is rendered: a JSX element, or an expression in a template.
    Element,
    /// An opening tag.
    Tag,
    Attribute,
    Import,
    Export,
    Decorator,
    Try,
    Catch,
    Echo,
    Other,
}

/// What the builder does with a grammar's node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    Keep(Kind),
    /// Its children take its place.
    Unwrap,
    /// Its first child takes its place.
    First,
    Drop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    JavaScript,
    TypeScript,
    Tsx,
    Python,
    Php,
}

pub(super) struct Grammar {
    pub language: tree_sitter::Language,
    /// By the id of a node's kind.
    pub kinds: Vec<(&'static str, Treatment)>,
}

impl Dialect {
    pub fn grammar(self) -> &'static Grammar {
        static GRAMMARS: [OnceLock<Grammar>; 5] = [const { OnceLock::new() }; 5];
        GRAMMARS[self as usize].get_or_init(|| {
            let language = tree_sitter::Language::new(match self {
                Self::JavaScript => tree_sitter_javascript::LANGUAGE,
                Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
                Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
                Self::Python => tree_sitter_python::LANGUAGE,
                Self::Php => tree_sitter_php::LANGUAGE_PHP,
            });
            let ids = (0..=u16::MAX).take(language.node_kind_count());
            let names = ids.map(|id| language.node_kind_for_id(id).unwrap_or_default());
            let kinds = names.map(|name| (name, self.treatment(name))).collect();
            Grammar { language, kinds }
        })
    }

    fn treatment(self, name: &str) -> Treatment {
        match (self, name) {
            (Self::Python, "attribute") => Treatment::Keep(Kind::Member),
            (Self::Php, "text" | "text_interpolation") => Treatment::Drop,
            _ if name.ends_with("_modifier") => Treatment::Drop,
            _ => {
                let listed = TREATMENTS.iter().find(|(_, names)| among(name, names));
                listed.map_or(Treatment::Keep(Kind::Other), |(treatment, _)| *treatment)
            }
        }
    }
}

#[rustfmt::skip]
const TREATMENTS: &[(Treatment, &str)] = {
    use Kind::*;
    use Treatment::{Drop, First, Keep, Unwrap};
    &[
        (Drop, "comment html_comment string_start string_end heredoc_start heredoc_end php_tag php_end_tag \
            jsx_text jsx_closing_element optional_chain interface_declaration type_alias_declaration \
            type_annotation type_arguments type_parameters line_continuation function_signature"),
        (First, "as_expression satisfies_expression interpolation"),
        (Unwrap, "parenthesized_expression non_null_expression template_substitution jsx_expression argument \
            heredoc_body nowdoc_body error_suppression_expression else_clause by_ref"),
        (Keep(Script), "program module"),
        (Keep(Block), "statement_block block compound_statement colon_block switch_body"),
        (Keep(Statement), "expression_statement"),
        (Keep(Name), "identifier variable_name name this shorthand_property_identifier \
            shorthand_property_identifier_pattern type_identifier qualified_name"),
        (Keep(Property), "property_identifier private_property_identifier"),
        (Keep(String), "string template_string encapsed_string heredoc nowdoc concatenated_string"),
        (Keep(Text), "string_fragment string_content escape_sequence nowdoc_string html_character_reference"),
        (Keep(Constant), "number integer float true false null none undefined boolean regex"),
        (Keep(Member), "member_expression member_access_expression nullsafe_member_access_expression"),
        (Keep(Index), "subscript_expression subscript"),
        (Keep(Call), "call_expression new_expression call function_call_expression member_call_expression \
            nullsafe_member_call_expression scoped_call_expression object_creation_expression"),
        (Keep(Arguments), "arguments argument_list"),
        (Keep(Function), "function_declaration function_expression arrow_function method_definition lambda \
            generator_function generator_function_declaration function_definition method_declaration \
            anonymous_function"),
        (Keep(Parameters), "formal_parameters parameters lambda_parameters"),
        (Keep(Default), "assignment_pattern object_assignment_pattern required_parameter optional_parameter \
            default_parameter typed_parameter typed_default_parameter simple_parameter"),
        (Keep(Class), "class class_declaration abstract_class_declaration class_definition enum_declaration"),
        (Keep(Assign), "variable_declarator assignment_expression augmented_assignment_expression assignment \
            augmented_assignment named_expression field_definition public_field_definition const_element"),
        (Keep(Binary), "binary_expression binary_operator boolean_operator comparison_operator"),
        (Keep(Unary), "unary_expression update_expression unary_operator not_operator unary_op_expression"),
        (Keep(Conditional), "ternary_expression conditional_expression"),
        (Keep(If), "if_statement elif_clause else_if_clause"),
        (Keep(Loop), "for_statement for_in_statement foreach_statement for_in_clause while_statement"),
        (Keep(Return), "return_statement"),
        (Keep(Throw), "throw_statement raise_statement throw_expression exit_statement"),
        (Keep(Await), "await_expression await"),
        (Keep(Object), "object object_pattern dictionary array_creation_expression"),
        (Keep(Pair), "pair pair_pattern keyword_argument array_element_initializer"),
        (Keep(Array), "array array_pattern list tuple set pattern_list tuple_pattern list_pattern list_literal \
            list_comprehension generator_expression expression_list sequence_expression"),
        (Keep(Spread), "spread_element rest_pattern list_splat dictionary_splat list_splat_pattern \
            dictionary_splat_pattern variadic_unpacking"),
        (Keep(Cast), "cast_expression"),
        (Keep(Element), "jsx_element"),
        (Keep(Tag), "jsx_opening_element jsx_self_closing_element"),
        (Keep(Attribute), "jsx_attribute"),
        (Keep(Import), "import_statement import_from_statement"),
        (Keep(Export), "export_statement"),
        (Keep(Decorator), "decorator"),
        (Keep(Try), "try_statement"),
        (Keep(Catch), "catch_clause except_clause"),
        (Keep(Echo), "echo_statement print_intrinsic"),
    ]
};
