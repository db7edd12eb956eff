//! Graphs as positions, `regions` and `normal`, held to games that use none of them.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use itertools::Itertools;

use crate::common::{Desk, Ran, rounds};

const NIM: &str = "positions = 'compositions(size)'\nsize = 'sum(position)'\n\
    moves = '[position[:i] + [k] + position[i + 1:] for i, n in enumerate(position) for k in range(n)]'";
const GRAPHS: &str = "positions = 'graphs(size)'\nsize = 'len(vertices(position))'";

fn desk_with(game: &str) -> Desk {
    let desk = Desk::new();
    desk.write("game.toml", format!("[game]\n{game}"));
    desk
}

fn eval(game: &str, position: &str, expression: &str) -> Ran {
    desk_with(game).run(&["eval", "--domain", "game.toml", position, expression])
}

fn shipped(name: &str, position: &str, expression: &str) -> String {
    Desk::new().run(&["eval", "--domain", name, position, expression]).exits(0).stdout.trim().into()
}

fn grids_of_three_rows(columns: &str) -> String {
    shipped("node-kayles", "@", &format!("[nim_value(grid(3, n)) for n in {columns}]"))
}

#[test]
fn node_kayles_has_its_known_values_on_grids() {
    assert_eq!(grids_of_three_rows("range(9, 13)"), "[2,3,3,5]");
}

#[test]
#[ignore = "takes several seconds"]
fn node_kayles_has_its_known_values_on_long_grids() {
    assert_eq!(grids_of_three_rows("range(13, 17)"), "[2,4,1,3]");
}

fn node_kayles(closed: &[u32], left: u32, known: &mut HashMap<u32, u32>) -> u32 {
    if let Some(&value) = known.get(&left) {
        return value;
    }
    let moves = (0..closed.len()).filter(|v| left >> v & 1 == 1);
    let options = moves.map(|v| node_kayles(closed, left & !closed[v], known)).collect_vec();
    let value = (0..).find(|value| !options.contains(value)).unwrap();
    known.insert(left, value);
    value
}

fn random_edges(random: &mut Rng, order: usize) -> Vec<(usize, usize)> {
    let odds = random.u8(2..6);
    (0..order)
        .flat_map(|u| (0..u).map(move |v| (u, v)))
        .filter(|_| random.u8(..odds) == 0)
        .collect()
}

#[test]
fn node_kayles_is_as_on_sets_of_vertices() {
    let mut random = Rng::with_seed(24);
    let (mut graphs, mut wanted) = (Vec::new(), Vec::new());
    for _ in 0..rounds(400) {
        let order = random.usize(1..15);
        let edges = random_edges(&mut random, order);
        let mut closed = (0..order).map(|v| 1 << v).collect_vec();
        for &(u, v) in &edges {
            closed[u] |= 1 << v;
            closed[v] |= 1 << u;
        }
        wanted.push(node_kayles(&closed, (1 << order) - 1, &mut HashMap::new()));
        graphs.push(format!("graph({order}, {edges:?})"));
    }
    let values = format!("[nim_value(g) for g in [{}]]", graphs.join(", "));
    assert_eq!(shipped("node-kayles", "@", &values), format!("[{}]", wanted.iter().join(",")));
}

#[test]
fn snort_is_as_on_a_numbered_graph_that_is_coloured_and_never_split() {
    let whole = "positions = '[[g] for g in graphs(size)]'\nsize = 'len(vertices(position[0]))'\n\
        left = 'go(position[0], \"L\", \"R\")'\nright = 'go(position[0], \"R\", \"L\")'\n\
        define.'go(g, own, other)' = '''[[relabel(g, [v], own)] for v in vertices(g)\n\
        if label(g, v) == \".\" and all(label(g, u) != other for u in neighbours(g, v))]'''";
    let mut random = Rng::with_seed(25);
    let mut graph = |_| {
        let order = random.usize(1..7);
        format!("graph({order}, {:?})", random_edges(&mut random, order))
    };
    let graphs = (0..rounds(60)).map(&mut graph).join(", ");
    let values = |x| format!("[(value({x}), misere_outcome({x})) for g in [{graphs}]]");
    let wanted = eval(whole, "[@]", &values("[g]")).exits(0).stdout;
    assert_eq!(shipped("snort", "@", &values("g")), wanted.trim());
    let stars = "graph(8, [(0, 1)] + [(v % 2, v) for v in range(2, 8)])";
    assert_eq!(shipped("snort", "@", &format!("temperature(value({stars}))")), "9/2");
}

#[test]
fn what_a_removal_leaves_falls_into_the_same_components_in_one_step() {
    let same = "all(components(remove(g, vs)) == [components(h) for h in [remove(g, vs)]][0] \
                for bare in graphs(5) for g in [bare, relabel(bare, [1, 4], 'L')] \
                for vs in subsets(range(5)))";
    assert_eq!(shipped("snort", "@", same), "true");
}

