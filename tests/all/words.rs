//! The words that several domains share, in sweeps and under `verify`.

use crate::common::Desk;

/// The claim holds by the default method and one object at a time, and the plain solver agrees.
#[track_caller]
fn assert_holds(domain: &str, claim: &str, tables: &str) {
    let desk = Desk::new();
    desk.write("a.toml", format!("domain = '{domain}'\nclaim = {claim:?}\n{tables}"));
    desk.line("run a.toml --out fast").exits(0);
    desk.line("run a.toml --out single --method single").exits(0);
    assert_eq!(desk.column("fast/summary.csv", "verdict"), ["holds"]);
    assert_eq!(desk.csvs("fast/a"), desk.csvs("single/a"));
    desk.line("verify fast").exits(0);
}

#[test]
fn size_and_the_rules_are_words() {
    assert_holds("endnim", "size == sum(row)", "[bounds]\nmax_boxes = 12");
    assert_holds("endnim", "size == sum(row)", "[bounds]\nmax_stacks = 3\nmax_height = 30");
    assert_holds("endnim", "size == sum(row)", "[bounds]\nmax_stacks = 8\nmax_height = 3");
    assert_holds(
        "dice",
        "size == max(max(d) for d in dice) and play == 'misere'",
        "[bounds]\nmax_face = 3\n[rules]\nplay = 'Misère'",
    );
    assert_holds(
        "heap",
        "size == max(heaps) and code == '0.77'",
        "[bounds]\nmax_heap = 5\nmax_heaps = 2\n[rules]\ncode = '.77'",
    );
    Desk::new().line("eval 3 code --domain heap").exits(2).says("no `code` is set");
}

#[test]
fn outcomes_of_sums_follow_boutons_theorem_in_nim() {
    let claim = "all((outcome(heaps, nim(n)) == 'P') == (xor(heaps) == n)
        and (misere_outcome(nim(n), heaps) == 'P')
            == (xor(heaps + [n]) == (1 if max(size, n) == 1 else 0)) for n in range(6))";
    assert_holds("heap", claim, "[bounds]\nmax_heap = 4\nmax_heaps = 3");
}

#[test]
fn outcomes_of_sums_agree_with_the_values_of_tame_and_wild_rows() {
    let claim = "outcome(row, nim(nim_value(row))) == outcome(row, reversed(row)) == 'P'
        and outcome(row, [2], nim(nim_value(row))) == 'N'
        and misere_outcome(row, nim(misere_value(row))) == 'P'
        and is_p(row, nim(2), 1) == is_p(row, 2, 1)
        and (misere_outcome(row[1:], [2], nim(3)) == 'P') == is_p(row[1:], [2], 3)";
    let tables =
        "[tally]\nboth = 'outcome(row[1:-1], nim(1)) + misere_outcome(row, nim(max(row)))'";
    for rules in ["", "[rules]\ntake = [2, 3]"] {
        assert_holds("endnim", claim, &format!("[bounds]\nmax_boxes = 11\n{tables}\n{rules}"));
    }
}

#[test]
fn likely_slips_get_advice() {
    let eval = |text: &str| Desk::new().run(&["eval", "[2,1]", text]);
    eval("outcome(row, 3)").exits(2).says("write `nim(3)` for a Nim heap, or `[3]`");
    eval("misere_outcome(row) == 'p'").says("write \"P\"");
    eval("'ab' == reversed('ba')").exits(2).says("`t[::-1]` reverses a text");
}

#[test]
fn generators_and_first_work_on_families_of_dice() {
    let claim = "any(size in d for d in [c[0] for c in combinations(dice, 1)])
        and first([d for d in dice if len(d) > 1], [0]) == ([d for d in dice if len(d) > 1] + [[0]])[0]
        and any(c == [2] for c in [c for d in dice for c in compositions(2)])";
    assert_holds("dice", claim, "[bounds]\nmax_face = 3");
}

#[test]
fn a_constant_generator_is_refused_before_the_sweep_only_if_it_is_held() {
    let claim = "any(c[-1] == min(size, 5) for c in many)";
    assert_holds("endnim", claim, "[bounds]\nmax_boxes = 10\n[define]\nmany = 'compositions(900)'");
    let desk = Desk::new();
    let file =
        "domain = 'endnim'\nclaim = 'len(compositions(900)) > size'\n[bounds]\nmax_boxes = 3";
    desk.write("a.toml", file).line("run a.toml").exits(2).says("a.toml:2:14").says("limit of");
}

/// Files were free to use these names before they meant anything.
#[test]
fn a_file_keeps_its_own_meaning_for_a_name_that_became_a_word() {
    let names = "size play code outcome misere_outcome nim product combinations tuples words subsets \
                 compositions partitions sign floor numerator denominator decimal runs index first \
                 join period preperiod graph path cycle grid graphs trees vertices edges neighbours \
                 label relabel remove components isomorphic";
    let names: Vec<_> = names.split(' ').collect();
    let each = |shape: &str, between: &str| {
        names.iter().map(|name| shape.replace('@', name)).collect::<Vec<_>>().join(between)
    };
    for (domain, bound) in [("dice", "max_face"), ("endnim", "max_boxes"), ("heap", "max_heap")] {
        for (claim, define) in [
            ("@ == 77", "@ = '77'"),
            ("@([5], 7) == 12", "'@(a, b)' = 'a[0] + b'"),
            ("twice_@(21) == 42", "'twice_@(@)' = '2 * @'"),
            ("all(@ > 50 for @ in [51, 52])", ""),
        ] {
            let tables = format!("[bounds]\n{bound} = 2\n[define]\n{}", each(define, "\n"));
            assert_holds(domain, &each(claim, " and "), &tables);
        }
    }
}
