//! Reads a game as it is spelled here, in books or by CGSuite.

use itertools::Itertools;

use super::closed::too_many_ups;
use super::store::{too_deep, with_store};
use super::{Closed, Game, numbers};
use crate::exact::Number;
use crate::fault::{Eval, Fault, NoValue};
use crate::limits;
use crate::text::excerpt;

/// Each with the ups that it stands for.
const ARROWS: [(&str, i64); 6] = [("^", 1), ("v", -1), ("↑", 1), ("↓", -1), ("⇑", 2), ("⇓", -2)];

const PLUS_MINUS: [&str; 3] = ["+-", "+−", "±"];
const MINUS: [&str; 2] = ["-", "−"];

impl Game {
    pub fn read(text: &str) -> Eval<Game> {
        let mut reader = Reader { text, rest: text.trim_start(), nesting: 0 };
        // A CSV guards `-1*` from spreadsheets with this.
        reader.eat(&["'"]);
        let game = reader.game()?;
        if reader.rest.is_empty() { Ok(game) } else { Err(reader.expected("the end")) }
    }
}

struct Reader<'t> {
    text: &'t str,
    /// It never starts with a space.
    rest: &'t str,
    nesting: usize,
}

impl<'t> Reader<'t> {
    fn eat(&mut self, signs: &[&str]) -> bool {
        let rest = signs.iter().find_map(|sign| self.rest.strip_prefix(sign));
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn run_of(&mut self, belongs: fn(char) -> bool) -> &'t str {
        let rest = self.rest.trim_start_matches(belongs);
        let run = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest.trim_start();
        run
    }

    fn mistake(&self, cause: &str) -> NoValue {
        format!("`{}` is not a game: {cause}", excerpt(self.text)).into()
    }

    fn expected(&self, wanted: &str) -> NoValue {
        self.mistake(&match self.rest {
            "" => format!("expected {wanted} at the end"),
            rest => format!("expected {wanted} at `{}`", excerpt(rest)),
        })
    }

    /// A sum, such as `2+*` or `+-1+-2`.
    fn game(&mut self) -> Eval<Game> {
        let mut sum = self.term()?;
        loop {
            let term = if self.eat(&PLUS_MINUS) {
                self.switch()?
            } else if self.eat(&["+"]) {
                self.term()?
            } else if self.eat(&MINUS) {
                self.signed(Game::negated)?
            } else {
                return Ok(sum);
            };
            sum = sum.plus(&term)?;
        }
    }

    fn term(&mut self) -> Eval<Game> {
        if self.nesting > limits::GAME_NESTING {
            return Err(too_deep().into());
        }
        self.nesting += 1;
        let game = if self.eat(&["{"]) {
            self.side().and_then(|left| self.braced(left))
        } else if self.eat(&["("]) {
            self.enclosed()
        } else if self.eat(&PLUS_MINUS) {
            self.switch()
        } else if !self.at_number() && self.eat(&MINUS) {
            self.term().and_then(|term| term.negated())
        } else {
            self.compact()
        };
        self.nesting -= 1;
        game
    }

    fn enclosed(&mut self) -> Eval<Game> {
        let game = self.game()?;
        self.close(")").map(|()| game)
    }

    fn close(&mut self, bracket: &str) -> Eval<()> {
        if self.eat(&[bracket]) { Ok(()) } else { Err(self.expected(&format!("`{bracket}`"))) }
    }

    /// What follows `+-`: one game, or Left's options in either kind of bracket.
    fn switch(&mut self) -> Eval<Game> {
        let closing = if self.eat(&["("]) {
            ")"
        } else if self.eat(&["{"]) {
            "}"
        } else {
            return self.signed(|game| switch_of(vec![game.clone()]));
        };
        self.nesting += 1;
        let mut left = if closing == ")" { self.list()? } else { self.side()? };
        if closing == "}" && (left.is_empty() || self.rest.starts_with('|')) {
            left = vec![self.braced(left)?];
        } else {
            self.close(closing)?;
        }
        self.nesting -= 1;
        switch_of(left)
    }

    /// The term after a sign. In `+-1^` the sign may be meant for `1^` or for the 1 alone.
    fn signed(&mut self, sign: fn(&Game) -> Eval<Game>) -> Eval<Game> {
        let (start, has_number) = (self.rest, self.at_number());
        let term = self.term()?;
        let whole = sign(&term)?;
        if has_number {
            let number = Game::number(&Reader { rest: start, ..*self }.number()?)?;
            if sign(&number)?.plus(&term.minus(&number)?)? != whole {
                let term = excerpt(start[..start.len() - self.rest.len()].trim_end());
                return Err(self.mistake(&format!(
                    "the sign before `{term}` may be meant for all of it or for its number; \
                     write `({term})`, or put `+` after the number"
                )));
            }
        }
        Ok(whole)
    }

    /// A player's options, which may be none.
    fn side(&mut self) -> Eval<Vec<Game>> {
        if self.rest.starts_with(['|', '}']) { Ok(Vec::new()) } else { self.list() }
    }

    fn list(&mut self) -> Eval<Vec<Game>> {
        let mut games = vec![self.game()?];
        while self.eat(&[","]) {
            games.push(self.game()?);
        }
        Ok(games)
    }

    /// The rest of a game in braces, after its first list.
    fn braced(&mut self, first: Vec<Game>) -> Eval<Game> {
        let mut lists = vec![first];
        let mut bars = Vec::new();
        loop {
            match self.run_of(|letter| letter == '|').len() {
                0 if bars.is_empty() => return Err(self.expected("`,` or `|`")),
                0 if self.eat(&["}"]) => return self.divided(&mut lists, &bars),
                0 => return Err(self.expected("`,` or `}`")),
                length => bars.push(length),
            }
            lists.push(self.side()?);
        }
    }

