//! The type *game* in the language, and known values of the shipped games.

use itertools::Itertools;

use crate::common::{Desk, Ran};

fn eval(expression: &str) -> Ran {
    Desk::new().run(&["eval", "--domain", "toppling", "LRRL", "--", expression])
}

fn assert_values(cases: &[(&str, &str)]) {
    for (expression, value) in cases {
        assert_eq!(eval(expression).exits(0).stdout.trim_end(), *value, "{expression}");
    }
}

#[test]
fn toppling_dominoes_have_their_known_values() {
    assert_values(&[
        ("[value(x) for x in ('LRL', 'LRLRL', 'LRLLRL', position)]", "[1/2,1/4,3/4,^]"),
        ("[value('LR' * n) for n in range(4)]", "[0,*,*2,*3]"),
        ("value('LERE')", "{1|0,{0|-1}}"),
        ("value(position, position, 'LRLR', 'E', 'L')", "1^2*3"),
        ("[left_stop(value('LE')), right_stop(value('LE'))]", "[1,0]"),
        ("[mean_value(value('EEEEER')), temperature(value('EEEEER'))]", "[-1/2,1/2]"),
        ("[temperature(value(x)) for x in ('L', 'LRL', 'E')]", "[-1,-1/2,0]"),
        ("[birthday(value(x)) for x in ('LRLLRL', position, 'EEEEER')]", "[3,2,6]"),
        ("[is_number(value(x)) for x in ('LRL', position)]", "[true,false]"),
    ]);
}

#[test]
fn games_are_partly_ordered() {
    let all = |h: &str| {
        format!(
            "[[g < h, g <= h, g == h, g != h, g >= h, g > h] for g, h in [(game('^'), {h})]][0]"
        )
    };
    assert_values(&[
        (&all("game('*')"), "[false,false,false,true,false,false]"),
        (&all("game('{0|*}')"), "[false,true,true,false,true,false]"),
        (&all("0"), "[false,false,false,true,true,true]"),
        (&all("1/1024"), "[true,true,false,true,false,false]"),
        ("0 < value(position) < 2 ** -100", "true"),
        ("[len(position) < game('4^'), len(position) >= game('4*')]", "[true,false]"),
    ]);
}

#[test]
fn games_have_arithmetic_and_a_number_serves_as_one() {
    assert_values(&[
        ("-value(position) + 1/2 - game('*')", "1/2v*"),
        ("[3 * value(position), game('{2|0}') * -2]", "[^3,-2]"),
        ("[sum(value(x) for x in ('L', 'E')[:n]) for n in range(3)]", "[0,1,1*]"),
        ("sum(1, game('+-1'), 1/2)", "{5/2|1/2}"),
        ("game([0, game('*')], [0])", "^*"),
        ("[game(3/4), game([], [])] == [3/4, 0]", "true"),
        (
            "[value('L') in [0, 1], 0 in [value('E')], game('*') in [0, game('*')]]",
            "[true,false,true]",
        ),
        ("distinct([game('+-1'), 1, game('*'), value('L')] + [0])", "[0,*,1,{1|-1}]"),
        ("['LR'[i] for i, g in enumerate([value('L'), value('R')]) if g < 0]", "[R]"),
        ("temperature(0 if size > 1 else value(position))", "-1"),
    ]);
}

#[test]
fn weights_and_cooled_games_have_their_textbook_values() {
    let of = |body: &str, games: &str| format!("[{body} for g in [game(t) for t in {games}]]");
    let kinds = "['0', '*5', '^', 'Tiny(2)', '1*', '{1|0}']";
    assert_values(&[
        (&of("is_nimber(g)", kinds), "[true,true,false,false,false,false]"),
        (&of("is_infinitesimal(g)", kinds), "[true,true,true,true,false,false]"),
        (&of("atomic_weight(g)", "['0', '*7', '^*', 'v3*2', '^<2>', '^[3]']"), "[0,0,1,-3,0,1]"),
        (&of("atomic_weight(g)", "['{^2|v2}', '{^2|v*}', '{^3|v3}']"), "[*,1/2,{1|-1}]"),
        ("[cool(game('{4|1}'), t) for t in (0, 1, 3/2, 2)]", "[{4|1},{3|2},5/2*,5/2]"),
        (&of("cool(g, 1)", "['{2||1|-1}', '^*', '3/4', '+-1']"), "[1^,0,3/4,*]"),
        (&of("cool(g, -1/2)", "['3', '1/2', '*']"), "[3,1/2*,{1/2|-1/2}]"),
    ]);
}

