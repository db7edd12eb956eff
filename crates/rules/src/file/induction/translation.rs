//! A game's rules and a claim about it, as formulas over the numbers of a position.

use std::sync::Arc;

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_language::symbolic::{
    Run, Scope, Step, Symbolic, Term, Terms, Translator, Unfit, Unfolder,
};
use gainsay_language::{Eval, Program, Value, Word};
use gainsay_math::logic::{Formula, Var};
use itertools::{Itertools, chain, iproduct, izip};

use crate::file::definition::Definition;
use crate::file::rules::{GameRules, Player};
use crate::file::unfolded::{Layout, Unfolded};
use crate::file::words;

const MOST_CELLS: usize = 10;
/// Of an option. Those that may be missing double the cases each.
const MOST_PARTS: usize = 6;

/// A number that the claim reads of the position: the mex of what the player's options have.
#[derive(Clone, Copy, PartialEq)]
pub struct Reading {
    /// The number is then 1 where the player has no move.
    pub is_misere: bool,
    pub player: Player,
    /// At 1, so that it only tells whether the player wins by moving first.
    pub is_capped: bool,
}

/// The options of one player that change the same cells.
pub struct Move {
    pub player: Player,
    /// The cells of each part. One that stays as it was is the position's own variable.
    pub parts: Vec<Vec<Var>>,
    /// The other variables of the parts.
    pub changed: Vec<Var>,
    pub is_legal: Formula,
}

impl Move {
    /// That one of them passes the test.
    pub fn exists(&self, test: Formula) -> Formula {
        Formula::exists(self.changed.clone(), self.is_legal.clone().and(test))
    }
}

/// Each formula is right only where the one that says it `fails` is false.
pub struct Translation {
    layout: Layout,
    pub vocabulary: Vec<Word>,
    pub cells: Vec<Var>,
    pub size: Var,
    pub readings: Vec<Reading>,
    /// One for each reading.
    pub values: Vec<Var>,
    /// No formula here has them.
    pub spare: [Var; 3],
    /// That `positions` lists the cells under the size.
    pub listed: Formula,
    pub listing_fails: Formula,
    /// That the cells have the size.
    pub sized: Formula,
    pub size_fails: Formula,
    /// None if the claim reads no value.
    pub moves: Vec<Move>,
    pub moves_fail: Formula,
    /// Of the cells and the values, and true where an assumption is false.
    pub claim: Formula,
    pub claim_fails: Formula,
}

fn unread(program: &Program) -> impl Fn(Unfit) -> String {
    |Unfit { span, cause }| format!("no method reads `{}`, which {cause}", program.quote(span))
}

fn untranslated(cause: &str) -> String {
    format!("no method reads an expression that {cause}")
}

const NO_FEW_NUMBERS: &str =
    "no method reads this game, since its positions are not always the same count of whole numbers";

/// The layout and the cells of a position that is a few numbers.
fn cells_of(position: &Symbolic) -> Option<(Layout, Vec<Term>)> {
    Layout::of_symbolic(position)
        .filter(|(layout, _)| matches!(layout, Layout::Number | Layout::Numbers(1..)))
}

