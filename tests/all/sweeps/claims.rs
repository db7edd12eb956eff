//! Random conjecture files. Some of their expressions fail on some objects, on purpose.

mod grammars;

use fastrand::Rng;

use self::grammars::{DERIVED, DICE, Grammar, HEIGHTS, ROWS};

fn expand(grammar: Grammar, template: &str, depth: u32, random: &mut Rng) -> String {
    let mut text = String::new();
    let mut rest = template;
    while let Some(first) = rest.chars().next() {
        match grammar.iter().find(|(letter, _)| rest.starts_with(&format!("<{letter}>"))) {
            Some((_, ways)) => {
                let (simple, compound) =
                    ways.split_at(ways.iter().position(|way| way.is_empty()).unwrap());
                let ways = if depth > 0 && compound.len() > 1 && random.usize(..4) > 0 {
                    &compound[1..]
                } else {
                    simple
                };
                text += &expand(
                    grammar,
                    ways[random.usize(..ways.len())],
                    depth.saturating_sub(1),
                    random,
                );
                rest = &rest[3..];
            }
            None => {
                text.push(first);
                rest = &rest[1..];
            }
        }
    }
    text
}

/// Each line that starts with `?` is kept or dropped at random.
fn file(grammar: Grammar, template: &str, random: &mut Rng) -> String {
    let mut text = String::new();
    for line in template.lines().map(str::trim) {
        if !line.starts_with('?') || random.usize(..3) == 0 {
            text +=
                &(expand(grammar, line.trim_start_matches('?'), random.u32(1..4), random) + "\n");
        }
    }
    text
}

pub fn dice_file(random: &mut Rng) -> String {
    let bounds = [
        "max_face = 3",
        "max_face = 4\nmin_sides = 2",
        "max_face = 4\nmax_sides = 2",
        "max_face = 4\nmax_dice = 3",
    ];
    let bounds = if random.usize(..25) == 0 { "max_face = 4" } else { bounds[random.usize(..4)] };
    let template = format!(
        "domain = 'dice'
        ?assume = ['<B>', '<B> or <B>']
        claim = '<B>'
        ?rules.play = 'misere'
        [define]
        d = '(1, 3)'
        k = '3'
        pairs = '[d for d in dice if len(d) == 2]'
        shared = 'any(len(best(k)) > 1 for k in range(3, 6))'
        'has(s, x)' = 'any(y == x for y in s)'
        'either(a, b)' = 'a or b'
        [bounds]
        {bounds}
        ?min_dice = 2
        horizon = {}
        [tally]
        ?n = '<N>'
        ?b = '<B>'
        ?count = 'len(dice)'
        [record]
        ?best = 'best(horizon)'",
        random.u32(1..14)
    );
    file(DICE, &template, random)
}

pub fn endnim_file(random: &mut Rng) -> String {
    let take = ["[2, 3]", "[1, 3]", "[2, 3, 4]", "[3, 5]", "[2]"][random.usize(..5)];
    let template = format!(
        "domain = 'endnim'
        ?assume = '<B>'
        claim = '<B>'
        ?rules.take = {take}
        [define]
        'wins(r)' = 'r[0] > 1 or not is_p(r)'
        [bounds]
        max_boxes = {}
        ?min_boxes = {}
        ?min_stacks = {}
        ?max_stacks = {}
        ?max_height = {}
        [tally]
        ?n = '<N>'
        ?b = '<B>'
        ?genus = 'genus(row)'
        [record]
        ?phi = 'phi(row)'",
        random.u32(8..17),
        random.u32(0..4),
        random.u32(0..4),
        random.u32(4..9),
        random.u32(2..7),
    );
    file(ROWS, &template, random)
}

/// A file of rows under bounds that are too narrow for blocks.
pub fn shaped_file(random: &mut Rng) -> String {
    let text = if random.bool() { endnim_file(random) } else { heights_file(random) };
    let shapes = [(28, 15, 2), (27, 10, 3), (32, 7, 5), (36, 5, 8), (62, 4, 17), (26, 3, 11)];
    let (boxes, stacks, height) = random.choice(shapes).unwrap();
    let bounds =
        format!("[bounds]\nmin_boxes = {boxes}\nmax_stacks = {stacks}\nmax_height = {height}");
    let is_bound =
        |line: &&str| ["min_", "max_"].iter().any(|start| line.trim().starts_with(start));
    let lines: Vec<_> = text.lines().filter(|line| !is_bound(line)).collect();
    lines.join("\n").replace("[bounds]", &bounds)
}

pub fn heights_file(random: &mut Rng) -> String {
    let template = format!(
        "domain = 'endnim'
        ?assume = '<B>'
        claim = '<B>'
        ?rules.take = [2, 3]
        [define]
        h = 'row[stacks // 3]'
        tall = '[g for g in row if g > 1]'
        shared = 'max(tall + [2]) // (h - 7) < -1'
        'weight(xs, y)' = 'sum(i * x for i, x in enumerate(xs)) - y'
        [bounds]
        min_boxes = {}
        max_boxes = {}
        ?min_stacks = 3
        ?max_height = 6
        [tally]
        ?n = '<N>'
        ?m = '<N>'
        ?b = '<B>'",
        random.u32(1..10),
        random.u32(10..14),
    );
    file(HEIGHTS, &template, random)
}

pub fn derived_file(random: &mut Rng) -> String {
    let take = ["[2, 3]", "[1, 3]", "[1, 2]", "[2, 3, 4]", "[1, 4]"][random.usize(..5)];
    let template = format!(
        "domain = 'endnim'
        ?assume = '<B>'
        claim = '<B>'
        ?rules.take = {take}
        [define]
        r = 'row[:-1] + [row[-1] + 1]'
        i = 'row[stacks // 2] - 1'
        'run(xs)' = 'min([k for k in range(len(xs)) if xs[k] != xs[0]] + [len(xs)])'
        [bounds]
        min_boxes = {}
        max_boxes = {}
        [tally]
        ?n = '<N>'
        ?t = '<T>'
        ?both = '(<N>, <R>[:3])'
        ?rows = '<O>[:2]'",
        random.u32(1..8),
        random.u32(8..11),
    );
    file(DERIVED, &template, random)
}
