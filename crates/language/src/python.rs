//! The parts of Python that the language lacks, each with what to write. They are looked for only
//! in text that is already refused, so none of their names is reserved.

use super::functions::Function;
use super::lexer::Token::{self, Name, Number, Symbol, Text};
use super::{Mistake, Span};

const COMPREHENSION: &str =
    "write one comprehension, as in `[position - k for k in (1, 2) if k <= position]`";
const ASSIGNMENT: &str = "write `==` to compare; to name a value, put `name = \"...\"` under \
                          [define], or under [game.define] for a game's rules";
const NOT_ONE_EXPRESSION: &str = "is Python, but this must be one expression";
const MODULES: [&str; 8] =
    ["math", "itertools", "functools", "operator", "collections", "fractions", "numpy", "np"];

/// The first piece of Python among the tokens, which may stop short of the text's end.
pub fn habit(text: &str, tokens: &[(Token, Span)]) -> Option<Mistake> {
    (0..tokens.len()).find_map(|place| {
        let (token, span) = &tokens[place];
        let before = place.checked_sub(1).map(|place| &tokens[place]);
        let [next, after] = [1, 2].map(|step| tokens.get(place + step).map(|(token, _)| token));
        let rest = &text[span.end as usize..];
        let starts_line = || {
            before
                .is_none_or(|(_, last)| text[last.end as usize..span.start as usize].contains('\n'))
        };
        let opens_block = || starts_line() && has_bare_colon(&tokens[place..]);
        let (what, help): (String, String) = match (token, next, after) {
            (Name(_), ..) if matches!(before, Some((Symbol("."), _))) => return None,
            (Name(module), Some(Symbol(".")), Some(Name(name))) if MODULES.contains(module) => {
                let help =
                    function_advice(name).unwrap_or("`gainsay words` lists the functions".into());
                (format!("`{module}.{name}` is Python, and there are no modules"), help)
            }
            (Symbol("."), Some(Name(name)), _) if !matches!(before, Some((Name("given"), _))) => {
                let help =
                    function_advice(name).unwrap_or("use a function or a comprehension".into());
                (format!("`.{name}` is Python, and values have no methods or attributes"), help)
            }
            (Name("f" | "F"), ..) if rest.starts_with(['"', '\'']) => {
                ("there are no f-strings".into(), advice("format")?.into())
            }
            (Name(name), ..) if is_assignment(rest) && starts_line() => (
                format!("`{name} = ...` is an assignment, which is not in the language"),
                ASSIGNMENT.into(),
            ),
            (
                Name(word @ ("def" | "return" | "yield" | "import" | "from" | "lambda" | "while")),
                Some(
                    Name(_)
                    | Number(_)
                    | Text(_)
                    | Symbol("[" | "(" | ":" | "not" | "True" | "False"),
                ),
                _,
            ) => {
                let word = if *word == "from" { "import" } else { word };
                (format!("`{word}` {NOT_ONE_EXPRESSION}"), advice(word)?.into())
            }
            (Symbol(word @ ("for" | "if")), ..) if opens_block() => (
                format!("a block under `{word}` {NOT_ONE_EXPRESSION}"),
                match *word {
                    "for" => format!("{COMPREHENSION}, or `all(... for x in ...)` for a test"),
                    _ => "write `a if test else b`".into(),
                },
            ),
            _ => return None,
        };
        Some(Mistake::new(*span, what).help(help))
    })
}

/// Whether this follows the name that Python would assign to.
fn is_assignment(rest: &str) -> bool {
    let rest = rest.trim_start();
    let rest = rest.strip_prefix(['+', '-', '*', ':']).unwrap_or(rest);
    rest.strip_prefix('=').is_some_and(|value| !value.starts_with(['=', '<', '>']))
}

/// Whether a colon comes that is not that of a slice.
fn has_bare_colon(tokens: &[(Token, Span)]) -> bool {
    let mut depth = 0;
    for (token, _) in tokens {
        match token {
            Symbol(":") if depth == 0 => return true,
            Symbol("[" | "(") => depth += 1,
            Symbol("]" | ")") if depth == 0 => break,
            Symbol("]" | ")") => depth -= 1,
            _ => {}
        }
    }
    false
}

/// For a method, or a function of a module.
fn function_advice(name: &str) -> Option<String> {
    let built_in = || Function::named(name).map(|function| format!("write `{}`", function.usage()));
    advice(name).map(String::from).or_else(built_in)
}

/// What to write for one of Python's names.
pub fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "def" => {
            "write only the value, as in `[position - k for k in (1, 2) if k <= position]`, with no \
             `return` or `yield`; a function is `\"f(n)\" = \"...\"` under [define] or [game.define]"
        }
        "return" => "leave out `return`, and write only the value",
        "yield" | "append" | "extend" => COMPREHENSION,
        "import" => "leave out the line: `gainsay words` lists the functions, which need no import",
        "lambda" | "map" | "filter" => {
            "write `[f(x) for x in xs if test]`; a function is `\"f(x)\" = \"...\"` under [define] \
             or [game.define]"
        }
        "while" => "write `first([... for n in range(...) if test], default)`, or a recurrence",
        "format" | "str" => {
            "join texts with `+` or `join(texts)`; a position can also be a sequence, as in `(text, n)`"
        }
        "log2" => "write `log(n) / log(2)`, or `bit_length(n) - 1` to round down",
        "log10" => "write `log(n) / log(10)`",
        "ln" => "write `log(x)`",
        "pi" => "compare with a fraction on the safe side of it, such as `3.1416`",
        "lower" | "upper" => "write `replace(text, old, new)` to change a letter",
        "pow" => "write `a ** b`",
        "Fraction" => "write `a / b`, which is exact",
        "set" => "`distinct(xs)` sorts and drops repeats",
        "int" => "write `floor(x)` to round down",
        "list" | "tuple" => "write `[x for x in ...]`",
        "find" => "write `index(s, x) if x in s else -1`",
        "startswith" => "write `s[:len(t)] == t`",
        "endswith" => "write `s[len(s) - len(t):] == t`",
        "sort" => "write `sorted(xs)`",
        "reverse" => "write `s[::-1]`",
        "bin" => "`[n >> i & 1 for i in range(bit_length(n))]` has the bits of n, lowest first",
        "bit_count" => "write `popcount(n)`",
        "groupby" => "write `runs(xs)`",
        "chain" => "write `s + t`, or `[x for s in lists for x in s]`",
        "pairwise" => "write `zip(s, s[1:])`",
        "accumulate" => "write `[sum(s[:i + 1]) for i in range(len(s))]`",
        "permutations" => {
            "write `[p for p in tuples(s, n) if len(distinct(p)) == n]` for distinct items"
        }
        "reduce" => "write `sum(xs)`, `xor(xs)`, `gcd(xs)`, or a recurrence",
        _ => return None,
    })
}