    /// The game of lists with runs of bars between them. The longest run divides the players.
    fn divided(&self, lists: &mut [Vec<Game>], bars: &[usize]) -> Eval<Game> {
        let [longest] = (0..bars.len()).max_set_by_key(|&place| bars[place])[..] else {
            return Err(self.mistake("more bars must mark the main division, as in `{3||2|1}`"));
        };
        let options = |lists: &mut [Vec<Game>], bars: &[usize]| match lists {
            [only] => Ok(std::mem::take(only)),
            _ => self.divided(lists, bars).map(|game| vec![game]),
        };
        let (left, right) = lists.split_at_mut(longest + 1);
        Game::new(options(left, &bars[..longest])?, options(right, &bars[longest + 1..])?)
    }

    /// A number, an infinitesimal and a nimber side by side, as in `1^2*3` or `2Tiny(2)`.
    fn compact(&mut self) -> Eval<Game> {
        let before = self.rest.len();
        let number = if self.at_number() { self.number()? } else { Number::ZERO };
        let infinitesimal = self.infinitesimal()?;
        let star = if self.eat(&["*", "∗"]) { self.count()? } else { 0 };
        if self.rest.len() == before {
            return Err(self.expected("a number, `*`, `^`, `v`, `+-`, `Tiny`, `Miny` or `{`"));
        }
        with_store(|store| store.closed(Closed { number, ups: 0, star }))?.plus(&infinitesimal)
    }

    fn at_number(&self) -> bool {
        let unsigned = self.rest.strip_prefix(['-', '−']).unwrap_or(self.rest);
        unsigned.trim_start().starts_with(is_in_numeral)
    }

    fn number(&mut self) -> Eval<Number> {
        let is_negative = self.eat(&MINUS);
        let mut number = self.numeral()?;
        if self.eat(&["/"]) {
            number = number.over(&self.numeral()?)?;
        }
        let number = if is_negative { number.negated() } else { number };
        numbers::dyadic(&number).cloned()
    }

    fn numeral(&mut self) -> Eval<Number> {
        match self.run_of(is_in_numeral) {
            "" => Err(self.expected("a number")),
            numeral if numeral.ends_with('.') || self.rest.starts_with(['·', '⋅', '×']) => {
                Err(self.mistake(
                    "books write multiples with a dot, as in `2.↑`; write `^2` for two ups, \
                     `2 * game(...)` for any multiple, or `2+^` for a sum",
                ))
            }
            numeral => numeral.parse().map_err(|cause: String| self.mistake(&cause)),
        }
    }

    /// Zero if there is none.
    fn infinitesimal(&mut self) -> Eval<Game> {
        if self.eat(&["Tiny(", "tiny("]) {
            return tiny(&self.enclosed()?);
        }
        if self.eat(&["Miny(", "miny("]) {
            return tiny(&self.enclosed()?)?.negated();
        }
        let Some((arrow, ups)) = ARROWS.into_iter().find(|(arrow, _)| self.eat(&[arrow])) else {
            return Ok(Game::zero());
        };
        let power = if ups.abs() == 1 && self.eat(&["["]) {
            sum_of_powers_of_up(self.exponent("]")?)?
        } else if ups.abs() == 1 && self.eat(&["<"]) {
            power_of_up(self.exponent(">")?)?
        } else {
            let ups = self.ups(arrow, ups)?;
            return with_store(|store| store.closed(Closed { number: Number::ZERO, ups, star: 0 }));
        };
        if ups > 0 { Ok(power) } else { power.negated() }
    }

    fn exponent(&mut self, bracket: &str) -> Eval<u64> {
        if !self.rest.starts_with(|letter| matches!(letter, '1'..='9')) {
            return Err(self.expected("a whole number from 1 up"));
        }
        let exponent = self.count()?;
        self.close(bracket)?;
        if exponent > limits::GAME_NESTING as u64 { Err(too_deep().into()) } else { Ok(exponent) }
    }

    /// After one arrow: a count, or like arrows in a row.
    fn ups(&mut self, arrow: &str, ups: i64) -> Eval<i64> {
        let mut arrows = 1;
        while self.eat(&[arrow]) {
            arrows += 1;
        }
        let count = if arrows == 1 { self.count()? } else { arrows };
        let count = i64::try_from(count).ok().and_then(|count| count.checked_mul(ups.abs()));
        Ok(count.ok_or_else(too_many_ups)? * ups.signum())
    }

    /// It is 1 if it is left out.
    fn count(&mut self) -> Eval<u64> {
        match self.run_of(|letter| letter.is_ascii_digit()) {
            "" => Ok(1),
            digits => Ok(digits.parse().map_err(|_| Fault::past(64, "bits in a count"))?),
        }
    }
}

fn switch_of(left: Vec<Game>) -> Eval<Game> {
    let right = left.iter().map(Game::negated).try_collect()?;
    Game::new(left, right)
}

/// `{0||0|-G}`
fn tiny(game: &Game) -> Eval<Game> {
    let threat = Game::new(vec![Game::zero()], vec![game.negated()?])?;
    Game::new(vec![Game::zero()], vec![threat])
}

/// `^[n]`, the sum of the first n powers, is `{^[n-1]|*}`.
fn sum_of_powers_of_up(n: u64) -> Eval<Game> {
    (0..n).try_fold(Game::zero(), |sum, _| Game::new(vec![sum], vec![Game::nimber(1)?]))
}

/// `^<n>` is `{0|v[n-1]*}`.
fn power_of_up(n: u64) -> Eval<Game> {
    Game::new(vec![Game::zero()], vec![Game::nimber(1)?.minus(&sum_of_powers_of_up(n - 1)?)?])
}

fn is_in_numeral(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '.'
}
