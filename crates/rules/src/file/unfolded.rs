//! A game's expressions for all positions of one layout at once, as the symbolic back end gives them.

use gainsay_language::symbolic::{Run, Scope, Step, Symbolic, Term, Terms, Unfit, Unfolder};
use gainsay_language::{Node, Value};
use gainsay_math::exact::Number;

use super::rules::{GameRules, Inputs, Player};

/// A kind of position that is a fixed number of *cells*, each a whole number or a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Number,
    Numbers(usize),
    Text(usize),
}

impl Layout {
    /// That of a position, with its cells.
    pub fn of(position: &Value) -> Option<(Layout, Vec<i64>)> {
        let cell = |item: &Value| match item {
            Value::Number(Number::Small(cell)) => Some(*cell),
            _ => None,
        };
        Some(match position {
            Value::Text(text) => {
                (Layout::Text(text.chars().count()), text.chars().map(|c| c as i64).collect())
            }
            Value::Sequence(items) => {
                (Layout::Numbers(items.len()), items.iter().map(cell).collect::<Option<_>>()?)
            }
            number => (Layout::Number, vec![cell(number)?]),
        })
    }

    /// The same for a position whose cells are terms.
    pub fn of_symbolic(position: &Symbolic) -> Option<(Layout, Vec<Term>)> {
        let is_cell = |run: &Run| matches!(run.item, Symbolic::Number(_));
        let layout = match position {
            Symbolic::Number(_) => Layout::Number,
            Symbolic::Text(letters) => Layout::Text(letters.len()),
            Symbolic::Sequence(items) if items.iter().all(is_cell) => Layout::Numbers(items.len()),
            _ => return None,
        };
        Some((layout, position.cells()?))
    }

    pub fn cells(self) -> usize {
        match self {
            Layout::Number => 1,
            Layout::Numbers(cells) | Layout::Text(cells) => cells,
        }
    }

    /// The same kind, with so many cells.
    pub fn with_cells(self, cells: usize) -> Layout {
        match self {
            Layout::Number => Layout::Number,
            Layout::Numbers(_) => Layout::Numbers(cells),
            Layout::Text(_) => Layout::Text(cells),
        }
    }

    pub fn position(self, mut cells: impl Iterator<Item = i64>) -> Value {
        match self {
            Layout::Number => Value::integer(cells.next().unwrap_or(0)),
            Layout::Numbers(_) => Value::sequence(cells.map(Value::integer)),
            Layout::Text(_) => Value::text(
                cells.filter_map(|cell| char::from_u32(cell as u32)).collect::<String>(),
            ),
        }
    }

    pub fn symbolic(self, cells: &[Term]) -> Symbolic {
        match self {
            Layout::Number => Symbolic::Number(cells[0]),
            Layout::Numbers(_) => Symbolic::sequence(cells.iter().copied().map(Symbolic::Number)),
            Layout::Text(_) => Symbolic::text(cells.iter().copied()),
        }
    }
}

/// It is right only for inputs at which no hazard has a point.
pub struct Unfolded<T> {
    pub value: T,
    pub hazards: Vec<Scope>,
}

type Unfolding<T> = Result<Unfolded<T>, Unfit>;

impl GameRules {
    /// They may repeat, and are in no order. `size` may be a constant or a variable.
    pub fn unfold_positions(&self, terms: &mut Terms, size: Term) -> Unfolding<Vec<Run>> {
        self.unfold_runs(&self.expressions.positions, terms, None, Some(size))
    }

    pub fn unfold_size(&self, terms: &mut Terms, position: &Symbolic) -> Unfolding<Term> {
        let node = &self.expressions.size;
        let Unfolded { value, hazards } = self.unfold(node, terms, Some(position), None)?;
        let value = value.term().ok_or(Unfit { span: node.span, cause: "may be a fraction" })?;
        Ok(Unfolded { value, hazards })
    }

    /// As `unchecked_options`, but in a game that does not split each is a position, not a sum.
    pub fn unfold_options(
        &self,
        terms: &mut Terms,
        position: &Symbolic,
        player: Player,
    ) -> Unfolding<Vec<Run>> {
        let (mut size, mut of_size) = (None, Vec::new());
        if self.expressions.moves_read_size {
            let Unfolded { value, hazards } = self.unfold_size(terms, position)?;
            let limit = terms.constant(u32::MAX.into());
            let outside = [terms.less(value, Term::ZERO), terms.less(limit, value)];
            let outside = outside.into_iter().filter(|&test| test != Term::FALSE);
            of_size = outside.map(|test| vec![Step::Guard(test)]).chain(hazards).collect();
            size = Some(value);
        }
        let Unfolded { value, hazards } = self.unfold_moves(terms, position, size, player)?;
        Ok(Unfolded { value, hazards: [of_size, hazards].concat() })
    }

    /// The same, for a caller that sees to the size.
    pub fn unfold_moves(
        &self,
        terms: &mut Terms,
        position: &Symbolic,
        size: Option<Term>,
        player: Player,
    ) -> Unfolding<Vec<Run>> {
        let mut all = Unfolded { value: Vec::new(), hazards: Vec::new() };
        for (side, node) in self.expressions.moves.iter().enumerate() {
            if self.is_impartial() || side == player as usize {
                let own = self.unfold_runs(node, terms, Some(position), size)?;
                all.value.extend(own.value);
                all.hazards.extend(own.hazards);
            }
        }
        Ok(all)
    }

    fn unfold_runs(
        &self,
        node: &Node,
        terms: &mut Terms,
        position: Option<&Symbolic>,
        size: Option<Term>,
    ) -> Unfolding<Vec<Run>> {
        let Unfolded { value, hazards } = self.unfold(node, terms, position, size)?;
        let Symbolic::Sequence(runs) = value else {
            return Err(Unfit { span: node.span, cause: "is no sequence" });
        };
        Ok(Unfolded { value: runs.to_vec(), hazards })
    }

    fn unfold(
        &self,
        node: &Node,
        terms: &mut Terms,
        position: Option<&Symbolic>,
        size: Option<Term>,
    ) -> Unfolding<Symbolic> {
        let mut words = |_: &mut Terms, word: usize, _: &[Symbolic]| match word {
            Inputs::POSITION => position.cloned(),
            _ => size.map(Symbolic::Number),
        };
        let mut unfolder = Unfolder::new(&self.expressions.program, terms, &mut words);
        if self.is_for_logic {
            unfolder = unfolder.for_logic(None);
        }
        Ok(Unfolded { value: unfolder.unfold(node)?, hazards: unfolder.hazards })
    }
}
