//! Writes a formula for MONA, which decides it by its own means. A number is the set of the places
//! of its ones, and addition is stated by carries. Nothing here is shared with our automata.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::formula::{Base, BitOp, Formula, Node, Terms, Undecided, Var};

/// A text that MONA finds valid just if the formula is true for all values of its free variables.
pub fn text(formula: &Formula) -> Result<String, Undecided> {
    let base = formula.base()?;
    let mut writer = Writer { base, text: prelude(base), calls: FxHashMap::default(), sums: 0 };
    let exception = format!("~{}", writer.call(formula, formula.free()));
    Ok(format!("{}~{};\n", writer.text, writer.exists(formula.free(), exception)))
}

fn prelude(base: Base) -> String {
    let digits = [(1, "p in A"), (1, "p in B"), (-1, "p in S")];
    let arithmetic = match base {
        Base::Two => format!(
            "pred add(var2 A, B, S) = ex2 C: 0 notin C & all1 p: {};",
            balanced(&[&digits[..], &[(1, "p in C"), (-2, "p+1 in C")]].concat())
        ),
        // Each place is worth the two below it. So if the digit of A + B - S at each place p is
        // c(p) - c(p+1) - c(p+2), then A + B - S is c(0) + c(1). A carry c is C - 2D.
        Base::Fibonacci => {
            let own = [(-1, "p in C"), (2, "p in D")];
            let higher = [(1, "p+1 in C"), (-2, "p+1 in D"), (1, "p+2 in C"), (-2, "p+2 in D")];
            format!(
                "pred numeral(var2 A) = all1 p: ~(p in A & p+1 in A);\n\
                 pred add(var2 A, B, S) = numeral(A) & numeral(B) & numeral(S) & \
                 ex2 C, D: {} & all1 p: {};\n\
                 pred golden(var2 N, F) = (N = empty & F = empty) | \
                 ex2 M: add(M, {{0}}, N) & add(M + 1, {{0}}, F);",
                balanced(&[(1, "0 in C"), (-2, "0 in D"), (1, "1 in C"), (-2, "1 in D")]),
                balanced(&[&digits[..], &own, &higher].concat())
            )
        }
    };
    format!(
        "ws1s;\n{arithmetic}\npred atmost(var2 A, B) = A = B | \
         ex1 p: p in B & p notin A & all1 q: q > p => (q in A <=> q in B);\n"
    )
}

/// Says that the weights of the true conditions add up to 0.
fn balanced(conditions: &[(i32, &str)]) -> String {
    fn cases(conditions: &[(i32, &str)], sum: i32) -> Option<String> {
        let Some(((weight, condition), rest)) = conditions.split_first() else {
            return (sum == 0).then(|| "true".into());
        };
        let with = cases(rest, sum + weight).map(|rest| format!("{condition} & {rest}"));
        let without = cases(rest, sum).map(|rest| format!("~({condition}) & {rest}"));
        let either = with.into_iter().chain(without).join(" | ");
        (!either.is_empty()).then(|| format!("({either})"))
    }
    cases(conditions, 0).expect("no weights add up to 0")
}

fn name(var: &Var) -> String {
    format!("X{}", var.0)
}

/// A set, and if that is a new variable, the formula that fixes it.
struct Sum(String, Option<String>);

impl Sum {
    fn within(&self, body: String) -> String {
        match &self.1 {
            Some(definition) => format!("(ex2 {}: {definition} & {body})", self.0),
            None => body,
        }
    }
}

struct Writer {
    base: Base,
    text: String,
    /// The number of the predicate of each formula that is written.
    calls: FxHashMap<usize, usize>,
    sums: usize,
}

impl Writer {
    /// Each formula is a predicate of its free variables, so that the text grows as the graph does.
    fn call(&mut self, formula: &Formula, arguments: &[Var]) -> String {
        if !self.calls.contains_key(&formula.identity()) {
            let body = self.body(formula);
            let parameters =
                formula.free().iter().map(|var| format!("var2 {}", name(var))).join(", ");
            self.text += &format!("pred f{}({parameters}) = {body};\n", self.calls.len());
            self.calls.insert(formula.identity(), self.calls.len());
        }
        format!("f{}({})", self.calls[&formula.identity()], arguments.iter().map(name).join(", "))
    }