impl Translation {
    /// `Err` names the part that has no formula.
    pub fn new(
        definition: &Arc<Definition>,
        settings: &Settings,
        claim: &Claim,
    ) -> Result<Translation, String> {
        if let Some(key) = definition.special_key() {
            return Err(format!("no method reads a game with {key}"));
        }
        let mut rules = GameRules::plain(definition, &settings.rules);
        rules.is_for_logic = true;
        let in_rules = unread(&rules.expressions.program);
        let mut terms = Terms::default();
        let size = terms.variable(true);
        let listing = rules.unfold_positions(&mut terms, size).map_err(&in_rules)?;
        let first = listing.value.first().and_then(|run| cells_of(&run.item));
        let (layout, _) = first.ok_or(NO_FEW_NUMBERS)?;
        if layout.cells() > MOST_CELLS {
            return Err(format!("no method reads positions of more than {MOST_CELLS} numbers"));
        }
        let cells = (0..layout.cells()).map(|_| terms.variable(true)).collect_vec();
        let position = layout.symbolic(&cells);
        let own_size = rules.unfold_size(&mut terms, &position).map_err(&in_rules)?;
        let vocabulary = words::of(definition);
        let subject = Subject { rules: &rules, position: &position, size: own_size.value };
        let (claimed, readings) = subject.unfold(claim, &vocabulary, &mut terms)?;

        let mut builder =
            Builder { translator: Translator::new(&mut terms), layout, hazards: Vec::new() };
        let (size_var, cell_vars) = (builder.translator.var(size), builder.vars(&cells));
        let listed = listing.value.iter().map(|run| {
            let own = builder.position(&run.scope, &run.item)?;
            builder.gives(&run.scope, izip!(own, cells.iter().copied()))
        });
        let listed = Formula::any(listed.collect::<Result<Vec<_>, _>>()?);
        let listing_fails = builder.fails(listing.hazards)?;

        let sized = builder.gives(&[], [(own_size.value, size)])?;
        builder.keep_natural(&[], own_size.value);
        let size_fails = builder.fails(own_size.hazards)?;

        let (mut moves, mut hazards) = (Vec::new(), Vec::new());
        for &player in rules.players().iter().filter(|_| !readings.is_empty()) {
            let size = Some(own_size.value);
            let options = rules.unfold_moves(builder.translator.terms, &position, size, player);
            let options = options.map_err(&in_rules)?;
            hazards.extend(options.hazards);
            moves.extend(builder.moves(&options.value, definition.splits, &cells, player)?);
        }
        let moves_fail = builder.fails(hazards)?;

        let (mut readings, values): (Vec<Reading>, Vec<Term>) = readings.into_iter().unzip();
        if moves.iter().any(|one| one.parts.len() != 1) {
            if !rules.is_impartial() || readings.iter().any(|reading| reading.is_misere) {
                return Err("no method reads misère or partizan play in a game that splits".into());
            }
            readings.iter_mut().for_each(|reading| reading.is_capped = false);
        }
        Ok(Translation {
            values: builder.vars(&values),
            spare: [(); 3].map(|()| builder.translator.fresh()),
            claim: builder.translator.formula(claimed.value).map_err(untranslated)?,
            claim_fails: builder.fails(claimed.hazards)?,
            cells: cell_vars,
            size: size_var,
            layout,
            vocabulary,
            readings,
            listed,
            listing_fails,
            sized,
            size_fails,
            moves,
            moves_fail,
        })
    }

    /// The true values of the readings, by a solver that gives each word at some position.
    pub fn solve(&self, word: &mut dyn FnMut(usize) -> Eval<Value>) -> Option<Vec<u32>> {
        let solve = |reading: &Reading| {
            let names = [["nim_value", "misere_value"], ["outcome", "misere_outcome"]];
            let name = names[usize::from(reading.is_capped)][usize::from(reading.is_misere)];
            let value = word(self.vocabulary.iter().position(|word| word.name == name)?).ok()?;
            let own = if reading.player == Player::Left { "L" } else { "R" };
            Some(match reading.is_capped {
                true => ["N", own].contains(&value.as_text().ok()?).into(),
                false => value.whole().ok()? as u32,
            })
        };
        self.readings.iter().map(solve).collect()
    }

    pub fn position(&self, cells: &[u32]) -> Value {
        self.layout.position(cells.iter().map(|&cell| cell.into()))
    }

    /// `None` if the position is of another kind, or has a number that is negative or too large.
    pub fn cells_of(&self, position: &Value) -> Option<Vec<u32>> {
        let (_, cells) = Layout::of(position).filter(|(layout, _)| *layout == self.layout)?;
        cells.into_iter().map(|cell| cell.try_into().ok()).collect()
    }
}

