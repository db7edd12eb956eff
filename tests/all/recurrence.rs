//! `[recurrence]`: entries that call themselves and each other.

use crate::common::{Desk, Ran};

fn on_a_row(claim: &str, tables: &str) -> Ran {
    let file = format!("domain = 'endnim'\nobjects = ['[2,3]']\nclaim = '{claim}'\n{tables}");
    Desk::new().write("a.toml", file).line("run a.toml")
}

#[test]
fn a_recurrence_that_restates_p_agrees_with_it_in_families_and_alone() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        r#"domain = "dice"
claim = "all(w(k) == p(k) for k in range(1, 9))"
bounds = { max_face = 3 }
tally = { above = "w(7) > 1/2" }
[recurrence]
"w(k)" = "0 if k <= 0 else max(mean([1 - w(k - f) for f in d]) for d in dice)""#,
    );
    desk.line("run a.toml --method bulk --out bulk").exits(0);
    desk.line("run a.toml --method single --out single").exits(0);
    assert_eq!(desk.column("bulk/summary.csv", "passed"), ["127"]);
    assert_eq!(desk.csvs("bulk"), desk.csvs("single"));
    desk.line("verify bulk").exits(0);
}

#[test]
fn values_are_remembered_for_one_row_only() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        r#"domain = "endnim"
claim = "g(row) == nim_value(row) and total(stacks) == boxes"
bounds = { max_boxes = 8 }
[recurrence]
"g(r)" = "mex([g(o) for o in options(r)])"
"total(i)" = "0 if i == 0 else total(i - 1) + i * 0 + row[i - 1]""#,
    );
    desk.line("run a.toml").exits(0);
}

#[test]
fn a_chain_of_a_hundred_thousand_calls_is_no_error() {
    let tables = "[recurrence]\n'even(n)' = 'n == 0 or odd(n - 1)'\n\
                  'odd(n)' = 'n > 0 and even(n - 1)'\n\
                  'sum_to(n)' = '0 if n == 0 else sum_to(n - 1) + n'";
    on_a_row("even(100000) and not odd(100000) and sum_to(100000) == 5000050000", tables).exits(0);
    on_a_row("odd(100000)", tables).exits(1);
}

#[test]
fn loop_variables_survive_a_call_of_the_same_entry() {
    let tables = "[recurrence]\n\
                  'catalan(n)' = '1 if n == 0 else sum(catalan(i) * catalan(n - 1 - i) for i in range(n))'\n\
                  'ack(m, n)' = 'n + 1 if m == 0 else ack(m - 1, 1 if n == 0 else ack(m, n - 1))'";
    on_a_row("catalan(15) == 9694845 and ack(3, 7) == 1021", tables).exits(0);
}

#[test]
fn it_uses_the_defines_above_and_is_used_by_those_below() {
    let fibonacci = "[recurrence]\n'f(n)' = 'one if n < 3 else f(n - 1) + f(n - 2)'\n";
    let one = "[define]\none = '1'\n";
    on_a_row("f(90) == 2880067194370816120", &format!("{one}{fibonacci}")).exits(0);
    on_a_row("f(9) > 0", &format!("{fibonacci}{one}")).exits(2).says("only those above");
    let below = "[recurrence]\n'f(n)' = '1 if n < 2 else n * f(n - 1)'\n[define]\ng = 'f(boxes)'";
    on_a_row("g == 120", below).exits(0);
}

#[test]
fn a_circle_is_named_however_long() {
    let circle = |length: u32| {
        on_a_row("f(0) == 1", &format!("[recurrence]\n'f(n)' = '1 + f((n + 1) % {length})'"))
            .exits(2)
    };
    circle(2).says("on [2,3]").says("f(0) needs its own value: f(0) → f(1) → f(0)");
    circle(5000).says("f(5) → 4,994 more → f(0)");
}

#[test]
#[ignore = "goes to the limit of a million values"]
fn an_endless_recurrence_meets_a_limit() {
    let endless = |claim, entry: &str| on_a_row(claim, &format!("[recurrence]\n{entry}")).exits(2);
    endless("f(0) == 1", "'f(n)' = '1 + f(n + 1)'").says("at f(1000000)").says("on [2,3]");
    endless("f(row) == 1", "'f(r)' = '1 + f(r + [1])'").says("does it ever end?");
}

#[test]
fn types_are_inferred_before_the_sweep() {
    let refused = |claim, entry: &str| on_a_row(claim, &format!("[recurrence]\n{entry}")).exits(2);
    refused("f(3)", "'f(n)' = '0 if n == 0 else f(n - 1)'").says("a boolean is needed");
    refused("f(3)", "'f(n)' = 'n == 0 or f(n - 1) + 1 > 0'").says("a.toml:5");
    refused("len(f(3)) > 0", "'f(n)' = '[] if n == 0 else [f(n - 1)]'").says("has no type");
    refused("f(3) > 0", "'f(x)' = '1 + f([x])'").says("has no type");
}