    fn body(&mut self, formula: &Formula) -> String {
        let mut call = |part: &Formula| self.call(part, part.free());
        match formula.node() {
            Node::All(parts) if parts.is_empty() => "true".into(),
            Node::Any(parts) if parts.is_empty() => "false".into(),
            Node::All(parts) => parts.iter().map(call).join(" & "),
            Node::Any(parts) => parts.iter().map(call).join(" | "),
            Node::Not(inner) => format!("~{}", call(inner)),
            Node::Exists(vars, inner) => {
                let inner = call(inner);
                self.exists(vars, inner)
            }
            Node::Apply(predicate, arguments) => self.call(predicate, arguments),
            Node::Equal(terms, constant) => {
                let [left, right] = self.sides(terms, *constant);
                left.within(right.within(format!("{} = {}", left.0, right.0)))
            }
            Node::AtMost(terms, constant) => {
                let [left, right] = self.sides(terms, *constant);
                left.within(right.within(format!("atmost({}, {})", left.0, right.0)))
            }
            Node::Bits(op, vars) => {
                let [x, y, result] = vars.each_ref().map(name);
                match op {
                    BitOp::And => format!("{result} = {x} inter {y}"),
                    BitOp::Or => format!("{result} = {x} union {y}"),
                    BitOp::Xor => format!("{result} = ({x} \\ {y}) union ({y} \\ {x})"),
                }
            }
            Node::Golden([x, result]) => format!("golden({}, {})", name(x), name(result)),
        }
    }

    fn exists(&self, vars: &[Var], body: String) -> String {
        vars.iter().rev().map(name).fold(body, |body, var| match self.base {
            Base::Two => format!("(ex2 {var}: {body})"),
            Base::Fibonacci => format!("(ex2 {var}: numeral({var}) & {body})"),
        })
    }

    /// The two sides of a comparison, once each negative term has changed sides.
    fn sides(&mut self, terms: &Terms, constant: i128) -> [Sum; 2] {
        let mut terms: Vec<_> = terms.iter().map(|(factor, var)| (*factor, name(var))).collect();
        terms.push((-constant.signum(), self.numeral(constant.abs())));
        [1, -1].map(|sign| {
            let side = terms.iter().map(|(factor, set)| (sign * factor, set.as_str()));
            self.sum(&side.filter(|term| term.0 > 0).collect_vec())
        })
    }

    fn sum(&mut self, terms: &[(i128, &str)]) -> Sum {
        let (first, second) = match *terms {
            [] => return Sum("empty".into(), None),
            [(1, set)] => return Sum(set.into(), None),
            [(factor, set)] if factor % 2 == 0 => {
                let half = self.sum(&[(factor / 2, set)]);
                let again = Sum(half.0.clone(), None);
                (half, again)
            }
            [(factor, set)] => (self.sum(&[(factor - 1, set)]), self.sum(&[(1, set)])),
            [ref rest @ .., last] => (self.sum(rest), self.sum(&[last])),
        };
        self.sums += 1;
        let total = format!("S{}", self.sums);
        let addition = format!("add({}, {}, {total})", first.0, second.0);
        Sum(total, Some(first.within(second.within(addition))))
    }

    fn numeral(&self, mut number: i128) -> String {
        let mut worths = vec![1, 2];
        while let [.., lower, top] = worths[..]
            && top < number
        {
            worths.push(top + if self.base == Base::Two { top } else { lower });
        }
        let mut ones = Vec::new();
        for (place, worth) in worths.into_iter().enumerate().rev() {
            if worth <= number {
                number -= worth;
                ones.push(place);
            }
        }
        format!("{{{}}}", ones.iter().rev().join(","))
    }
}