/// What the words of a claim are about.
struct Subject<'a> {
    rules: &'a GameRules,
    position: &'a Symbolic,
    size: Term,
}

/// In the order of a certificate's values: normal play first, and Left before Right.
type Readings = Vec<(Reading, Term)>;

impl Subject<'_> {
    fn unfold(
        &self,
        claim: &Claim,
        vocabulary: &[Word],
        terms: &mut Terms,
    ) -> Result<(Unfolded<Term>, Readings), String> {
        let players = self.rules.players();
        let values = [(); 2].map(|()| players.iter().map(|_| terms.variable(true)).collect_vec());
        // For normal and misère play: whether a word reads it, and if so whether only the outcome.
        let mut is_capped = [None; 2];
        let mut is_refused = false;
        let mut words = |terms: &mut Terms, word: usize, arguments: &[Symbolic]| {
            let word = &vocabulary[word];
            let is_own =
                arguments == std::slice::from_ref(self.position) && !words::takes_sums(word);
            let play = usize::from(word.name.starts_with("misere"));
            match word.name {
                "position" => Some(self.position.clone()),
                "size" => Some(Symbolic::Number(self.size)),
                "nim_value" | "misere_value" if is_own && self.rules.is_impartial() => {
                    is_capped[play] = Some(false);
                    Some(Symbolic::Number(values[play][0]))
                }
                "outcome" | "misere_outcome" if is_own => {
                    is_capped[play].get_or_insert(true);
                    Some(outcome(terms, &values[play]))
                }
                _ => {
                    is_refused = true;
                    None
                }
            }
        };
        let mut unfolder = Unfolder::new(&claim.program, terms, &mut words).for_logic(None);
        let (value, hazards) =
            (unfolder.claim(&claim.assumptions, &claim.statement), unfolder.hazards);
        let value = value.map_err(|mut unfit| {
            if is_refused {
                unfit.cause = "is not the nim-value or the outcome of `position` itself";
            }
            unread(&claim.program)(unfit)
        })?;
        let readings = iproduct!(0..2, 0..players.len()).filter_map(|(play, side)| {
            let (is_misere, is_capped) = (play == 1, is_capped[play]?);
            let reading = Reading { is_misere, player: players[side], is_capped };
            Some((reading, values[play][side]))
        });
        Ok((Unfolded { value, hazards }, readings.collect()))
    }
}

/// From a number for each player, or one for both, that is 0 if moving first loses.
fn outcome(terms: &mut Terms, values: &[Term]) -> Symbolic {
    let [p, n, l, r] = ['P', 'N', 'L', 'R'].map(|letter| terms.constant(letter as i64));
    let left_loses = terms.equal(values[0], Term::ZERO);
    let (lost, won) = match values.get(1) {
        None => (p, n),
        Some(&right) => {
            let right_loses = terms.equal(right, Term::ZERO);
            (terms.choose(right_loses, p, r), terms.choose(right_loses, l, n))
        }
    };
    Symbolic::text([terms.choose(left_loses, lost, won)])
}

struct Builder<'a> {
    translator: Translator<'a>,
    layout: Layout,
    /// Where a number is negative that the formulas take for natural, since the last `fails`.
    hazards: Vec<Scope>,
}

