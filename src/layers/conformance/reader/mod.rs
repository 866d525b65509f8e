//! Reads what is explicit in a plan, with no model. What it cannot read, it leaves open.

mod abilities;
mod block;
mod boilerplate;
mod game;
mod items;
mod lists;
mod markdown;
mod mood;
mod pages;
mod parts;
mod sentence;
mod statement;
mod yaml;

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use self::block::{Block, Shape};
use self::lists::Listing;
use self::sentence::Sentence;
use super::claim::{Claim, PageName, Stated, Statement};
use super::language::{Terms, Token, tokens};
use crate::text;

const MOST_BLOCKS: usize = 10_000;

/// Vietnamese that was typed without accents, in phrases that are no English.
static UNACCENTED: Terms = Terms::new(
    "trang, khong, lien he, bieu mau, gioi thieu, phai co, hoat dong, tro choi, am thanh, hien thi, bao gom, co nut",
);

static ENGLISH: Terms = Terms::new("a, and, with, is, of, must, should, page, pages");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Genre {
    /// Markdown or plain text.
    Text,
    Yaml,
    /// A pull request's description, where an empty box is work that was not done.
    Description,
    Issue,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Malformed {
    pub line: u32,
    pub cause: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub statements: Vec<Statement>,
    /// The headings under which nothing is promised, such as "Out of scope".
    pub set_aside: Vec<String>,
}

/// What a block passes on to those under it.
#[derive(Debug, Clone, Default)]
struct PlanSection {
    is_set_aside: bool,
    listing: Option<Listing>,
    page: Option<PageName>,
}

/// `template` is the text that the forge filled in before the author wrote anything.
pub fn read(plan: &str, genre: Genre, template: &str) -> Result<Reading, Malformed> {
    let plan: String = plan
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{feff}', '\u{200b}'], "")
        .nfc()
        .map(|c| if c.is_whitespace() && !matches!(c, '\n' | '\t') { ' ' } else { c })
        .collect();
    let mut blocks = Vec::new();
    let is_bare_yaml = yaml::holds_a_script(&plan) && !plan.contains("```") && !plan.contains("~~~");
    if is_bare_yaml {
        // Read as Markdown, its scripts would be passed over.
        yaml::check_bounds(&plan, 0)?;
    }
    if genre == Genre::Yaml {
        yaml::append(&plan, 0, None, &mut blocks)?;
    } else if !is_bare_yaml || yaml::append(&plan, 0, None, &mut blocks).is_err() {
        blocks = markdown::blocks(&plan)?;
    }
    check_length(&blocks)?;
    let template = markdown::blocks(template).unwrap_or_default();
    let template = template
        .iter()
        .filter(|block| block.shape != Shape::Heading)
        .map(|block| text::fold(&block.text))
        .collect();
    Ok(Reader::new(&blocks, genre, template).read())
}

fn check_length(blocks: &[Block]) -> Result<(), Malformed> {
    let cause = || format!("it has more than {MOST_BLOCKS} paragraphs and items, the limit");
    blocks.get(MOST_BLOCKS).map_or(Ok(()), |block| Err(Malformed { line: block.line, cause: cause() }))
}

struct Reader<'a> {
    blocks: &'a [Block],
    tokens: Vec<Vec<Token>>,
    children: Vec<Vec<usize>>,
    genre: Genre,
    is_game: bool,
    template: HashSet<String>,
}

impl<'a> Reader<'a> {
    fn new(blocks: &'a [Block], genre: Genre, template: HashSet<String>) -> Self {
        let mut tokens: Vec<_> = blocks.iter().map(|block| tokens(&block.text)).collect();
        let is_bare = |tokens: &[Token]| tokens.iter().all(|token| token.accents.is_empty());
        if tokens.iter().any(|tokens| is_bare(tokens) && UNACCENTED.any(tokens)) {
            tokens
                .iter_mut()
                .filter(|tokens| is_bare(tokens) && (UNACCENTED.any(tokens) || !ENGLISH.any(tokens)))
                .flatten()
                .for_each(|token| token.loose = true);
        }
        let mut children = vec![Vec::new(); blocks.len()];
        for (child, parent) in
            blocks.iter().enumerate().filter_map(|(index, block)| Some((index, block.parent?)))
        {
            children[parent].push(child);
        }
        let is_game = tokens.iter().any(|tokens| game::GAME.any(tokens));
        Self { blocks, tokens, children, genre, is_game, template }
    }

    fn read(&self) -> Reading {
        let mut reading = Reading::default();
        let mut scopes: Vec<PlanSection> = Vec::new();
        for (index, block) in self.blocks.iter().enumerate() {
            let outer = block.parent.map(|parent| scopes[parent].clone()).unwrap_or_default();
            let scope = if outer.is_set_aside || self.is_boilerplate(index) {
                PlanSection { is_set_aside: true, ..PlanSection::default() }
            } else if self.sets_aside(index) {
                reading.set_aside.push(block.text.trim_end_matches(':').to_owned());
                PlanSection { is_set_aside: true, ..PlanSection::default() }
            } else {
                self.block(index, outer, &mut reading.statements)
            };
            scopes.push(scope);
        }
        reading
    }