fn random_board(random: &mut Rng, side: i32) -> Vec<(i32, i32)> {
    let (odds, corner) = (random.u8(2..5), random.i32(-20..20));
    let cells = (corner..corner + side).cartesian_product(-1..side - 1);
    let mut cells = cells.filter(|_| random.u8(..odds) > 0).collect_vec();
    random.shuffle(&mut cells);
    cells
}

fn flood_fill(cells: &[(i32, i32)]) -> Vec<Vec<[i32; 2]>> {
    let (mut left, mut regions) = (BTreeSet::from_iter(cells.iter().copied()), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut region, mut done) = (vec![first], 0);
        while let Some(&(r, c)) = region.get(done) {
            let beside = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)];
            region.extend(beside.into_iter().filter(|cell| left.remove(cell)));
            done += 1;
        }
        let edge = region.iter().map(|cell| cell.1).min().unwrap();
        regions.push(region.iter().map(|(r, c)| [r - first.0, c - edge]).sorted().collect());
    }
    regions
}

#[test]
fn regions_are_those_of_a_flood_fill() {
    let mut random = Rng::with_seed(26);
    let sides = (0..rounds(120)).map(|case| [20, 2, 3, 4, 5, 6, 7, 9][case as usize % 8]);
    let mut boards = sides.map(|side| random_board(&mut random, side)).collect_vec();
    boards.extend([vec![], vec![(0, 0), (0, 1), (0, 0)]]);
    let wanted = boards.iter().map(|cells| flood_fill(cells)).collect_vec();
    let found = shipped("wythoff", "[1,1]", &format!("[regions(b) for b in {boards:?}]"));
    assert_eq!(found, format!("{wanted:?}").replace(' ', ""));
}

#[test]
fn a_board_past_a_limit_or_with_other_cells_is_refused() {
    for (expression, cause) in [
        ("value(rectangle(100, 100))", "past the limit of 1,024 cells"),
        ("regions([(0, 10**30)])", "past the limit of 1,000,000,000"),
        ("regions([(0, 1, 2)])", "a cell is a pair"),
        ("regions([(0, 1 / 2)])", "whole"),
    ] {
        Desk::new()
            .run(&["eval", "--domain", "domineering", "[]", expression])
            .exits(2)
            .says(cause);
    }
}

#[test]
fn domineering_is_as_on_a_board_that_is_never_split_or_turned() {
    let whole = "positions = '[[(0, c) for c in range(size)]]'\nsize = 'len(position)'\n\
        left = 'go(1, 0)'\nright = 'go(0, 1)'\n\
        define.'go(a, b)' = '''[[x for x in position if x != (r, c) and x != (r + a, c + b)]\n\
        for r, c in position if (r + a, c + b) in position]'''";
    let mut random = Rng::with_seed(27);
    let boards = (0..rounds(120)).map(|_| random_board(&mut random, 4)).collect_vec();
    let values = format!("[(value(b), misere_outcome(b)) for b in {boards:?}]");
    assert_eq!(
        shipped("domineering", "[]", &values),
        eval(whole, "[]", &values).exits(0).stdout.trim()
    );
    let known =
        "[value(rectangle(2, 2)), value(rectangle(3, 2)), [len(positions(n)) for n in [4, 6]]]";
    assert_eq!(shipped("domineering", "[]", known), "[{1|-1},{1/2|-2},[19,216]]");
}

#[test]
fn a_right_normal_changes_no_value_and_no_option() {
    let pins = "positions = 'words(\".x\", size)'\nsize = 'len(position)'";
    let knocked = "position[:i] + \"..\" + position[i + 2:]";
    let each = "for i in range(len(position)) if position[i:i + 2] == \"xx\"";
    let split = "[p for p in (position[:i], position[i + 2:]) if p != \"\"]";
    for (game, normal, position) in [
        (NIM.into(), "sorted([n for n in position if n > 0])", "[1]"),
        (format!("{pins}\nmoves = '[{knocked} {each}]'"), "min(position, position[::-1])", "x"),
        (
            format!("{pins}\nmoves = '[{split} {each}]'\nsplits = true"),
            "position[index(position + \"x\", \"x\"):]",
            "x",
        ),
    ] {
        let all =
            "[(nim_value(x), genus(x), misere_outcome(x, x), options(x)) for x in positions(7)]";
        let with_normal = eval(&format!("{game}\nnormal = '{normal}'"), position, all).exits(0);
        assert_eq!(with_normal.stdout, eval(&game, position, all).exits(0).stdout, "{normal}");
    }
}