#[test]
fn options_are_those_of_a_game_or_of_a_position_by_the_type() {
    assert_values(&[
        ("[left_options(game('{0,-1,*|0}')), right_options(value('LERE'))]", "[[0,*],[0,{0|-1}]]"),
        ("[left_options(3/4), right_options(2), left_options(game('*3'))]", "[[1/2],[],[0,*,*2]]"),
        ("left_options('LL')", "[,L]"),
    ]);
    let desk = Desk::new();
    let game = "[game]\npositions = '[size]'\nsize = 'position'\n";
    desk.write("same.toml", format!("{game}moves = 'range(position)'"));
    desk.write(
        "a.toml",
        format!(
            r#"claim = """left_options(3) == own(3) == [0, 1, 2] and own(game(3)) == [2]
                and depth(value(position)) == birthday(value(position)) == size"""
            bounds.max_size = 4
            define."own(x)" = "left_options(x)"
            recurrence."depth(g)" = "max([0] + [1 + depth(h) for h in left_options(g)])"
            {game}left = 'range(position)'
            right = '[]'"#
        ),
    );
    desk.line("run a.toml").exits(0);
    desk.line("verify").exits(0);
    desk.line("eval 3 left_options(position) --domain same.toml").exits(2).says("`options(n)`");
    desk.line("eval 2 left_options(value(position)) --domain same.toml").exits(0).prints("[0,*]");
}

#[test]
fn what_games_cannot_do_is_refused() {
    for (expression, message) in [
        ("max(value(x) for x in left_options(position))", "only partly ordered"),
        ("min(0, value(position))", "only partly ordered"),
        ("sorted([(value(position), 'a')])", "only partly ordered"),
        ("[value(position)] < [0]", "only partly ordered"),
        ("value(position) == '^'", "`game(...)` makes a game"),
        ("abs(value(position))", "`abs` cannot take a game"),
        ("position[value('L')]", "a number is needed here"),
        ("value(position) / 2", "`/` cannot take a game"),
        ("value(position) * value(position)", "`*` cannot take a game"),
        ("value(position) * (1/2)", "1/2 is not a whole number"),
        ("value(position) < 1/3", "1/3 is not a game"),
        ("atomic_weight(game('Tiny(2)'))", "play in this one can reach the number -2"),
        ("atomic_weight(1)", "only an all-small game"),
        ("cool(value(position), 1/3)", "cannot be cooled by 1/3"),
        ("cool(1/2, -1)", "a number above -1"),
        ("game('{1|0')", "expected `,` or `}` at the end"),
    ] {
        eval(expression).exits(2).says(message);
    }
}

#[test]
fn a_recurrence_gives_games_and_a_tally_takes_them_as_the_numbers_they_equal() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        r#"
        domain = "toppling"
        claim = "value(position) == v(position) and copies(2) == value(position, position)"
        [bounds]
        max_size = 2
        [recurrence]
        "v(x)" = "game([v(y) for y in left_options(x)], [v(y) for y in right_options(x)])"
        "copies(n)" = "0 if n == 0 else copies(n - 1) + value(position)"
        "#,
    );
    desk.line("run a.toml").exits(0);
    let by = "1 if position == 'R' else value(position)";
    let counts = desk.run(&["table", "a.toml", "--by", by]).exits(0).stdout;
    let counts: Vec<_> =
        counts.lines().skip(1).map(|line| line.split(',').take(2).join(",")).collect();
    assert_eq!(counts, ["-2,1", "1,2", "2,1", "*,3", "*2,1", "{0|-1},2", "{1|0},2"]);
}