    fn is_from_the_forge(&self) -> bool {
        matches!(self.genre, Genre::Description | Genre::Issue)
    }

    fn is_boilerplate(&self, index: usize) -> bool {
        let block = &self.blocks[index];
        let is_prefilled =
            self.children[index].is_empty() && self.template.contains(&text::fold(&block.text));
        let is_undone = self.genre == Genre::Description && block.shape == Shape::Unticked;
        self.is_from_the_forge()
            && (is_prefilled || is_undone || boilerplate::is_heading(&self.tokens[index]))
    }

    /// A plan's own title sets nothing aside, be it "Phase 2" or "The Old Mill".
    fn sets_aside(&self, index: usize) -> bool {
        let block = &self.blocks[index];
        let is_title = index == 0
            && !mood::is_only_an_aside(&self.tokens[index])
            && block.shape == Shape::Heading
            && self.blocks[1..].iter().all(|other| other.parent.is_some());
        let is_label =
            block.shape == Shape::Heading || block.text.ends_with(':') || self.tokens[index].len() <= 4;
        let is_whole = statement::sentences(&block.text, &self.tokens[index]).len() == 1;
        !self.children[index].is_empty()
            && block.shape != Shape::Header
            && is_label
            && is_whole
            && !is_title
            && mood::sets_aside(&self.tokens[index])
    }

    fn block(&self, index: usize, outer: PlanSection, statements: &mut Vec<Statement>) -> PlanSection {
        let block = &self.blocks[index];
        if let Shape::Script(script) = &block.shape {
            let (line, quote) = (block.line, block.text.clone());
            let stated = Stated {
                line,
                quote: quote.clone(),
                claim: Claim::Script(script.clone()),
                in_passing: false,
            };
            statements.push(Statement {
                abilities: Vec::new(),
                line,
                quote,
                claims: vec![stated],
                unread: Vec::new(),
            });
            return outer;
        }
        let leads_in = !self.children[index].is_empty();
        let mut scope = PlanSection { listing: None, ..outer.clone() };
        for (number, mut tokens) in
            statement::sentences(&block.text, &self.tokens[index]).into_iter().enumerate()
        {
            let is_boilerplate = self.is_from_the_forge() && boilerplate::is_sentence(&tokens);
            scope.is_set_aside =
                leads_in && block.text.ends_with(':') && index > 0 && mood::sets_aside(&tokens);
            if block.shape != Shape::Header {
                mood::mask(&mut tokens);
            }
            let mut sentence = Sentence::new(&block.text, &tokens);
            let listing = outer.listing.filter(|_| number == 0 && block.shape != Shape::Header);
            let announced = statement::read(&mut sentence, block, listing, leads_in, self.is_game);
            let inherited = outer.listing.filter(|_| {
                block.shape == Shape::Header || (block.shape == Shape::Paragraph && sentence.found.is_empty())
            });
            scope.listing = announced.or(inherited).filter(|listing| self.lists(index, *listing, &sentence));
            if block.shape != Shape::Paragraph || block.text.ends_with(':') {
                scope.page = sentence.place.clone().or(scope.page);
            }
            let is_label = matches!(block.shape, Shape::Heading | Shape::Header)
                || (leads_in
                    && (scope.listing.is_some() || block.text.ends_with(':'))
                    && sentence.unread().len() <= 2);
            let mut statement = statement::of(sentence, block, scope.page.as_ref());
            if is_label || (is_boilerplate && statement.claims.iter().all(|stated| stated.in_passing)) {
                statement.unread.clear();
                statement.claims.retain(|stated| !stated.in_passing && block.shape != Shape::Header);
            }
            if !statement.claims.is_empty() || !statement.unread.is_empty() {
                statements.push(statement);
            }
        }
        scope
    }

    /// "Pages" may head a list of demands on them; a list of names has one that is evidently a name.
    fn lists(&self, index: usize, listing: Listing, lead_in: &Sentence) -> bool {
        let children = &self.children[index];
        let is_counted = |found: &sentence::Found| matches!(found.claim, Claim::PageCount { count, .. } if count == children.len());
        let shows_it = |child: &usize| {
            let sentence = Sentence::new(&self.blocks[*child].text, &self.tokens[*child]);
            let passes_it_on = matches!(self.blocks[*child].shape, Shape::Header | Shape::Paragraph)
                && !self.children[*child].is_empty();
            passes_it_on || items::from(&sentence, 0).iter().any(|item| listing.is_evident(&sentence, item))
        };
        lead_in.found.iter().any(is_counted) || children.iter().any(shows_it)
    }
}