#[test]
fn only_normal_forms_are_stored() {
    let desk = desk_with(&format!("{NIM}\nnormal = 'sorted(position)'"));
    let heaps = "[3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,2]";
    let mut command =
        desk.command(&["eval", "--domain", "game.toml", heaps, "nim_value(position)"]);
    assert_eq!(
        Ran::from(command.env("GAINSAY_TABLES_MB", "2").output().unwrap()).exits(0).stdout,
        "2\n"
    );
}

#[test]
fn a_wrong_normal_is_refused_by_a_position() {
    let refused = |normal: &str, position| {
        eval(&format!("{NIM}\nnormal = '{normal}'"), position, "nim_value(position)").exits(2)
    };
    refused("distinct(position)", "[1]").says("takes [1,1] for [1], but a move [1,1] -> [0,1]");
    refused("sum(position)", "[1]").says("`normal` must give a position");
    refused("[n // (n - 50) * 0 + n for n in position]", "[1,1,1,1,1,1,50]").says("`normal` of");
    // No small position shows this.
    refused("[min(n, 30) for n in position]", "[0,0,0,0,0,0,31]")
        .says("takes [0,0,0,0,0,0,31] for");

    let partizan = "positions = 'words(\"LR\", size)'\nsize = 'len(position)'\n\
        left = '[position[1:]] if size > 0 else []'\nright = '[position[:-1]] if position[-1:] == \"R\" else []'\n\
        normal = 'replace(position, \"R\", \"L\")'";
    eval(partizan, "L", "size").exits(2).says("Right's move R -> \"\" has no like from L");
}

#[test]
fn a_normal_is_tested_under_each_ruleset_and_is_part_of_the_game() {
    let game = |normal| {
        format!(
            "claim = 'nim_value(position) < 2'\nbounds.max_size = 9\n[game]\npositions = '[size]'\n\
             size = 'position'\nmoves = '[position - step] if position >= step else []'\n\
             rules.step = 2\nnormal = '{normal}'"
        )
    };
    let desk = Desk::new();
    desk.write("t.toml", game("position // 2 * 2")).line("run t.toml").exits(0);
    desk.line("verify").exits(0);
    desk.line("run t.toml --shard 0/2 --out first").exits(0);
    desk.line("run t.toml --set step=3").exits(2).says("under step=3, `normal` takes 3 for 2");
    desk.line("hunt t.toml --set step=3 --tries 9").says("under step=3");
    desk.write("t.toml", game("position // step * step")).line("run t.toml --set step=3").exits(0);
    desk.line("run t.toml --shard 1/2 --out second").exits(0);
    desk.line("merge first second --out both").exits(2);
    desk.line("run t.toml --shard 0/2 --out first").exits(0);
    desk.line("merge first second --out both").exits(0);
}

#[test]
fn rules_that_depend_on_the_numbering_are_refused_unless_the_graph_is_in_a_list() {
    let refused = |moves: &str, expression| {
        eval(&format!("{GRAPHS}\nmoves = '{moves}'"), "@", expression)
            .exits(2)
            .says("are isomorphic")
    };
    refused("[remove(position, [v]) for v in vertices(position)[:1]]", "size");
    refused(
        "[path(v % 2) for v in neighbours(position, 0)] if size > 20 else []",
        "nim_value(path(30))",
    );

    let listed = "positions = '[[g] for g in graphs(size)]'\nsize = 'len(vertices(position[0]))'\n\
        moves = '[[remove(g, [0] + neighbours(g, 0))] for g in position if size > 0]'";
    let both = "[nim_value([graph(3, [(0, 1), (v, 2)])]) for v in [0, 1]]";
    assert_eq!(eval(listed, "[\"E]~o\"]", both).exits(0).stdout, "[1,0]\n");
    eval(listed, "[\"E]~o\"]", "size").exits(0).prints("6");
}

#[test]
fn a_game_on_graphs_is_sharded_shown_and_verified() {
    let desk = Desk::new();
    desk.write(
        "t.toml",
        "domain = 'node-kayles'\nclaim = 'nim_value(position) < 2'\nbounds.max_size = 6",
    );
    desk.line("run t.toml --threads 2 --out whole").exits(1);
    assert_eq!(desk.column("whole/summary.csv", "checked"), ["208"]);
    desk.line("verify whole --recount 300").exits(0);
    for shard in 0..2 {
        desk.line(&format!("run t.toml --shard {shard}/2 --out part{shard}"));
    }
    desk.line("merge part0 part1 --out merged");
    assert_eq!(desk.csvs("merged"), desk.csvs("whole"));
    desk.line("show Bg --domain node-kayles").exits(0).prints("Bg").prints("nothing");
    desk.line("eval --domain snort A_:LX value(position)").exits(2).says("holds 'X'");
}
