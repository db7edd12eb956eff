//! The test for each kind of trap, and its warning.

use gainsay_math::text::excerpt;
use itertools::Itertools;

use super::{Flow, Origin, TrapFinder, Warning};
use crate::operators::Comparison;
use crate::program::{Kind, Node};
use crate::{Span, Trap, Value, Word};

impl TrapFinder<'_> {
    pub(super) fn check_numbers(
        &mut self,
        word: Word,
        nodes: &[Node],
        arguments: &[Flow],
        span: Span,
    ) {
        let Some(Trap::NumberIsNotObject(reason)) = word.trap else { return };
        let is_misread =
            |node: &Node, flow: &Flow| flow.comes_from_object && node.type_.is_number();
        if nodes.iter().zip(arguments).any(|(node, flow)| is_misread(node, flow)) {
            let corrected = |(node, flow): (&Node, &Flow)| match self.program.quote(node.span) {
                number if is_misread(node, flow) => format!("[{number}]"),
                other => other,
            };
            let corrected = nodes.iter().zip(arguments).map(corrected).join(", ");
            let help = format!("write `{}({corrected})`", word.name);
            self.warn(Warning {
                is_harmless_under_plain_rules: true,
                ..warning(span, reason, help)
            });
        }
    }

    /// The words among a value's origins, each after its place in the vocabulary.
    fn words_of(&self, flow: &Flow) -> Vec<(usize, Word)> {
        let word = |origin: &Origin| {
            if let Origin::Word(index) = origin { Some((*index, self.words[*index])) } else { None }
        };
        flow.origins.iter().map_while(word).collect()
    }

    /// Words list things in their normal form, and what is sought among them may be written
    /// otherwise.
    pub(super) fn check_sought(&mut self, node: &Node, sought: &Flow, among: &Flow, span: Span) {
        for (_, word) in self.words_of(among) {
            let (reason, cure) = match word.trap {
                Some(Trap::ListsOnly { form, reason })
                    if self.words_of(sought).iter().all(|(_, by)| by.name != form) =>
                {
                    (reason, form)
                }
                Some(Trap::ListsAscending(reason)) if self.is_unsorted(node) => (reason, "sorted"),
                _ => continue,
            };
            let help = format!("write `{cure}({})`", self.program.quote(node.span));
            self.warn(warning(span, reason, help));
        }
    }

    fn is_unsorted(&self, node: &Node) -> bool {
        let number = |item: &Node| {
            if let Kind::Number(number) = &item.kind { Some(number.clone()) } else { None }
        };
        match &node.uncached().kind {
            Kind::List(items) => !items.iter().filter_map(number).is_sorted(),
            Kind::Given(column) => (self.cells)(*column)
                .iter()
                .any(|(_, cell)| cell.wholes().is_ok_and(|items| !items.is_sorted())),
            _ => false,
        }
    }

    /// Finds an `==` or `!=` that stands between two tests, as in `x > 0 == y > 0`. A chain that
    /// is meant has its constants at the ends, names nothing twice, and runs one way.
    pub(super) fn check_chain(&mut self, first: &Node, rest: &[(Comparison, Node)], span: Span) {
        use Comparison::*;
        let is_literal =
            |node: &Node| matches!(node.kind, Kind::Number(_) | Kind::Text(_) | Kind::Truth(_));
        let quote = |span| self.program.quote(span);
        let joins_tests = |place: &usize| {
            let [(before, b), (middle, c), (after, d)] = [0, 1, 2].map(|step| &rest[place + step]);
            let a = place.checked_sub(1).map_or(first, |place| &rest[place].1);
            let runs_one_way = matches!(
                (before, after),
                (Equal, _)
                    | (_, Equal)
                    | (Less | AtMost, Less | AtMost)
                    | (Greater | AtLeast, Greater | AtLeast)
            );
            middle.is_equality()
                && (is_literal(b)
                    || is_literal(c) && *before != Equal
                    || ![a, b, c, d].iter().map(|node| self.program.text(node.span)).all_unique()
                    || !runs_one_way)
        };
        let Some(place) = (0..rest.len().saturating_sub(2)).find(joins_tests) else { return };
        let [(_, b), (middle, c)] = [&rest[place], &rest[place + 1]];
        let symbol = middle.symbol();
        let message = format!(
            "comparisons chain, so this tests `{} {symbol} {}`, not one comparison against the other",
            quote(b.span),
            quote(c.span)
        );
        let test = |first: &Node, links: &[(Comparison, Node)]| {
            let operand = |node: &Node| match node.uncached().kind {
                Kind::Comparison(..) | Kind::Connective(..) | Kind::Not(_) | Kind::If(_) => {
                    format!("({})", quote(node.span))
                }
                _ => quote(node.span),
            };
            let links =
                links.iter().map(|(link, node)| format!(" {} {}", link.symbol(), operand(node)));
            operand(first) + &links.collect::<String>()
        };
        let help = format!(
            "write `{}iff({}, {})`; if the chain is meant, write its links with `and`",
            if *middle == Equal { "" } else { "not " },
            test(first, &rest[..=place]),
            test(c, &rest[place + 2..]),
        );
        self.warn(Warning { is_refusal: true, ..warning(span, message, help) });
    }

    pub(super) fn check_equality(&mut self, left: &Flow, right: &Flow) {
        if self.is_spent(1) {
            return;
        }
        for (one, other) in [(left, right), (right, left)] {
            for (index, _) in self.words_of(one) {
                self.steps += other.origins.len();
                other.origins.iter().for_each(|origin| self.check_spelling(index, origin));
            }
        }
        if left.items.len() == right.items.len() {
            for (left, right) in left.items.iter().zip(right.items.iter()) {
                self.check_equality(left, right);
            }
        } else if let ([every], many) | (many, [every]) = (&left.items[..], &right.items[..]) {
            many.iter().for_each(|item| self.check_equality(every, item));
        }
    }

    fn check_spelling(&mut self, index: usize, origin: &Origin) {
        let Word { name, trap: Some(Trap::Spelling { respell, reader }), .. } = self.words[index]
        else {
            return;
        };
        if !self.spellings_checked.insert((index, origin.clone())) {
            return;
        }
        let advice = |text: &str| match respell(text) {
            Ok(right) if right == text => None,
            Ok(right) => Some(format!("write \"{}\"", excerpt(&right))),
            Err(form) => Some(form),
        };
        let never = |text: &str| format!("`{name}` never gives \"{}\"", excerpt(text));
        let found = match origin {
            Origin::Word(_) => None,
            Origin::Text(span, text) => advice(text).map(|help| warning(*span, never(text), help)),
            Origin::Column(span, column) => {
                let misspelt =
                    (self.cells)(*column).into_iter().filter_map(|(line, cell)| match cell {
                        Value::Text(text) => advice(&text).map(|help| (line, text, help)),
                        _ => None,
                    });
                misspelt.min().map(|(line, text, help)| {
                    let column = excerpt(&self.columns[*column].name);
                    let (never, cell) = (never(&text), self.program.quote(*span));
                    let message =
                        format!("{never}, which is in the column `{column}` on line {line}");
                    let reader = reader.filter(|_| respell(&text).is_ok());
                    let read =
                        reader.map(|it| format!(", or `{it}({cell})` to respell every cell"));
                    warning(*span, message, help + &read.unwrap_or_default())
                })
            }
        };
        found.into_iter().for_each(|warning| self.warn(warning));
    }

    fn warn(&mut self, warning: Warning) {
        self.steps += self.warnings.len();
        if self.warnings.iter().all(|known| known.span != warning.span) {
            self.warnings.push(warning);
        }
    }
}

fn warning(span: Span, message: impl Into<String>, help: String) -> Warning {
    let message = message.into();
    Warning { span, message, help, is_harmless_under_plain_rules: false, is_refusal: false }
}