impl Builder<'_> {
    fn vars(&mut self, variables: &[Term]) -> Vec<Var> {
        variables.iter().map(|&variable| self.translator.var(variable)).collect()
    }

    fn keep_natural(&mut self, scope: &[Step], number: Term) {
        let is_negative = self.translator.terms.less(number, Term::ZERO);
        if is_negative != Term::FALSE {
            self.hazards.push([scope, &[Step::Guard(is_negative)]].concat());
        }
    }

    fn fails(&mut self, mut hazards: Vec<Scope>) -> Result<Formula, String> {
        hazards.append(&mut self.hazards);
        let fails = self.translator.terms.any_point(&hazards);
        self.translator.formula(fails).map_err(untranslated)
    }

    /// The cells of a position that occurs at each point of a scope.
    fn position(&mut self, scope: &[Step], item: &Symbolic) -> Result<Vec<Term>, String> {
        let own = cells_of(item).filter(|(layout, _)| *layout == self.layout);
        let (_, cells) = own.ok_or(NO_FEW_NUMBERS)?;
        cells.iter().for_each(|&cell| self.keep_natural(scope, cell));
        Ok(cells)
    }

    /// That at some point of the scope each term is its target, a natural variable that it does not
    /// read. A loop's own variable becomes the target, since each one more makes automata dearer.
    fn gives(
        &mut self,
        scope: &[Step],
        pairs: impl IntoIterator<Item = (Term, Term)>,
    ) -> Result<Formula, String> {
        let (mut scope, mut renamed, mut targets) = (scope.to_vec(), Vec::new(), Vec::new());
        for (term, target) in pairs {
            let is_its_loop =
                |step: &Step| matches!(*step, Step::Loop { variable, .. } if variable == term);
            let terms = &mut *self.translator.terms;
            if scope.iter().any(is_its_loop) && terms.is_natural(term) && !renamed.contains(&term) {
                renamed.push(term);
                targets.push(target);
            } else {
                scope.push(Step::Guard(terms.equal(term, target)));
            }
        }
        let formula = self.translator.scope(&scope, &renamed).map_err(untranslated)?;
        Ok(formula.apply(&self.vars(&renamed), &self.vars(&targets)))
    }

    fn moves(
        &mut self,
        options: &[Run],
        splits: bool,
        cells: &[Term],
        player: Player,
    ) -> Result<Vec<Move>, String> {
        let targets = (0..MOST_PARTS * cells.len()).map(|_| self.translator.terms.variable(true));
        let targets = targets.collect_vec();
        let mut groups = indexmap::IndexMap::<Vec<Var>, Vec<Formula>>::new();
        for run in options {
            let sum =
                if splits { run.item.clone() } else { Symbolic::sequence([run.item.clone()]) };
            for (guard, parts) in
                self.cases(&sum).ok_or("no method reads options with so many parts")?
            {
                let scope = [&run.scope[..], &[Step::Guard(guard)]].concat();
                let parts = parts.iter().map(|part| self.position(&scope, part));
                let new = parts.collect::<Result<Vec<_>, _>>()?.concat();
                let places = || izip!(&new, cells.iter().cycle(), &targets);
                let changes = places().filter(|(new, old, _)| new != old);
                let formula =
                    self.gives(&scope, changes.map(|(&new, _, &target)| (new, target)))?;
                let variables =
                    places().map(|(new, old, target)| if new == old { *old } else { *target });
                groups.entry(self.vars(&variables.collect_vec())).or_default().push(formula);
            }
        }
        let own = self.vars(cells);
        let moves = groups.into_iter().map(|(vars, cases)| Move {
            player,
            parts: vars.chunks(own.len()).map(Vec::from).collect(),
            changed: vars.iter().copied().filter(|var| !own.contains(var)).collect(),
            is_legal: Formula::any(cases),
        });
        Ok(moves.collect())
    }

    /// Each choice of the parts of a sum that are there, with the test for it.
    fn cases(&mut self, sum: &Symbolic) -> Option<Vec<(Term, Vec<Symbolic>)>> {
        let terms = &mut *self.translator.terms;
        let mut cases = vec![(Term::TRUE, Vec::new())];
        for part in sum.runs().filter(|parts| parts.len() <= MOST_PARTS)? {
            let is_there = part.guard(terms)?;
            let is_missing = terms.not(is_there);
            for (test, parts) in std::mem::take(&mut cases) {
                let longer = chain(&parts, [&part.item]).cloned().collect();
                cases.push((terms.all([test, is_there]), longer));
                cases.push((terms.all([test, is_missing]), parts));
            }
            cases.retain(|(test, _)| *test != Term::FALSE);
        }
        Some(cases)
    }
}
